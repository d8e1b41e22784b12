"""Symmetries that an outline might be given.

Every symmetric outline has a mirror, a half turn or a third of a turn, so those are enough.
"""

from tiling.design.bitboard import Arena
from tiling.design.dice import Dice
from tiling.design.space import Motion
from tiling.model.grid import IDENTITY, Cell, Matrix, Point, compose, transform


def random_symmetry(arena: Arena, model: int, dice: Dice) -> tuple[list[Motion], dict[int, int]]:
    """A symmetry that `model` nearly has: its powers, and the mask of each cell's orbit.

    Cells whose orbits leave the arena are left out.
    """
    grid, cells = arena.puzzle.board.grid, arena.cells(model)
    row, column, layer = (sum(axis) // len(cells) for axis in zip(*cells, strict=True))
    middle = arena.mask([(row, column, layer)])
    around = arena.cells(arena.spread(arena.spread(middle)))
    moves = [
        move
        for matrix in grid.isometries[1:]
        for target in around
        if (move := _Move(arena, matrix, (row, column, layer), target)).order
    ]

    def misfit(move: _Move) -> float:
        strays = len(set(move.images(cells)).difference(cells))
        return strays + 3 * dice.exponential() if strays or len(cells) == 1 else -dice.fraction()

    move = min(moves, key=misfit)
    places = arena.cells(arena.inside)
    images = [move.images(places)]
    if move.order == 3:
        images.append(move.images(images[0]))
    box = set(places)
    orbits = [orbit for orbit in zip(places, *images, strict=True) if box.issuperset(orbit)]
    motions = [
        {arena.index[orbit[0]]: arena.index[orbit[power]] for orbit in orbits}
        for power in range(1, move.order)
    ]
    return motions, {arena.mask(o[:1]): arena.mask(set(o)) for o in orbits}


class _Move:
    """The turn or reflection `matrix`, placed so that it takes `source` to `target`."""

    def __init__(self, arena: Arena, matrix: Matrix, source: Cell, target: Cell) -> None:
        self._grid = grid = arena.puzzle.board.grid
        self._matrix = matrix
        (turned,) = transform(matrix, [grid.to_point(source)])
        self._shift = [to - at for to, at in zip(grid.to_point(target), turned, strict=True)]
        square = compose(matrix, matrix)
        order = 2 if square == IDENTITY else 3 if compose(matrix, square) == IDENTITY else 0
        points: list[Point] = [(0, 0, 0)]
        for _ in range(order):
            points = self._moved(points)
        on_grid = not any(distance % grid.period for distance in self._shift)
        self.order = order if on_grid and points == [(0, 0, 0)] else 0  # 0 if it is of no use

    def _moved(self, points: list[Point]) -> list[Point]:
        dx, dy, dz = self._shift
        return [(x + dx, y + dy, z + dz) for x, y, z in transform(self._matrix, points)]

    def images(self, cells: list[Cell]) -> list[Cell]:
        return list(map(self._grid.to_cell, self._moved(list(map(self._grid.to_point, cells)))))
