"""When a proof by colouring is worth looking for: only once a search looks long and fruitless."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf

from tiling.common.monitor import Monitor, Progress, Stopped
from tiling.cover.problem import Problem
from tiling.engines.costs import LOG_WORTH_A_COLOURING, unlog
from tiling.engines.engine import Plan, Rows

PLAN_SHARE, MOST_FOR_A_PLAN = 0.05, 1.5e9  # of its cost; nanoseconds
PATIENCE = 0.4  # seconds without a solution, before the first attempt
SEARCH_SHARE = 0.2  # of the time since the search began


def is_refuted(problem: Problem, chosen: Plan, monitor: Monitor) -> bool:
    """Whether a colouring shows that there is no solution. Only a costly plan is worth the try."""
    met_one = chosen.forecast and chosen.forecast.log_solutions > -inf
    if met_one or chosen.log_cost < LOG_WORTH_A_COLOURING or chosen.unbeatable:
        return problem.reason is not None
    return problem.refute(min(PLAN_SHARE * unlog(chosen.log_cost), MOST_FOR_A_PLAN), monitor)


@contextmanager
def until_refuted(problem: Problem, monitor: Monitor) -> Iterator[Monitor]:
    """A block that searches under the monitor it is given. While `monitor` has found nothing,
    colourings get a share of the time, and a proof ends the block quietly."""
    started = time.monotonic()

    def relay(progress: Progress) -> None:
        monitor.warning = progress.warning or monitor.warning
        monitor.report(progress.fraction, max(progress.found, monitor.found))
        seconds = time.monotonic() - started
        is_due = seconds > PATIENCE and not monitor.found
        if is_due and problem.refute(SEARCH_SHARE * seconds * 1e9, monitor):
            raise Stopped(inner)

    inner = Monitor(relay)
    try:
        yield inner
    except Stopped as stop:
        if stop.args[0] is not inner:
            raise


def unless_refuted(
    problem: Problem, monitor: Monitor, listing: Callable[[Monitor], Iterator[Rows]]
) -> Iterator[Rows]:
    """What a listing yields, if a colouring does not show first that it will yield nothing."""
    with until_refuted(problem, monitor) as searching:
        for rows in listing(searching):
            monitor.found = max(monitor.found, bool(rows))
            yield rows
