"""The cells to be covered, and measures of their shape."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any, Self

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.text import find_name, quoted, suggestion
from tiling.model import notation
from tiling.model.date_words import meaning
from tiling.model.grid import CUBE, SQUARE, Cell, Grid, Point, grid_named, reading_order, transform
from tiling.model.notation import Extent, as_cell, cell_name, named_cell
from tiling.model.shapes import Shape, read_shape

Cells = str | Iterable[str | int | Iterable[int]]  # as `cells_named` reads them


@dataclass(frozen=True, init=False)
class Board:
    """A board, from a drawing, its rows, a mask or cell coordinates.

    Negative coordinates are moved to the top left, with the labels and colours on them.
    """

    cells: tuple[Cell, ...]  # in reading order, the optional ones too
    grid: Grid
    optional: frozenset[Cell]
    labels: Mapping[Cell, str] = field(hash=False)
    cell_colors: Mapping[Cell, frozenset[str]] = field(hash=False)  # what each cell allows
    extent: Extent = field(compare=False)  # of the drawing, with its gaps
    # Cells that were taken out but stay in sight, each with its label or "". Only pictures differ.
    blocked: Mapping[Cell, str] = field(compare=False, repr=False)

    def __init__(
        self,
        cells: Shape,
        *,
        grid: str | Grid | None = None,
        optional: Iterable[Iterable[int]] = (),
        labels: Mapping[Cell, str] | None = None,
        cell_colors: Mapping[Cell, str | Iterable[str]] | None = None,
        extent: Extent = (1, 1, 1),
    ) -> None:
        drawing = read_shape(cells, grid_named(grid) if grid else None, board=True)
        marks, grid = drawing.marks, drawing.grid
        moved: dict[Cell, Cell] = {}
        if marks and min(map(min, marks)) < 0:
            moved = dict(zip(marks, notation.in_corner(marks, grid), strict=True))
            marks = {moved[cell]: mark for cell, mark in marks.items()}

        def placed(coordinates: Iterable[int]) -> Cell:
            cell = as_cell(coordinates)
            if moved and cell not in moved:
                raise PuzzleError(f"{cell} is not a cell of the board")
            return moved.get(cell, cell)

        present = {cell for cell, mark in marks.items() if mark != "."}
        if not present:
            raise PuzzleError("the board has no cells")
        drawn = notation.extent_of(marks)
        limits.POSITIONS.check(prod(map(max, drawn, extent)))
        chosen = grid_named(grid or (CUBE if drawn[2] > 1 else SQUARE))
        if drawn[2] > 1 and not chosen.solid:
            raise PuzzleError(f"a board on the {chosen.name} grid has one layer, not {drawn[2]}")
        may_stay_open = set(map(placed, optional))
        may_stay_open.update(cell for cell, mark in marks.items() if mark == "?")
        named = {placed(cell): str(label) for cell, label in (labels or {}).items()}
        allowed = {
            placed(cell): frozenset([colors] if isinstance(colors, str) else colors)
            for cell, colors in (cell_colors or {}).items()
        }
        if strays := {*may_stay_open, *named, *allowed} - present:
            raise PuzzleError(f"{cell_name(min(strays))} is not a cell of the board")
        vars(self).update(
            cells=tuple(sorted(present, key=reading_order)),
            grid=chosen,
            optional=frozenset(may_stay_open),
            labels=named,
            cell_colors=allowed,
            extent=tuple(map(max, drawn, extent)),
            blocked={},
        )

    @classmethod
    def from_mask(cls, mask: Shape, **keywords: Any) -> Self:
        """From a table, indexed [row][column] or [row][column][layer], with 0 for no cell."""
        return cls({"mask": mask}, **keywords)

    @classmethod
    def from_cells(cls, cells: Shape, **keywords: Any) -> Self:
        """From coordinates, each (row, column) or (row, column, layer)."""
        return cls({"cells": cells}, **keywords)

    @classmethod
    def rectangle(cls, rows: int, columns: int, layers: int = 1) -> Self:
        """A full rectangle or box."""
        if min(as_cell((rows, columns, layers))) < 1:
            raise PuzzleError("the board has no cells")
        limits.CELLS.check(int(rows) * int(columns) * int(layers))
        return cls(product(range(rows), range(columns), range(layers)))

    def without(self, cells: Iterable[Iterable[int]]) -> Self:
        """This board with some cells taken out; the rest keep their coordinates."""
        gone = {as_cell(cell) for cell in cells}
        if strays := gone.difference(self.cells):
            raise PuzzleError(f"{cell_name(min(strays))} is not a cell of the board")
        return self._rebuilt(self.grid, gone, self.optional)

    def blocking(self, cells: Iterable[Iterable[int]]) -> Self:
        """As `without`, but pictures show the cells: as a window on a label, or as a peg."""
        gone = {cell: self.labels.get(cell, "") for cell in map(as_cell, cells)}
        board = self.without(gone)
        vars(board).update(blocked={**self.blocked, **gone})
        return board

    def with_optional(self, cells: Iterable[Cell]) -> Self:
        """This board with just these cells optional."""
        return self._rebuilt(self.grid, set(), frozenset(cells))

    def on_grid(self, grid: Grid) -> Self:
        """The same drawing, read on another grid."""
        return self._rebuilt(grid, set(), self.optional)

    def _rebuilt(self, grid: Grid, gone: set[Cell], optional: frozenset[Cell]) -> Self:
        board = self.from_cells(
            [cell for cell in self.cells if cell not in gone],
            grid=grid,
            optional=optional - gone,
            labels={cell: text for cell, text in self.labels.items() if cell not in gone},
            cell_colors={cell: c for cell, c in self.cell_colors.items() if cell not in gone},
            extent=self.extent,
        )
        vars(board).update(blocked=self.blocked)
        return board

    def name_of(self, cell: Cell) -> str:
        """The cell's label, or its spreadsheet name."""
        return self.labels.get(cell) or cell_name(cell)

    def __str__(self) -> str:
        marks = {cell: "?" if cell in self.optional else "#" for cell in self.cells}
        return notation.picture(marks, self.extent, self.grid)


