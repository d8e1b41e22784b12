"""The plain notation: `#` is a cell, `.` is not, `?` may stay open; `/` ends a row, `|` a layer."""

import operator
import re
from collections.abc import Iterable, Mapping
from typing import Any

from tiling.model.errors import PuzzleError
from tiling.model.grid import Cell

Extent = tuple[int, int, int]  # rows, columns, layers
Shape = Any  # a plain drawing, a numpy array, or cell coordinates


def parse(drawing: str) -> dict[Cell, str]:
    """Every position of a plain drawing, gaps too, with its mark."""
    marks = {}
    for layer, text in enumerate(re.split(r"\||^\s*---+\s*$", drawing.strip(), flags=re.M)):
        for row, line in enumerate(re.split(r"[/\n]", text.strip())):
            for column, mark in enumerate(line.strip()):
                if mark not in "#.?":
                    raise PuzzleError(f"{mark!r} in row {row + 1} of a drawing is not #, . or ?")
                marks[row, column, layer] = mark
    return marks


def picture(marks: Mapping[Cell, str], extent: Extent) -> str:
    """The inverse of `parse`. Marks longer than a character are padded and spaced."""
    rows, columns, layers = extent
    width = max(map(len, marks.values()), default=1)
    space = " " if width > 1 else ""

    def line(row: int, layer: int) -> str:
        texts = (marks.get((row, column, layer), ".").ljust(width) for column in range(columns))
        return space.join(texts).rstrip()

    return "\n---\n".join("\n".join(line(r, layer) for r in range(rows)) for layer in range(layers))


def marks_of(shape: Shape) -> dict[Cell, str]:
    """The marks of a plain drawing, of an array (non-zero is a cell) or of coordinates."""
    if isinstance(shape, str):
        return parse(shape)
    if hasattr(shape, "ndim"):
        if shape.ndim not in (2, 3):
            raise PuzzleError(f"an array of cells has 2 or 3 dimensions, not {shape.ndim}")
        corner = {as_cell([size - 1 for size in shape.shape]): "."} if shape.size else {}
        return corner | {as_cell(cell): "#" for cell in zip(*shape.nonzero(), strict=True)}
    if not isinstance(shape, Iterable):
        raise PuzzleError(f"a shape is a drawing, an array or a list of cells, not {shape!r}")
    return {as_cell(cell): "#" for cell in shape}


def as_cell(coordinates: Iterable[int]) -> Cell:
    """(row, column) or (row, column, layer) as a cell."""
    try:
        row, column, *rest = map(operator.index, coordinates)
        (layer,) = rest or (0,)
    except (TypeError, ValueError):
        raise PuzzleError(f"a cell is 2 or 3 whole numbers, not {coordinates!r}") from None
    return row, column, layer


def extent_of(cells: Iterable[Cell]) -> Extent:
    """The size of the drawing that holds the cells, from (0, 0, 0)."""
    rows, columns, layers = zip(*cells, strict=True)
    return max(rows) + 1, max(columns) + 1, max(layers) + 1


def cell_name(cell: Cell) -> str:
    """As on a spreadsheet: `C4`, or `C4:2` in the second layer."""
    row, column, layer = cell
    letters = ""
    while column >= 0:
        column, digit = divmod(column, 26)
        letters = chr(ord("A") + digit) + letters
        column -= 1
    return f"{letters}{row + 1}" + (f":{layer + 1}" if layer else "")
