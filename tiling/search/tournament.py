"""Chooses among plans for the sweep, by probing them."""

from collections.abc import Iterable

from tiling.engines.sweep import probe
from tiling.search.plans import SECOND, Plan, Tick

FIRST_BEAM, LARGEST_BEAM = 16, 1024
PLANNING_SHARE = 0.3  # of the expected search
WORTH_THREADS = SECOND - 2
ONES = bytes([0, *[1] * 255])  # a table that turns every weight but 0 into 1


class Tournament:
    """Probes every plan roughly, then the better ones more closely, while that repays its cost.

    `budget` is the most that one contest may cost, in nanoseconds. Threads change no result.
    """

    def __init__(self, tick: Tick, budget: float, threads: int) -> None:
        self._tick, self._budget, self._threads = tick, budget, threads

    def play(self, plans: Iterable[Plan]) -> Plan:
        """The best plan, with its forecast."""
        spent, beam = 0.0, FIRST_BEAM
        ranked: list[Plan] = []
        for each in plans:
            self._tick()
            probed, cost = _probed(each, beam)
            ranked, spent = _ranked([*ranked, probed]), spent + cost
            # A better order could not save more than the search costs.
            if spent > self._allowance(ranked[0], 0.7):
                break
        while beam < LARGEST_BEAM:
            best, margin, beam = ranked[0], 3 / beam**0.25, 4 * beam
            assert best.forecast
            left = max(0, self._allowance(best, PLANNING_SHARE) - spent)
            affordable = int(left / (2.5 * best.forecast.probe_cost + 1))
            rivals = [each for each in ranked if each.log_cost < best.log_cost + margin]
            rivals = rivals[: min(len(ranked) // 2 + 1, affordable)]
            # A long search is probed closely even without rivals, to see how much it merges.
            if best.forecast.exact or len(rivals) < (1 if best.log_cost > SECOND - 2 else 2):
                break
            results = self._round(rivals, beam)
            ranked = _ranked(probed for probed, _ in results)
            spent += sum(cost for _, cost in results)
        return ranked[0]

    def _round(self, rivals: list[Plan], beam: int) -> list[tuple[Plan, float]]:
        self._tick()
        if self._threads == 1 or rivals[0].log_cost < WORTH_THREADS:
            return [_probed(each, beam) for each in rivals]
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(_probed, rivals, [beam] * len(rivals)))

    def _allowance(self, best: Plan, share: float) -> float:
        return min(self._budget, share * pow(2.0, min(best.log_cost, 60)))


def _ranked(plans: Iterable[Plan]) -> list[Plan]:
    return sorted(plans, key=lambda plan: plan.log_cost)


def _probed(plan: Plan, beam: int) -> tuple[Plan, float]:
    """The plan with its forecast, and what the probing cost."""
    cost = 0.0
    while True:
        forecast = probe(plan.cover, plan.weights.translate(ONES), plan.order, beam)
        cost += forecast.probe_cost
        if not forecast.died_early or beam > LARGEST_BEAM:
            return plan._replace(log_cost=forecast.log_cost, forecast=forecast), cost
        beam *= 4
