"""Chooses the engine, the scan order and the item to confine, by probing the cover.

Costs come from counts of work and never from a clock, so a puzzle gets the same plan everywhere.
"""

from math import inf, log2

from tiling.cover.cover import Weights
from tiling.cover.orders import narrowest
from tiling.engines.compiled import native, native_cover
from tiling.engines.dlx import NANOSECONDS_PER_UPDATE, DlxSearch
from tiling.engines.engine import log_sum
from tiling.engines.sweep import probe
from tiling.search.plans import SECOND, Plan, Tick
from tiling.search.task import Task
from tiling.search.tournament import ONES, Tournament

MOST_PLANNING = 3e8  # nanoseconds, for each choice
WORTH_CHOOSING_AN_ITEM = SECOND - 3.5
LARGE_BOARD = 80  # cells
LOG_MASK_STATE = log2(40)


def plan(
    task: Task,
    engine: str,
    tick: Tick = lambda: None,
    *,
    listing: bool = False,
    budget: float = MOST_PLANNING,
    threads: int = 1,
) -> Plan:
    """The quickest way that probes can find with this engine, or with any for `auto`."""
    if engine == "mask":
        from tiling.engines.mask import quickest_order

        order, log_states = quickest_order(task.cover, task.weights, task.orders)
        return Plan("mask", task.cover, task.weights, order, log_states + LOG_MASK_STATE)
    task = task._replace(weights=native.pruned(native_cover(task.cover), task.weights))
    if engine == "sweep":
        return _plan_sweep(task, Tournament(tick, budget, threads))
    links = _confined(Plan("dlx", task.cover, task.weights, task.orders[0], inf), task)
    trial = DlxSearch(links.cover, links.weights)
    # Many a small search is over in the time that one probe takes.
    if _finishes(trial, 100 * len(task.cover.options), tick):
        return links._replace(log_cost=log2(1 + trial.updates * NANOSECONDS_PER_UPDATE))
    if engine == "dlx":
        return links._replace(log_cost=dlx_cost(links, tick))
    sweep = _plan_sweep(task, Tournament(tick, budget, threads))
    assert sweep.forecast
    log_cost = sweep.forecast.log_unmerged_cost if listing else sweep.log_cost
    length = min(0.01 * 2 ** min(log_cost, 60), budget / 4)
    _finishes(trial, length / 2, tick)
    halfway = trial.fraction
    if _finishes(trial, length, tick):
        return links._replace(log_cost=log2(1 + trial.updates * NANOSECONDS_PER_UPDATE))
    if log_cost > SECOND:
        # Dives mostly die early and so guess low. The trial's latest pace must bear them out, and
        # no search costs less than its solutions.
        paced = log2(length / 2) - log2(max(trial.fraction - halfway, 1e-300))
        log_links = max(dlx_cost(links, tick) + 3, paced + 2, sweep.forecast.log_solutions + 7)
        if log_links < log_cost:
            return links._replace(log_cost=log_links)
    return sweep


def rough_cost(plan: Plan, weights: Weights) -> float:
    """What the plan would cost with other weights, by one quick probe."""
    if plan.engine == "sweep":
        return probe(plan.cover, weights.translate(ONES), plan.order, 256).log_cost
    if plan.engine == "dlx":
        return dlx_cost(plan._replace(weights=weights), lambda: None)
    from tiling.engines.mask import MaskSearch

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
    return plan._replace(weights=task.group.confine(task.weights, item, plan.order), confined=item)


def _plan_sweep(task: Task, tournament: Tournament) -> Plan:
    orders = task.group.unlike(task.orders) if task.group else task.orders
    if task.cover.cells > LARGE_BOARD:
        orders = narrowest(task.cover, orders)

    def best_order(item: int | None) -> Plan:
        plans = (Plan("sweep", task.cover, task.weights, order, inf) for order in orders)
        return tournament.play(_confined(each, task, item) for each in plans)

    best = best_order(None)
    items = task.group.anchors(best.order) if task.group else []
    if len(items) > 1 and best.log_cost > WORTH_CHOOSING_AN_ITEM:
        first = best
        best = tournament.play(_confined(first, task, item) for item in items)
        if best.confined != first.confined:
            best = min(best, best_order(best.confined), key=lambda each: each.log_cost)
    return best
