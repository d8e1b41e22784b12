"""`auto`'s choice for two-cell pieces, which comes before any probe: no search can compete."""

from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.cover.problem import Problem
from tiling.engines.engine import Planning, Trait, engine_named, usable_engines

QUICK_PAIRS = 36  # cells: a search fills so few before another engine has been imported


def for_pairs(problem: Problem, settings: Settings, monitor: Monitor) -> Settings:
    """The settings with an engine that counts this problem without a search, if there is one."""
    if problem.cover.cells > QUICK_PAIRS and problem.cover.is_pairs:
        for name in usable_engines(Trait.PAIRS):
            if engine_named(name).bid(problem, Planning(settings, monitor, 0, False), None):
                return settings._replace(engine=name)
    return settings
