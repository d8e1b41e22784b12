"""The bitset engine: Algorithm X on bit sets, fewest candidates first.

In a solid, an option's cells lie far apart in every scan order, so the sweep merges little and sees
dead ends late. This engine searches the smaller tree of Dancing Links, with vector instructions in
place of links. core/bitset.h explains how.
"""

from collections.abc import Iterator
from math import log2
from typing import NamedTuple

from tiling import core
from tiling.common.settings import Settings
from tiling.core import ffi, lib
from tiling.engines import costs
from tiling.engines.compiled import RowBuffer, compiled_cover, pruned_weights
from tiling.engines.engine import Declined, Engine, Plan, Planning, Rows, Search
from tiling.engines.halving import Probed, Schedule, cheapest

# In vector operations. A listing's slices start short, for its first solution.
FIRST_LISTING_WORK, SLICE_WORK = 1e6, 2e8
SUBTREES_PER_THREAD = 100  # enough that the threads end together
MOST_ITEMS, MOST_OPTIONS = 2**lib.BITSET_ITEM_BITS, 2**lib.BITSET_OPTION_BITS
MOST_ITEMS_TO_BID = 400  # every node reads a whole matrix, so past this Dancing Links is quicker
# A probe's size is its number of walks, each one random path down the tree.
PIVOTS = Schedule(
    48, 3072, first_share=0.06, share=0.06, growth=4, error=lambda walks: 4 / walks**0.5
)
ROUGH_WALKS = 200


class Sample(NamedTuple):
    """Unbiased estimates from some random walks, as logarithms; and what they cost."""

    log_cost: float
    log_solutions: float
    log_nodes: list[float]  # at each depth
    probe_cost: float


class BitsetSearch(Search):
    """Algorithm X on a cover. Threads share out the subtrees that start at `shared_depth`."""

    def __init__(self, plan: Plan, threads: int = 1, shared_depth: int = 0) -> None:
        cover, weights, listing = plan.cover, plan.weights, plan.lists
        if cover.items > MOST_ITEMS or len(cover.options) > MOST_OPTIONS:
            raise Declined(
                f"the bitset engine takes up to {MOST_ITEMS:,} cells and pieces, and up to "
                f"{MOST_OPTIONS:,} placements; use another engine"
            )
        self._rows, self._depths = RowBuffer(cover, listing), cover.cells + 1
        self._work = min(FIRST_LISTING_WORK, SLICE_WORK) if listing else SLICE_WORK
        compiled = compiled_cover(cover)
        made = lib.bitset_new(compiled, weights, core.instruction_set(), threads, shared_depth)
        self._handle = core.owned(made, compiled, lib.bitset_free)

    def advance(self) -> Rows:
        rows = self._rows
        now = lib.bitset_advance(self._handle, int(self._work), rows.pointer, rows.capacity)
        core.allocated(not now.out_of_memory)
        self._work = min(2 * self._work, SLICE_WORK)
        self.solutions, self.nodes, self.finished = now.solutions, now.nodes, now.finished
        self.fraction = max(self.fraction, now.fraction)
        return rows.first(now.rows)

    def sample(self, walks: int, seed: int = 0) -> Sample:
        """Follow about that many random paths. Only for a search that has not been advanced."""
        log_nodes = ffi.new("double[]", self._depths)
        tree = lib.bitset_sample(self._handle, walks, seed, log_nodes)
        core.allocated(not tree.out_of_memory)
        log_cost = tree.log_work + log2(costs.BITSET_OPERATION)
        spent = tree.work * costs.BITSET_OPERATION
        return Sample(log_cost, tree.log_solutions, list(log_nodes), spent)


class BitsetEngine(Engine):
    """The engine for solids. It picks its own items, so a scan order is of no use."""

    name = "bitset"
    threaded = picks_items = True
    cost_error = (3, 3)

    def bids(self, planning: Planning) -> Iterator[Plan | None]:
        """A quick plan, then one with the best pivot."""
        cover = planning.problem.cover
        if cover.items > MOST_ITEMS_TO_BID or len(cover.options) > MOST_OPTIONS:
            return
        yield (quick := self.plan(planning._replace(budget=0)))
        if quick.pivot is not None and quick.log_cost >= costs.LOG_WORTH_A_BITSET_PIVOT:
            # Where states merge a rival may be far the cheaper, and the choice must not outlast it.
            to_beat = costs.unlog((planning.rival(self) or quick).log_work)
            yield self.plan(planning._replace(budget=min(planning.budget, PIVOTS.share * to_beat)))

    def plan(self, planning: Planning) -> Plan:
        """The plan with the best pivot, which is worth a factor of two or more."""
        problem = planning.problem
        whole = Plan(self, problem.cover, pruned_weights(problem), problem.orders[0])
        pivots = problem.group.pivots(whole.order) if problem.group else []
        plans = (whole.breaking_symmetry(problem, pivot) for pivot in pivots)
        return cheapest(plans if pivots else [whole], _probed, PIVOTS, planning)

    def probe(self, plan: Plan) -> float:
        return BitsetSearch(plan).sample(ROUGH_WALKS).log_cost

    def start(self, plan: Plan, settings: Settings) -> BitsetSearch:
        search = BitsetSearch(plan)
        if plan.lists or settings.threads == 1:
            return search
        enough = log2(SUBTREES_PER_THREAD * settings.threads)
        sizes = [min(nodes, enough) for nodes in search.sample(PIVOTS.first_size).log_nodes]
        depth = sizes.index(max(sizes))
        return BitsetSearch(plan, settings.threads, depth)


ENGINE = BitsetEngine()


def _probed(plan: Plan, walks: int) -> Probed:
    sample = BitsetSearch(plan).sample(walks, seed=walks)
    if walks == PIVOTS.first_size:
        orbits = 0 if plan.pivot is None else len(plan.cover.options_with[plan.pivot])
        return Probed(
            plan._replace(log_cost=sample.log_cost), sample.probe_cost + costs.PIVOT_OPTION * orbits
        )
    # The earlier sample was a quarter of this one, and counts for that much.
    mean = costs.log_sum(sample.log_cost + log2(4 / 5), plan.log_cost + log2(1 / 5))
    return Probed(plan._replace(log_cost=mean), sample.probe_cost)
