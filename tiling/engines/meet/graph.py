"""The graph of outlines, and the steps by which a pass counts on it. See native/meet.h."""

import sys
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

from tiling.common import native
from tiling.cover.cover import Weights
from tiling.engines.compiled import instruction_set
from tiling.engines.meet.layout import Layout

if TYPE_CHECKING:
    from tiling.engines.meet import _native as core
else:
    core = native.load("tiling.engines.meet")

EXPAND, LOOK_AHEAD, FORWARD, BACKWARD, JOIN = range(5)
UNDER_WAY, DONE, OUT_OF_ROOM = range(3)
SLICE_WORK = 30_000_000  # for each thread; a unit takes about a nanosecond
JOIN_SHARE = 0.4  # of a pass's time, for its progress


class OutOfRoom(Exception):
    """The graph or the lists would pass the memory ceiling."""


class Graph:
    """A cover's outlines. `build` and `count` yield after each slice, with the share done."""

    nodes = 0
    solutions = 0  # of the latest pass, so far
    size = 0  # in bytes
    peak_memory = 0  # of the latest pass, with the graph's own

    def __init__(self, layout: Layout, threads: int) -> None:
        self._layout, self._form, self._threads = layout, layout.form(), threads
        avx2 = instruction_set() != "portable"
        self._handle = core.meet(layout.cover.cells, layout.moves, self._form, threads, avx2)
        sizes = {move.window.bit_count() for move in layout.moves} or {1}
        self._smallest, self._largest = min(sizes), max(sizes)
        self._layers: list[int] = []  # those that have outlines
        self._looked_ahead = b""  # the weights that the futures hold for
        self._work_left = SLICE_WORK * threads

    def build(self, weights: Weights, memory: int) -> Iterator[float]:
        """Find the outlines that these options lead to."""
        self._begin(weights, memory)
        cells = self._layout.cover.cells
        for layer in range(cells + 1):
            if core.outlines(self._handle, layer):
                self._layers.append(layer)
                yield from self._step(EXPAND, layer, layer / (cells + 1), 1 / (cells + 1))
        for layer in reversed(self._layers):
            yield from self._step(LOOK_AHEAD, layer, 1, 0)
        self.size, self._looked_ahead = self.peak_memory, self._own(weights)

    def count(self, weights: Weights, memory: int) -> Iterator[float]:
        """One pass, with some or all of the graph's options."""
        self._begin(weights, memory)
        layers = self._layers
        if layers[-1] < self._layout.cover.cells:
            return
        if self._own(weights) != self._looked_ahead:
            self._looked_ahead = self._own(weights)
            for layer in reversed(layers):
                yield from self._step(LOOK_AHEAD, layer, 0, 0)
        cut = yield from self._make_lists()
        joined = [layer for layer in layers if cut <= layer < cut + self._largest]
        for index, layer in enumerate(joined):
            start = 1 - JOIN_SHARE + JOIN_SHARE * index / len(joined)
            yield from self._step(JOIN, layer, start, JOIN_SHARE / len(joined))

    def _make_lists(self) -> Generator[float, None, int]:
        """Go on from whichever end has the shorter lists, until no move fits between the two.

        Returns the cut: the first layer that has no forward lists.
        """
        between = list(self._layers)
        held: dict[int, dict[int, int]] = {FORWARD: {}, BACKWARD: {}}  # entries, by layer
        while between[-1] >= between[0] + self._smallest or not held[BACKWARD]:
            forward, backward = (sum(held[side].values()) for side in (FORWARD, BACKWARD))
            side = FORWARD if held[BACKWARD] and forward <= backward else BACKWARD
            start, end = (self._share_before_join(len(between) - n) for n in (0, 1))
            layer = between.pop(0 if side == FORWARD else -1)
            held[side][layer] = yield from self._step(side, layer, start, end - start)
            for old in [old for old in held[side] if abs(old - layer) >= self._largest]:
                core.drop_lists(self._handle, old)
                del held[side][old]
            if not between:  # a board with no cells
                return layer
        return between[0]

    def _share_before_join(self, layers_left: int) -> float:
        # The last few layers take most of the time.
        return (1 - JOIN_SHARE) * (1 - layers_left / len(self._layers)) ** 4

    def _own(self, weights: Weights) -> Weights:
        return bytes(map(weights.__getitem__, self._layout.options))

    def _begin(self, weights: Weights, memory: int) -> None:
        core.begin_pass(self._handle, self._own(weights), min(memory, sys.maxsize))
        self.solutions = 0

    def _step(
        self, step: int, layer: int, start: float, share: float
    ) -> Generator[float, None, int]:
        """Returns the number of entries that it stored."""
        core.begin_step(self._handle, step, layer)
        while True:
            status, work, nodes, entries, done, self.peak_memory = core.advance(
                self._handle, self._work_left
            )
            self.nodes += nodes
            if status == OUT_OF_ROOM:
                raise OutOfRoom
            if step == JOIN:
                for place, low, high in core.take_totals(self._handle):
                    self.solutions += (high << 64 | low) << place * self._form.digit_bits
            self._work_left -= work
            if self._work_left <= 0:
                self._work_left = SLICE_WORK * self._threads
                yield start + share * done
            if status == DONE:
                return entries
