"""An n-puzzle from rows of numbers: text, CSV or a JSON array, in a file or given as it is."""

import json
import os
import re
from math import isqrt

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.reading import FilePath, is_file, read_text, source_name
from tiling.common.text import at_line, on_line, plural, quoted, within
from tiling.formats.layout import Line, lines_of
from tiling.motion.npuzzle.puzzle import Goal, NPuzzle


def load_npuzzle(source: FilePath, *, goal: Goal = "blank-last") -> NPuzzle:
    """The blank is 0 or `_`. One long row of 4, 9, 16... numbers is a square board."""
    if not isinstance(source, str | os.PathLike):
        raise PuzzleError("expected a path or text; for rows of numbers, use NPuzzle(rows)")
    if isinstance(source, str) and not is_file(source) and _is_rows(source):
        text, name = source, "the text" if "\n" in source else quoted(source)
    else:
        text, name = read_text(source), source_name(source)
    with within(name):
        limits.TEXT_LENGTH.check(len(text))
        rows = _json_rows(text) if text.lstrip().startswith("[") else _text_rows(text)
        if not rows or not rows[0]:
            raise PuzzleError("it has no rows of numbers")
        if len(rows) == 1 and (side := isqrt(len(rows[0]))) ** 2 == len(rows[0]):
            rows = [rows[0][row * side :][:side] for row in range(side)]
        return NPuzzle(rows, goal=goal)


def _is_rows(source: str) -> bool:
    return "\n" in source or re.match(r"\s*(\[|[0-9_]+[\s,;]+[0-9_])", source) is not None


def _tile(field: str) -> int:
    """A spreadsheet may leave the blank empty, and a data frame then writes 7 as 7.0."""
    if not field.strip("_"):
        return 0
    if match := re.fullmatch(r"([0-9]{1,9})(?:\.0+)?", field):
        return int(match[1])
    raise PuzzleError(f"{quoted(field)} is not a tile's number, nor 0 or _ for the blank")


def _json_rows(text: str) -> list[list[int]]:
    try:
        # Numbers stay text, so that a huge one costs nothing; a bare _ is not JSON, but is clear.
        rows = json.loads(re.sub(r'(?<!")\b_+\b', "0", text), parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise at_line(error.lineno, f"not valid JSON: {error.msg.lower()}") from None
    except RecursionError:
        raise PuzzleError("its lists are nested too deeply") from None
    if not all(isinstance(row, list) for row in rows):
        rows = [rows]
    if not all(tile is None or isinstance(tile, str) for row in rows for tile in row):
        raise PuzzleError("a JSON position is an array of rows of numbers, like [[1, 2], [3, 0]]")
    return [[_tile(tile or "") for tile in row] for row in rows]


def _text_rows(text: str) -> list[list[int]]:
    lines = [line for line in lines_of(text) if not line.text.lstrip().startswith("# ")]
    lines = [Line(number, row) for number, line in lines for row in line.split("/")]
    table = [(line.number, _fields(line.text)) for line in lines if not line.empty]
    if len(table) > 1 and _is_title(table[0][1], table[1][1]):
        del table[0]
    # A sheet may have empty columns on either side.
    used = [column for _, fields in table for column, field in enumerate(fields) if field]
    first, end = min(used, default=0), max(used, default=0) + 1
    rows: list[list[int]] = []
    for number, fields in table:
        with on_line(number):
            rows.append([_tile(field) for field in fields[first:end]])
            if len(rows[-1]) != len(rows[0]):
                found = plural(len(rows[-1]), "number")
                raise PuzzleError(f"row {len(rows)} has {found}, but row 1 has {len(rows[0])}")
    return rows


def _fields(row: str) -> list[str]:
    for delimiter in ";,\t":
        fields = [field.strip(" \t\"'") for field in row.split(delimiter)]
        if len(fields) > 1 and not any(re.search(r"\d\s+[\d_]|_\s+\d", f) for f in fields):
            return fields
    return row.strip(' \t,;"').split()


def _is_title(fields: list[str], below: list[str]) -> bool:
    """Words, rather than a row with a slip in it."""
    words = [field for field in fields if re.search(r"[^\W\d_]", field)]
    return bool(words) and (len(fields) != len(below) or len(words) == len([*filter(None, fields)]))
