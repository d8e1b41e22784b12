"""The bitset engine: Algorithm X on bit sets, fewest candidates first.

In a solid, an option's cells lie far apart in every scan order, so the sweep merges little and sees
dead ends late. This engine searches the smaller tree of Dancing Links, with vector instructions in
place of links. core/bitset.h explains how.
"""

from collections.abc import Iterator
from math import log2
from typing import TYPE_CHECKING, NamedTuple

from tiling import core
from tiling.common.errors import PuzzleError
from tiling.common.settings import Settings
from tiling.core import ffi, lib
from tiling.cover.cover import Cover, Weights
from tiling.cover.problem import BoardProblem, Problem
from tiling.engines.compiled import RowBuffer, compiled_cover, pruned_weights
from tiling.engines.engine import Engine, Plan, Planning, Rows, Search, log_ns, log_sum, unlog
from tiling.engines.sweep import rough_cost

if TYPE_CHECKING:
    from random import Random

# A unit of work is about one vector operation. Plans are compared by cost, and the sweep's probes
# underrate its cost on solids by a factor of three, so this is as far below the truth.
NANOSECONDS_PER_WORK = 0.07
FIRST_LISTING_WORK, SLICE_WORK = 1e6, 2e8  # a listing's slices start short, for its first solution
SUBTREES_PER_THREAD = 100  # enough that the threads end together
# Every node reads a whole matrix, so on a larger cover Dancing Links is the quicker by far.
MOST_ITEMS, MOST_OPTIONS = 2**lib.BITSET_ITEM_BITS, 2**lib.BITSET_OPTION_BITS
MOST_ITEMS_TO_BID = 400

# Planning. A walk is one random path down the tree.
FIRST_WALKS, ROUGH_WALKS, MOST_WALKS = 48, 200, 3072
WORTH_CHOOSING_A_PIVOT = log_ns(seconds=0.03)
PLANNING_SHARE = 0.06  # of the best plan's cost, for choosing its pivot
NANOSECONDS_PER_PIVOT_OPTION = 2500  # that it takes to find the pivot's orbits
PROBE_ERROR = 4  # bits, for one walk; it falls with the square root of their number
PROBES_IN_AN_ESTIMATE = 40  # at most


class Sample(NamedTuple):
    """Unbiased estimates from some random walks, as logarithms; and what they cost."""

    log_cost: float
    log_solutions: float
    log_nodes: list[float]  # at each depth
    probe_cost: float


class BitsetSearch(Search):
    """Algorithm X on a cover. Threads share out the subtrees that start at `shared_depth`."""

    def __init__(
        self,
        cover: Cover,
        weights: Weights,
        *,
        threads: int = 1,
        shared_depth: int = 0,
        listing: bool = False,
    ) -> None:
        if cover.items > MOST_ITEMS or len(cover.options) > MOST_OPTIONS:
            raise PuzzleError(
                f"the bitset engine takes up to {MOST_ITEMS:,} cells and pieces, and up to "
                f"{MOST_OPTIONS:,} placements; use another engine"
            )
        self._rows, self._depths = RowBuffer(cover, listing), cover.cells + 1
        self._work = min(FIRST_LISTING_WORK, SLICE_WORK) if listing else SLICE_WORK
        compiled = compiled_cover(cover)
        made = lib.bitset_new(compiled, weights, core.instruction_set(), threads, shared_depth)
        self._handle = core.owned(made, lib.bitset_free, compiled)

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
        log_cost = tree.log_work + log2(NANOSECONDS_PER_WORK)
        return Sample(
            log_cost, tree.log_solutions, list(log_nodes), tree.work * NANOSECONDS_PER_WORK
        )


