"""A search in slow motion, in the puzzle's own terms."""

import time
from typing import NamedTuple

from tiling.common.errors import PuzzleError
from tiling.common.settings import DEFAULT_MEMORY
from tiling.cover.orders import scan_orders
from tiling.cover.problem import encode
from tiling.engines import compiled
from tiling.engines.dlx import DlxSearch
from tiling.engines.engine import Rows, SteppableSearch, split_rows
from tiling.model.grid import Cell
from tiling.model.puzzle import Placement, Puzzle
from tiling.model.solution import Solution

KEPT_BYTES = 2**26  # the first solutions, for browsing


class Snapshot(NamedTuple):
    """One moment of a search. `focus` and `dead_end` are a cell or a piece's name."""

    placements: tuple[Placement, ...]  # givens first, then in the order that they were put down
    focus: Cell | str | None  # what the search is finding a place or a piece for
    ways: int
    dead_end: Cell | str | None  # what has no way left
    solutions: int
    nodes: int
    dead_ends: int
    depth: int
    fraction: float
    finished: bool


class SearchTrace:
    """Visits every solution, with no use of symmetry. Without the compiled core it uses mask."""

    def __init__(self, puzzle: Puzzle, engine: str = "dlx", memory: int = DEFAULT_MEMORY) -> None:
        if engine not in ("dlx", "mask"):
            raise PuzzleError(f"the engines that can be watched are dlx and mask, not {engine}")
        self.engine = engine if compiled.AVAILABLE else "mask"
        self._memory = memory
        self._encoding = encode(puzzle)
        self._search = self._start()
        self._row_size = 4 * self._encoding.cover.longest_solution
        self._kept = bytearray()
        self._latest = b""
        self.advance(0)

    def _start(self) -> SteppableSearch:
        encoding, cover = self._encoding, self._encoding.cover
        if self.engine == "dlx":
            return DlxSearch(cover, cover.all_options, listing=True)
        from tiling.engines.mask import MaskSearch, quickest_order

        orders = scan_orders(encoding.puzzle.board.grid, encoding.cells)
        order, _ = quickest_order(cover, cover.all_options, orders)
        return MaskSearch(cover, cover.all_options, order, listing=True, memory=self._memory // 2)

    def advance(self, steps: int, until_solution: bool = False) -> None:
        """Put down or take up that many pieces; mask takes large numbers only roughly."""
        if rows := self._search.step(steps, until_solution):
            self._latest = rows[-self._row_size :]
            if len(self._kept) < min(KEPT_BYTES, self._memory // 2):
                self._kept += rows

    def view(self) -> Snapshot:
        """The present moment."""
        search, encoding = self._search, self._encoding
        path, item, ways = search.position()
        placements = tuple(filter(None, map(encoding.placement, path)))
        focus = None if item is None or search.finished else self._subject(item)
        return Snapshot(
            (*encoding.puzzle.givens, *placements),
            focus if ways else None,
            ways,
            None if ways else focus,
            search.solutions,
            search.nodes,
            search.dead_ends,
            len(placements),
            search.fraction,
            search.finished,
        )

    def _subject(self, item: int) -> Cell | str | None:
        if item < len(self._encoding.cells):
            return self._encoding.cells[item]
        return next(name for name, quota in self._encoding.quota_items.items() if quota == item)

    @property
    def kept(self) -> int:
        """How many of the first solutions `solution` can give."""
        return len(self._kept) // self._row_size

    def solution(self, index: int) -> Solution:
        """One of the solutions kept, counted from 0."""
        start = range(0, len(self._kept), self._row_size)[index]
        return self._decode(bytes(self._kept[start : start + self._row_size]))

    def latest(self) -> Solution | None:
        """The last solution found."""
        return self._decode(self._latest) if self._latest else None

    def _decode(self, row: Rows) -> Solution:
        return self._encoding.solution(split_rows(row, self._row_size // 4)[0])


# Runs a walk for a given time, when the cost of a step is not known in advance.

LONGEST_SLICE = 0.1  # seconds in one call of the engine


class Pacer:
    """Learns the engine's rate, and calls it seldom: mask is far faster in long strides."""

    def __init__(self, walk: SearchTrace) -> None:
        self.walk = walk
        self.view: Snapshot = walk.view()
        self._rate = 1000.0  # steps to a second of processor time

    def run(
        self, seconds: float, steps: float = float("inf"), until_solution: bool = False
    ) -> None:
        """Take that many steps, or as many as there is time for."""
        deadline, found = time.perf_counter() + seconds, self.view.solutions
        length = min(seconds, LONGEST_SLICE)
        while steps >= 1 and not self.view.finished:
            fitting = self._rate * length
            stride, started = max(1, int(min(steps, fitting))), time.thread_time()
            self.walk.advance(stride, until_solution)
            taken = max(time.thread_time() - started, 1e-6)
            self.view = self.walk.view()
            steps -= stride
            if until_solution and self.view.solutions > found:
                return
            if stride >= fitting - 1 or taken > length:
                # Growth is gradual, since the last steps may have been unusually cheap.
                self._rate = min((self._rate + stride / taken) / 2, 2 * self._rate)
            if time.perf_counter() > deadline - length / 3:
                return
