"""The cells to be covered, and measures of their shape."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Self

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.text import find_name, quoted, suggestion
from tiling.model import notation
from tiling.model.grid import CUBE, SQUARE, Cell, Grid, Point, grid_named, reading_order, transform
from tiling.model.notation import Extent, Shape, as_cell, cell_name, named_cell

Cells = str | Iterable[str | int | Iterable[int]]  # as `cells_named` reads them


@dataclass(frozen=True, init=False)
class Board:
    """A board, from a drawing, a numpy array or cell coordinates."""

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
        marks = notation.marks_of(cells, grid_named(grid) if grid else None)
        present = {cell for cell, mark in marks.items() if mark != "."}
        if not present:
            raise PuzzleError("the board has no cells")
        if min(map(min, present)) < 0:
            raise PuzzleError("a board's rows, columns and layers count from 0")
        drawn = notation.extent_of(marks)
        limits.POSITIONS.check(prod(map(max, drawn, extent)))
        chosen = grid_named(grid or (CUBE if drawn[2] > 1 else SQUARE))
        if drawn[2] > 1 and not chosen.solid:
            raise PuzzleError(f"a board on the {chosen.name} grid has one layer, not {drawn[2]}")
        may_stay_open = {as_cell(cell) for cell in optional}
        may_stay_open.update(cell for cell, mark in marks.items() if mark == "?")
        named = {as_cell(cell): str(label) for cell, label in (labels or {}).items()}
        allowed = {
            as_cell(cell): frozenset([colors] if isinstance(colors, str) else colors)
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
        board = type(self)(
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
    names = re.findall(r"[^,;\s]+", named) if isinstance(named, str) else named
    return [cell for name in names for cell in _cells_called(name, board)]


def _cells_called(name: str | int | Iterable[int], board: Board) -> list[Cell]:
    """Every cell with that label, or else the one with that spreadsheet name."""
    if not isinstance(name, str | int):
        return [as_cell(name)]
    name = str(name)
    if label := find_name(name, set(board.labels.values())):
        return [cell for cell, text in board.labels.items() if text == label]
    if cell := named_cell(name):
        return [cell]
    advice = f"name a cell by column and row, such as {cell_name(board.cells[0])}"
    if board.labels:
        advice = suggestion(name, board.labels.values())
    raise PuzzleError(f"no cell is called {quoted(name)}; {advice}")
