"""The dlx engine: Dancing Links, fewest candidates first. The search is in native/dlx.c."""

from typing import NamedTuple

from tiling.cover.cover import Cover, Weights
from tiling.engines.compiled import native, native_cover
from tiling.engines.engine import Position, Rows, SteppableSearch

NANOSECONDS_PER_UPDATE = 2.0  # for comparing plans; only its ratio to the sweep's costs matters
SLICE_UPDATES = 10_000_000
SLICE_NUMBERS = 2**18  # option numbers in the rows of one slice
ENDLESS = 2**62


class Dive(NamedTuple):
    """Unbiased estimates from one random walk, as logarithms to base 2."""

    log_updates: float
    log_solutions: float


class DlxSearch(SteppableSearch):
    """Dancing Links on a cover."""

    updates = 0

    def __init__(self, cover: Cover, weights: Weights, *, listing: bool = False) -> None:
        self.cover = cover
        self._handle = native.dlx(native_cover(cover), weights)
        self._capacity = max(1, SLICE_NUMBERS // cover.longest_solution) if listing else 0

    def advance(self, updates: int = SLICE_UPDATES) -> Rows:
        return self._run(ENDLESS, updates, self._capacity)[0]

    def next_solution(self, updates: int = SLICE_UPDATES) -> Rows:
        """As `advance`, but it stops at a solution."""
        return self._run(ENDLESS, updates, 1)[0]

    def step(self, steps: int, until_solution: bool) -> Rows:
        found = []
        while True:
            rows, taken = self._run(steps, SLICE_UPDATES, 1 if until_solution else self._capacity)
            found.append(rows)
            steps -= taken
            if steps <= 0 or self.finished or (rows and until_solution):
                return b"".join(found)

    def _run(self, steps: int, updates: int, capacity: int) -> tuple[Rows, int]:
        rows, taken, finished, *counters = native.dlx_advance(
            self._handle, min(steps, ENDLESS), updates, capacity
        )
        self.solutions, self.nodes, self.dead_ends, self.updates = map(int, counters[:4])
        self.finished, self.fraction = bool(finished), counters[4]
        return rows, taken

    def position(self) -> Position:
        path, item, ways = native.dlx_position(self._handle)
        return Position(path, None if item < 0 else item, ways)

    def dive(self, seed: int) -> Dive:
        """Knuth's estimator. Only for a search that has not been advanced."""
        log_updates, log_solutions, self.updates = native.dlx_dive(self._handle, seed)
        return Dive(log_updates, log_solutions)
