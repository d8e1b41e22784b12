"""The sweep engine: frontier dynamic programming, on batches of states.

It fills the cells in a scan order, and merges the states that have the same cells covered and the
same pieces left. core/sweep.h explains the inner loop. The scan order is worth a factor of five
or more, so it is chosen by probes: beam searches that keep a random sample of each level.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count, cycle
from math import inf, log2
from random import Random

from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.core import ffi, lib
from tiling.cover.cover import Order
from tiling.cover.orders import narrowest
from tiling.cover.problem import Problem
from tiling.engines import costs
from tiling.engines.compiled import pruned_weights
from tiling.engines.engine import (
    Attempt,
    Engine,
    Forecast,
    Goal,
    Plan,
    Planning,
    Rows,
    SavedTable,
    Search,
    Step,
    options_in,
)
from tiling.engines.frontier import Frontier, SampledFrontier, probe, trail_size
from tiling.engines.halving import Probed, Schedule, cheapest

LISTING_MEMORY = 2**25  # more would only delay the first solutions

# A probe's size is its beam: the number of states that it keeps of each level.
ORDERS = Schedule(
    16,
    1024,
    first_share=0.35,
    share=0.15,
    growth=2.5,
    error=lambda beam: 3 / beam**0.25,
    forecasts=True,
)
ROUGH_BEAM = 256
ROUGH_SHARE = 0.002  # of a rival's cost: what a cheap estimate of our own may take
ROUGH_ERROR = 0.5  # bits by which that estimate may overrate the cost
LARGE_BOARD = 80  # cells, above which only the narrow scan orders are probed
PROBES_IN_AN_ESTIMATE = 40  # at most: a dozen wide samples beat many narrow ones
FIRST_SAMPLE, LARGEST_SAMPLE = 64, 2**15  # states in a level, in a try at one solution
LOG_LEAST_DRAW = costs.log_ns(seconds=0.001)


def _bucket_bits(forecast: Forecast, threads: int) -> int:
    for_cache = max(0, forecast.log_most_states) - lib.STATES_PER_BUCKET.bit_length() + 1
    return int(min(10, max(0, for_cache, (threads > 1) * (threads.bit_length() + 3))))


class SweepCount(Frontier):
    """A sweep that counts. For `Goal.TALLY`, it has a count for each use of the quotas."""

    def __init__(self, plan: Plan, settings: Settings) -> None:
        assert plan.forecast
        self._forecast = forecast = plan.forecast
        log_count = max(0, forecast.log_most_paths, forecast.log_solutions)
        super().__init__(
            plan,
            mode=lib.COUNT,
            value_words=int(log_count * 1.06 + 6) // 64 + 1,  # with room for the forecast's error
            threads=settings.threads,
            bucket_bits=_bucket_bits(forecast, settings.threads),
            keep_quotas=plan.goal is Goal.TALLY,
            spills=forecast.needs_merging,
            memory=settings.memory,
        )
        self._tally: Counter[bytes] = Counter()
        self._add_root(1)

    def advance(self) -> Rows:
        records, overflowed = self._run()
        if overflowed:  # rare: the forecast sizes the counts
            words = 2 * self._settings.value_words
            self.restore(self.saved_table()._replace(count_words=words, solutions=0, levels=list))
            self._add_root(1)
            return b""
        key_size = self._key_size
        for start in range(0, len(records), self._record_size):
            ways = int.from_bytes(records[start + key_size : start + self._record_size], "little")
            self._tally[records[start : start + key_size]] += ways
            self.solutions += ways
        up_to = self._forecast.log_costs
        if self.finished or (self.level and up_to[-1] > -inf):
            self.fraction = 1.0 if self.finished else 2 ** (up_to[self.level - 1] - up_to[-1])
        return b""

    def tally(self) -> dict[bytes, int]:
        return self._tally

    def uses(self, key: bytes) -> list[int]:
        return [lib.sweep_uses(self._handle, key, quota) for quota in range(len(self.cover.quotas))]

    def saved_table(self) -> SavedTable:
        words, has_locals = self._settings.value_words, self._has_locals
        return SavedTable(self.order, words, self.solutions, self._levels, self.size, has_locals)

    def _levels(self) -> Iterator[tuple[int, bytes]]:
        """Each level in small portions, since a whole one may not fit in memory."""
        for level in range(self.level, self.cover.cells + 1):
            portion, bucket = bytearray(), 0
            while (held := lib.sweep_bucket_size(self._handle, level, bucket)) >= 0:
                records = ffi.new("char[]", held * self._record_size)
                lib.sweep_copy_bucket(self._handle, level, bucket, records)
                portion += ffi.buffer(records)
                bucket += 1
                is_last = lib.sweep_bucket_size(self._handle, level, bucket) < 0
                if portion and (is_last or len(portion) > self._settings.memory // 32):
                    self._report()
                    yield level, bytes(portion)
                    portion.clear()
        self._report()

    def restore(self, table: SavedTable) -> None:
        self._settings.value_words = table.count_words
        self._settings.no_locals = not table.has_locals
        self._open()
        self.solutions, self.level = table.solutions, 0
        self._tally.clear()
        for level, records in table.levels():
            self._add(level, records)


class SweepList(Frontier):
    """A sweep that lists. Nothing merges, and it goes depth first so that solutions stream."""

    def __init__(self, plan: Plan, memory: int) -> None:
        assert plan.forecast
        self._log_solutions = plan.forecast.log_solutions
        words, bits = trail_size(plan.cover)
        memory = min(memory, LISTING_MEMORY)
        super().__init__(plan, mode=lib.LIST, value_words=words, digit_bits=bits, memory=memory)
        self._add_root(0)

    def advance(self) -> Rows:
        records, _ = self._run()
        self.solutions += len(records) // self._record_size
        share = self.solutions * 2 ** -max(0, self._log_solutions)
        self.fraction = 1.0 if self.finished else min(share, 0.99)
        return self._rows(records)


class SweepFind(Frontier):
    """A sweep that merges as a count does, and ends at one solution.

    `found` is as many of that solution's last options as a trail of `words` holds. With one word,
    it is as quick as a count.
    """

    found: list[int] | None = None

    def __init__(self, plan: Plan, words: int, memory: int) -> None:
        assert plan.forecast
        whole, digit_bits = trail_size(plan.cover)
        super().__init__(
            plan,
            mode=lib.FIND,
            value_words=min(words, whole),
            digit_bits=digit_bits,
            bucket_bits=_bucket_bits(plan.forecast, 1),
            spills=plan.needs_merging,
            memory=memory,
        )
        self._add_root(0)

    def advance(self) -> Rows:
        records, _ = self._run()
        self.fraction = self.level / max(self.cover.cells, 1)
        if records:
            bits, size = self._settings.digit_bits, self._record_size
            digits = 64 * self._settings.value_words // bits
            trail = self._rows(records[:size], digits=digits)
            self.found = options_in(trail)
            self.finished = True
        return b""


class SweepEngine(Engine):
    """The engine for counting and listing."""

    name = "sweep"
    threaded = True
    cost_error = (12, 3)  # a probe sees few of the merges

    def plan(self, planning: Planning) -> Plan:
        """The best scan order for the likeliest pivot; then the best pivot for that order."""
        problem = planning.problem
        cover, weights, group = problem.cover, pruned_weights(problem), problem.group
        orders = group.distinct_orders(problem.orders) if group else problem.orders
        if cover.cells > LARGE_BOARD:
            orders = narrowest(cover, orders)

        whole = Plan(self, cover, weights, (), goal=planning.goal)

        def best_of(choices: Iterable[tuple[Order, int | None]]) -> Plan:
            plans = (whole._replace(order=o).breaking_symmetry(problem, p) for o, p in choices)
            return cheapest(plans, partial(_probed, budget=planning.budget), ORDERS, planning)

        first = best_of((order, None) for order in orders)
        pivots = group.pivots(first.order) if group else []
        if len(pivots) < 2 or first.log_cost <= costs.LOG_WORTH_A_SWEEP_PIVOT:
            return first
        best = best_of((first.order, pivot) for pivot in pivots)
        if best.pivot == first.pivot:
            return best
        again = best_of((order, best.pivot) for order in orders)
        return again if again.log_cost < best.log_cost else best

    def bids(self, planning: Planning) -> Iterator[Plan | None]:
        """Skips full planning if a cheap estimate is worse than a rival's bid."""
        if rival := planning.rival(self):
            little = ROUGH_SHARE * costs.unlog(rival.log_cost)
            yield (rough := _probed(rival._replace(engine=self), ORDERS.first_size, little).plan)
            to_beat = (planning.rival(self) or rival).log_cost
            little = ROUGH_SHARE * costs.unlog(to_beat)
            if (
                little < planning.budget
                and rough.log_cost > to_beat
                and self.plan(planning._replace(budget=little)).log_cost > to_beat + ROUGH_ERROR
            ):
                return
        yield self.plan(planning)

    def probe(self, plan: Plan) -> float:
        return probe(plan, ROUGH_BEAM).log_cost

    def start(self, plan: Plan, settings: Settings) -> Search:
        return SweepList(plan, settings.memory) if plan.lists else SweepCount(plan, settings)

    def steps_to_a_solution(self, plan: Plan, settings: Settings) -> Iterator[Step]:
        """Two sweeps, since one that keeps whole solutions is several times slower than a count.

        The first remembers only the last few options. With those in place, a sweep from the other
        end is short, unless that order is a poor one; then the first order is used again.
        """
        first = SweepFind(plan, 1, settings.memory)
        yield from _slices(first)
        if first.found is None:
            yield Step(0, final=True)
            return
        cover, held = plan.cover, plan.cover.holding(plan.weights, first.found)
        for order, most_nodes in (plan.order[::-1], first.nodes), (plan.order, inf):
            whole = SweepFind(
                plan._replace(weights=held, order=order), cover.cells, settings.memory
            )
            yield from _slices(whole, most_nodes)
            if whole.finished:
                break
        yield Step(0, whole.found)

    def attempt(self, planning: Planning, seed: int) -> Attempt:
        steps = _sampled_steps(planning.problem, seed, planning.settings.memory)
        many = len(planning.problem.cover.needed_pieces) >= costs.MANY_PIECES
        return Attempt(steps, costs.UNSUITED if many else costs.SUITED, waits=many)

    def sample_counts(self, plan: Plan, generator: Random, budget: float) -> Iterator[float]:
        beam, spent = 64, 0.0
        samples: list[float] = []
        while len(samples) < 4 or spent < budget:
            forecast = probe(plan, beam, generator.getrandbits(64))
            spent += forecast.probe_cost
            if forecast.probe_cost < budget / PROBES_IN_AN_ESTIMATE and not forecast.exact:
                beam, samples = 2 * beam, []
            else:
                samples.append(forecast.log_solutions)
        yield from samples

    def draws(
        self, plan: Plan, generator: Random, settings: Settings, monitor: Monitor
    ) -> Iterator[list[int]]:
        """One sweep each, up to a quarter of a listing's cost or half of the solutions."""
        assert plan.forecast
        log_output = plan.forecast.log_solutions + log2(costs.LISTED_SOLUTION)
        log_listing = max(plan.forecast.log_unmerged_cost, log_output)
        for drawn in range(int(costs.unlog(log_listing - max(plan.log_cost, LOG_LEAST_DRAW) - 2))):
            search = SampledFrontier(plan, generator.getrandbits(64), memory=settings.memory)
            for _ in search.slices(monitor.aside()):
                monitor.fraction = search.fraction
            if not search.drawn or drawn > costs.unlog(search.log_solutions - 1):
                return
            yield options_in(search.drawn)


