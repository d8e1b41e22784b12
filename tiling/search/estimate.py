"""The likely count and its running time, from about a second of sampling."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from math import e, inf, log2
from typing import TYPE_CHECKING

from tiling.common.monitor import Progress, ProgressCallback
from tiling.common.settings import parse_size, thread_count
from tiling.engines.dlx import DlxSearch
from tiling.engines.sweep import probe
from tiling.model.puzzle import Puzzle
from tiling.search.plan import plan
from tiling.search.plans import SECOND, Plan
from tiling.search.task import available_engine, encode_any, task_for

if TYPE_CHECKING:
    from tiling.model.cover_problem import CoverProblem

TRIAL_SECONDS = 0.5  # for a count that may well finish
SAMPLING_SECONDS = 0.5
FEWEST_SAMPLES = 4
PLANNING = 1.5e8  # nanoseconds


@dataclass(frozen=True)
class Estimate:
    """`low` and `high` are meant to hold the count 19 times in 20.

    `high` is None if no sample reached a solution. `count_seconds` is the likely time of a count on
    `threads` threads, and `seconds` the time that this estimate took.
    """

    solutions: int
    low: int
    high: int | None
    exact: bool
    count_seconds: float
    count_seconds_low: float
    count_seconds_high: float
    engine: str
    threads: int
    seconds: float
    reason: str | None = None


def estimate(
    puzzle: "Puzzle | CoverProblem",
    *,
    seed: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    memory: int | str = "1G",
    progress: ProgressCallback | None = None,
) -> Estimate:
    """Guess what `count` would find and how long it would take. A quick count is simply made."""
    started = time.perf_counter()
    engine, threads, memory = available_engine(engine), thread_count(threads), parse_size(memory)

    def tick() -> None:
        if progress:
            progress(Progress(None))

    def exactly(solutions: int, used: str, reason: str | None = None) -> Estimate:
        took = time.perf_counter() - started
        counts, times = (solutions, solutions, solutions), (took, took, took)
        return Estimate(*counts, True, *times, used, threads, took, reason)

    if isinstance(encoding := encode_any(puzzle), str):
        return exactly(0, "dlx" if engine == "auto" else engine, encoding)
    chosen = plan(task_for(encoding), engine, tick, budget=PLANNING)
    if chosen.log_cost < SECOND + (10 if chosen.lives_on_merging else 1):
        search = chosen.start(threads=threads, memory=memory)
        deadline = time.perf_counter() + TRIAL_SECONDS
        while not search.finished and time.perf_counter() < deadline:
            tick()
            search.advance()
        if search.finished:
            return exactly(search.solutions, chosen.engine)
    solutions, low, high = _interval(_samples(chosen, random.Random(seed), tick))
    seconds = max(2 ** min(chosen.log_cost - SECOND, 1000) / threads, TRIAL_SECONDS)
    # Probes see few of the merges, and dives mostly die early.
    quicker = 1000 if chosen.lives_on_merging else 6 if chosen.forecast else 3
    slower = 3 if chosen.forecast else 10
    times = seconds, max(seconds / quicker, TRIAL_SECONDS), seconds * slower
    took = time.perf_counter() - started
    return Estimate(solutions, low, high, False, *times, chosen.engine, threads, took)


def _samples(chosen: Plan, generator: random.Random, tick: Callable[[], None]) -> list[float]:
    """Logarithms of independent, unbiased estimates of the count.

    The work is fixed by the plan and not by a clock, so that a seed gives the same answer anywhere.
    """
    cover, weights, order = chosen.cover, chosen.weights, chosen.order
    budget = SAMPLING_SECONDS * 1e9
    samples: list[float] = []
    if chosen.engine == "mask":
        from tiling.engines.mask import MaskSearch

        masks = MaskSearch(cover, weights, order)
        for _ in range(max(FEWEST_SAMPLES, 600 // (cover.cells + 1))):
            tick()
            samples.append(masks.probe(2000, generator.getrandbits(32))[1])
    elif chosen.engine == "dlx":
        links = DlxSearch(cover, weights)
        while len(samples) < FEWEST_SAMPLES or (
            links.updates < budget / 4 and len(samples) < 10**5
        ):
            tick()
            samples.append(links.dive(generator.getrandbits(64)).log_solutions)
    else:
        beam, spent = 64, 0.0
        while len(samples) < FEWEST_SAMPLES or spent < budget:
            tick()
            forecast = probe(cover, weights, order, beam, generator.getrandbits(64))
            spent += forecast.probe_cost
            if forecast.probe_cost < budget / 40 and not forecast.exact:
                beam, samples = 2 * beam, []  # a dozen wide samples beat many narrow ones
            else:
                samples.append(forecast.log_solutions)
    return samples


def _interval(samples: list[float]) -> tuple[int, int, int | None]:
    """The mean, with bounds of three standard errors in its logarithm: such samples are skewed."""
    top, count = max(samples), len(samples)
    if top == -inf:
        return 0, 0, None
    scaled = [2 ** (sample - top) for sample in samples]
    mean = sum(scaled) / count
    error = (sum((value - mean) ** 2 for value in scaled) / (count - 1) / count) ** 0.5
    spread = 3 * error / mean * log2(e)
    # When one sample outweighs the rest, the error is itself unknown; their range says more.
    if mean * count < 1.5:
        spread = max(spread, top - min(sample for sample in samples if sample > -inf))
    centre = top + log2(mean)
    return _power(centre), _power(centre - spread), _power(centre + spread)


def _power(exponent: float) -> int:
    """2 to that power, as a whole number of any size and at least 1."""
    shift = max(0, int(exponent) - 52)
    return max(1, round(pow(2.0, exponent - shift)) << shift)
