"""The part of a level that never moves: a graph of cells, some of them walls.

The four tessellations are data: where each direction leads from a cell. A direction is a
lower-case letter, and `l` and `r` go sideways on every tessellation.
"""

import operator
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from tiling.common.errors import PuzzleError

Cell = tuple[int, int]  # row and column, from 0
Steps = Mapping[str, tuple[int, int]]

OPPOSITE = dict(zip("lrudnswe", "rldusnew", strict=True))


@dataclass(frozen=True)
class SokobanGrid:
    """A grid of Sokoban. Its cells are of two kinds, even and odd, each with its own steps."""

    name: str
    game: str  # what level files call it
    even: Steps  # has every direction
    odd: Steps
    checkered: bool = False  # the kinds alternate along a row too

    def steps(self, cell: Cell) -> Steps:
        """The offset to the neighbour in each direction that this cell has."""
        row, column = cell
        return self.odd if (row + column * self.checkered) % 2 else self.even

    def direction(self, letter: str) -> str:
        """The direction that a letter of either case stands for."""
        if not isinstance(letter, str) or letter.lower() not in self.even:
            raise PuzzleError(
                f"{letter!r} is no direction on the {self.name} grid, "
                f"which has {' '.join(self.even)}"
            )
        return letter.lower()


_LEFT, _RIGHT, _UP, _DOWN = (0, -1), (0, 1), (-1, 0), (1, 0)
_SIDEWAYS = {"l": _LEFT, "r": _RIGHT}
_STRAIGHT = _SIDEWAYS | {"u": _UP, "d": _DOWN}

TESSELLATIONS = {
    tessellation.name: tessellation
    for tessellation in (
        SokobanGrid("square", "Sokoban", _STRAIGHT, _STRAIGHT),
        # Odd rows lie half a cell to the right.
        SokobanGrid(
            "hex",
            "Hexoban",
            even=_SIDEWAYS | {"u": (-1, -1), "d": _DOWN, "n": _UP, "s": (1, -1)},
            odd=_SIDEWAYS | {"u": _UP, "d": (1, 1), "n": (-1, 1), "s": _DOWN},
        ),
        # Even triangles point down. Two directions lead to each neighbour, and push differently.
        SokobanGrid(
            "triangle",
            "Trioban",
            even=_SIDEWAYS | {"u": _UP, "d": _RIGHT, "n": _UP, "s": _LEFT},
            odd=_SIDEWAYS | {"u": _LEFT, "d": _DOWN, "n": _RIGHT, "s": _DOWN},
            checkered=True,
        ),
        # Even cells are octagons, odd ones the small squares between them.
        SokobanGrid(
            "octagon",
            "Octoban",
            even=_STRAIGHT | {"w": (-1, -1), "e": (1, 1), "n": (-1, 1), "s": (1, -1)},
            odd=_STRAIGHT,
            checkered=True,
        ),
    )
}


def tessellation_named(name: str) -> SokobanGrid:
    """By its own name or its game's, in any letter case."""
    for tessellation in TESSELLATIONS.values():
        if str(name).lower() in (tessellation.name, tessellation.game.lower()):
            return tessellation
    raise PuzzleError(f"unknown grid {name!r}; Sokoban's grids are {', '.join(TESSELLATIONS)}")


def place(cell: Cell) -> str:
    """A cell as messages name it, counting from 1."""
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


LONGEST_SIDE = 256  # cells; far beyond the levels that people play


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
