"""Chooses the engine, the scan order and the item to confine, by probing the cover.

Costs are logarithms, to base 2, of nanoseconds. They come from counts of work and never from a
clock, so a puzzle gets the same plan on every machine.
"""

from collections.abc import Callable, Sequence
from math import inf, log2
from typing import NamedTuple

from tiling.model.resources import DEFAULT_MEMORY
from tiling.solve.cover import Cover, Order, Weights
from tiling.solve.dlx import NANOSECONDS_PER_UPDATE, DlxSearch
from tiling.solve.search import Search, log_sum
from tiling.solve.sweep import Forecast, SweepCount, SweepList, probe
from tiling.solve.task import Task

Tick = Callable[[], None]  # called between probes; it may raise to stop

SECOND = log2(1e9)
PLANNING_SHARE = 0.15  # of the expected search
MOST_PLANNING = 5e8  # nanoseconds, for each choice
FIRST_BEAM, LARGEST_BEAM = 48, 2**14
LOG_MASK_STATE = log2(40)
ONES = bytes([0, *[1] * 255])  # a table that turns every weight but 0 into 1


class Plan(NamedTuple):
    """How to search a cover."""

    engine: str
    cover: Cover
    weights: Weights
    order: Order
    log_cost: float
    forecast: Forecast | None = None  # for the sweep
    confined: int | None = None  # the item whose weights stand for mirror images

    @property
    def lives_on_merging(self) -> bool:
        """Whether splitting the search would multiply its work."""
        return self.forecast is not None and self.forecast.log_unmerged_cost > self.log_cost + 2

    def start(
        self, *, listing: bool = False, threads: int = 1, memory: int = DEFAULT_MEMORY
    ) -> Search:
        """A search that has not taken its first step."""
        cover, weights, order = self.cover, self.weights, self.order
        if self.forecast and listing:
            return SweepList(cover, weights, order, self.forecast, memory=memory)
        if self.forecast:
            return SweepCount(cover, weights, order, self.forecast, threads=threads, memory=memory)
        if self.engine == "dlx":
            return DlxSearch(cover, weights, listing=listing)
        from tiling.solve.mask import MaskSearch

        return MaskSearch(cover, weights, order, listing=listing, memory=memory)


def plan(
    task: Task,
    engine: str,
    tick: Tick = lambda: None,
    *,
    listing: bool = False,
    budget: float = MOST_PLANNING,
) -> Plan:
    """The quickest way that probes can find with this engine, or with any for `auto`."""
    if engine == "mask":
        from tiling.solve.mask import quickest_order

        order, log_states = quickest_order(task.cover, task.weights, task.orders)
        return Plan("mask", task.cover, task.weights, order, log_states + LOG_MASK_STATE)
    if engine == "sweep":
        return _plan_sweep(task, tick, budget)
    links = _confined(Plan("dlx", task.cover, task.weights, task.orders[0], inf), task)
    trial = DlxSearch(links.cover, links.weights)
    # Many a small search is over in the time that one probe takes.
    if _finishes(trial, 100 * len(task.cover.options), tick):
        return links._replace(log_cost=log2(1 + trial.updates * NANOSECONDS_PER_UPDATE))
    if engine == "dlx":
        return links._replace(log_cost=dlx_cost(links, tick))
    sweep = _plan_sweep(task, tick, budget)
    assert sweep.forecast
    log_cost = sweep.forecast.log_unmerged_cost if listing else sweep.log_cost
    if _finishes(trial, min(0.02 * 2 ** min(log_cost, 60), budget / 4), tick):
        return links._replace(log_cost=log2(1 + trial.updates * NANOSECONDS_PER_UPDATE))
    if log_cost > SECOND:
        # Dives mostly die early and so guess low; no search costs less than its solutions.
        log_links = max(dlx_cost(links, tick) + 3, sweep.forecast.log_solutions + 7)
        if log_links < log_cost:
            return links._replace(log_cost=log_links)
    return sweep


