"""TOML tables whose keys are known, typed and in any letter case, and whose errors name a line."""

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from tiling.formats.messages import at_line, find_name, quoted, suggestion
from tiling.model import limits
from tiling.model.errors import PuzzleError
from tiling.model.text import excerpt

T = TypeVar("T")

_STRING_OR_COMMENT = (
    r"""(?s)"{3}(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|'{3}(?:[^']++|'(?!''))*+'{0,5}"""
    r"""|"(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?|#[^\n]*+"""
)
_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", dict: "a table"}


def looks_like_toml(text: str) -> bool:
    """Whether some line near the top sets a key, or opens the table of pieces."""
    setting = r"""(?im)^[ \t]*(?:[\w"'.-]{1,100}[ \t]*=[ \t]*["'“‘{\[]|\[pieces[].])"""
    return ("=" in text or "[" in text) and re.search(setting, text[:100_000]) is not None


def parse_toml(text: str) -> "Table":
    """The top table of a file."""
    limits.TEXT_LENGTH.check(len(text))
    if len(text) > 10_000:
        _refuse_slow_toml(text)
    try:
        # A no-break space comes with text that was copied from a web page.
        return Table(tomllib.loads(text.replace("\xa0", " ")), text)
    except RecursionError:
        raise PuzzleError("its lists or tables are nested too deeply") from None
    except ValueError as error:
        raise _syntax_error(str(error), text) from None


def _refuse_slow_toml(text: str) -> None:
    """Outside its strings a puzzle is short. The parser is slow there, and at worst quadratic."""
    skeleton = re.sub(_STRING_OR_COMMENT, "", text)
    limits.PIECES.check(max(skeleton.count("["), skeleton.count("=") // 6) - 10)
    limits.TOML_VALUES.check(skeleton.count(",") + skeleton.count("."))
    if re.search(r"\b\w{1000}", skeleton) or any(
        line.count(".") > 100 for line in skeleton.split("\n")
    ):
        raise PuzzleError("a key or a number in it is far too long")


def _syntax_error(message: str, text: str) -> PuzzleError:
    lines = text.rstrip("\n").split("\n")
    match = re.search(r" \(at (?:line ([0-9]+), column [0-9]+|end of document)\)$", message)
    number = min(int(match[1]), len(lines)) if match and match[1] else len(lines)
    cause = excerpt(message[: match.start()] if match else message, 100)
    line = lines[number - 1]
    if any(quote in line for quote in "“”‘’"):
        cause += '; use straight quotes (")'
    elif re.search(r"=\s*(True|False|TRUE|FALSE)\b", line):
        cause += "; write true and false in lower case"
    elif re.search(r"=\s*(?!true|false|[0-9]+\s*(?:[,}]|$))[^\s\"'{\[]", line):
        cause += '; text needs quotes, as in count = "0-2"'
    elif "\\" in line:
        cause += "; write a path with / or in single quotes"
    elif "Illegal character" in cause:
        cause += '; a drawing of several lines stands between """ and """'
    return at_line(number, f"not valid TOML: {cause[0].lower()}{cause[1:]}")


class Table:
    """The values of one table, and the text that they came from."""

    def __init__(self, values: dict[str, Any], text: str, path: tuple[str, ...] = ()) -> None:
        self.values = values
        self._text = text
        self._path = path  # the keys that lead here

    def __contains__(self, key: str) -> bool:
        return find_name(key, self.values) is not None

    def allow(self, keys: Collection[str]) -> None:
        """Refuse any other key, and a key that is there twice."""
        seen = set()
        for key in self.values:
            known = find_name(key, keys)
            if known is None:
                raise self.error(key, f"unknown key {quoted(key)}; {suggestion(key, keys)}")
            if known in seen:
                raise self.error(key, f"the key {known} is there twice")
            seen.add(known)

    def raw(self, key: str) -> Any:
        """The value, of whatever type; None if the key is missing."""
        found = find_name(key, self.values)
        return None if found is None else self.values[found]

    def get(self, key: str, kind: type[T]) -> T | None:
        """The value, which must be of that type; None if the key is missing."""
        value = self.raw(key)
        if value is None or type(value) is kind:
            return value
        wanted = _KINDS.get(kind, "a list")
        raise self.error(key, f"{key} is {wanted}, not {excerpt(repr(value))}")

    def drawing(self, key: str) -> str | None:
        """Text, which may be written as a list of its rows."""
        rows = self.raw(key)
        if isinstance(rows, list) and all(isinstance(row, str) for row in rows):
            return "\n".join(rows)
        return self.get(key, str)

    def table(self, key: str) -> "Table":
        """The table under that key; an empty one if the key is missing."""
        return Table(self.get(key, dict) or {}, self._text, (*self._path, key))

    def error(self, key: str, cause: str) -> PuzzleError:
        """An error on the line of that key."""
        return at_line(self._text.count("\n", 0, self._end_of(key)) + 1, cause)

    @contextmanager
    def reading(self, key: str) -> Iterator[None]:
        """Errors in the block get the file's line. Those with a line count from the value's."""
        try:
            yield
        except PuzzleError as error:
            match = re.match(r"line ([0-9]+): (.*)", str(error), re.S)
            end = self._end_of(key)
            opening = re.compile(r"""[ \t]*(?:\"{3}|'{3}|\[)([ \t]*\n)?""").match(self._text, end)
            below = int(match[1]) - 1 + (opening[1] == "\n") if match and opening else 0
            number = self._text.count("\n", 0, end) + 1 + below
            raise at_line(number, match[2] if match else str(error)) from None

    def _end_of(self, key: str) -> int:
        """Where the key ends in the text. The parser keeps no positions, so it is searched for."""
        position = 0
        for name in (*self._path, key):
            pattern = rf"""(?:^|[{{,.\[])[ \t]*["']?{re.escape(name)}["']?[ \t]*(?:[=\]]|(?=\.))"""
            for flags in (re.M, re.M | re.I):
                if match := re.compile(pattern, flags).search(self._text, position):
                    position = match.end()
                    break
        return position
