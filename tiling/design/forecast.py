"""A forecast of a board's estimate, to pass over most hopeless moves at a small part of its cost.

The walk accepts only a few moves in a hundred, and most of its time goes on estimating the rest.
The forecast is linear in how often each small shape fits on the board, which shifts and masks can
count. Its weights are fitted by least squares to the estimates that the run has had to make.

Sums are of whole numbers, and the rest is plain arithmetic, so every machine skips the same moves.
"""

from array import array
from collections.abc import Sequence
from functools import cache
from itertools import chain
from operator import mul, sub

from tiling import core
from tiling.core import ffi, lib
from tiling.design.bitboard import BitBox
from tiling.design.evaluate import ESTIMATE_GRAIN, MOST_REMEMBERED
from tiling.geometry.board import congruence_class
from tiling.shapes.grid import Cell, Grid, reading_order

MOST_SHAPES = 110  # counting each orientation: on squares, those of up to five cells
FIT_EVERY = 400  # estimates; the earlier ones then count for half
WEIGHT_GRAIN = 1024  # parts of an estimate's grain


def can_forecast(grid: Grid) -> bool:
    """Whether a shape is the same bits wherever it lies."""
    return not (grid.staggered or grid.alternating)


@cache
def _small_shapes(grid: Grid) -> list[tuple[int, Cell, int]]:
    """Shapes that start at the origin: each an earlier one's number, one more cell, and its kind.

    Number 0 is the origin alone, and is not listed. Turned copies are of one kind.
    """
    shapes: list[tuple[int, Cell, int]] = []
    numbers = {frozenset([(0, 0, 0)]): 0}
    kinds: dict[object, int] = {}
    latest = list(numbers)
    while True:
        grown = {
            shape | {new}: (numbers[shape], new)
            for shape in latest
            for cell in sorted(shape)
            for new in grid.neighbours(cell)
            if new not in shape and reading_order(new) > (0, 0, 0)
        }
        if len(shapes) + len(grown) > MOST_SHAPES:
            return shapes
        for shape, (parent, new) in grown.items():
            numbers[shape] = len(numbers)
            shapes.append(
                (parent, new, kinds.setdefault(congruence_class(shape, grid), len(kinds)))
            )
        latest = list(grown)


class Forecaster:
    """Learns, within one run, how a change to the board changes its estimate."""

    def __init__(self, box: BitBox) -> None:
        rows, columns, _ = (len(set(axis)) for axis in zip(*box.places, strict=True))
        self._shapes = [
            (parent, abs((layer * rows + row) * columns + column), kind)
            for parent, (row, column, layer), kind in _small_shapes(box.puzzle.board.grid)
        ]
        self._kinds = 1 + max(kind for *_, kind in self._shapes)
        # The normal equations: a row for each kind, with the right-hand side last.
        self._equations = [[0] * (self._kinds + 1) for _ in range(self._kinds)]
        self._examples: list[tuple[int, ...]] = []  # since the last fit
        self._weights: list[int] = []
        self._packed = array("I", chain.from_iterable(self._shapes))
        self._seen: set[int] = set()

    def is_new(self, board: int) -> bool:
        """Whether this is the first time lately that it is asked about the board."""
        if board in self._seen:
            return False
        if len(self._seen) >= MOST_REMEMBERED:
            self._seen.clear()
        self._seen.add(board)
        return True

    def rise(self, here: int, there: int) -> float | None:
        """The forecast rise in bits from one board to the other; None before the first fit."""
        if not self._weights:
            return None
        change = map(sub, self._features(there), self._features(here))
        grains: int = sum(map(mul, self._weights, change))
        return grains / (WEIGHT_GRAIN * ESTIMATE_GRAIN)

    def learn(self, here: int, there: int, rise: float) -> None:
        """Take note of how the estimate did change."""
        change = map(sub, self._features(there), self._features(here))
        self._examples.append((*change, round(rise * ESTIMATE_GRAIN)))
        if len(self._examples) == FIT_EVERY:
            columns = list(zip(*self._examples, strict=True))
            self._equations = [
                [
                    old // 2 + sum(map(mul, one, other))
                    for old, other in zip(row, columns, strict=True)
                ]
                for row, one in zip(self._equations, columns, strict=False)
            ]
            self._weights, self._examples = _solved(self._equations), []

    def _features(self, board: int) -> Sequence[int]:
        """How often the shapes of each kind fit."""
        if core.available():
            words, found = board.bit_length() // 64 + 1, ffi.new("int32_t[]", self._kinds)
            bits = ffi.from_buffer("uint64_t[]", board.to_bytes(8 * words, "little"))
            shapes = ffi.from_buffer("GrownShape[]", self._packed)
            core.allocated(lib.count_shapes(bits, words, shapes, len(self._shapes), found))
            return list(found)
        counts, fitting = [0] * self._kinds, [board]
        for parent, offset, kind in self._shapes:
            fitting.append(places := fitting[parent] & board >> offset)
            counts[kind] += places.bit_count()
        return counts


def _solved(equations: list[list[int]]) -> list[int]:
    """By Gauss-Jordan elimination. A ridge on the diagonal keeps the pivots above 0."""
    ridge = 2 * len(equations)  # more than halving can round away
    rows = [[float(x + ridge * (i == j)) for j, x in enumerate(r)] for i, r in enumerate(equations)]
    for pivot in range(len(rows)):
        unit = rows[pivot] = [x / rows[pivot][pivot] for x in rows[pivot]]
        for index, row in enumerate(rows):
            if index != pivot:
                rows[index] = [x - row[pivot] * y for x, y in zip(row, unit, strict=True)]
    return [round(row[-1] * WEIGHT_GRAIN) for row in rows]
