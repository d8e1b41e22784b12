"""The dlx engine: Dancing Links, fewest candidates first. The search is in core/dlx.c."""

from collections.abc import Iterator
from math import inf, log2
from typing import TYPE_CHECKING, NamedTuple

from tiling import core
from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.core import lib
from tiling.cover.cover import Cover, Weights
from tiling.cover.problem import Problem
from tiling.engines.compiled import RowBuffer, compiled_cover, pruned_weights
from tiling.engines.engine import (
    Branching,
    Engine,
    Plan,
    Planning,
    Rows,
    SteppableSearch,
    log_sum,
    unlog,
)

if TYPE_CHECKING:
    from random import Random

# The unit of work is an *update*: one link taken out or put back.
NANOSECONDS_PER_UPDATE = 2.0  # for comparing plans; only its ratio to other engines' costs matters
SLICE_UPDATES = 10_000_000
ENDLESS = 2**62
QUICK_TRIAL = 100  # nanoseconds for each option: about what one probe of the sweep takes
# A probe takes walks for this share of the search that it estimates, within these bounds.
PROBE_SHARE, FEWEST_PROBE_UPDATES, MOST_PROBE_UPDATES, MOST_PROBE_WALKS = 0.01, 1e5, 1e7, 2000
MOST_SAMPLES = 10**5


class Walk(NamedTuple):
    """Knuth's estimator: unbiased estimates from one random path down the tree, as logarithms."""

    log_updates: float
    log_solutions: float


class DlxSearch(SteppableSearch):
    """Dancing Links on a cover."""

    updates = 0

    def __init__(self, cover: Cover, weights: Weights, *, listing: bool = False) -> None:
        self.cover = cover
        compiled = compiled_cover(cover)
        self._handle = core.owned(lib.dlx_new(compiled, weights), lib.dlx_free, compiled)
        self._rows = RowBuffer(cover, listing)

    def advance(self, updates: int = SLICE_UPDATES) -> Rows:
        return self._run(ENDLESS, updates, self._rows.capacity)[0]

    def next_solution(self, updates: int = SLICE_UPDATES) -> Rows:
        """Work for one slice, or until the next solution."""
        return self._run(ENDLESS, updates, 1)[0]

    def step(self, steps: int, until_solution: bool) -> Rows:
        found, capacity = [], 1 if until_solution else self._rows.capacity
        while True:
            rows, taken = self._run(steps, SLICE_UPDATES, capacity)
            found.append(rows)
            steps -= taken
            if steps <= 0 or self.finished or (rows and until_solution):
                return b"".join(found)

    def _run(self, steps: int, updates: int, capacity: int) -> tuple[Rows, int]:
        now = lib.dlx_advance(
            self._handle, min(steps, ENDLESS), updates, self._rows.pointer, capacity
        )
        self.solutions, self.nodes, self.dead_ends = now.solutions, now.nodes, now.dead_ends
        self.updates, self.finished, self.fraction = now.work, now.finished, now.fraction
        return self._rows.first(now.rows), now.steps

    def branching(self) -> Branching:
        now = lib.dlx_branching(self._handle, path := self._rows.pointer)
        return Branching(list(path[0 : now.depth]), None if now.item < 0 else now.item, now.ways)

    def random_walk(self, seed: int) -> Walk:
        """One path down the tree. Only for a search that has not been advanced."""
        walk = lib.dlx_sample(self._handle, seed)
        self.updates += walk.work
        return Walk(walk.log_work, walk.log_solutions)


class DlxEngine(Engine):
    """Dancing Links (Knuth's Algorithm X). It picks its own items, so a scan order is of no use."""

    name = "dlx"

    def plan(self, problem: Problem, planning: Planning) -> Plan:
        trial = Trial(problem, planning.monitor)
        trial.finishes_at_once()
        return trial.plan()

    def probe(self, plan: Plan) -> float:
        return _estimated_cost(plan, Monitor())

    def start(self, plan: Plan, settings: Settings, listing: bool) -> DlxSearch:
        return DlxSearch(plan.cover, plan.weights, listing=listing)

    def sample_counts(self, plan: Plan, generator: "Random", budget: float) -> Iterator[float]:
        search = DlxSearch(plan.cover, plan.weights)
        for taken in range(MOST_SAMPLES):
            # A walk costs twice as much for each update as a search does.
            if taken >= 4 and search.updates >= budget / (2 * NANOSECONDS_PER_UPDATE):
                return
            yield search.random_walk(generator.getrandbits(64)).log_solutions


ENGINE = DlxEngine()


class Trial:
    """A count that is begun in case it turns out to be short. If it ends, its plan keeps it."""

    def __init__(self, problem: Problem, monitor: Monitor) -> None:
        whole = Plan(ENGINE, problem.cover, pruned_weights(problem), problem.orders[0])
        self._plan, self._monitor = whole.breaking_symmetry(problem), monitor
        self.search = DlxSearch(self._plan.cover, self._plan.weights)

    def finishes_in(self, length: float) -> bool:
        """Go on until that many nanoseconds' worth of work has been done in all."""
        search, updates = self.search, length / NANOSECONDS_PER_UPDATE
        while not search.finished and search.updates < updates:
            self._monitor.tick()
            search.advance(int(min(updates - search.updates, SLICE_UPDATES)) + 1)
        return search.finished

    def finishes_at_once(self) -> bool:
        return self.finishes_in(QUICK_TRIAL * len(self._plan.cover.options))

    def plan(self) -> Plan:
        """The plan, with its cost as measured or as estimated."""
        if not self.search.finished:
            return self._plan._replace(log_cost=_estimated_cost(self._plan, self._monitor))
        log_cost = log2(1 + self.search.updates * NANOSECONDS_PER_UPDATE)
        return self._plan._replace(log_cost=log_cost, finished=self.search)


def _estimated_cost(plan: Plan, monitor: Monitor) -> float:
    search = DlxSearch(plan.cover, plan.weights)
    log_total, walks = -inf, 0
    while True:
        monitor.tick()
        log_total = log_sum(log_total, search.random_walk(walks).log_updates)
        walks += 1
        log_updates = log_total - log2(walks)
        enough = max(FEWEST_PROBE_UPDATES, PROBE_SHARE * unlog(log_updates))
        if walks >= MOST_PROBE_WALKS or search.updates > min(MOST_PROBE_UPDATES, enough):
            return log_updates + log2(NANOSECONDS_PER_UPDATE)
