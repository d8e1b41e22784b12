"""Notes on how input was read: a line skipped, something inferred, a likely slip.

A reader calls `note`. By default that is a Python warning; the command prints it instead.
"""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

NoteHandler = Callable[[str], None]

MOST_NOTES = 5  # on one input; more would bury the answer
_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


def _warn(text: str) -> None:
    """Warn at the line of the user's program that called us."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_code.co_filename.startswith((_PACKAGE, _CONTEXTLIB)):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, UserWarning, stacklevel=level)


_CONTEXTLIB = contextmanager.__code__.co_filename
_handler: ContextVar[NoteHandler] = ContextVar("note handler", default=_warn)
_gathered: ContextVar[dict[str, None] | None] = ContextVar("gathered notes", default=None)


def note(text: str) -> None:
    """Tell the user something about how their input was read."""
    # Finding a note's line takes a search of the file, so notes that nobody will see stop here.
    if len(_gathered.get() or ()) <= MOST_NOTES:
        _handler.get()(text)


@contextmanager
def handled_by(handler: NoteHandler) -> Iterator[NoteHandler]:
    """Send the block's notes to `handler`. Yields the handler that was there before."""
    outer = _handler.get()
    token = _handler.set(handler)
    try:
        yield outer
    finally:
        _handler.reset(token)


@contextmanager
def gathered() -> Iterator[list[str]]:
    """Hold the block's notes in a list, and pass the first few on if it ends without an error."""
    found: dict[str, None] = {}
    notes: list[str] = []
    token = _gathered.set(found)
    try:
        with handled_by(found.setdefault):
            yield notes
    finally:
        _gathered.reset(token)
    notes += found
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES - 1 :] = ["further notes are left out"]
    for text in notes:
        note(text)