def rough_cost(plan: Plan, weights: Weights) -> float:
    """What the plan would cost with other weights, by one quick probe."""
    if plan.engine == "sweep":
        return probe(plan.cover, weights.translate(ONES), plan.order, 256).log_cost
    if plan.engine == "dlx":
        return dlx_cost(plan._replace(weights=weights), lambda: None)
    from tiling.solve.mask import MaskSearch

    return MaskSearch(plan.cover, weights, plan.order).probe(64, 0)[0] + LOG_MASK_STATE


def dlx_cost(plan: Plan, tick: Tick) -> float:
    """By Knuth's estimator, with dives for about a hundredth of the search and at most 20 ms."""
    search = DlxSearch(plan.cover, plan.weights)
    log_total, dives = -inf, 0
    while True:
        tick()
        log_total = log_sum(log_total, search.dive(dives).log_updates)
        dives += 1
        log_updates = log_total - log2(dives)
        if dives >= 2000 or search.updates > min(1e7, max(1e5, 0.01 * 2 ** min(log_updates, 60))):
            return log_updates + log2(NANOSECONDS_PER_UPDATE)


def _finishes(search: DlxSearch, nanoseconds: float, tick: Tick) -> bool:
    while (
        not search.finished and (left := nanoseconds / NANOSECONDS_PER_UPDATE - search.updates) > 0
    ):
        tick()
        search.advance(int(min(left, 1e7)) + 1)
    return search.finished


def _confined(plan: Plan, task: Task, item: int | None = None) -> Plan:
    """The plan with an item confined: this one, or the most promising."""
    if task.group and item is None:
        item = next(iter(task.group.anchors(plan.order)), None)
    if task.group is None or item is None:
        return plan
    return plan._replace(weights=task.group.confine(item, plan.order), confined=item)


def _plan_sweep(task: Task, tick: Tick, budget: float) -> Plan:
    orders = task.group.unlike(task.orders) if task.group else task.orders
    plans = [_confined(Plan("sweep", task.cover, task.weights, o, inf), task) for o in orders]
    best = _tournament(plans, tick, budget)
    if task.group and len(items := task.group.anchors(best.order)) > 1 and best.log_cost > 25:
        best = _tournament([_confined(best, task, item) for item in items], tick, budget)
    return best


def _tournament(plans: Sequence[Plan], tick: Tick, budget: float) -> Plan:
    """Probe every plan roughly, then the better ones more closely, while that is worth its cost."""
    spent, beam = 0.0, FIRST_BEAM
    best: Plan | None = None
    while True:
        probed: list[Plan] = []
        allowance = inf
        for candidate in plans:
            tick()
            forecast = probe(
                candidate.cover, candidate.weights.translate(ONES), candidate.order, beam
            )
            probed.append(candidate._replace(log_cost=forecast.log_cost, forecast=forecast))
            spent += forecast.probe_cost
            best = min(probed, key=lambda each: each.log_cost)
            allowance = min(budget, PLANNING_SHARE * 2 ** min(best.log_cost, 60))
            if beam == FIRST_BEAM and spent > allowance and _has_seen_enough(probed, spent, budget):
                return best
        assert best and best.forecast
        probed.sort(key=lambda each: each.log_cost)
        plans = [p for p in probed[: (len(probed) + 2) // 3] if p.log_cost < best.log_cost + 2]
        beam *= 4
        next_cost = 3 * best.forecast.probe_cost * len(plans)
        settled = len(plans) <= 1 and (best.log_cost < SECOND - 2 or beam > 1024)
        if settled or best.forecast.exact or beam > LARGEST_BEAM or spent + next_cost > allowance:
            return best


def _has_seen_enough(probed: Sequence[Plan], spent: float, budget: float) -> bool:
    """Whether the other first probes would cost more than a better order could save."""
    cheapest = min(each.log_cost for each in probed)
    return spent > budget or log2(spent + 1) > cheapest - 1
