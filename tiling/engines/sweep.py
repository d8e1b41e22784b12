"""The sweep engine: frontier dynamic programming, on batches of states.

It fills the cells in a scan order, and merges the states that have the same cells covered and the
same pieces left. core/sweep.h explains the inner loop. The scan order is worth a factor of five
or more, so it is chosen by probes: beam searches that keep a random sample of each level.
"""

import errno
import os
import struct
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

from tiling import core
from tiling.common.errors import PuzzleError
from tiling.common.settings import DEFAULT_MEMORY, Settings
from tiling.core import ffi, lib
from tiling.cover.cover import Cover, Order, Weights
from tiling.cover.orders import narrowest
from tiling.cover.problem import Problem
from tiling.engines.compiled import compiled_cover, pruned_weights
from tiling.engines.engine import (
    Engine,
    Forecast,
    Plan,
    Planning,
    Rows,
    SavedTable,
    Search,
    log_ns,
    log_sum,
    unlog,
)

if TYPE_CHECKING:
    from random import Random

    from tiling.engines.scratch import ScratchFile

SLICE_NODES = 4_000_000
LISTING_MEMORY = 2**25  # more would only delay the first solutions

# Planning. A beam is the number of states that a probe keeps of each level.
FIRST_BEAM, LARGEST_BEAM, ROUGH_BEAM = 16, 1024, 256
# Of the best plan's cost: what the first round of probes may take, and what all rounds may.
FIRST_ROUND_SHARE, PLANNING_SHARE = 0.7, 0.3
PROBE_GROWTH = 2.5  # a probe with four times the beam costs about this much more
PROBE_ERROR = 3  # bits, at a beam of 1; it falls with the beam's fourth root
LONG_SEARCH = log_ns(seconds=0.25)  # worth threads for its probes, and a close look at its merging
WORTH_CHOOSING_A_PIVOT = log_ns(seconds=2**-3.5)
GLANCE_SHARE = 0.005  # of another engine's bid: what a first look at the scan orders may take
GLANCE_ERROR = 0.5  # bits by which that look may overrate the cost
LARGE_BOARD = 80  # cells, above which only the narrow scan orders are probed
PROBES_IN_AN_ESTIMATE = 40  # at most: a dozen wide samples beat many narrow ones
_ONES = bytes([0, *[1] * 255])  # a table that turns every weight but 0 into 1


class _Sweep(Search):
    """What counting, listing and sampling share. `settings` are core.h's `SweepSettings`."""

    level = 0  # the lowest that still holds states
    size = 0  # of its states, in bytes
    _scratch: "ScratchFile | None" = None  # once its states have outgrown its memory

    def __init__(self, cover: Cover, weights: Weights, order: Order, **settings: int) -> None:
        self.cover, self.weights, self.order = cover, weights, tuple(order)
        defaults = {"threads": 1, "instructions": core.instruction_set()}
        self._settings = ffi.new("SweepSettings *", defaults | settings)
        self._open()

    def _open(self) -> None:
        self._handle = self._scratch = None  # the old tables go before the new come
        compiled = compiled_cover(self.cover)
        made = lib.sweep_new(compiled, self.weights, self.order, self._settings[0])
        self._handle = core.owned(made, lib.sweep_free, compiled)
        self._key_size = 8 * lib.sweep_report(self._handle).key_words
        self._record_size = self._key_size + 8 * self._settings.value_words

    def _add_root(self, value: int) -> None:
        key = bytes(ffi.buffer(lib.sweep_root(self._handle), self._key_size))
        self._add(0, key + value.to_bytes(8 * self._settings.value_words, "little"))

    def _add(self, level: int, records: bytes) -> None:
        if not lib.sweep_add(self._handle, level, records, len(records)):
            raise PuzzleError("the checkpoint's table holds a state that this count cannot have")
        self._report()

    def _report(self) -> Any:
        """The core's report, once a wish for a scratch file is met and any failure is raised."""
        try:
            if (report := lib.sweep_report(self._handle)).wants_file:
                from tiling.engines.scratch import ScratchFile  # start-up: tempfile is slow to load

                self._scratch = ScratchFile()
                self.warning = self._scratch.note
                lib.sweep_spill_to(self._handle, self._scratch.handle)
                report = lib.sweep_report(self._handle)
            core.allocated(report.error != errno.ENOMEM)
            if report.error:
                raise OSError(report.error, os.strerror(report.error))
        except OSError as error:
            folder = f" in {self._scratch.folder}" if self._scratch else ""
            self._scratch = None  # or the traceback would keep the disk full
            raise PuzzleError(
                f"the search has filled its memory, and its scratch file{folder} failed: "
                f"{error.strerror}; raise --memory, or set TMPDIR to a folder with more room"
            ) from None
        return report

    def _run(self) -> tuple[bytes, bool]:
        """One slice. Returns the records that reached the end, and whether a count overflowed."""
        lib.sweep_advance(
            self._handle, SLICE_NODES * self._settings.threads * 16 // self._record_size
        )
        now = self._report()
        self.size, self.level, self.nodes = now.size, now.level, now.nodes
        self.finished = now.finished and not now.overflowed
        if self.finished:
            self._scratch = None
        results = ffi.new("char[]", now.results * self._record_size)
        lib.sweep_take_results(self._handle, results)
        return bytes(ffi.buffer(results)), now.overflowed

    def _rows(self, records: bytes, skipped_words: int = 0, digits: int = 0) -> Rows:
        """The options in the records' trails: `digits` of each, or a whole solution's."""
        count, digits = len(records) // self._record_size, digits or self.cover.longest_solution
        trails, rows = (
            records[self._key_size + 8 * skipped_words :],
            ffi.new("int[]", count * digits),
        )
        lib.sweep_read_trails(self._handle, trails, count, self._record_size, digits, rows)
        return bytes(ffi.buffer(rows))


