"""Words for messages: users' text made safe, long numbers, and what may have been meant."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields

_SURELY_PRINTABLE_BITS = 2000  # the limit can be set as low as 640 digits


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey. Line ends stay, and any other
    space becomes a plain one."""
    if text.replace("\n", "").isprintable():
        return text
    spaced = re.sub(r"[^\S\r\n]", " ", text)
    return "".join(c for c in spaced if c.isprintable() or c == "\n")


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


def listing(words: Sequence[str], joint: str = "and") -> str:
    """`A`, `A and B`, `A, B and C`."""
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def excerpt(text: str, length: int = 60) -> str:
    """The start of a text that may be too long for a message."""
    return text if len(text) <= length else text[: length - 3] + "..."


def quoted(text: str) -> str:
    """A user's text, short and in quotes."""
    return repr(excerpt(text))


def find_name(wanted: str, names: Collection[str]) -> str | None:
    """The name as written, or else the only one that differs from it in letter case alone."""
    if wanted in names:
        return wanted
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    return alike[0] if len(alike) == 1 else None


def nearest(wanted: str, names: Iterable[str]) -> str | None:
    """The name of which `wanted` is most likely a misspelling, if there is one."""
    from difflib import get_close_matches  # start-up: only an error needs it

    by_folded = {name.casefold(): name for name in reversed(list(names)[:2000])}
    return next(
        map(by_folded.get, get_close_matches(excerpt(wanted).casefold(), by_folded, 1)), None
    )


def suggestion(wanted: str, names: Iterable[str], otherwise: str = "") -> str:
    """`did you mean X?`, or else `otherwise`, or else the names themselves."""
    listed = list(dict.fromkeys(names))
    if meant := nearest(wanted, listed):
        return f"did you mean {meant}?"
    return otherwise or f"choose from {excerpt(', '.join(listed), 200)}"
