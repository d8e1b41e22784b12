"""The meet engine's scan order and cost.

The cost has two terms. The graph's size is estimated from how uncertain the cells just ahead of the
scan are. The lists hold what the sweep would call states, so they are estimated by two
probes of the frontier, one from each end of the board. Both terms can be out by a factor of four.
"""

from collections import Counter
from math import ceil, gcd, inf, log2
from typing import NamedTuple

from tiling.core import lib
from tiling.cover.cover import Cover
from tiling.cover.orders import narrowest
from tiling.engines import costs
from tiling.engines.compiled import pruned_weights
from tiling.engines.costs import log_sum
from tiling.engines.engine import Declined, Engine, Plan, Planning
from tiling.engines.frontier import probe
from tiling.engines.meet.layout import GRAPH_SHARE, MeetLayout, bits_in_a_set, bytes_per_thread

FEWEST_SET_BITS = 8  # with fewer sets than this allows, profiles have little to share
ORDERS_TRIED = 4
HOPELESS = 1.5  # bits by which an order's graph is too large, after which no wider one is tried
PROBE_BEAM = 256
MARGIN = log2(3)  # by which a bid must win, since a probe overrates a sweep that merges
NOTED_GAIN = log2(4)  # from which more memory is suggested

# Fitted to a dozen boards of squares, hexagons and triangles; all are logarithms.
PROFILES_OVERRATED = 1.0
COST_PER_PROFILE, BYTES_PER_PROFILE = log2(costs.MEET_PROFILE), log2(32)
BYTES_PER_LIST_COST = -2.7
# Probes see few of the merges, and miss more as lists get longer: this power of the excess.
WELL_PROBED_LIST, MERGING_POWER = 9.5, 0.55
UNSTORED_OPTIONS = 5  # the two probes stop this many options apart: the sweep pays more for a state
SLACK_POWER = 0.7  # backward lists are longer by this power of the sets that they start from
LIST_PASS_POWER = 0.8  # passes cost this power of how many times too large the lists are
# A graph that seems too large may yet fit, and trying costs little beside a long sweep.
GRAPH_RISK_POWER = 6


class _Candidate(NamedTuple):
    plan: Plan
    layout: MeetLayout
    log_profiles: float


class _Size(NamedTuple):
    log_profiles: float
    log_list_cost: float

    def log_cost(self, memory: float) -> float:
        graph = self.log_profiles + BYTES_PER_PROFILE
        graph_excess = max(0, graph - log2(GRAPH_SHARE * memory))
        room = memory - 2 ** min(graph, log2(GRAPH_SHARE * memory))
        list_excess = max(0, self.log_list_cost + BYTES_PER_LIST_COST - log2(room))
        return log_sum(
            self.log_profiles + COST_PER_PROFILE + GRAPH_RISK_POWER * graph_excess,
            self.log_list_cost + LIST_PASS_POWER * list_excess,
        )


def required_plan(engine: Engine, planning: Planning) -> Plan:
    """The plan for a user who has named this engine; a refusal if it cannot hold the problem."""
    memory = planning.settings.memory
    found = _obstacle(planning.problem.cover, memory) or _best_order(engine, planning, inf)
    if not isinstance(found, str):
        return found.plan._replace(log_cost=_size(found).log_cost(memory))
    raise Declined(f"the meet engine cannot count this: {found}; use --engine auto")


def better_plan(engine: Engine, planning: Planning) -> Plan | None:
    """A plan that is clearly cheaper than the best so far, if there is one."""
    cover, memory, best = planning.problem.cover, planning.settings.memory, planning.rival(engine)
    if bits_in_a_set(cover) < FEWEST_SET_BITS or _obstacle(cover, memory):
        return None
    to_beat = best.log_cost if best else inf
    # With nothing to beat, it bids only if its graph fits.
    most_profiles = (
        to_beat - MARGIN - COST_PER_PROFILE if best else log2(memory) - BYTES_PER_PROFILE
    )
    found = _best_order(engine, planning, most_profiles)
    if isinstance(found, str) or found.log_profiles > most_profiles:
        return None
    size = _size(found)
    log_cost = size.log_cost(memory)
    _suggest_memory(size, min(log_cost, to_beat), planning)
    return found.plan._replace(log_cost=log_cost) if log_cost + MARGIN < to_beat else None