def _trail_form(cover: Cover) -> tuple[int, int]:
    """The words in a trail, and the bits in each of its digits."""
    digit_bits = max(1, len(cover.options).bit_length())
    return (cover.longest_solution * digit_bits + 63) // 64, digit_bits


def _bucket_bits(forecast: Forecast, threads: int) -> int:
    for_cache = max(0, forecast.log_most_states) - lib.STATES_PER_BUCKET.bit_length() + 1
    return int(min(10, max(0, for_cache, (threads > 1) * (threads.bit_length() + 3))))


class SweepCount(_Sweep):
    """A sweep that counts. With `by_quotas`, `tally` has a count for each use of the quotas."""

    def __init__(
        self,
        cover: Cover,
        weights: Weights,
        order: Order,
        forecast: Forecast,
        *,
        threads: int = 1,
        memory: int = DEFAULT_MEMORY,
        by_quotas: bool = False,
    ) -> None:
        self._forecast = forecast
        log_count = max(0, forecast.log_most_paths, forecast.log_solutions)
        super().__init__(
            cover,
            weights,
            order,
            mode=lib.COUNT,
            value_words=int(log_count * 1.06 + 6) // 64 + 1,  # with room for the forecast's error
            threads=threads,
            bucket_bits=_bucket_bits(forecast, threads),
            keep_quotas=by_quotas,
            spills=forecast.needs_merging,
            memory=memory,
        )
        self._tally: Counter[bytes] = Counter()
        self._add_root(1)

    def advance(self) -> Rows:
        records, overflowed = self._run()
        if overflowed:  # rare: the forecast sizes the counts
            self.restore(SavedTable(self.order, 2 * self._settings.value_words, 0, list))
            self._add_root(1)
            return b""
        key_size = self._key_size
        for start in range(0, len(records), self._record_size):
            count = int.from_bytes(records[start + key_size : start + self._record_size], "little")
            self._tally[records[start : start + key_size]] += count
            self.solutions += count
        costs = self._forecast.log_costs
        if self.finished or (self.level and costs[-1] > -inf):
            self.fraction = 1.0 if self.finished else 2 ** (costs[self.level - 1] - costs[-1])
        return b""

    @property
    def cases(self) -> int:
        """The size of the tally so far."""
        return len(self._tally)

    def tally(self) -> Iterator[tuple[list[int], int]]:
        """The uses of each quota, with the number of solutions that end that way."""
        quotas = range(len(self.cover.quotas))
        for key, count in self._tally.items():
            yield [lib.sweep_uses(self._handle, key, quota) for quota in quotas], count

    def saved_table(self) -> SavedTable:
        words = self._settings.value_words
        return SavedTable(self.order, words, self.solutions, self._levels, self.size)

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
        self._open()
        self.solutions, self.level = table.solutions, 0
        self._tally.clear()
        for level, records in table.levels():
            self._add(level, records)


class SweepList(_Sweep):
    """A sweep that lists. Nothing merges, and it goes depth first so that solutions stream."""

    def __init__(
        self,
        cover: Cover,
        weights: Weights,
        order: Order,
        forecast: Forecast,
        *,
        memory: int = DEFAULT_MEMORY,
    ) -> None:
        self._log_solutions = forecast.log_solutions
        words, bits = _trail_form(cover)
        super().__init__(
            cover,
            weights,
            order,
            mode=lib.LIST,
            value_words=words,
            digit_bits=bits,
            memory=min(memory, LISTING_MEMORY),
        )
        self._add_root(0)

    def advance(self) -> Rows:
        records, _ = self._run()
        self.solutions += len(records) // self._record_size
        share = self.solutions * 2 ** -max(0, self._log_solutions)
        self.fraction = 1.0 if self.finished else min(share, 0.99)
        return self._rows(records)


