"""The four tessellations, as data: where each direction leads from a cell.

A direction is a lower-case letter. `l` and `r` go sideways on every tessellation.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from tiling.common.errors import PuzzleError

Cell = tuple[int, int]  # row and column, from 0
Steps = Mapping[str, tuple[int, int]]

OPPOSITE = dict(zip("lrudnswe", "rldusnew", strict=True))


@dataclass(frozen=True)
class Tessellation:
    """Cells are of two kinds, even and odd, each with its own steps."""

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
        Tessellation("square", "Sokoban", _STRAIGHT, _STRAIGHT),
        # Odd rows lie half a cell to the right.
        Tessellation(
            "hex",
            "Hexoban",
            even=_SIDEWAYS | {"u": (-1, -1), "d": _DOWN, "n": _UP, "s": (1, -1)},
            odd=_SIDEWAYS | {"u": _UP, "d": (1, 1), "n": (-1, 1), "s": _DOWN},
        ),
        # Even triangles point down. Two directions lead to each neighbour, and push differently.
        Tessellation(
            "triangle",
            "Trioban",
            even=_SIDEWAYS | {"u": _UP, "d": _RIGHT, "n": _UP, "s": _LEFT},
            odd=_SIDEWAYS | {"u": _LEFT, "d": _DOWN, "n": _RIGHT, "s": _DOWN},
            checkered=True,
        ),
        # Even cells are octagons, odd ones the small squares between them.
        Tessellation(
            "octagon",
            "Octoban",
            even=_STRAIGHT | {"w": (-1, -1), "e": (1, 1), "n": (-1, 1), "s": (1, -1)},
            odd=_STRAIGHT,
            checkered=True,
        ),
    )
}


def tessellation_named(name: str) -> Tessellation:
    """By its own name or its game's, in any letter case."""
    for tessellation in TESSELLATIONS.values():
        if str(name).lower() in (tessellation.name, tessellation.game.lower()):
            return tessellation
    raise PuzzleError(f"unknown grid {name!r}; Sokoban's grids are {', '.join(TESSELLATIONS)}")


def place(cell: Cell) -> str:
    """A cell as messages name it, counting from 1."""
    return f"row {cell[0] + 1}, column {cell[1] + 1}"
