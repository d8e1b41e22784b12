"""What makes a board worth making: a short outline and few holes."""

from collections.abc import Iterable
from itertools import product

from tiling.model.board import Board
from tiling.model.grid import Cell, Grid, Point, transform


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