class SweepFind(_Sweep):
    """A sweep that merges as a count does, and ends at one solution.

    `found` is as many of that solution's last options as a trail of `words` holds. With one word,
    it is as quick as a count.
    """

    found: list[int] | None = None

    def __init__(self, plan: Plan, words: int, *, memory: int = DEFAULT_MEMORY) -> None:
        assert plan.forecast
        whole, digit_bits = _trail_form(plan.cover)
        bucket_bits = _bucket_bits(plan.forecast, 1)
        super().__init__(
            plan.cover,
            plan.weights,
            plan.order,
            mode=lib.FIND,
            value_words=min(words, whole),
            digit_bits=digit_bits,
            bucket_bits=bucket_bits,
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
            self.found = [option for option in memoryview(trail).cast("i") if option >= 0]
            self.finished = True
        return b""


class SweepSample(_Sweep):
    """A sweep that picks one solution at random, `drawn`, with a chance in step with its weight.

    With a `beam` each level is thinned to a sample, which is quick and makes the draw uneven.
    """

    log_solutions = -inf
    drawn: Rows = b""

    def __init__(
        self,
        cover: Cover,
        weights: Weights,
        order: Order,
        *,
        seed: int,
        beam: int = 0,
        trail: bool = True,
        by_states: bool = False,
        memory: int = DEFAULT_MEMORY,
    ) -> None:
        trail_words, digit_bits = _trail_form(cover) if trail else (0, 0)
        # Seeds that are close together must give streams that are not.
        mixed = (seed + 1) * 0x9E3779B97F4A7C15 % 2**64
        self._seed = mixed ^ mixed >> 29
        super().__init__(
            cover,
            weights,
            order,
            mode=lib.DRAW,
            value_words=lib.ESTIMATES + trail_words,
            digit_bits=digit_bits,
            beam=beam,
            by_states=by_states,
            seed=self._seed,
            memory=memory,
        )
        self._add_root(0)  # as a float, 0 is the logarithm of one path

    def advance(self) -> Rows:
        records, _ = self._run()
        for start in range(0, len(records), self._record_size):
            (added,) = struct.unpack_from("d", records, start + self._key_size)
            self.log_solutions = log_sum(self.log_solutions, added)
            self._seed = (self._seed * 6364136223846793005 + 1) % 2**64
            if self._settings.digit_bits and self._seed <= 2 ** (added - self.log_solutions + 64):
                self.drawn = self._rows(records[start : start + self._record_size], lib.ESTIMATES)
        self.fraction = self.level / max(self.cover.cells, 1)
        return b""

    def forecast(self) -> Forecast:
        """Once a run with a beam has finished."""
        costs = ffi.new("double[]", self.cover.cells + 1)
        seen = lib.sweep_forecast(self._handle, costs)
        return Forecast(
            log_costs=list(costs),
            log_unmerged_cost=seen.log_unmerged_cost,
            log_most_states=seen.log_most_states,
            log_most_paths=seen.log_most_paths,
            log_solutions=self.log_solutions,
            probe_cost=seen.probe_cost,
            exact=not seen.thinned,
            died_early=seen.thinned and 2 * seen.last_level < self.cover.cells,
        )


def probe(
    cover: Cover, weights: Weights, order: Order, beam: int, seed: int | None = None
) -> Forecast:
    """Sweep a sample of about `beam` states a level.

    With a seed the sample aims at the number of solutions, and without one at the work.
    """
    search = SweepSample(
        cover, weights, order, seed=seed or 0, beam=beam, trail=False, by_states=seed is None
    )
    while not search.finished:
        search.advance()
    return search.forecast()


def rough_cost(rival: Plan) -> float:
    """What a sweep would cost in the order of another engine's plan, by one narrow probe."""
    return _probed(rival, FIRST_BEAM, GLANCE_SHARE * unlog(rival.log_cost))[0].log_cost


class SweepEngine(Engine):
    """The engine for counting and listing."""

    name = "sweep"
    cost_error = (6, 3)  # a probe sees few of the merges

    def plan(self, problem: Problem, planning: Planning) -> Plan:
        """The best scan order for the likeliest pivot; then the best pivot for that order."""
        cover, weights, group = problem.cover, pruned_weights(problem), problem.group
        orders = group.distinct_orders(problem.orders) if group else problem.orders
        if cover.cells > LARGE_BOARD:
            orders = narrowest(cover, orders)

        def best_of(choices: Iterable[tuple[Order, int | None]]) -> Plan:
            plans = (
                Plan(self, cover, weights, order).breaking_symmetry(problem, pivot)
                for order, pivot in choices
            )
            return _best_by_successive_halving(plans, planning)

        first = best_of((order, None) for order in orders)
        pivots = group.pivots(first.order) if group else []
        if len(pivots) < 2 or first.log_cost <= WORTH_CHOOSING_A_PIVOT:
            return first
        best = best_of((first.order, pivot) for pivot in pivots)
        if best.pivot == first.pivot:
            return best
        return min(best, best_of((order, best.pivot) for order in orders), key=_cost)

    def bid(self, problem: Problem, planning: Planning, best: Plan | None) -> Plan | None:
        """Against an earlier bid it first takes a glance, since its probes are dear."""
        glance = GLANCE_SHARE * unlog(best.log_cost) if best else inf
        if best and glance < planning.budget and rough_cost(best) > best.log_cost:
            rough = self.plan(problem, planning._replace(budget=glance))
            if rough.log_cost > best.log_cost + GLANCE_ERROR:
                return None
        return self.plan(problem, planning)

    def probe(self, plan: Plan) -> float:
        return probe(plan.cover, plan.weights.translate(_ONES), plan.order, ROUGH_BEAM).log_cost

    def start(self, plan: Plan, settings: Settings, listing: bool) -> Search:
        cover, weights, order, forecast = plan.cover, plan.weights, plan.order, plan.forecast
        assert forecast
        if listing:
            return SweepList(cover, weights, order, forecast, memory=settings.memory)
        return SweepCount(
            cover, weights, order, forecast, threads=settings.threads, memory=settings.memory
        )

    def sample_counts(self, plan: Plan, generator: "Random", budget: float) -> Iterator[float]:
        beam, spent = 64, 0.0
        samples: list[float] = []
        while len(samples) < 4 or spent < budget:
            forecast = probe(plan.cover, plan.weights, plan.order, beam, generator.getrandbits(64))
            spent += forecast.probe_cost
            if forecast.probe_cost < budget / PROBES_IN_AN_ESTIMATE and not forecast.exact:
                beam, samples = 2 * beam, []
            else:
                samples.append(forecast.log_solutions)
        yield from samples


ENGINE = SweepEngine()


def _best_by_successive_halving(plans: Iterable[Plan], planning: Planning) -> Plan:
    """The cheapest plan, with its forecast.

    Every plan is probed roughly, then the better half more closely, and so on while a better plan
    could save more than the probes cost. Threads change no result.
    """

    def allowance(best: Plan, share: float) -> float:
        return min(planning.budget, share * unlog(best.log_cost))

    spent, beam = 0.0, FIRST_BEAM
    ranked: list[Plan] = []
    for plan in plans:
        planning.monitor.tick()
        probed, cost = _probed(plan, beam, planning.budget)
        ranked, spent = sorted([*ranked, probed], key=_cost), spent + cost
        if spent > allowance(ranked[0], FIRST_ROUND_SHARE):
            break
    while beam < LARGEST_BEAM:
        best, margin, beam = ranked[0], PROBE_ERROR / beam**0.25, 4 * beam
        assert best.forecast
        left = max(0, allowance(best, PLANNING_SHARE) - spent)
        affordable = int(left / (PROBE_GROWTH * best.forecast.probe_cost + 1))
        rivals = [plan for plan in ranked if plan.log_cost < best.log_cost + margin]
        rivals = rivals[: min(len(ranked) // 2 + 1, affordable)]
        if best.forecast.exact or len(rivals) < (1 if best.log_cost > LONG_SEARCH else 2):
            break
        planning.monitor.tick()
        if planning.settings.threads == 1 or best.log_cost < LONG_SEARCH:
            results = [_probed(plan, beam, planning.budget) for plan in rivals]
        else:
            from concurrent.futures import ThreadPoolExecutor  # start-up: it imports logging

            with ThreadPoolExecutor(planning.settings.threads) as pool:
                results = list(
                    pool.map(partial(_probed, beam=beam, budget=planning.budget), rivals)
                )
        ranked = sorted((probed for probed, _ in results), key=_cost)
        spent += sum(cost for _, cost in results)
    return ranked[0]


def _cost(plan: Plan) -> float:
    return plan.log_cost


def _probed(plan: Plan, beam: int, budget: float) -> tuple[Plan, float]:
    """The plan with its forecast, and what the probing cost."""
    cost = 0.0
    while True:
        forecast = probe(plan.cover, plan.weights.translate(_ONES), plan.order, beam)
        cost += forecast.probe_cost
        if not forecast.died_early or beam > LARGEST_BEAM or PROBE_GROWTH * cost > budget:
            return plan._replace(log_cost=forecast.log_cost, forecast=forecast), cost
        beam *= 4
