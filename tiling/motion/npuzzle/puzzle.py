"""An n-puzzle: its tiles, the parity that says whether they can be sorted, and its loader.

It is read from rows of numbers: text, CSV or a JSON array, in a file or given as it is.
"""

import json
import operator
import os
import random
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import isqrt
from typing import Self

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notes import note, on_line, within
from tiling.common.reading import FilePath, is_file, read_text, source_name
from tiling.common.text import listing, plural, quoted
from tiling.motion.sources import resolve
from tiling.shapes.layout import Line, lines_of

Tiles = tuple[int, ...]  # row by row; 0 is the blank
GoalTiles = (
    str | Iterable[Iterable[int]]
)  # one of GOALS, or a position as rows, text or a file's name
GOALS = ("blank-last", "blank-first")

MOST_CELLS = 10_000  # 100x100, whose solution already has millions of moves


def check_size(rows: int, columns: int) -> None:
    if min(rows, columns) < 2:
        raise PuzzleError(f"a board has at least 2 rows and 2 columns, not {rows}x{columns}")
    if rows * columns > MOST_CELLS:
        raise PuzzleError(f"a board has at most {MOST_CELLS:,} cells, not {rows}x{columns}")


def neighbours(rows: int, columns: int) -> list[list[int]]:
    """For each cell, by its number, the cells above, left, right and below."""
    return [
        [
            r * columns + c
            for r, c in ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column))
            if 0 <= r < rows and 0 <= c < columns
        ]
        for row in range(rows)
        for column in range(columns)
    ]


def after_sliding(tiles: Tiles, tile: int) -> Tiles:
    """The position once a tile next to the blank has slid into it."""
    moved = list(tiles)
    moved[tiles.index(0)], moved[tiles.index(tile)] = tile, 0
    return tuple(moved)


@dataclass(frozen=True, init=False)
class NPuzzle:
    """A position, from rows of numbers in which 0 is the blank."""

    tiles: Tiles
    rows: int
    columns: int
    goal: str | tuple[Tiles, ...]  # one of GOALS, or rows

    def __init__(self, rows: Iterable[Iterable[int]], *, goal: GoalTiles = "blank-last") -> None:
        try:
            table = [[operator.index(tile) for tile in row] for row in rows]
        except TypeError:
            raise PuzzleError(
                "the tiles are rows of whole numbers, like [[1, 2], [3, 0]]"
            ) from None
        columns = len(table[0]) if table else 0
        for number, row in enumerate(table, 1):
            if len(row) != columns:
                raise PuzzleError(
                    f"row {number} has {plural(len(row), 'number')}, but row 1 has {columns}"
                )
        check_size(len(table), columns)
        tiles = tuple(tile for row in table for tile in row)
        _check_tiles(tiles)
        goal = _checked_goal(goal, len(table), columns)
        vars(self).update(tiles=tiles, rows=len(table), columns=columns, goal=goal)

    @classmethod
    def shuffled(
        cls, rows: int, columns: int, *, seed: int | None = None, goal: GoalTiles = "blank-last"
    ) -> Self:
        """Any solvable position but the goal, each as likely as the next."""
        check_size(rows, columns)
        chance, goal = random.Random(seed), _checked_goal(goal, rows, columns)
        while True:
            tiles = sorted(range(rows * columns), key=lambda _: chance.random())
            puzzle = cls(_in_rows(tiles, columns), goal=goal)
            if puzzle.solvable and puzzle.tiles != puzzle.target:
                return puzzle

    def with_tiles(self, tiles: Tiles) -> Self:
        """Another position on the same board."""
        return type(self)(_in_rows(tiles, self.columns), goal=self.goal)

    @property
    def table(self) -> list[list[int]]:
        """The tiles in rows."""
        return _in_rows(self.tiles, self.columns)

    @property
    def target(self) -> Tiles:
        """The tiles as the goal has them."""
        if not isinstance(self.goal, str):
            return tuple(tile for row in self.goal for tile in row)
        numbered = range(1, len(self.tiles))
        return (*numbered, 0) if self.goal == "blank-last" else (0, *numbered)

    @property
    def solvable(self) -> bool:
        """A move is one swap and takes the blank one cell, so the two parities stay together."""
        home = {tile: cell for cell, tile in enumerate(self.target)}
        tiles, swaps = list(self.tiles), 0
        for cell in range(len(tiles)):
            while (other := home[tiles[cell]]) != cell:
                tiles[cell], tiles[other] = tiles[other], tiles[cell]
                swaps += 1
        ends = (*divmod(self.tiles.index(0), self.columns), *divmod(home[0], self.columns))
        return (swaps + sum(ends)) % 2 == 0

    def __str__(self) -> str:
        width = len(str(len(self.tiles) - 1))
        return "\n".join(" ".join(f"{tile or '_':>{width}}" for tile in row) for row in self.table)


def _checked_goal(goal: GoalTiles, rows: int, columns: int) -> str | tuple[Tiles, ...]:
    """The goal's name, or its rows."""
    if isinstance(goal, str):
        if goal.lower() in GOALS:
            return goal.lower()
        if not (_is_rows(goal) or is_file(goal)):
            raise PuzzleError(
                f"the goal is blank-last, blank-first or a position, not {quoted(goal)}"
            )
    with within("the goal"):
        position = load_npuzzle(goal) if isinstance(goal, str | os.PathLike) else NPuzzle(goal)
    if (position.rows, position.columns) != (rows, columns):
        size = f"{position.rows}x{position.columns}"
        raise PuzzleError(f"the goal is {size}, but the board is {rows}x{columns}")
    return tuple(map(tuple, position.table))


def _in_rows(tiles: Tiles | list[int], columns: int) -> list[list[int]]:
    return [list(tiles[first : first + columns]) for first in range(0, len(tiles), columns)]


def _check_tiles(tiles: Tiles) -> None:
    counts, wanted = Counter(tiles), range(len(tiles))
    faults = {
        "repeated": [tile for tile, count in counts.items() if count > 1],
        f"not between 1 and {len(tiles) - 1}": [tile for tile in counts if tile not in wanted],
        "missing": [tile for tile in wanted if tile not in counts],
    }
    if found := [f"{_listed(which)} {fault}" for fault, which in faults.items() if which]:
        raise PuzzleError("; ".join(found))


def _listed(tiles: list[int]) -> str:
    names = [f"tile {tile}" if tile else "the blank (0 or _)" for tile in sorted(tiles)]
    if len(names) > 5:
        names[4:] = [f"{len(names) - 4:,} more"]
    return f"{listing(names)} {'is' if len(names) == 1 else 'are'}"


def load_npuzzle(source: FilePath, *, goal: GoalTiles = "blank-last") -> NPuzzle:
    """The blank is 0 or `_`. One long row of 4, 9, 16... numbers is a square board."""
    if not isinstance(source, str | os.PathLike):
        raise PuzzleError("expected a path or text; for rows of numbers, use NPuzzle(rows)")
    text, name, literal = resolve(source, {})
    if literal and not _is_rows(text):
        text, name = read_text(source), source_name(source)  # says why it is no file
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
        raise PuzzleError(f"not valid JSON: {error.msg.lower()}", error.lineno) from None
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
        number, title = table.pop(0)
        note(f"{quoted(' '.join(title).strip())} was skipped as a title", number)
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
