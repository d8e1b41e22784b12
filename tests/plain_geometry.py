"""The five grids in Euclidean space, for the plain solver. It shares nothing with the product's.

All that is stated here is where each cell's centre lies. Which cells touch, and how a grid turns,
follow from distances. A grid is given by its name.
"""

from functools import cache
from itertools import permutations, product
from math import sqrt
from typing import NamedTuple

import numpy as np

SOLID = ("cube", "sphere")
# The length of one unit down, across and up, such that the centres of touching cells are 1 apart.
UNITS = {
    "square": (1, 1, 1),
    "cube": (1, 1, 1),
    "hex": (sqrt(3) / 2, 1 / 2, 1),
    "triangle": (1 / 2, sqrt(3) / 2, 1),
    "sphere": (1 / 2, 1 / 2, sqrt(1 / 2)),
}


class Spot(NamedTuple):
    """A cell's centre, in the grid's units. A triangle also faces up (1) or down (-1)."""

    down: int
    across: int
    up: int
    facing: int = 0


class Motion(NamedTuple):
    """A rotation or reflection, as the matrix that multiplies a row of offsets in the units."""

    matrix: np.ndarray
    reflects: bool
    keeps_grid: bool = True
    facing: int = 1  # -1 if it makes a triangle that faces up face down


STILL = Motion(np.eye(3), reflects=False)
LEFT_TO_RIGHT = Motion(np.diag([1.0, -1.0, 1.0]), reflects=True)


def spot(grid, cell):
    row, column, layer = cell
    if grid == "hex":  # odd rows lie half a cell to the right
        return Spot(row, 2 * column + row % 2, 0)
    if grid == "triangle":  # the centre is a third of the height from the base
        faces_up = (row + column) % 2 == 0
        return Spot(3 * row + 1 + faces_up, column, 0, 1 if faces_up else -1)
    if grid == "sphere":  # each rests in the hollow of four
        return Spot(2 * row + layer, 2 * column + layer, layer)
    return Spot(row, column, layer)


def offset(grid, start, end):
    """The Euclidean vector from one cell's centre to another's."""
    return np.subtract(spot(grid, end)[:3], spot(grid, start)[:3]) * UNITS[grid]


@cache
def neighbours(grid, cell):
    ranges = [range(at - 1, at + 2) for at in cell]
    near = product(*ranges[:2], ranges[2] if grid in SOLID else [0])
    return [other for other in near if abs(np.linalg.norm(offset(grid, cell, other)) - 1) < 1e-9]


@cache
def motions(grid):
    """Each motion that takes two steps between touching cells to two others, at the same angle.

    Most keep the whole grid. On spheres the rest turn a hexagonal layer by a sixth, and so keep
    only some shapes on the grid.
    """

    def steps(cell):
        return [offset(grid, cell, other) for other in neighbours(grid, cell)]

    def rounded(vectors):
        return frozenset(map(tuple, np.round(vectors, 6).tolist()))

    def frames(steps):
        pairs = [(a, b) for a, b in permutations(steps, 2) if abs(a @ b) < 0.9]
        least_angle = max(a @ b for a, b in pairs)
        return [np.array([a, b, np.cross(a, b)]) for a, b in pairs if a @ b > least_angle - 1e-9]

    own, next_door = steps((0, 0, 0)), steps((0, 1, 0))  # these differ only for triangles
    units, found = np.diag(UNITS[grid]), {}
    for start, end, side in product(frames(own), frames(own) + frames(next_door), (1, -1)):
        matrix = np.linalg.solve(start, end * [[1], [1], [side]])
        key = tuple(matrix.round(6).flat)
        if key not in found and (grid in SOLID or matrix[2, 2] > 0):
            image = rounded(own @ matrix)
            found[key] = Motion(
                units @ matrix @ np.linalg.inv(units),
                reflects=side < 0,
                keeps_grid=image in (rounded(own), rounded(next_door)),
                facing=1 if image == rounded(own) else -1,
            )
    return list(found.values())


def moved(spots, motion=STILL):
    """The spots after the motion, in order, the least at the origin; None if off the grid."""
    table = np.array(spots)
    exact = (table[:, :3] - table[0, :3]) @ motion.matrix
    centres = exact.round().astype(int)
    if abs(exact - centres).max() > 1e-6:
        return None
    centres -= min(centres.tolist())
    facings = (table[:, 3] * motion.facing).tolist()
    return [Spot(*centre, facing) for centre, facing in zip(centres.tolist(), facings, strict=True)]


def shifted(spots, to):
    """The spots, with the origin moved to the centre of `to`."""
    return [Spot(s.down + to.down, s.across + to.across, s.up + to.up, s.facing) for s in spots]
