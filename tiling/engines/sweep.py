"""The sweep engine: states in batches, with equal ones merged. native/sweep.h explains it."""

import os
import struct
from collections import Counter
from collections.abc import Iterable, Iterator
from math import inf
from typing import NamedTuple

from tiling.common.errors import PuzzleError
from tiling.common.settings import DEFAULT_MEMORY
from tiling.cover.cover import Cover, Order, Weights
from tiling.engines.compiled import native, native_cover
from tiling.engines.engine import Rows, Search, log_sum

COUNT, LIST, DRAW = range(3)
ESTIMATES = 2  # the words before the trail in a DRAW value
SLICE_NODES = 4_000_000
STATES_PER_BUCKET = 2**15  # what merges within the cache
LISTING_MEMORY = 2**25  # more would only delay the first solutions


def instruction_set() -> str:
    """The best that this processor has, unless TILING_ISA names another."""
    available = native.kernels()
    wanted = os.environ.get("TILING_ISA", "").strip().lower() or available[0]
    if wanted not in available:
        raise PuzzleError(f"TILING_ISA is {wanted}, but this machine runs {', '.join(available)}")
    return wanted


class Forecast(NamedTuple):
    """What a probe expects of a full sweep. Logarithms are to base 2, of nanoseconds for costs."""

    log_costs: "memoryview[float]"  # of the work up to each level
    log_unmerged_cost: float  # of a sweep that lists
    log_most_states: float  # in any level
    log_most_paths: float
    log_solutions: float
    probe_cost: float  # of the probe itself
    exact: bool  # the probe kept every state
    died_early: bool  # its sample was too small to get far, so it says little

    @property
    def log_cost(self) -> float:
        return float(self.log_costs[-1])


class _Settings(NamedTuple):
    """As in sweep.h."""

    mode: int
    value_words: int
    digit_bits: int = 0
    threads: int = 1
    bucket_bits: int = 0
    beam: int = 0
    by_states: bool = False
    keep_quotas: bool = False
    seed: int = 0
    memory: int = DEFAULT_MEMORY


class _Sweep(Search):
    """What counting, listing and drawing share."""

    level = 0  # the lowest that still holds states
    size = 0  # of its states, in bytes
    crowded = False  # it has gone depth first for want of memory

    def __init__(self, cover: Cover, weights: Weights, order: Order, settings: _Settings) -> None:
        self.cover, self.weights, self.order = cover, weights, tuple(order)
        self._open(settings)

    def _open(self, settings: _Settings) -> None:
        self._settings, self._handle = settings, None  # the old tables go before the new come
        self._handle = native.sweep(
            native_cover(self.cover), self.weights, self.order, instruction_set(), settings
        )
        self._root_key, self._field_shifts = native.sweep_layout(self._handle)
        self._record_size = len(self._root_key) + 8 * settings.value_words

    def _add_root(self, value: int) -> None:
        record = self._root_key + value.to_bytes(8 * self._settings.value_words, "little")
        native.sweep_add(self._handle, 0, record)

    def _run(self) -> tuple[bytes, bool]:
        """One slice. Returns the records that reached the end, and whether a count overflowed."""
        nodes = SLICE_NODES * self._settings.threads * 16 // self._record_size
        finished, overflowed, crowded, *place = native.sweep_advance(self._handle, nodes)
        (self.size, self.level, self.nodes), self.crowded = place, bool(crowded)
        self.finished = bool(finished and not overflowed)
        return native.sweep_records(self._handle, self.cover.cells, True), bool(overflowed)

    def _rows(self, records: bytes, skipped_words: int) -> Rows:
        trail = len(self._root_key) + 8 * skipped_words
        digits = self._settings.digit_bits, self.cover.longest_solution
        return native.trails(records, self._record_size, trail, *digits)


def _trail_form(cover: Cover) -> tuple[int, int]:
    """The words in a trail, and the bits in each of its digits."""
    digit_bits = max(1, len(cover.options).bit_length())
    return (cover.longest_solution * digit_bits + 63) // 64, digit_bits


def _bucket_bits(forecast: Forecast, threads: int) -> int:
    for_cache = max(0, forecast.log_most_states) - STATES_PER_BUCKET.bit_length() + 1
    return int(min(10, max(0, for_cache, (threads > 1) * (threads.bit_length() + 3))))