def perimeter(board: Board) -> int:
    """The cell edges, or on a solid grid the faces, that meet no other cell."""
    cells = set(board.cells)
    return sum(other not in cells for cell in cells for other in board.grid.neighbours(cell))


def holes(board: Board) -> int:
    """The groups of gaps that no edge-to-edge path joins to the outside."""
    margins = (1, 1, int(board.grid.solid))
    axes = zip(*board.cells, strict=True)
    spans = (range(min(a) - m, max(a) + m + 1) for a, m in zip(axes, margins, strict=True))
    gaps = {(row, column, layer) for row, column, layer in product(*spans)}.difference(board.cells)
    # A triangle in a corner of the frame may touch nothing but the outside.
    frame = gaps.union(board.cells)
    return sum(
        all(other in frame for cell in region for other in board.grid.neighbours(cell))
        for region in board.grid.regions(gaps)
    )


def congruence_class(cells: Iterable[Cell], grid: Grid) -> tuple[Point, ...]:
    """A value that two shapes share if one is a turned, mirrored or shifted copy of the other."""
    points = [grid.to_point(cell) for cell in cells]
    return min(tuple(sorted(grid.to_origin(transform(m, points)))) for m in grid.isometries)


def cells_named(named: Cells, board: Board) -> list[Cell]:
    """The cells that are named, by label, as on a spreadsheet or by numbers."""
    names = _names_in(named, set(board.labels.values())) if isinstance(named, str) else named
    return [cell for name in names for cell in _cells_called(name, board)]


def _names_in(text: str, labels: set[str]) -> list[str]:
    """The names between commas, semicolons and spaces. A label may hold these itself."""
    for separator in (r"\Z", "[,;]"):
        parts = [part.strip() for part in re.split(separator, text) if part.strip()]
        if all(find_name(part, labels) for part in parts):
            return parts
    return re.findall(r"[^,;\s]+", text)


def _cells_called(name: str | int | Iterable[int], board: Board) -> list[Cell]:
    """Every cell with that label, the one with that spreadsheet name, or that day or month."""
    if not isinstance(name, str | int):
        return [as_cell(name)]
    name = str(name)
    if label := find_name(name, set(board.labels.values())):
        return [cell for cell, text in board.labels.items() if text == label]
    if cell := named_cell(name):
        return [cell]
    if (meant := meaning(name)) and (
        cells := [cell for cell, text in board.labels.items() if meaning(text) == meant]
    ):
        return cells
    advice = f"name a cell by column and row, such as {cell_name(board.cells[0])}"
    if board.labels:
        advice = suggestion(name, board.labels.values())
    raise PuzzleError(f"no cell is called {quoted(name)}; {advice}")
