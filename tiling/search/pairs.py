"""`auto`'s choice for two-cell pieces, which comes before any probe: no search can compete."""

from math import prod

from tiling import core
from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.cover.problem import BoardProblem, Problem
from tiling.engines.engine import Planning, Trait, engine_named, usable_engines

QUICK_PAIRS = 36  # cells: a search fills so few before another engine has been imported
# A strip with this many cells across, and in all, is swept sooner than its matrix is built.
NARROW, LONG = 12, 1000


def for_pairs(problem: Problem, settings: Settings, monitor: Monitor) -> Settings:
    """The settings with an engine that counts this problem without a search, if there is one."""
    if problem.cover.cells > QUICK_PAIRS and problem.cover.is_pairs and not _is_strip(problem):
        for name in usable_engines(Trait.PAIRS):
            if engine_named(name).bid(problem, Planning(settings, monitor, 0, False), None):
                return settings._replace(engine=name)
    return settings


def _is_strip(problem: Problem) -> bool:
    if not (core.available() and isinstance(problem, BoardProblem)):
        return False
    extent = problem.puzzle.board.extent
    return problem.cover.cells > LONG and prod(extent) <= NARROW * max(extent)
