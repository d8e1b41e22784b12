"""Numbered tiles in a rectangle, and the parity that says whether they can be sorted."""

import operator
import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

from tiling.common.errors import PuzzleError
from tiling.common.text import plural

Goal = Literal["blank-last", "blank-first"]
Tiles = tuple[int, ...]  # row by row; 0 is the blank

MOST_CELLS = 10_000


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
    goal: Goal

    def __init__(self, rows: Iterable[Iterable[int]], *, goal: Goal = "blank-last") -> None:
        if goal not in ("blank-last", "blank-first"):
            raise PuzzleError(f"the goal is blank-last or blank-first, not {goal!r}")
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
        vars(self).update(tiles=tiles, rows=len(table), columns=columns, goal=goal)

    @classmethod
    def shuffled(
        cls, rows: int, columns: int, *, seed: int | None = None, goal: Goal = "blank-last"
    ) -> Self:
        """Any solvable position but the goal, each as likely as the next."""
        check_size(rows, columns)
        chance = random.Random(seed)
        while True:
            # Of all that `random` offers, only random() is promised to stay the same for a seed.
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
    return f"{names[0]} is" if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]} are"
