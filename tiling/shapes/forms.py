"""The one reader of shapes, for Python, TOML and JSON alike.

A shape is a drawing, a size, a list of a drawing's rows, a mask or a list of coordinates.
`{"mask": …}` and `{"cells": …}` say which of the last two a table is.
"""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notes import note
from tiling.common.text import excerpt, quoted
from tiling.shapes import notation, tables
from tiling.shapes.drawings import (
    Drawing,
    drawing_lines,
    is_size,
    read_board_drawing,
    read_drawing,
    read_size,
)
from tiling.shapes.grid import HEX, Grid
from tiling.shapes.layout import is_rule
from tiling.shapes.tables import Reading

Shape = Any  # in any of the forms above, or a numpy array

READINGS: tuple[Reading, ...] = ("mask", "cells")
FORMS = 'a drawing ("##/#."), a list of its rows, a table of 0 and 1, or a list of coordinates'


def read_shape(
    shape: Shape, grid: Grid | None, reading: Reading | None = None, *, board: bool = False
) -> Drawing:
    """The marks of a shape. A board's drawing may have a title.

    `reading` is the one that a file's tables share. Without it, Python's rules apply.
    """
    if isinstance(shape, Drawing):
        return shape
    if isinstance(shape, str):
        return _drawing(shape, grid, board)
    if stated := stated_reading(shape):
        (table,) = shape.values()
        if hasattr(table, "ndim") and stated == "mask":
            return _array(table, grid)
        if stated == "mask" and isinstance(table, str):
            return _drawing(table, grid, board)
        return _table(_listed(table), grid, stated, board)
    if hasattr(shape, "ndim"):
        return _doubted_array(shape, grid)
    if reading and not isinstance(shape, list):
        raise _not_a_shape(shape)
    table = _listed(shape)
    if reading is None:
        return _table(table, grid, tables.list_reading(table, grid), board)
    if is_table(table) and not tables.readings(table):
        raise PuzzleError(
            f"{excerpt(str(table))} is neither a mask of 0 and 1 nor a list of different "
            "coordinates, each 2 or 3 whole numbers; "
            "under the key `mask`, any number above 0 is a cell"
        )
    return _table(table, grid, reading, board)


def from_axial(drawing: Drawing) -> Drawing:
    """Hexagons that were listed as (q, r), or as (q, r, s) with a sum of 0, by row and column."""
    if any(s not in (0, -q - r) for q, r, s in drawing.marks):
        return drawing
    cells = notation.in_corner([(r, q + r // 2, 0) for q, r, _ in drawing.marks], HEX)
    return drawing._replace(marks=dict.fromkeys(cells, "#"), grid=HEX)


def stated_reading(shape: Shape) -> Reading | None:
    """`mask` or `cells`, if that is the shape's only key."""
    if isinstance(shape, Mapping) and len(shape) == 1:
        return next((key for key in READINGS if key == str(*shape).casefold()), None)
    return None


def is_table(shape: Shape) -> bool:
    """Whether a value from a file is a list that is not the rows of a drawing."""
    return isinstance(shape, list) and not _holds_text(shape)


def _holds_text(rows: list[Any]) -> bool:
    first = rows[0] if rows else None
    return isinstance(first[0] if isinstance(first, list | tuple) and first else first, str)


def _listed(shape: Shape) -> list[Any]:
    if isinstance(shape, str | bytes) or not isinstance(shape, Iterable):
        raise _not_a_shape(shape)
    rows = list(islice(shape, limits.CELLS.most + 1))
    limits.CELLS.check(len(rows))
    return rows


def _not_a_shape(shape: Shape) -> PuzzleError:
    return PuzzleError(f"a shape is {FORMS}, not {excerpt(repr(shape))}")


def _drawing(text: str, grid: Grid | None, board: bool) -> Drawing:
    if board:
        return read_board_drawing(text, grid)
    return read_size(text, grid) if is_size(text) else read_drawing(drawing_lines(text), grid)


def joined_rows(rows: list[Any]) -> str:
    """The text of a list of rows. A row may be a list of marks, or a layer a list of rows."""
    if all(isinstance(row, list | tuple) for row in rows):
        marks = [mark for row in rows for mark in row]
        if all(isinstance(mark, str) and len(mark) <= 1 for mark in marks):
            return "\n".join(",".join(row) + "," * (len(row) == 1) for row in rows)
        if all(isinstance(mark, str) for mark in marks):
            return "\n---\n".join(joined_rows(list(layer)) for layer in rows)
    if not all(isinstance(row, str) for row in rows):
        raise _not_a_shape(rows)
    if len(rows) > 1 and not any(is_rule(row) or "|" in row for row in rows):
        for number, row in enumerate(rows, 1):
            if "/" in row.strip()[:-1]:
                raise PuzzleError(
                    f"a list holds the rows of one shape, and a row has no /, as {quoted(row)} "
                    "does; a piece that may take several shapes lists them under `shapes`",
                    number,
                )
    return "\n".join(row.removesuffix("\n") for row in rows)


def _table(table: list[Any], grid: Grid | None, reading: Reading, board: bool) -> Drawing:
    if _holds_text(table):
        return _drawing(joined_rows(table), grid, board)
    if reading == "cells":
        return Drawing(dict.fromkeys(tables.as_cells(table), "#"), grid, listed=True)
    if (mask := tables.as_mask(table)) is None:
        raise PuzzleError(f"a mask is rows of 0 and 1, not {excerpt(repr(table))}")
    limits.CELLS.check(sum(map(bool, mask.values())))
    return Drawing({cell: "#" if number else "." for cell, number in mask.items()}, grid)


def _doubted_array(array: Any, grid: Grid | None) -> Drawing:
    """An array is a mask, with a note if coordinates are likely."""
    drawing = _array(array, grid)
    narrow = array.ndim == 2 and array.shape[1] in (2, 3) and array.dtype.kind in "iu"
    if narrow and tables.may_be("cells", array.tolist(), grid):
        note(f"the array was read as a mask, but looks like coordinates; {tables.USE_WHICH}")
    return drawing


def _array(array: Any, grid: Grid | None) -> Drawing:
    if array.ndim not in (2, 3):
        raise PuzzleError(f"an array of cells has 2 or 3 dimensions, not {array.ndim}")
    if array.dtype.kind not in "biuf":
        raise PuzzleError(f"an array of cells holds numbers or booleans, not {array.dtype}")
    limits.POSITIONS.check(array.size)
    filled = array.nonzero()
    limits.CELLS.check(len(filled[0]))
    corner = {notation.as_cell([size - 1 for size in array.shape]): "."} if array.size else {}
    return Drawing(
        corner | {notation.as_cell(cell): "#" for cell in zip(*filled, strict=True)}, grid
    )
