"""The part of a level that never moves: a graph of cells, some of them walls."""

import operator
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise

from tiling.common.errors import PuzzleError
from tiling.motion.sokoban.tessellations import TESSELLATIONS, Cell, place, tessellation_named

LONGEST_SIDE = 256


@dataclass(frozen=True, init=False)
class Board:
    """A rectangle of cells on one tessellation. A cell is (row, column), from 0.

    Every method raises PuzzleError for a cell that is off the board.
    """

    rows: int
    columns: int
    walls: frozenset[Cell]
    grid: str

    def __init__(
        self, rows: int, columns: int, walls: Iterable[Cell] = (), grid: str = "square"
    ) -> None:
        if not all(isinstance(side, int) and 1 <= side <= LONGEST_SIDE for side in (rows, columns)):
            raise PuzzleError(
                f"a board has 1 to {LONGEST_SIDE} rows and columns, not {rows!r} by {columns!r}"
            )
        vars(self).update(rows=rows, columns=columns, grid=tessellation_named(grid).name)
        vars(self).update(walls=frozenset(map(self._cell, walls)))

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.rows and 0 <= cell[1] < self.columns

    def _cell(self, cell: Cell) -> Cell:
        """A caller's cell, checked, as a plain tuple."""
        try:
            row, column = map(operator.index, cell)
        except (TypeError, ValueError):
            raise PuzzleError(f"a cell is (row, column), not {cell!r}") from None
        if (row, column) not in self:
            raise PuzzleError(
                f"({row}, {column}) is off the board of {self.rows} rows and {self.columns} columns"
            )
        return row, column

    def neighbours(self, cell: Cell) -> dict[str, Cell]:
        """The neighbour in each direction that has one, be it wall or floor."""
        row, column = cell = self._cell(cell)
        return {
            direction: neighbour
            for direction, (down, right) in TESSELLATIONS[self.grid].steps(cell).items()
            if (neighbour := (row + down, column + right)) in self
        }

    def neighbour(self, cell: Cell, direction: str) -> Cell | None:
        """The next cell in a direction; None at the edge, or if this cell has no such side."""
        return self.neighbours(cell).get(TESSELLATIONS[self.grid].direction(direction))

    def shortest_path(
        self, start: Cell, end: Cell, *, avoid: Iterable[Cell] = (), through_walls: bool = False
    ) -> list[Cell] | None:
        """The cells from `start` to `end`, both included, or None if there is no way."""
        end = self._cell(end)
        came_from = self._explore([start], avoid, () if through_walls else self.walls, end)
        if end not in came_from:
            return None
        path = [end]
        while (earlier := came_from[path[-1]]) is not None:
            path.append(earlier)
        return path[::-1]

    def region(self, starts: Iterable[Cell], *, avoid: Iterable[Cell] = ()) -> frozenset[Cell]:
        """The cells that can be walked to from any of `starts`."""
        return frozenset(self._explore(starts, avoid, self.walls))

    def _explore(
        self,
        starts: Iterable[Cell],
        avoid: Iterable[Cell],
        walls: Collection[Cell],
        end: Cell | None = None,
    ) -> dict[Cell, Cell | None]:
        """Breadth first: each cell reached, and the one it was reached from."""
        avoided = set(map(self._cell, avoid))
        came_from: dict[Cell, Cell | None] = dict.fromkeys(map(self._cell, starts))
        queue = list(came_from)
        for cell in queue:
            if end in came_from:
                break
            for other in self.neighbours(cell).values():
                if other not in came_from and other not in walls and other not in avoided:
                    came_from[other] = cell
                    queue.append(other)
        return came_from

    def directions(self, path: Iterable[Cell]) -> str:
        """The letters that lead along a path of neighbouring cells."""
        letters = []
        for cell, following in pairwise(map(self._cell, path)):
            ways = [way for way, other in self.neighbours(cell).items() if other == following]
            if not ways:
                raise PuzzleError(f"{place(cell)} and {place(following)} are not neighbours")
            letters.append(ways[0])
        return "".join(letters)

    def follow(self, start: Cell, directions: Iterable[str]) -> list[Cell]:
        """The cells that the letters lead along, `start` first. Walls do not stop it."""
        path = [self._cell(start)]
        for direction in directions:
            if (following := self.neighbour(path[-1], direction)) is None:
                raise PuzzleError(f"there is no cell in direction {direction} of {place(path[-1])}")
            path.append(following)
        return path
