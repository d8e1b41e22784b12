"""The tree of parts, which threads, checkpoints and clusters all share.

A *part* is a cover with some options banned. To divide one, take the item that is used exactly once
and has the fewest options, and give half of them to each child. That depends on the part alone, so
the tree is the same everywhere; a run only decides how deep to cut it.
"""

import time
from collections.abc import Callable, Sequence
from math import log2
from typing import NamedTuple

from tiling.cover.cover import Cover, Order, Weights
from tiling.search.plan import plan, rough_cost
from tiling.search.plans import Plan
from tiling.search.task import Task

MOST_COMPARED = 32  # among more options than this, few others clash with all


class Part(NamedTuple):
    """`share` is its estimated share of its whole count's work."""

    weights: Weights
    log_cost: float
    share: float = 1.0


class Assignment(NamedTuple):
    """All that a worker needs. A part whose cost is above `log_allowance` is divided."""

    cover: Cover
    orders: Sequence[Order]  # the best one for the whole cover first
    engine: str
    memory: int
    part: Part
    log_allowance: float
    patience: float  # seconds, after which a part that looked small is divided all the same


class Outcome(NamedTuple):
    """A part's count, or its children."""

    solutions: int = 0
    children: Sequence[Part] = ()
    seconds: float = 0.0
    search_seconds: float = 0.0  # without planning and dividing
    nodes: int = 0
    gave_up: bool = False


def work(assignment: Assignment, report: Callable[[int, float], None] | None = None) -> Outcome:
    """Count a part or divide it. `report` gets the count and fraction so far, and may raise."""
    cover, orders, engine, memory, part, log_allowance, patience = assignment
    started = time.monotonic()
    rough = Plan(engine, cover, part.weights, orders[0], part.log_cost)
    if part.log_cost > log_allowance and (children := _children(rough, part)):
        return Outcome(0, children, time.monotonic() - started)
    if engine == "mask":
        orders = orders[:1]  # its probes are too slow and too rough to repeat for each part
    report = report or (lambda *_: None)
    search = plan(Task(cover, part.weights, orders), engine, lambda: report(0, 0)).start(
        memory=memory
    )
    searching = time.monotonic()
    deadline = searching + patience
    while not search.finished:
        search.advance()
        report(search.solutions, search.fraction)
        if time.monotonic() > deadline and not search.finished:
            # What it had found is dropped; the children will find it again.
            worse = part._replace(log_cost=max(part.log_cost, log_allowance) + 3)
            if children := _children(rough, worse, floor=worse.log_cost - 1):
                return Outcome(0, children, time.monotonic() - started, 0, search.nodes, True)
            deadline = float("inf")
    now = time.monotonic()
    return Outcome(search.solutions, (), now - started, now - searching, search.nodes)


def _children(rough: Plan, part: Part, floor: float = 0.0) -> list[Part]:
    halves = divide(rough.cover, part.weights)
    costs = [max(floor, rough_cost(rough, weights)) for weights in halves]
    sizes = [2 ** (cost - max(costs)) for cost in costs]
    return [
        # A probe may guess a half to be dearer than the whole; this way dividing always ends.
        Part(weights, min(cost, part.log_cost - log2(1.05)), part.share * size / sum(sizes))
        for weights, cost, size in zip(halves, costs, sizes, strict=True)
    ]


def divide(cover: Cover, weights: Weights) -> list[Weights]:
    """Two parts that share out this one's solutions; none if there is no choice left to make."""
    fewest: list[int] = []
    chosen = 0
    for item in filter(cover.is_single, range(cover.items)):
        alive = [option for option in cover.options_with[item] if weights[option]]
        if not alive:
            return []
        if len(alive) > 1 and (not fewest or len(alive) < len(fewest)):
            chosen, fewest = item, alive
    middle = len(fewest) // 2
    halves = (fewest[:middle], fewest[middle:]) if fewest else ()
    return [_narrowed(cover, weights, chosen, half) for half in halves]


def _narrowed(cover: Cover, weights: Weights, item: int, kept: list[int]) -> Weights:
    """The item keeps only these options, and whatever clashes with all of them goes too."""
    narrowed = bytearray(weights)
    if len(kept) > MOST_COMPARED:
        banned = set(cover.options_with[item])
    else:
        banned = set.intersection(*(_clashing(cover, option) for option in kept))
    for option in banned.difference(kept):
        narrowed[option] = 0
    return bytes(narrowed)


def _clashing(cover: Cover, option: int) -> set[int]:
    singles = filter(cover.is_single, cover.options[option])
    return {other for item in singles for other in cover.options_with[item]}
