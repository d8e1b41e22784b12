"""Notes on how input was read: a line skipped, something inferred, a likely slip.

A reader calls `note`. By default that is a Python warning; the command prints it instead.
"""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from types import FrameType

from tiling.common.errors import PuzzleError, Remark

NoteHandler = Callable[[Remark], None]

MOST_NOTES = 5  # on one input; more would bury the answer
_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


def _warn(remark: Remark) -> None:
    """Warn at the line of the user's program that called us."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_code.co_filename.startswith((_PACKAGE, _CONTEXTLIB)):
        frame, level = frame.f_back, level + 1
    warnings.warn(str(remark), UserWarning, stacklevel=level)


_CONTEXTLIB = contextmanager.__code__.co_filename
_handler: ContextVar[NoteHandler] = ContextVar("note handler", default=_warn)
_gathered: ContextVar[dict[Remark, None] | None] = ContextVar("gathered notes", default=None)


def note(cause: str, line: int | None = None, source: str = "") -> None:
    """Tell the user something about how their input was read."""
    # Finding a note's line takes a search of the file, so notes that nobody will see stop here.
    if len(_gathered.get() or ()) <= MOST_NOTES:
        _handler.get()(Remark(cause, line, source))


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
    found: dict[Remark, None] = {}
    notes: list[str] = []
    token = _gathered.set(found)
    try:
        with handled_by(found.setdefault):
            yield notes
    finally:
        _gathered.reset(token)
    shown = list(found)
    if len(shown) > MOST_NOTES:
        shown[MOST_NOTES - 1 :] = [Remark("further notes are left out")]
    for remark in shown:
        notes.append(str(remark))
        note(*remark)


@contextmanager
def placed(change: Callable[[Remark], Remark]) -> Iterator[None]:
    """Changes the place of every error and note in the block."""

    def changed(remark: Remark) -> Remark:
        return change(Remark(str(remark)) if remark.source else remark)

    outer: NoteHandler
    try:
        with handled_by(lambda remark: outer(changed(remark))) as outer:
            yield
    except PuzzleError as error:
        raise PuzzleError(*changed(error.remark)) from None


def within(source: str) -> AbstractContextManager[None]:
    """Puts the name of a file or an option in front of every error and note in the block."""
    return placed(lambda remark: remark._replace(source=source))


def on_line(number: int) -> AbstractContextManager[None]:
    """Gives this line to every error and note in the block that names none."""
    return placed(lambda remark: remark._replace(line=remark.line or number))
