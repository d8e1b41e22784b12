"""The meet engine: each profile is shared among all sets of pieces, and the search meets in the
middle. It counts flat boards with many pieces, where few of the sweep's states are equal.

    layout.py    a cover as options and sets, and what the engine cannot hold
    planning.py  the scan order and the cost
    search.py    passes, which keep to the memory ceiling
    graph.py     the steps of one pass
    core/meet.h  the method, and the inner loops

`auto` imports this file for every count, so the others wait until a count is long enough to gain.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tiling.common.settings import Settings
from tiling.cover.problem import Problem
from tiling.engines import sweep
from tiling.engines.engine import Plan, Planning, Search, log_ns
from tiling.engines.passes import PassEngine, PassSearch

if TYPE_CHECKING:
    from random import Random

    from tiling.cover.division import Part

WORTH_A_BID = log_ns(seconds=1)  # a bid takes up to a tenth of that
MANY_PIECES, MANY_CELLS = 15, 70  # from here on it bids without waiting to see the sweep's cost


class MeetEngine(PassEngine):
    """The engine for counts with many pieces."""

    name = "meet"
    cost_error = (6, 6)

    def plan(self, problem: Problem, planning: Planning) -> Plan:
        from tiling.engines.meet.planning import required_plan  # start-up

        return required_plan(self, problem, planning)

    def bid(self, problem: Problem, planning: Planning, best: Plan | None) -> Plan | None:
        cover = problem.cover
        has_many_pieces = len(cover.quotas) >= MANY_PIECES and cover.cells >= MANY_CELLS
        if not (best.log_cost > WORTH_A_BID if best else has_many_pieces):
            return None
        from tiling.engines.meet.planning import better_plan  # start-up

        return better_plan(self, problem, planning, best)

    def probe(self, plan: Plan) -> float:
        from tiling.engines.meet.planning import rough_cost  # start-up

        return rough_cost(plan)

    def start(self, plan: Plan, settings: Settings, listing: bool) -> Search:
        from tiling.cover.division import Part  # start-up

        return self.start_passes(plan, [Part(plan.weights, plan.log_cost)], settings)

    def start_passes(self, plan: Plan, parts: "list[Part]", settings: Settings) -> PassSearch:
        from tiling.engines.meet.search import MeetSearch  # start-up

        return MeetSearch(plan, parts, settings)

    def short_passes(self, plan: Plan, parts: "list[Part]", workers: int) -> "list[Part]":
        from tiling.engines.meet.search import short_passes  # start-up

        return short_passes(plan, parts, workers)

    def sample_counts(self, plan: Plan, generator: "Random", budget: float) -> Iterator[float]:
        return sweep.ENGINE.sample_counts(plan, generator, budget)


ENGINE = MeetEngine()
