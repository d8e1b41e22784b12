"""The likely count and its running time, from about a second of sampling."""

import random
import time
from dataclasses import dataclass
from math import e, inf, log2

from tiling.common.monitor import Monitor, ProgressCallback
from tiling.common.text import LongNumbers
from tiling.cover.problem import encode
from tiling.engines import dlx
from tiling.engines.engine import AUTO, checked_settings, log_ns
from tiling.model.cover_problem import CoverProblem
from tiling.model.puzzle import Puzzle
from tiling.search.pairs import for_pairs
from tiling.search.plan import plan
from tiling.search.refuting import is_refuted

PLANNING_BUDGET, SAMPLING_BUDGET = 1.5e8, 5e8  # nanoseconds of work, so that a seed repeats
TRIAL_SECONDS = 0.5  # for a count that may well finish
WORTH_A_TRIAL = log_ns(seconds=2)
MERGING_ERROR = 1000  # probes see few of the merges, and may overrate such a count this much
WORTH_A_MERGING_TRIAL = log_ns(seconds=1024)


@dataclass(frozen=True, repr=False)
class Estimate(LongNumbers):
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
    puzzle: Puzzle | CoverProblem,
    *,
    seed: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    memory: int | str = "1G",
    progress: ProgressCallback | None = None,
) -> Estimate:
    """Guess what `count` would find and how long it would take. A quick count is simply made."""
    started = time.perf_counter()
    settings, monitor = checked_settings(engine, threads, memory), Monitor(progress)

    def answer(
        counts: tuple[int, int, int | None], times: tuple[float, float, float] | None, used: str
    ) -> Estimate:
        """Each triple is the likely value, a low one and a high one. No times: it is exact."""
        took = time.perf_counter() - started
        exact, times = times is None, times or (took, took, took)
        return Estimate(*counts, exact, *times, used, settings.threads, took, problem.reason)

    if (problem := encode(puzzle)).reason:
        return answer(
            (0, 0, 0), None, dlx.ENGINE.name if settings.engine == AUTO else settings.engine
        )
    if engine == AUTO:
        settings = for_pairs(problem, settings, monitor)
    chosen = plan(problem, settings, monitor, budget=PLANNING_BUDGET)
    if is_refuted(problem, chosen, monitor):
        return answer((0, 0, 0), None, chosen.engine.name)
    if chosen.log_cost < (WORTH_A_MERGING_TRIAL if chosen.needs_merging else WORTH_A_TRIAL):
        search = chosen.start(settings)
        with monitor.within(TRIAL_SECONDS):
            search.run(monitor.aside())
        if search.finished:
            return answer((search.solutions,) * 3, None, chosen.engine.name)
    samples = []
    for sample in chosen.engine.sample_counts(chosen, random.Random(seed), SAMPLING_BUDGET):
        monitor.tick()
        samples.append(sample)
    log_seconds = min(chosen.log_cost - log_ns(seconds=1), 1000)
    seconds = max(2**log_seconds / settings.threads, TRIAL_SECONDS)
    quicker, slower = chosen.engine.cost_error
    shortest = max(seconds / (MERGING_ERROR if chosen.needs_merging else quicker), TRIAL_SECONDS)
    return answer(_interval(samples), (seconds, shortest, seconds * slower), chosen.engine.name)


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