class SweepCount(_Sweep):
    """Counts. With `by_quotas`, `tally` has the count for each way that the quotas end up."""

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
        settings = _Settings(
            COUNT,
            int(log_count * 1.06 + 6) // 64 + 1,
            threads=threads,
            bucket_bits=_bucket_bits(forecast, threads),
            keep_quotas=by_quotas,
            memory=memory,
        )
        super().__init__(cover, weights, order, settings)
        self._tally: Counter[bytes] = Counter()
        self._add_root(1)

    def advance(self) -> Rows:
        records, overflowed = self._run()
        if overflowed:  # rare: the forecast sizes the counts
            self.restore(2 * self.count_words, 0, [])
            self._add_root(1)
            return b""
        key_size = len(self._root_key)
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
        fields = [
            (shift, most, (2 << max(most.bit_length() - 1, 0)) - 1)
            for shift, (_, most) in zip(self._field_shifts, self.cover.quotas, strict=True)
        ]
        for key, count in self._tally.items():
            rooms = int.from_bytes(key, "little")
            yield [most - (rooms >> shift & mask) for shift, most, mask in fields], count

    @property
    def count_words(self) -> int:
        """The width of the counts in `table`."""
        return self._settings.value_words

    def table(self) -> Iterator[tuple[int, bytes]]:
        """Each level that holds states, with its records."""
        for level in range(self.level, self.cover.cells + 1):
            if records := native.sweep_records(self._handle, level, False):
                yield level, records

    def restore(self, count_words: int, solutions: int, table: Iterable[tuple[int, bytes]]) -> None:
        """Go on from where another sweep of the same cover, weights and order stood."""
        self._open(self._settings._replace(value_words=count_words))
        self.solutions, self.level = solutions, 0
        self._tally.clear()
        for level, records in table:
            native.sweep_add(self._handle, level, records)


class SweepList(_Sweep):
    """Lists. Nothing merges, and a small ceiling makes it go depth first, so solutions stream."""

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
        settings = _Settings(LIST, *_trail_form(cover), memory=min(memory, LISTING_MEMORY))
        super().__init__(cover, weights, order, settings)
        self._add_root(0)

    def advance(self) -> Rows:
        records, _ = self._run()
        self.solutions += len(records) // self._record_size
        share = self.solutions * 2 ** -max(0, self._log_solutions)
        self.fraction = 1.0 if self.finished else min(share, 0.99)
        return self._rows(records, 0)


class SweepDraw(_Sweep):
    """Draws one solution, `drawn`, with a chance in step with its weight.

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
        mixed = (seed + 1) * 0x9E3779B97F4A7C15 % 2**64
        self._seed = mixed ^ mixed >> 29
        settings = _Settings(
            DRAW,
            ESTIMATES + trail_words,
            digit_bits,
            beam=beam,
            by_states=by_states,
            seed=self._seed,
            memory=memory,
        )
        super().__init__(cover, weights, order, settings)
        self._add_root(0)  # as a float, 0 is the logarithm of one path

    def advance(self) -> Rows:
        records, _ = self._run()
        for start in range(0, len(records), self._record_size):
            (added,) = struct.unpack_from("d", records, start + len(self._root_key))
            self.log_solutions = log_sum(self.log_solutions, added)
            self._seed = (self._seed * 6364136223846793005 + 1) % 2**64
            if self._settings.digit_bits and self._seed <= 2 ** (added - self.log_solutions + 64):
                self.drawn = self._rows(records[start : start + self._record_size], ESTIMATES)
        self.fraction = self.level / max(self.cover.cells, 1)
        return b""

    def forecast(self) -> Forecast:
        """Once a run with a beam has finished."""
        costs, *totals, last_level, thinned = native.sweep_forecast(self._handle)
        unmerged, states, paths, spent = totals
        levels = memoryview(costs).cast("d")
        died = bool(thinned) and 2 * last_level < self.cover.cells
        return Forecast(
            levels, unmerged, states, paths, self.log_solutions, spent, not thinned, died
        )


def probe(
    cover: Cover, weights: Weights, order: Order, beam: int, seed: int | None = None
) -> Forecast:
    """Sweep a sample of about `beam` states a level.

    With a seed the sample aims at the number of solutions, and without one at the work.
    """
    search = SweepDraw(
        cover, weights, order, seed=seed or 0, beam=beam, trail=False, by_states=seed is None
    )
    while not search.finished:
        search.advance()
    return search.forecast()
