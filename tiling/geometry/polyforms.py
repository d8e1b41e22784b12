"""Polyforms: every connected shape of a given number of cells, on one grid."""

from collections.abc import Iterable, Sequence
from functools import cache

from tiling.geometry.piece import Piece
from tiling.shapes.grid import Cell, Grid, Matrix, Point, reading_order, transform
from tiling.shapes.notation import extent_of, in_corner

Polyform = tuple[Point, ...]  # a shape, the same however it is turned

# The first letter of a name, by size. There is no h, which the hexominoes have.
_SIZE_LETTERS = "abcdefgijklm"


def polyforms(grid: Grid, size: int, one_sided: bool = False) -> list[Piece]:
    """The shapes of that size, named by a letter for the size and a number: g1 to g108.

    Mirror images are two pieces if they are one-sided or solid; the second has a capital letter.
    The order follows from the shapes alone, and must never change: users' files hold these names.
    """
    shapes = [_as_drawn(form, grid, grid.isometries) for form in _forms(grid, size)]
    pieces = []
    for number, cells in enumerate(sorted(shapes, key=_rank), 1):
        name = f"{_SIZE_LETTERS[size - 1]}{number}"
        pieces.append(Piece(name, cells, flip=not one_sided, grid=grid))
        if one_sided or grid.solid:
            mirrored = transform(grid.mirror, map(grid.to_point, cells))
            if (twin := _as_drawn(mirrored, grid, grid.rotations)) != cells:
                pieces.append(Piece(name.upper(), twin, flip=not one_sided, grid=grid))
    return pieces


@cache
def _forms(grid: Grid, size: int) -> frozenset[Polyform]:
    """One form of each shape, found by adding a cell to each smaller shape in every way."""
    if size == 1:
        return frozenset([(grid.to_point((0, 0, 0)),)])
    forms: set[Polyform] = set()
    seen: set[Polyform] = set()
    for smaller in _forms(grid, size - 1):
        around = {grid.to_point(n) for p in smaller for n in grid.neighbours(grid.to_cell(p))}
        for point in around.difference(smaller):
            if (grown := tuple(sorted(grid.to_origin([*smaller, point])))) not in seen:
                forms.add(grown)
                seen.update(_images(grown, grid, grid.isometries))
    return frozenset(forms)


def _images(points: Sequence[Point], grid: Grid, matrices: Iterable[Matrix]) -> set[Polyform]:
    return {tuple(sorted(grid.to_origin(transform(matrix, points)))) for matrix in matrices}


def _as_drawn(points: Sequence[Point], grid: Grid, matrices: Iterable[Matrix]) -> list[Cell]:
    """A shape's cells, turned to lie as flat as they can."""
    images = (in_corner(map(grid.to_cell, form), grid) for form in _images(points, grid, matrices))
    return min((sorted(cells, key=reading_order) for cells in images), key=_rank)


def _rank(cells: list[Cell]) -> tuple[int, int, list[Cell]]:
    rows, _, layers = extent_of(cells)
    return layers, rows, [*map(reading_order, cells)]