class BitsetEngine(Engine):
    """The engine for solids. It picks its own items, so a scan order is of no use."""

    name = "bitset"
    cost_error = (1, 8)

    def bid(self, problem: Problem, planning: Planning, best: Plan | None) -> Plan | None:
        """On a flat board the sweep is the quicker, and a probe would only delay it."""
        if isinstance(problem, BoardProblem) and not problem.puzzle.board.grid.solid:
            return None
        if problem.cover.items > MOST_ITEMS_TO_BID or len(problem.cover.options) > MOST_OPTIONS:
            return None
        first = self.plan(problem, planning._replace(budget=0))
        if first.pivot is None or first.log_cost < WORTH_CHOOSING_A_PIVOT:
            return first
        # Where states merge the sweep may be far the cheaper, and the choice must not outlast it.
        budget = min(planning.budget, PLANNING_SHARE * unlog(rough_cost(first)))
        return self.plan(problem, planning._replace(budget=budget))

    def plan(self, problem: Problem, planning: Planning) -> Plan:
        """The best pivot, which is worth a factor of two or more, by successive halving."""
        whole = Plan(self, problem.cover, pruned_weights(problem), problem.orders[0])
        pivots = problem.group.pivots(whole.order) if problem.group else []
        ranked: list[Plan] = []
        walks, spent, each = FIRST_WALKS, 0.0, 0.0

        def left() -> float:
            return min(planning.budget, PLANNING_SHARE * unlog(ranked[0].log_cost)) - spent

        def probed(plan: Plan) -> Plan:
            nonlocal spent, each
            planning.monitor.tick()
            sample = BitsetSearch(plan.cover, plan.weights).sample(walks, seed=walks)
            spent, each = spent + sample.probe_cost, sample.probe_cost
            if walks == FIRST_WALKS:
                return plan._replace(log_cost=sample.log_cost)
            # The earlier sample was a quarter of this one, and counts for that much.
            mean = log_sum(sample.log_cost + log2(4 / 5), plan.log_cost + log2(1 / 5))
            return plan._replace(log_cost=mean)

        for pivot in pivots:
            orbits = NANOSECONDS_PER_PIVOT_OPTION * len(whole.cover.options_with[pivot])
            if ranked and left() < each + orbits:
                break
            spent += orbits
            ranked = sorted([*ranked, probed(whole.breaking_symmetry(problem, pivot))], key=_cost)
        while len(ranked) > 1 and walks < MOST_WALKS:
            margin, walks = PROBE_ERROR / walks**0.5, 4 * walks
            rivals = [plan for plan in ranked if plan.log_cost < ranked[0].log_cost + margin]
            rivals = rivals[: min(len(ranked) // 2 + 1, max(0, int(left() / (4 * each + 1))))]
            if len(rivals) < 2:
                break
            ranked = sorted(map(probed, rivals), key=_cost)
        return ranked[0] if ranked else probed(whole)

    def probe(self, plan: Plan) -> float:
        return BitsetSearch(plan.cover, plan.weights).sample(ROUGH_WALKS).log_cost

    def start(self, plan: Plan, settings: Settings, listing: bool) -> BitsetSearch:
        search = BitsetSearch(plan.cover, plan.weights, listing=listing)
        if listing or settings.threads == 1:
            return search
        enough = log2(SUBTREES_PER_THREAD * settings.threads)
        sizes = [min(log_nodes, enough) for log_nodes in search.sample(FIRST_WALKS).log_nodes]
        depth = sizes.index(max(sizes))
        return BitsetSearch(plan.cover, plan.weights, threads=settings.threads, shared_depth=depth)

    def sample_counts(self, plan: Plan, generator: "Random", budget: float) -> Iterator[float]:
        search, walks, spent = BitsetSearch(plan.cover, plan.weights), FIRST_WALKS, 0.0
        samples: list[float] = []
        while len(samples) < 4 or (spent < budget and len(samples) < 2 * PROBES_IN_AN_ESTIMATE):
            sample = search.sample(walks, generator.getrandbits(64))
            spent += sample.probe_cost
            whole_tree = sample.probe_cost >= 0.99 * unlog(sample.log_cost)
            if (
                sample.probe_cost < budget / PROBES_IN_AN_ESTIMATE
                and not whole_tree
                and walks < 2**29
            ):
                walks, samples = 2 * walks, []
            else:
                samples.append(sample.log_solutions)
        yield from samples


ENGINE = BitsetEngine()


def _cost(plan: Plan) -> float:
    return plan.log_cost
