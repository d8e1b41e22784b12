"""What a stream's terminal is like, on every platform."""

import os
import sys
from typing import TextIO

USUAL_COLUMNS = 80


def is_terminal(stream: TextIO) -> bool:
    """Whether an output stream shows in a terminal. On Windows `isatty` says so of NUL too."""
    return stream.isatty() and (sys.platform != "win32" or _reported_columns(stream) > 0)


def columns_of(stream: TextIO) -> int:
    """The width of its terminal, or the usual width if it has none."""
    return _reported_columns(stream) or USUAL_COLUMNS


def _reported_columns(stream: TextIO) -> int:
    try:
        return os.get_terminal_size(stream.fileno()).columns
    except OSError:
        return 0


def allow_escape_codes() -> None:
    """A Windows console prints them as text until it is asked to obey them."""
    if sys.platform == "win32":
        import colorama  # start-up: a count draws nothing

        colorama.just_fix_windows_console()
