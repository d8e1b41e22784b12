"""Breadth-first search over the positions of a tray, compiled if possible."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Literal, NamedTuple

from tiling.motion import compiled
from tiling.motion.sliding.puzzle import Metric
from tiling.motion.sliding.tray import Position, Tray

Outcome = Literal["found", "exhausted", "full"]
Counter = Callable[[int], None]  # told now and then how many positions have been seen


class Exploration(NamedTuple):
    outcome: Outcome
    positions: int
    path: list[Position]  # from a start to the goal, or else to a farthest position; none if full


def packed(positions: Iterable[Iterable[int]]) -> bytes:
    """Spots end to end, 16 bits each."""
    return array("H", chain.from_iterable(positions)).tobytes()


def explore(
    tray: Tray, starts: bytes, metric: Metric, memory: int, count: Counter, *, to_goal: bool = True
) -> Exploration:
    """Search outward from packed positions, until the goal is met or nothing new can be reached."""
    if not compiled.AVAILABLE:
        return _explore_plainly(tray, starts, metric, memory, count, to_goal)
    outcome, positions, path = compiled.native.explore_blocks(
        tray.walls,
        tray.stride,
        tray.pieces,
        packed((len(kind.members), len(kind.shape), *tray.offsets(kind)) for kind in tray.kinds),
        packed((kind.places.start, spot) for kind, spot in tray.goal if to_goal),
        starts,
        metric == "moves",
        memory,
        count,
    )
    outcomes: tuple[Outcome, ...] = ("found", "exhausted", "full")
    return Exploration(outcomes[outcome], positions, [tuple(array("H", p)) for p in path[::-1]])


def _explore_plainly(
    tray: Tray, starts: bytes, metric: Metric, memory: int, count: Counter, to_goal: bool
) -> Exploration:
    most = memory // (160 + 40 * tray.pieces)  # a tuple of integers, in a dictionary and a list
    neighbours = _neighbour_finder(tray, metric)
    parents: dict[Position, Position | None] = {}
    queue: list[Position] = []

    def arrivals() -> Iterator[tuple[Position, Position | None]]:
        spots = array("H", starts)
        for first in range(0, len(spots), tray.pieces):
            yield tuple(spots[first : first + tray.pieces]), None
        for parent in queue:
            for position in neighbours(parent):
                yield position, parent

    outcome: Outcome = "exhausted"
    for tried, (position, parent) in enumerate(arrivals(), 1):
        if tried % 4096 == 0:
            count(len(queue))
        if position not in parents:
            if len(queue) == most:
                return Exploration("full", most, [])
            parents[position] = parent
            queue.append(position)
            if to_goal and tray.at_goal(position):
                outcome = "found"
                break
    path = queue[-1:]
    while path and (parent := parents[path[-1]]):
        path.append(parent)
    return Exploration(outcome, len(queue), path[::-1])


def _neighbour_finder(tray: Tray, metric: Metric) -> Callable[[Position], Iterator[Position]]:
    walls = sum(wall << spot for spot, wall in enumerate(tray.walls))
    steps = (-tray.stride, -1, 1, tray.stride)
    pieces = [
        (sum(1 << offset for offset in tray.offsets(kind)), kind.places)
        for kind in tray.kinds
        for _ in kind.members
    ]

    def neighbours(position: Position) -> Iterator[Position]:
        taken = walls + sum(mask << spot for (mask, _), spot in zip(pieces, position, strict=True))
        for index, (mask, places) in enumerate(pieces):
            others = taken - (mask << position[index])
            reach, reached = [position[index]], {position[index]}
            for spot in reach if metric == "moves" else reach[:1]:
                for step in steps:
                    if not mask << (spot + step) & others and spot + step not in reached:
                        reached.add(spot + step)
                        reach.append(spot + step)
            for spot in reach[1:]:
                moved = [*position[:index], spot, *position[index + 1 :]]
                moved[places] = sorted(moved[places])
                yield tuple(moved)

    return neighbours
