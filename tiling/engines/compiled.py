"""A cover in the compiled core's form, and the rows that its searches return."""

from itertools import accumulate, chain
from typing import Any
from weakref import WeakKeyDictionary

from tiling import core
from tiling.core import ffi, lib
from tiling.cover.cover import Cover, Order, Weights
from tiling.cover.problem import Problem

SLICE_NUMBERS = 2**18  # option numbers in the rows of one slice

_covers: WeakKeyDictionary[Cover, object] = WeakKeyDictionary()
_weights: WeakKeyDictionary[Problem, Weights] = WeakKeyDictionary()


def compiled_cover(cover: Cover) -> object:
    """The core's copy of a cover, which all its searches share."""
    if cover not in _covers:
        quotas, options = cover.quotas, cover.options
        sizes, items = list(map(len, options)), list(chain.from_iterable(options))
        made = lib.cover_new(
            cover.cells, len(quotas), quotas, len(options), sizes, items, cover.longest_solution
        )
        _covers[cover] = core.owned(made)
    return _covers[cover]


def compiled_graph(cover: Cover, order: Order) -> list[Any]:
    """The two arrays of core.h's `Graph`, with the cells numbered in that order."""
    position = {cell: index for index, cell in enumerate(order)}
    graph = [[position[other] for other in cover.neighbours[cell]] for cell in order]
    starts, cells = accumulate(map(len, graph), initial=0), chain.from_iterable(graph)
    return [ffi.new("int[]", list(numbers)) for numbers in (starts, cells)]


def pruned_weights(problem: Problem) -> Weights:
    """The problem's weights, with a ban on each option that would leave a cell uncoverable."""
    if problem not in _weights:
        weights = bytearray(problem.weights)
        core.allocated(
            lib.cover_prune(compiled_cover(problem.cover), ffi.from_buffer("uint8_t[]", weights))
        )
        _weights[problem] = bytes(weights)
    return _weights[problem]


class RowBuffer:
    """Room for the solutions of one slice. A search that only counts has none."""

    def __init__(self, cover: Cover, listing: bool) -> None:
        self._width = cover.longest_solution
        self.capacity = max(1, SLICE_NUMBERS // self._width) if listing else 0
        self.pointer = ffi.new("int[]", max(1, self.capacity) * self._width)

    def first(self, rows: int) -> bytes:
        """A copy of the first rows."""
        return bytes(ffi.buffer(self.pointer, 4 * rows * self._width))
