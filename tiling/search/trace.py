"""A search that is taken a step at a time and described in the puzzle's own terms, for display."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from tiling.common.errors import PuzzleError
from tiling.common.monitor import Monitor
from tiling.common.settings import AUTO, DEFAULT_MEMORY, Settings
from tiling.cover.problem import encode
from tiling.engines.engine import Goal, Rows, split_rows
from tiling.engines.planner import depth_first
from tiling.engines.registry import engine_names, usable_engines
from tiling.geometry.placement import Placement
from tiling.model.puzzle import Puzzle
from tiling.model.solution import Solution
from tiling.shapes.grid import Cell

KEPT_BYTES = 2**26  # the first solutions, for browsing


@dataclass(frozen=True)
class RuleQuota:
    """A quota that a rule has added, by what a message calls it."""

    name: str


Subject = Cell | str | RuleQuota  # the string is a piece's name


class Snapshot(NamedTuple):
    """One moment of a search."""

    placements: tuple[Placement, ...]  # givens first, then in the order that they were put down
    focus: Subject | None  # what the search is finding a place or a piece for
    ways: int
    dead_end: Subject | None  # what has no way left
    solutions: int
    nodes: int
    dead_ends: int
    depth: int
    fraction: float
    finished: bool


class SearchTrace:
    """A search for every solution, with no use of symmetry, by that engine if it can run."""

    def __init__(self, puzzle: Puzzle, engine: str = AUTO, memory: int = DEFAULT_MEMORY) -> None:
        if engine not in (AUTO, *(names := engine_names(Goal.STEP))):
            raise PuzzleError(
                f"the engines that can be watched are {' and '.join(names)}, not {engine}"
            )
        usable = usable_engines(Goal.STEP)
        self.engine = engine if engine in usable else usable[0]
        self._memory = memory
        self._problem = encode(puzzle)
        self._search = depth_first(self._problem, Settings(self.engine, 1, memory // 2), Monitor())
        self._row_size = 4 * self._problem.cover.longest_solution
        self._kept = bytearray()
        self._latest = b""
        self.advance(0)

    def advance(self, steps: int, until_solution: bool = False) -> None:
        """Put down or take up that many pieces. A large number may be taken only roughly."""
        if rows := self._search.step(steps, until_solution):
            self._latest = rows[-self._row_size :]
            if len(self._kept) < min(KEPT_BYTES, self._memory // 2):
                self._kept += rows

    def view(self) -> Snapshot:
        """The present moment."""
        search, problem = self._search, self._problem
        path, item, ways = search.branching()
        placements = tuple(filter(None, map(problem.placement, path)))
        focus = None if item is None or search.finished else self._subject(item)
        return Snapshot(
            (*problem.puzzle.givens, *placements),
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

    def _subject(self, item: int) -> Subject | None:
        if item < len(self._problem.cells):
            return self._problem.cells[item]
        if item in self._problem.rule_quotas:
            return RuleQuota(self._problem.rule_quotas[item])
        return next(name for name, quota in self._problem.quota_items.items() if quota == item)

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
        return self._problem.solution(split_rows(row, self._row_size // 4)[0])


LONGEST_SLICE = 0.1  # seconds in one call of the engine


class Pacer:
    """Runs a trace for a given time.

    It learns the engine's rate and calls it seldom, since one on numpy is far faster in long
    strides.
    """

    def __init__(self, trace: SearchTrace) -> None:
        self.trace = trace
        self.view: Snapshot = trace.view()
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
            self.trace.advance(stride, until_solution)
            taken = max(time.thread_time() - started, 1e-6)
            self.view = self.trace.view()
            steps -= stride
            if until_solution and self.view.solutions > found:
                return
            if stride >= fitting - 1 or taken > length:
                # Growth is gradual, since the last steps may have been unusually cheap.
                self._rate = min((self._rate + stride / taken) / 2, 2 * self._rate)
            if time.perf_counter() > deadline - length / 3:
                return
