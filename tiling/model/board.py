"""The cells to be covered, and measures of their shape."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Self

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.model import notation
from tiling.model.grid import CUBE, SQUARE, Cell, Grid, Point, grid_named, reading_order, transform
from tiling.model.notation import Extent, Shape, as_cell, cell_name


@dataclass(frozen=True, init=False)
class Board:
    """A board, from a drawing, a numpy array or cell coordinates."""

    cells: tuple[Cell, ...]  # in reading order, the optional ones too
    grid: Grid
    optional: frozenset[Cell]
    labels: Mapping[Cell, str] = field(hash=False)
    cell_colors: Mapping[Cell, frozenset[str]] = field(hash=False)  # what each cell allows
    extent: Extent = field(compare=False)  # of the drawing, with its gaps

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
        return self._rebuilt(self.grid, gone)

    def on_grid(self, grid: Grid) -> Self:
        """The same drawing, read on another grid."""
        return self._rebuilt(grid, set())

    def _rebuilt(self, grid: Grid, gone: set[Cell]) -> Self:
        return type(self)(
            [cell for cell in self.cells if cell not in gone],
            grid=grid,
            optional=self.optional - gone,
            labels={cell: text for cell, text in self.labels.items() if cell not in gone},
            cell_colors={cell: c for cell, c in self.cell_colors.items() if cell not in gone},
            extent=self.extent,
        )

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
