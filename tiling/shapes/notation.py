"""The plain notation: `#` is a cell, `.` is not, `?` may stay open; `/` ends a row, `|` a layer.

Hexagons are spaced, each row half a cell from the last. Triangles may be drawn as `^` and `v`.
"""

import operator
import re
from collections.abc import Iterable, Mapping
from math import prod

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.text import excerpt
from tiling.shapes.grid import SQUARE, Cell, Grid

Extent = tuple[int, int, int]  # rows, columns, layers

ARROWS = "^v"  # a triangle that points up, as where row + column is even; one that points down


def is_staggered(positions: Iterable[Cell]) -> bool:
    """Whether marks at these rows and text columns lie as bricks do."""
    return len({(row + column) % 2 for row, column, _ in positions}) == 1


def unstaggered(marks: Mapping[Cell, str]) -> dict[Cell, str]:
    """Hexagons by row and column, from hexagons by row and text column."""
    if not is_staggered(marks):
        raise PuzzleError("draw hexagons a space apart, each row half a cell from the one above")
    return {(r, (c + (r + c) % 2) // 2, layer): mark for (r, c, layer), mark in marks.items()}


def arrow_shift(marks: Mapping[Cell, str]) -> int:
    """How many columns to the right, 0 or 1, the triangles point as they are drawn."""
    shifts: dict[int, Cell] = {}
    for cell, mark in marks.items():
        if mark in ARROWS:
            shifts.setdefault((cell[0] + cell[1] + ARROWS.index(mark)) % 2, cell)
    if len(shifts) > 1:
        first, second = map(cell_name, shifts.values())
        raise PuzzleError(
            f"the triangles {first} and {second} disagree: ^ and v alternate in rows and columns"
        )
    return next(iter(shifts), 0)


def picture(
    marks: Mapping[Cell, str], extent: Extent, grid: Grid | None = None, *, spaced: bool = False
) -> str:
    """A drawing of the marks. Those longer than a character are padded and spaced."""
    grid = grid or SQUARE
    rows, columns, layers = extent
    width = mark_width(marks)
    space = " " if spaced or width > 1 or grid.staggered else ""
    half_cell = " " * ((width + 1) // 2) if grid.staggered else ""

    def line(row: int, layer: int) -> str:
        texts = (marks.get((row, column, layer), ".").ljust(width) for column in range(columns))
        return half_cell * (row % 2) + space.join(texts).rstrip()

    return "\n---\n".join("\n".join(line(r, layer) for r in range(rows)) for layer in range(layers))


def mark_width(marks: Mapping[Cell, str]) -> int:
    """The characters that `picture` gives to each cell."""
    return max(map(len, marks.values()), default=1)


def as_word(name: str) -> str:
    """A name as a drawing shows it: with `_` for whatever would end or blank a cell."""
    if name.isalnum():
        return name
    word = "".join("_" if c in ' /|,;:"…' or not c.isprintable() else c for c in name)
    return word if word.strip(".#?-") else "_" * len(word)


def as_cell(coordinates: Iterable[int]) -> Cell:
    """(row, column) or (row, column, layer) as a cell."""
    try:
        row, column, *rest = map(operator.index, coordinates)
        (layer,) = rest or (0,)
    except (TypeError, ValueError):
        shown = excerpt(repr(coordinates))
        raise PuzzleError(f"a cell is 2 or 3 whole numbers, not {shown}") from None
    return row, column, layer


def extent_of(cells: Iterable[Cell]) -> Extent:
    """The size of the drawing that holds the cells, from (0, 0, 0)."""
    rows, columns, layers = zip(*cells, strict=True)
    return max(rows) + 1, max(columns) + 1, max(layers) + 1


def in_corner(cells: Iterable[Cell], grid: Grid | None = None) -> list[Cell]:
    """The same shape, cell for cell, as near to the top left as its grid allows."""
    cells, grid = list(cells), grid or SQUARE
    top, left, bottom = (min(axis) for axis in zip(*cells, strict=True))
    if grid.staggered and top % 2:
        return in_corner([(row - top, column + row % 2, 0) for row, column, _ in cells])
    if grid.alternating:
        left -= (top + left) % 2
    moved = [(row - top, column - left, layer - bottom) for row, column, layer in cells]
    limits.POSITIONS.check(prod(extent_of(moved)))
    return moved


def cell_name(cell: Cell) -> str:
    """A cell's name on a spreadsheet: `C4`, or `C4:2` in the second layer."""
    row, column, layer = cell
    if min(cell) < 0:
        return str(cell if layer else cell[:2])
    return f"{column_name(column)}{row + 1}" + (f":{layer + 1}" if layer else "")


def column_name(column: int) -> str:
    """A to Z, then AA, AB and so on."""
    letters = ""
    while column >= 0:
        column, digit = divmod(column, 26)
        letters = chr(ord("A") + digit) + letters
        column -= 1
    return letters


def named_cell(name: str) -> Cell | None:
    """The inverse of `cell_name`, in any letter case; None for other text."""
    match = re.fullmatch(r"([A-Z]{1,5})([0-9]{1,7})(?::([0-9]{1,7}))?", name.upper())
    if not match:
        return None
    column = 0
    for letter in match[1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1, int(match[3] or 1) - 1
