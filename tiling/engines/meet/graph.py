"""The graph of profiles, and the steps by which a pass counts on it. See core/meet.h."""

import sys
from collections.abc import Generator, Iterator

from tiling import core
from tiling.core import ffi, lib
from tiling.cover.cover import Weights
from tiling.engines.compiled import compiled_graph
from tiling.engines.meet.layout import MeetLayout

SLICE_WORK = 30_000_000  # for each thread; a unit takes about a nanosecond
JOIN_SHARE = 0.4  # of a pass's time, for its progress


class OutOfRoom(Exception):
    """The graph or the lists would pass the memory ceiling."""


class ProfileGraph:
    """A cover's profiles. `build` and `count` yield after each slice, with the share done."""

    nodes = 0
    solutions = 0  # of the latest pass, so far
    size = 0  # in bytes
    peak_memory = 0  # of the latest pass, with the graph's own

    def __init__(self, layout: MeetLayout, threads: int) -> None:
        self._layout, self._threads, options = layout, threads, layout.options
        self._format = ffi.new("SetFormat *", layout.set_format())
        columns = [[option[column] for option in options] for column in range(3)]
        graph = compiled_graph(layout.cover, layout.order)
        made = lib.meet_new(
            layout.cover.cells,
            graph,
            len(options),
            *columns,
            self._format,
            threads,
            core.instruction_set(),
        )
        self._handle = core.owned(made, free=lib.meet_free)
        sizes = {option.window.bit_count() for option in options} or {1}
        self._smallest, self._largest = min(sizes), max(sizes)
        self._layers: list[int] = []  # those that have profiles
        self._looked_ahead = b""  # the weights that the futures hold for
        self._work_left = SLICE_WORK * threads

    def build(self, weights: Weights, memory: int) -> Iterator[float]:
        """Find the profiles that these options lead to."""
        self._begin(weights, memory)
        cells = self._layout.cover.cells
        for layer in range(cells + 1):
            if lib.meet_profiles(self._handle, layer):
                self._layers.append(layer)
                yield from self._step(lib.EXPAND, layer, layer / (cells + 1), 1 / (cells + 1))
        for layer in reversed(self._layers):
            yield from self._step(lib.LOOK_AHEAD, layer, 1, 0)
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
                yield from self._step(lib.LOOK_AHEAD, layer, 0, 0)
        cut = yield from self._make_lists()
        joined = [layer for layer in layers if cut <= layer < cut + self._largest]
        for index, layer in enumerate(joined):
            start = 1 - JOIN_SHARE + JOIN_SHARE * index / len(joined)
            yield from self._step(lib.JOIN, layer, start, JOIN_SHARE / len(joined))

    def _make_lists(self) -> Generator[float, None, int]:
        """Go on from whichever end has the shorter lists, until no option fits between the two.

        Returns the cut: the first layer that has no forward lists.
        """
        between = list(self._layers)
        held: dict[int, dict[int, int]] = {lib.FORWARD: {}, lib.BACKWARD: {}}  # entries, by layer
        while between[-1] >= between[0] + self._smallest or not held[lib.BACKWARD]:
            forward, backward = (sum(held[side].values()) for side in (lib.FORWARD, lib.BACKWARD))
            side = lib.FORWARD if held[lib.BACKWARD] and forward <= backward else lib.BACKWARD
            start, end = (self._share_before_join(len(between) - n) for n in (0, 1))
            layer = between.pop(0 if side == lib.FORWARD else -1)
            held[side][layer] = yield from self._step(side, layer, start, end - start)
            for old in [old for old in held[side] if abs(old - layer) >= self._largest]:
                lib.meet_drop_lists(self._handle, old)
                del held[side][old]
            if not between:  # a board with no cells
                return layer
        return between[0]

    def _share_before_join(self, layers_left: int) -> float:
        # The last few layers take most of the time.
        return (1 - JOIN_SHARE) * (1 - layers_left / len(self._layers)) ** 4

    def _own(self, weights: Weights) -> Weights:
        return bytes(map(weights.__getitem__, self._layout.sources))

    def _begin(self, weights: Weights, memory: int) -> None:
        lib.meet_begin_pass(self._handle, self._own(weights), min(memory, sys.maxsize))
        self.solutions = 0

    def _step(
        self, step: int, layer: int, start: float, share: float
    ) -> Generator[float, None, int]:
        """Returns the number of entries that it stored."""
        lib.meet_begin_step(self._handle, step, layer)
        while True:
            now = lib.meet_advance(self._handle, self._work_left)
            core.allocated(not now.out_of_memory)
            self.nodes, self.peak_memory = self.nodes + now.nodes, now.peak_memory
            if now.out_of_room:
                raise OutOfRoom
            if step == lib.JOIN:
                total = ffi.new("uint64_t[2]")
                while (place := lib.meet_take_total(self._handle, total)) >= 0:
                    self.solutions += (total[1] << 64 | total[0]) << place * self._format.digit_bits
            self._work_left -= now.work
            if self._work_left <= 0:
                self._work_left = SLICE_WORK * self._threads
                yield start + share * now.fraction
            if now.finished:
                return int(now.entries)
