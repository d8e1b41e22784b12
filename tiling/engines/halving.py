"""Choosing among an engine's plans by successive halving.

Every plan is probed with a small sample, then the better half with four times as large a one, and
so on while a better plan could save more than the probes cost. Threads change no result.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tiling.engines import costs
from tiling.engines.engine import Plan, Planning


class Probed(NamedTuple):
    """A plan with its estimated cost, and what that estimate cost."""

    plan: Plan
    probe_cost: float


class Schedule(NamedTuple):
    """How an engine's probes grow. A size is that of a probe's sample."""

    first_size: int
    largest_size: int
    first_share: float  # of the best plan's cost, that the first round may take
    share: float  # of it, that all the rounds may take
    growth: float  # of a probe's cost, with four times the size
    error: Callable[[int], float]  # in bits, of a probe of that size
    forecasts: bool = False  # a long search needs a close forecast, even with no rival


def cheapest(
    plans: Iterable[Plan],
    probe: Callable[[Plan, int], Probed],
    schedule: Schedule,
    planning: Planning,
) -> Plan:
    """The plan with the lowest estimate. `plans` has the most promising first."""

    def allowance(share: float) -> float:
        return min(planning.budget, share * costs.unlog(ranked[0].plan.log_cost)) - spent

    def by_cost(probed: Iterable[Probed]) -> list[Probed]:
        return sorted(probed, key=lambda each: each.plan.log_cost)

    spent, size = 0.0, schedule.first_size
    ranked: list[Probed] = []
    for plan in plans:
        planning.monitor.tick()
        probed = probe(plan, size)
        ranked, spent = by_cost([*ranked, probed]), spent + probed.probe_cost
        if allowance(schedule.first_share) < 0:
            break
    while size < schedule.largest_size:
        (best, probe_cost), margin, size = ranked[0], schedule.error(size), 4 * size
        affordable = int(max(0, allowance(schedule.share)) / (schedule.growth * probe_cost + 1))
        rivals = [plan for plan, _ in ranked if plan.log_cost < best.log_cost + margin]
        rivals = rivals[: min(len(ranked) // 2 + 1, affordable)]
        is_long = schedule.forecasts and best.log_cost > costs.LOG_WORTH_CLOSE_PROBES
        if (best.forecast and best.forecast.exact) or len(rivals) < (1 if is_long else 2):
            break
        planning.monitor.tick()
        if is_long and planning.settings.threads > 1:
            from concurrent.futures import ThreadPoolExecutor  # start-up: it imports logging

            with ThreadPoolExecutor(planning.settings.threads) as pool:
                ranked = by_cost(pool.map(probe, rivals, [size] * len(rivals)))
        else:
            ranked = by_cost(probe(plan, size) for plan in rivals)
        spent += sum(each.probe_cost for each in ranked)
    return ranked[0].plan
