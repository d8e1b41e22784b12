"""Words for messages: users' text made safe, where bad input is, and what may have been meant."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import fields

from tiling.common.errors import PuzzleError
from tiling.common.notes import NoteHandler, handled_by

_SURELY_PRINTABLE_BITS = 2000  # the limit can be set as low as 640 digits


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey. Line ends stay."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c for c in text if c.isprintable() or c == "\n")


def digits(number: int, grouping: str = "") -> str:
    """A whole number of any length as text. Python's own `str` stops at 4,300 digits."""
    if number.bit_length() < _SURELY_PRINTABLE_BITS:
        return format(number, grouping)
    from decimal import Decimal  # start-up: few numbers are so long

    return format(Decimal(number), f"{grouping}f")


class LongNumbers:
    """The `repr` of a dataclass whose counts may have any number of digits."""

    def __repr__(self) -> str:
        values = ((each.name, getattr(self, each.name)) for each in fields(self) if each.repr)  # type: ignore[arg-type]
        shown = (f"{name}={digits(v) if type(v) is int else repr(v)}" for name, v in values)
        return f"{type(self).__name__}({', '.join(shown)})"


def plural(number: int, noun: str) -> str:
    """`1 cell`, `21,200 solutions`."""
    return f"{digits(number, ',')} {noun}{'' if number == 1 else 's'}"


def excerpt(text: str, length: int = 60) -> str:
    """The start of a text that may be too long for a message."""
    return text if len(text) <= length else text[: length - 3] + "..."


def at_line(number: int, cause: str) -> PuzzleError:
    """An error that `within` can put a file's name in front of."""
    return PuzzleError(f"line {number}: {cause}")


@contextmanager
def reworded(change: Callable[[str], str]) -> Iterator[None]:
    """Changes the text of every error and note in the block."""
    outer: NoteHandler
    try:
        with handled_by(lambda text: outer(change(text))) as outer:
            yield
    except PuzzleError as error:
        raise PuzzleError(change(str(error))) from None


def within(source: str) -> AbstractContextManager[None]:
    """Puts the name of a file or an option in front of every error and note in the block."""
    return reworded(lambda text: f"{source}{', ' if text.startswith('line ') else ': '}{text}")


def on_line(number: int) -> AbstractContextManager[None]:
    """Gives this line to every error and note in the block that names none."""
    return reworded(lambda text: text if text.startswith("line ") else f"line {number}: {text}")


def quoted(text: str) -> str:
    """A user's text, short and in quotes."""
    return repr(excerpt(text))


def find_name(wanted: str, names: Collection[str]) -> str | None:
    """The name as written, or else the only one that differs from it in letter case alone."""
    if wanted in names:
        return wanted
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    return alike[0] if len(alike) == 1 else None


def suggestion(wanted: str, names: Iterable[str], otherwise: str = "") -> str:
    """`did you mean X?`, or else `otherwise`, or else the names themselves."""
    from difflib import get_close_matches  # start-up: only an error needs it

    listed = list(dict.fromkeys(names))
    by_folded = {name.casefold(): name for name in reversed(listed[:2000])}
    if nearest := get_close_matches(excerpt(wanted).casefold(), by_folded, 1):
        return f"did you mean {by_folded[nearest[0]]}?"
    return otherwise or f"choose from {excerpt(', '.join(listed), 200)}"
