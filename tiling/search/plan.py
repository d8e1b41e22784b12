"""The choice of engine.

`auto` first gives Dancing Links a short trial, since many a search is over in the time that one
probe takes. Then the engines bid, each with the cheapest plan that its probes can find. Dancing
Links is hard to probe, so the winning bid is set against a longer trial.
"""

from math import log2

from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.cover.problem import Problem
from tiling.engines import dlx
from tiling.engines.engine import (
    AUTO,
    Plan,
    Planning,
    Trait,
    engine_named,
    log_ns,
    unlog,
    usable_engines,
)
from tiling.engines.passes import PassEngine

PLANNING_BUDGET = 3e8  # nanoseconds of probing for each choice, at most
TRIAL_SHARE = 0.01  # of the winning bid, which is all that a wasted trial can add to it
TRIAL_BUDGET_SHARE = 0.25
WORTH_ESTIMATING_DLX = log_ns(seconds=1)
# Knuth's estimator mostly dies early and so guesses low. Dancing Links wins only if it is still
# the cheaper at this many times its estimate, at this many times the trial's latest pace, and at
# this many nanoseconds for each solution.
ESTIMATE_MARGIN, PACE_MARGIN, NANOSECONDS_PER_SOLUTION = 8, 4, 128

# A count up to this long is not divided into parts. An engine with threads of its own gains
# little from parts, and merges best undivided; for the others, parts are the way to use threads.
LONGEST_THREADED_SEARCH = log_ns(seconds=2**2.5)
LONGEST_WHOLE_SEARCH = log_ns(seconds=1 / 16)


def plan(
    problem: Problem,
    settings: Settings,
    monitor: Monitor,
    *,
    listing: bool = False,
    needs: Trait = Trait.BIDS,
    budget: float = PLANNING_BUDGET,
) -> Plan:
    """The cheapest plan that probes can find with the engine in the settings, or with any.

    `needs` is what else the caller will ask of the engine that `auto` picks.
    """
    planning = Planning(settings, monitor, budget, listing)
    if settings.engine != AUTO:
        return engine_named(settings.engine).plan(problem, planning)
    trial = dlx.Trial(problem, monitor)
    if trial.finishes_at_once():
        return trial.plan()
    bidders = usable_engines(needs | (Trait.BIDS | Trait.LISTS if listing else Trait.BIDS))
    best = _winning_bid(bidders, problem, planning)
    return _or_dancing_links(best, trial, planning) if best else trial.plan()


def first_engine(settings: Settings) -> str:
    """The engine that an answer names if it came before any plan."""
    return dlx.ENGINE.name if settings.engine == AUTO else settings.engine


def _winning_bid(bidders: list[str], problem: Problem, planning: Planning) -> Plan | None:
    """An engine that counts in passes is asked before the others as well as after them: where it
    plainly suits, its bid keeps their probing short."""
    engines = [engine_named(name) for name in bidders]
    best: Plan | None = None
    for engine in [*(each for each in engines if isinstance(each, PassEngine)), *engines]:
        bid = None if best and best.engine is engine else engine.bid(problem, planning, best)
        if bid and (best is None or bid.log_cost < best.log_cost):
            best = bid
    return best


def _or_dancing_links(best: Plan, trial: dlx.Trial, planning: Planning) -> Plan:
    """The winning bid, unless a longer trial shows Dancing Links to be cheaper."""
    forecast = best.forecast
    log_cost = forecast.log_unmerged_cost if forecast and planning.listing else best.log_cost
    length = min(TRIAL_SHARE * unlog(log_cost), TRIAL_BUDGET_SHARE * planning.budget)
    trial.finishes_in(length / 2)
    halfway = trial.search.fraction
    if trial.finishes_in(length):
        return trial.plan()
    if log_cost > WORTH_ESTIMATING_DLX:
        links = trial.plan()
        by_pace = log2(length / 2) - log2(max(trial.search.fraction - halfway, 1e-300))
        log_links = max(
            links.log_cost + log2(ESTIMATE_MARGIN),
            by_pace + log2(PACE_MARGIN),
            forecast.log_solutions + log2(NANOSECONDS_PER_SOLUTION) if forecast else 0,
        )
        if log_links < log_cost:
            return links._replace(log_cost=log_links)
    return best


def is_best_whole(chosen: Plan, threads: int, *, saving: bool = False) -> bool:
    """Whether one search on this machine beats dividing the count into parts."""
    if chosen.finished or chosen.needs_merging or isinstance(chosen.engine, PassEngine):
        return True
    if chosen.engine.has(Trait.THREADS):
        return chosen.log_cost < LONGEST_THREADED_SEARCH
    parallel = threads > 1 and chosen.engine.has(Trait.COMPILED)
    return chosen.log_cost < LONGEST_WHOLE_SEARCH or not (parallel or saving)
