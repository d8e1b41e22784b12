"""Shapes as tables of numbers: masks of 0 and 1, and lists of coordinates.

A table of 0 and 1 with two or three columns can be either:

    [[0, 1],     as a mask  .#     as coordinates  .#
     [1, 1],                ##                     ##
     [1, 0]]                #.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notes import note
from tiling.common.text import excerpt
from tiling.shapes.grid import CUBE, Cell, Grid
from tiling.shapes.notation import as_cell, extent_of, in_corner

Reading = Literal["mask", "cells"]
Table = Sequence[Any]
Mask = dict[Cell, float]  # every position, with its number

SAY_WHICH = "write it under the key `mask` or `cells`"
USE_WHICH = "from_mask and from_cells say which is meant"
_MOST_ROWS_IN_DOUBT = 8  # no more different coordinates can be made of 0 and 1


def as_mask(table: Table) -> Mask | None:
    """The numbers of a table indexed [row][column] or [row][column][layer], if it is one."""
    mask: Mask = {}
    for r, row in enumerate(table):
        if not _is_list(row):
            return None
        limits.POSITIONS.check(len(mask) + len(row))
        for c, entry in enumerate(map(_plain, row)):
            numbers = entry if _is_list(entry) else [entry]
            limits.POSITIONS.check(len(mask) + len(numbers))
            for z, number in enumerate(numbers):
                if not (isinstance(number, int | float) and number >= 0):
                    return None
                mask[r, c, z] = number
    return mask


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _filled(mask: Mask) -> list[Cell]:
    return [cell for cell, number in mask.items() if number]


def _is_binary(mask: Mask | None) -> bool:
    return mask is not None and {1} <= set(mask.values()) <= {0, 1}


def _holds_truth_values(table: Table) -> bool:
    first = _plain(table[0]) if table else None
    return isinstance(first, list | tuple) and any(isinstance(value, bool) for value in first)


def as_cells(table: Table) -> list[Cell]:
    """The table's rows as coordinates."""
    limits.CELLS.check(len(table))
    cells = list(map(as_cell, table))
    if len(set(cells)) < len(cells):
        raise PuzzleError("a cell is listed twice")
    return cells


def readings(table: Table) -> set[Reading]:
    """The ways in which a table in a file can be read."""
    found: set[Reading] = {"mask"} if _is_binary(as_mask(table)) else set()
    if _cells_or_none(table) and len(set(map(len, table))) == 1:
        found.add("cells")
    return found


def _cells_or_none(table: Table) -> list[Cell] | None:
    try:
        return None if _holds_truth_values(table) else as_cells(table)
    except PuzzleError:
        return None


def one_reading(tables: Iterable[Table]) -> Reading:
    """The reading that holds for all the tables of a file."""
    # A table that has no reading is refused when its turn comes, with its name and line.
    fitting = [(table, found) for table in tables if (found := readings(table))]
    common = {"mask", "cells"}.intersection(*(found for _, found in fitting))
    if len(common) == 1 or not fitting:
        return "mask" if "mask" in common else "cells"
    if common:
        shown = excerpt(str(fitting[0][0]))
        raise PuzzleError(f"{shown} could be a mask of 0 and 1, or coordinates; {SAY_WHICH}")
    mask, cells = (
        next(excerpt(str(table), 40) for table, found in fitting if found == {reading})
        for reading in ("mask", "cells")
    )
    raise PuzzleError(
        f"{mask} can only be a mask, and {cells} only coordinates; "
        "to mix them, write each under the key `mask` or `cells`"
    )


def list_reading(table: Table, grid: Grid | None) -> Reading:
    """In Python a list is coordinates if it can be, with a note if the other reading is likely."""
    reading: Reading = "mask" if readings(table) == {"mask"} else "cells"
    if reading == "mask" and isinstance(table[0], tuple) and len(table[0]) in (2, 3):
        if not _is_tight(as_mask(table) or {}, grid):
            note(f"{excerpt(str(table))} was read as a mask, since it is not different coordinates")
    elif len(table) <= _MOST_ROWS_IN_DOUBT and may_be("mask", table, grid):
        note(f"{excerpt(str(table))} was read as coordinates, but looks like a mask; {USE_WHICH}")
    return reading


def may_be(other: Reading, table: Table, grid: Grid | None) -> bool:
    """Whether a table that has two readings is likely to be meant in the one that it does not get.

    A reading is likely if it gives one connected shape. Of two such, a tight mask is the likelier.
    """
    cells, mask = _cells_or_none(table), as_mask(table)
    if cells is None or len(cells) < 2 or mask is None:
        return other == "cells" and len(cells or ()) > 1
    numbers, connected = set(mask.values()) - {0}, _is_connected(cells, grid)
    if other == "cells":
        return len(numbers) > 2 or (connected and not _is_tight(mask, grid))
    if isinstance(table[0], tuple):  # as coordinates mostly are, and ours always
        connected = connected or len(numbers) > 1 or not any(row[-1] for row in table)
        return not connected and _is_connected(_filled(mask), grid)
    return _is_tight(mask, grid) if connected else _is_connected(_filled(mask), grid)


def _is_connected(cells: Sequence[Cell], grid: Grid | None) -> bool:
    return len((grid or CUBE).regions(cells)) == 1


def _is_tight(mask: Mask, grid: Grid | None) -> bool:
    """Whether it is one shape in 0 and 1 with no margin, as masks mostly are."""
    cells = _filled(mask)
    return (
        _is_binary(mask)
        and _is_connected(cells, grid)
        and extent_of(in_corner(cells)) == extent_of(mask)
    )