def rough_log_cost(plan: Plan) -> float:
    """The logarithm of the cost with no limit on memory."""
    layout = MeetLayout(plan.cover, plan.weights, plan.order)
    return _size(_Candidate(plan, layout, _log_profiles(layout))).log_cost(2.0**1000)


def _obstacle(cover: Cover, memory: int) -> str | None:
    if (bits := bits_in_a_set(cover)) > lib.MOST_SET_BITS:
        return f"a set of its pieces takes {bits} bits, and the limit is {lib.MOST_SET_BITS}"
    if (needed := 2 * bytes_per_thread(cover)) > memory:
        return f"so many pieces need a --memory of {ceil(needed / 2**20)}M or more"
    return None


def _best_order(engine: Engine, planning: Planning, most_profiles: float) -> _Candidate | str:
    """The narrow order with the smallest graph, or why none will do."""
    problem = planning.problem
    cover, group = problem.cover, problem.group
    orders = narrowest(cover, group.distinct_orders(problem.orders) if group else problem.orders)
    candidates, obstacles = [], []
    for order in orders[:ORDERS_TRIED]:
        planning.monitor.tick()
        plan = Plan(engine, cover, pruned_weights(problem), order).breaking_symmetry(problem)
        layout = MeetLayout(cover, plan.weights, order)
        if obstacle := layout.obstacle():
            obstacles.append(obstacle)
            continue
        candidates.append(_Candidate(plan, layout, _log_profiles(layout)))
        if candidates[-1].log_profiles > min(most_profiles, candidates[0].log_profiles) + HOPELESS:
            break
    return min(candidates, key=lambda c: c.log_profiles) if candidates else obstacles[0]


def _log_profiles(layout: MeetLayout) -> float:
    """A cell ahead of the scan is covered as often as its options start behind the scan. If cells
    were independent, the profiles at each place would number 2 to the sum of their entropies."""
    starts: list[Counter[int]] = [Counter() for _ in range(layout.cover.cells)]
    for first, window, _ in layout.options:
        while window:
            last = window.bit_length() - 1
            starts[first + last][first] += 1
            window ^= 1 << last
    entropies = [0.0] * len(starts)
    for cell, firsts in enumerate(starts):
        earlier, total = 0, firsts.total()
        for place in range(min(firsts, default=cell) + 1, cell):
            earlier += firsts[place - 1]
            if earlier < total:
                chance = earlier / total
                entropies[place] -= chance * log2(chance) + (1 - chance) * log2(1 - chance)
    step = gcd(*(option.window.bit_count() for option in layout.options)) or 1  # between layers
    return log2((1 + sum(2**entropy for entropy in entropies)) / step) - PROFILES_OVERRATED


def _size(candidate: _Candidate) -> _Size:
    plan, layout, log_profiles = candidate
    cover, orders = plan.cover, (plan.order, plan.order[::-1])
    if not layout.options:
        return _Size(log_profiles, 0)
    forward, backward = (probe(plan._replace(order=o), PROBE_BEAM).log_costs for o in orders)
    cells = sum(option.window.bit_count() for option in layout.options)
    gap = UNSTORED_OPTIONS * cells // len(layout.options)
    reach, slack = max(0, cover.cells - gap), SLACK_POWER * log2(max(1, layout.last_sets()))
    cheapest = min(log_sum(forward[n], backward[reach - n] + slack) for n in range(reach + 1))
    cheapest += log2(costs.MEET_LIST_SHARE)
    cheapest -= MERGING_POWER * max(0, cheapest - log_profiles - WELL_PROBED_LIST)
    return _Size(log_profiles, max(0, min(cheapest, log_profiles + bits_in_a_set(cover))))


def _suggest_memory(size: _Size, log_cost: float, planning: Planning) -> None:
    if log_cost > costs.LOG_WORTH_A_NOTE:
        for gigabytes in (2, 4, 8, 16, 32, 64):
            if size.log_cost(gigabytes * 2**30) + NOTED_GAIN < log_cost:
                # Twice as much, since the estimate is rough.
                note = f"with --memory {2 * gigabytes}G this count may be several times quicker"
                planning.monitor.warning = note
                return
