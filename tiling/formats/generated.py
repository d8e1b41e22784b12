"""The names of the generated sets of pieces: `polyominoes-7`, `one-sided-hexominoes`."""

import re
from typing import NamedTuple

from tiling.common.errors import PuzzleError
from tiling.shapes.grid import CUBE, HEX, SQUARE, TRIANGLE, Grid

# Each family's grid, and the largest size that takes no more than a few seconds to generate.
FAMILIES = {
    "ominoes": (SQUARE, 10),
    "cubes": (CUBE, 7),
    "hexes": (HEX, 8),
    "iamonds": (TRIANGLE, 12),
}
_NUMBERS = (
    *("mono?", "di?", "tri?", "tetra?", "penta?", "hexa?", "hepta?", "octa?", "nona?|ennea?"),
    *("deca?", "(?:un|hen)deca?", "dodeca?"),
)
# These were in the catalogue first, and keep their pieces' names and order.
_IN_CATALOGUE = {
    ("ominoes", 1, False): "monomino",
    ("ominoes", 2, False): "domino",
    ("ominoes", 3, False): "trominoes",
    ("ominoes", 4, False): "tetrominoes",
    ("ominoes", 4, True): "one-sided-tetrominoes",
    ("ominoes", 5, False): "pentominoes",
    ("ominoes", 5, True): "one-sided-pentominoes",
    ("ominoes", 6, False): "hexominoes",
    ("hexes", 4, False): "tetrahexes",
    ("iamonds", 6, False): "hexiamonds",
}


class Family(NamedTuple):
    """A generated set. `entry` is its name in the catalogue, if it has one there."""

    grid: Grid
    size: int
    one_sided: bool
    entry: str | None


def family_named(name: str) -> Family | None:
    """The generated set of that name, in any letter case; None for any other name."""
    pattern = rf"(one-sided-)?([a-z]+?)({'|'.join(FAMILIES)})(?:-([0-9]{{1,9}}))?"
    if not (match := re.fullmatch(pattern, name.lower())):
        return None
    one_sided, prefix, ending = bool(match[1]), match[2], match[3]
    grid, largest = FAMILIES[ending]
    if prefix == "poly":
        size = int(match[4] or 0)
    elif match[4] or not (size := _number(prefix)):
        return None
    if not 1 <= size <= largest:
        raise PuzzleError(
            f"the poly{ending} are generated in sizes 1 to {largest}, as in poly{ending}-5; "
            f"there is no {name}"
        )
    if one_sided and grid.solid:
        raise PuzzleError("solid pieces are never mirrored; leave out one-sided-")
    return Family(grid, size, one_sided, _IN_CATALOGUE.get((ending, size, one_sided)))


def _number(prefix: str) -> int:
    return next((n for n, word in enumerate(_NUMBERS, 1) if re.fullmatch(word, prefix)), 0)
