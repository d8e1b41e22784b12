"""Sharing a count's parts among workers, and choosing how finely to divide them.

`tiling.cover.division` has the tree of parts; a run only decides how deep to cut it.
"""

import time
from collections.abc import Sequence
from math import inf, log2
from typing import NamedTuple

from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.cover.cover import Cover, Order
from tiling.cover.division import Part, divide
from tiling.cover.problem import Subproblem
from tiling.engines.costs import log_ns, unlog
from tiling.engines.engine import Goal, Plan
from tiling.engines.planner import plan
from tiling.engines.registry import REGISTRY, engine_named
from tiling.jobs.workers import Workers

PART_SECONDS = 2.0  # long enough to merge well, short enough to lose
SHORTEST_PART = 0.05  # seconds, near the end of a run
OVERDUE_SECONDS = 5.0  # after which a part that looked small is divided all the same
OVERDUE_FACTOR = 8  # how much costlier than its allowance such a part is then taken to be
PARTS_PER_SLOT = 1.5  # of the work that is left, so that the workers end together
SLOWEST_PACE = log_ns(seconds=1 / 8)  # below this, parts would be all planning and no search


class Assignment(NamedTuple):
    """All that a worker needs. A part whose cost is above `log_allowance` is divided."""

    cover: Cover
    orders: Sequence[Order]  # the best one for the whole cover first
    settings: Settings
    part: Part
    log_allowance: float
    overdue_seconds: float


class PartResult(NamedTuple):
    """A part's count, or its children."""

    solutions: int = 0
    children: Sequence[Part] = ()
    search_seconds: float = 0.0  # without planning and dividing
    nodes: int = 0
    gave_up: bool = False


class Dispatcher:
    """Hands parts to workers. It cuts the tree so that a part takes about `PART_SECONDS`, or less
    when workers would idle. Without `dividing`, it hands them out as they are."""

    def __init__(
        self,
        cover: Cover,
        orders: Sequence[Order],
        parts: Sequence[Part],
        settings: Settings,
        workers: Workers[Assignment, PartResult],
        *,
        dividing: bool = True,
    ) -> None:
        self._cover, self._orders, self._settings, self._workers = cover, orders, settings, workers
        self._waiting, self._dividing = list(parts), dividing
        self._log_pace = log_ns(seconds=1)  # the estimated cost that has been taking a second

    def parts(self) -> list[Part]:
        """The parts that have not been counted."""
        return [*self._waiting, *(call.argument.part for call in self._workers.under_way())]

    def under_way(self) -> tuple[int, float]:
        """The solutions and the share of the work that unfinished parts have reported."""
        calls = self._workers.under_way()
        share = sum((call.monitor.fraction or 0) * call.argument.part.share for call in calls)
        return sum(call.monitor.found for call in calls), share

    def step(self) -> PartResult | None:
        """Keep the workers busy, and return an outcome if one comes within a moment."""
        slots = self._workers.slots()
        while self._waiting and len(self._workers.under_way()) < slots:
            seconds = self._seconds_for_a_part(slots)
            # Depth first keeps the list short, but the end of a run must not be one large part.
            if len(self._waiting) < slots or seconds < PART_SECONDS:
                self._waiting.sort(key=lambda part: part.log_cost)
            part, allowance = self._waiting.pop(), self._log_pace + log2(seconds)
            limits = (allowance, OVERDUE_SECONDS) if self._dividing else (inf, inf)
            self._workers.submit(
                work, Assignment(self._cover, self._orders, self._settings, part, *limits)
            )
        if not (result := self._workers.next_result()):
            return None
        assignment, outcome = result
        self._waiting += reversed(outcome.children)
        self._learn_pace(assignment.part, outcome)
        return outcome

    def _seconds_for_a_part(self, slots: int) -> float:
        if slots == 1:
            return PART_SECONDS
        left = sum(unlog(part.log_cost - self._log_pace) for part in self.parts())
        return max(SHORTEST_PART, min(PART_SECONDS, left / (PARTS_PER_SLOT * slots)))

    def _learn_pace(self, part: Part, outcome: PartResult) -> None:
        """A moving average, since one part says little."""
        if outcome.gave_up:
            self._log_pace -= 0.5
        elif not outcome.children and part.log_cost > 0:
            measured = part.log_cost - log2(max(outcome.search_seconds, 1e-3))
            # A part that was over at once says only that the pace is at least that.
            if outcome.search_seconds > SHORTEST_PART / 2 or measured > self._log_pace:
                self._log_pace += (measured - self._log_pace) / 3
        self._log_pace = max(self._log_pace, SLOWEST_PACE)


def work(assignment: Assignment, monitor: Monitor) -> PartResult:
    """Count a part or divide it."""
    cover, orders, settings, part, log_allowance, overdue_seconds = assignment
    rough = Plan(engine_named(settings.engine), cover, part.weights, orders[0])
    if part.log_cost > log_allowance and (children := _children(rough, part)):
        return PartResult(children=children)
    if not REGISTRY[settings.engine].compiled:
        orders = orders[:1]  # its probes are too slow and too rough to repeat for each part
    search = plan(Subproblem(cover, orders, part.weights), Goal.COUNT, settings, monitor).start(
        settings
    )
    started = time.monotonic()
    with monitor.within(overdue_seconds):
        search.run(monitor)
    if not search.finished:
        # What it had found is dropped; the children will find it again.
        worse = part._replace(log_cost=max(part.log_cost, log_allowance) + log2(OVERDUE_FACTOR))
        if children := _children(rough, worse, floor=worse.log_cost - 1):
            return PartResult(children=children, nodes=search.nodes, gave_up=True)
        search.run(monitor)
    return PartResult(search.solutions, (), time.monotonic() - started, search.nodes)


def _children(rough: Plan, part: Part, floor: float = 0.0) -> list[Part]:
    halves = divide(rough.cover, part.weights)
    costs = [max(floor, rough.engine.probe(rough._replace(weights=half))) for half in halves]
    sizes = [2 ** (cost - max(costs)) for cost in costs]
    return [
        # A probe may guess a half to be costlier than the whole; this way dividing always ends.
        Part(weights, min(cost, part.log_cost - log2(1.05)), part.share * size / sum(sizes))
        for weights, cost, size in zip(halves, costs, sizes, strict=True)
    ]
