"""The choice of engine: those that serve a goal bid for it, and the cheapest plan wins."""

from collections.abc import Collection, Iterator

from tiling.common.monitor import Monitor
from tiling.common.settings import AUTO, Settings
from tiling.cover.problem import Problem
from tiling.engines import costs
from tiling.engines.engine import Attempt, Goal, Plan, Planning, SteppableSearch
from tiling.engines.registry import REGISTRY, SECOND_ROUND, engine_named, usable_engines


def plan(
    problem: Problem,
    goal: Goal,
    settings: Settings,
    monitor: Monitor,
    *,
    budget: float = costs.PLANNING,
    without: Collection[str] = (),
) -> Plan:
    """The cheapest plan that probes can find, by the engine in the settings or by any.

    `without` names engines that have declined the problem.
    """
    planning = Planning(problem, goal, settings, monitor, {}, budget)
    if settings.engine != AUTO:
        return engine_named(settings.engine).plan(planning)._replace(goal=goal)
    names = [name for name in usable_engines(goal) if name not in without]
    bidders: dict[str, Iterator[Plan | None]] = {}
    for name in (*names, *filter(names.__contains__, SECOND_ROUND)):
        if name not in bidders:
            if not REGISTRY[name].may_win(planning):
                continue
            bidders[name] = engine_named(name).bids(planning)
        if bid := next(bidders[name], None):
            planning.bids[name] = bid._replace(goal=goal)
            if bid.unbeatable:
                return planning.bids[name]
    return min(planning.bids.values(), key=lambda bid: bid.log_work)


def depth_first(problem: Problem, settings: Settings, monitor: Monitor) -> SteppableSearch:
    """A search for every solution that can be followed step by step."""
    search = plan(problem, Goal.STEP, settings, monitor).start(settings)
    assert isinstance(search, SteppableSearch)
    return search


def attempts(
    problem: Problem, goal: Goal, settings: Settings, monitor: Monitor, seed: int
) -> list[Attempt]:
    """The tries at one solution of all the engines that serve the goal and suit the problem."""
    planning = Planning(problem, goal, settings, monitor, {})
    engines = map(engine_named, usable_engines(goal, settings.engine))
    return [attempt for engine in engines if (attempt := engine.attempt(planning, seed))]


def first_engine(settings: Settings) -> str:
    """The engine that an answer names if it came before any plan."""
    return usable_engines(Goal.STEP)[0] if settings.engine == AUTO else settings.engine


def is_best_whole(chosen: Plan, threads: int, *, saving: bool = False) -> bool:
    """Whether one search on this machine beats dividing the count into parts."""
    if chosen.unbeatable or chosen.needs_merging:
        return True
    if chosen.engine.threaded:
        return chosen.log_cost < costs.LOG_WORTH_THREADED_PARTS
    parallel = threads > 1 and REGISTRY[chosen.engine.name].compiled
    return chosen.log_cost < costs.LOG_WORTH_PARTS or not (parallel or saving)