ENGINE = SweepEngine()


def _probed(plan: Plan, beam: int, budget: float) -> Probed:
    """The plan with its forecast. A sample that dies early is tried again, four times as wide."""
    cost = 0.0
    while True:
        forecast = probe(plan, beam)
        cost += forecast.probe_cost
        if not forecast.died_early or beam > ORDERS.largest_size or ORDERS.growth * cost > budget:
            return Probed(plan._replace(log_cost=forecast.log_cost, forecast=forecast), cost)
        beam *= 4


def _slices(search: Search, most_nodes: float = inf) -> Iterator[Step]:
    while not search.finished and search.nodes <= most_nodes:
        search.advance()
        yield Step(2 * costs.SLICE)


def _sampled_steps(problem: Problem, seed: int, memory: int) -> Iterator[Step]:
    """Sweeps of a sample of each level. A failure doubles the sample and changes the order."""
    cover, weights, beam = problem.cover, pruned_weights(problem), FIRST_SAMPLE
    orders = cycle(narrowest(cover, problem.orders))
    order, set_up = next(orders), costs.SAMPLED_OPTION * len(cover.options)
    for own_seed in count(seed + 1):
        search = SampledFrontier(
            Plan(ENGINE, cover, weights, order), own_seed, beam=beam, memory=memory
        )
        while not search.finished:
            before = search.nodes
            search.advance()
            yield Step(costs.SAMPLED_NODE * (search.nodes - before))
        if search.drawn:
            yield Step(set_up, options_in(search.drawn))
        else:
            yield Step(set_up, final=search.forecast().exact)
            beam, order = min(2 * beam, LARGEST_SAMPLE), next(orders)
