"""How a player's moves lead from one orientation of a piece to another."""

from typing import Literal, NamedTuple

from tiling.geometry.piece import Piece
from tiling.shapes.grid import Grid, Matrix, Point, compose, transform

# `back` undoes `turn`; `tip` is for solids; `other` leads to what no turning or flipping reaches.
Turn = Literal["turn", "back", "flip", "tip", "other"]


class Grip(NamedTuple):
    """One of a piece's orientations, and the point of it by which the piece is held."""

    orientation: int
    point: int


class Turning:
    """A piece's orientations, and the moves between them. The first is the piece as drawn."""

    def __init__(self, piece: Piece, grid: Grid) -> None:
        self.orientations = piece.orientations(grid)
        self._grid = grid
        self._index = {orientation: index for index, orientation in enumerate(self.orientations)}
        self._matrices = _matrices(piece, grid)
        self._orbits: list[list[int]] = []
        for start in range(len(self.orientations)):
            if not any(start in orbit for orbit in self._orbits):
                self._orbits.append(self._orbit(start))
        self.moves = list(self._matrices)
        if len(self._orbits) > 1:
            self.moves.append("other")

    def points(self, orientation: int) -> list[Point]:
        """An orientation without its colours."""
        return [point for point, _ in self.orientations[orientation]]

    def middle(self, orientation: int) -> Grip:
        """The grip on the point that is nearest to all the others."""
        cells = list(map(self._grid.to_cell, self.points(orientation)))
        centre = [sum(axis) / len(cells) for axis in zip(*cells, strict=True)]
        offsets = [sum((a - b) ** 2 for a, b in zip(c, centre, strict=True)) for c in cells]
        return Grip(orientation, offsets.index(min(offsets)))

    def after(self, grip: Grip, move: Turn) -> Grip:
        """The grip after one of `moves`. The piece turns about the point that is held."""
        if move == "other":
            now = next(n for n, orbit in enumerate(self._orbits) if grip.orientation in orbit)
            return self.middle(self._orbits[(now + 1) % len(self._orbits)][0])
        points, colors = zip(*self.orientations[grip.orientation], strict=True)
        moved = self._grid.to_origin(transform(self._matrices[move], points))
        image = tuple(sorted(zip(moved, colors, strict=True)))
        return Grip(self._index[image], sorted(moved).index(moved[grip.point]))

    def _orbit(self, start: int) -> list[int]:
        orbit = [start]
        for orientation in orbit:
            images = {self.after(Grip(orientation, 0), move).orientation for move in self._matrices}
            orbit += images.difference(orbit)
        return orbit


def _matrices(piece: Piece, grid: Grid) -> dict[Turn, Matrix]:
    matrices: dict[Turn, Matrix] = {}
    if piece.rotate:
        turn = grid.turns[0]
        back = next(m for m in grid.rotations if compose(m, turn) == grid.rotations[0])
        matrices.update({"turn": turn, "back": back})
    if piece.rotate and grid.solid:
        matrices.update({"tip": grid.turns[1], "flip": compose(grid.turns[1], grid.turns[1])})
    if piece.flip and not grid.solid:
        matrices["flip"] = grid.mirror
    return matrices
