"""A* over pushes.

Walking is free, so a node is where the boxes are and which area the pusher is in. Nodes are taken
in order of pushes made plus a bound on the pushes left. Of two bounds, the larger counts:
the matching is strong in open rooms with many boxes, the perimeter in tight ones. A push lowers
either by at most one, so the first time a node is taken it has been reached by the fewest pushes.
The perimeter grows during the search, so a node goes back in the queue if its bound has risen.
"""

import gc
import heapq
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tiling.common.errors import Interrupted
from tiling.common.monitor import Monitor, Progress
from tiling.motion.answer import Status
from tiling.motion.sokoban.board import place
from tiling.motion.sokoban.bounds import Matching, Perimeter
from tiling.motion.sokoban.position import Position, tagged
from tiling.motion.sokoban.push_graph import (
    FAR,
    Box,
    Push,
    PushGraph,
    boxes_to_push,
    lost_boxes,
    occupied_by,
    spread,
    stuck_boxes,
)

# Positions in the perimeter for each `BoxState` met, which gives the two ends about equal time.
PERIMETER_SHARE = 2
REPORT_SECONDS = 0.05  # between reports, and between checks of the memory in use


class Outcome(NamedTuple):
    """How a search ended."""

    status: Status
    path: str | None = None  # in LURD
    reason: str | None = None
    positions: int = 0


class BoxState(NamedTuple):
    """Where the boxes are. Nodes that differ only in the pusher share one."""

    key: int
    occupied: int
    boxes: tuple[Box, ...]
    matching: Matching


class Node(NamedTuple):
    """An entry of the queue. Of equally promising ones, the nearest to the goal comes first."""

    estimate: int
    left: int
    order: int
    layout: BoxState
    pusher: int
    push: Push | None
    parent: "Node | None"


class AStar:
    """An A* search from one position, which `run` carries to its end."""

    def __init__(self, graph: PushGraph, boxes: list[Box], pusher: int, monitor: Monitor) -> None:
        self._graph, self._monitor = graph, monitor
        self._perimeter = Perimeter(graph, boxes, monitor)
        self._layouts: dict[int, BoxState | None] = {}  # by key; None if it is lost
        self._taken: dict[int, int] = {}  # by key, the pusher's cells in the nodes taken
        self._costs: dict[Box, list[int]] = {}
        self._distances = []  # by goal
        for goal, kind in graph.goals:
            monitor.tick()
            self._distances.append((kind, spread([goal], graph.every_pull)))
        matching = Matching.cheapest([self._cost(box) for box in boxes], monitor)
        layout = BoxState(graph.key(boxes), occupied_by(boxes), tuple(boxes), matching)
        self._queue = [Node(matching.total, matching.total, 0, layout, pusher, None, None)]
        self.positions = 0
        self.bound = 0  # no solution has fewer pushes

    def memory(self) -> int:
        """The bytes in use beyond the level's tables, going by the sizes of Python's objects."""
        boxes = len(self._graph.goals)
        cells = 32 + self._graph.size // 7  # a set of them
        key = cells * len(self._graph.pushes)
        return (
            len(self._layouts) * (500 + 32 * boxes + key + 2 * cells)
            + self._perimeter.size * (220 + key + 2 * cells)
            + (len(self._queue) + self.positions) * 150
            + len(self._costs) * (200 + 8 * boxes)
        )

    def run(self) -> list[Push] | None:
        """The fewest pushes that solve the level, or None if none do."""
        graph, queue, taken, perimeter = self._graph, self._queue, self._taken, self._perimeter
        order = 0
        while queue and queue[0].estimate < FAR:
            self._monitor.tick()
            node = heapq.heappop(queue)
            self.bound, left, _, layout, pusher, _, _ = node
            if taken.get(layout.key, 0) >> pusher & 1:
                continue
            made = self.bound - left
            if (farther := perimeter.pushes_left(layout.key, pusher)) > left:
                heapq.heappush(queue, Node(made + farther, farther, *node[2:]))
                continue
            self.positions += 1
            if not left:
                return _pushes_to(node)
            reach = graph.flood(1 << pusher, graph.floor ^ layout.occupied)
            taken[layout.key] = taken.get(layout.key, 0) | reach
            for pushed, cell, push in self._successors(layout, reach):
                order -= 1
                left = pushed.matching.total
                heapq.heappush(queue, Node(made + 1 + left, left, order, pushed, cell, push, node))
            perimeter.grow(PERIMETER_SHARE * len(self._layouts), self._monitor)
        return None

    def _cost(self, box: Box) -> list[int]:
        """A box's distance to each goal."""
        if box not in self._costs:
            cell, kind = box
            self._costs[box] = [
                distances.get(cell, FAR) if wanted == kind else FAR
                for wanted, distances in self._distances
            ]
        return self._costs[box]

    def _successors(self, layout: BoxState, reach: int) -> Iterator[tuple[BoxState, int, Push]]:
        """Each push worth making, with the layout and the pusher's cell after it."""
        graph, layouts = self._graph, self._layouts
        key, occupied, boxes, _ = layout
        chosen = boxes_to_push(graph, boxes, occupied, reach)
        for number, (cell, kind) in enumerate(boxes):
            if not chosen >> cell & 1:
                continue
            for push in graph.pushes[kind][cell]:
                behind, ahead, _ = push
                if reach >> behind & 1 and not occupied >> ahead & 1:
                    new_key = key ^ (1 << cell | 1 << ahead) << kind * graph.size
                    if new_key not in layouts:
                        layouts[new_key] = self._pushed(layout, number, ahead, new_key)
                    pushed = layouts[new_key]
                    if pushed and not self._taken.get(new_key, 0) >> cell & 1:
                        yield pushed, cell, push

    def _pushed(self, layout: BoxState, number: int, target: int, key: int) -> BoxState | None:
        """The layout with one box moved, unless that loses the game."""
        self._monitor.tick()
        cell, kind = layout.boxes[number]
        box = target, kind
        occupied = layout.occupied ^ (1 << cell | 1 << target)
        boxes = (*layout.boxes[:number], box, *layout.boxes[number + 1 :])
        for behind, ahead, _ in self._graph.pushes[kind][target]:
            if not (occupied >> behind | occupied >> ahead) & 1:
                break  # this box can move on, so it has frozen no other
        else:
            if stuck_boxes(self._graph, boxes, occupied):
                return None
        matching = layout.matching.pushed(number, self._cost(box))
        return BoxState(key, occupied, boxes, matching) if matching.total < FAR else None


def _pushes_to(node: Node) -> list[Push]:
    pushes = []
    while node.parent is not None and node.push is not None:
        pushes.append(node.push)
        node = node.parent
    return pushes[::-1]


def fewest_pushes(start: Position, seconds: float, memory: int, caller: Monitor) -> Outcome:
    """Search within limits. Ctrl-C raises `Interrupted`, with the outcome so far."""
    search: AStar | None = None
    tables, interrupted = _table_bytes(start), False

    def check_memory_and_report(_: Progress) -> None:
        if tables + (search.memory() if search else 0) > memory:
            raise MemoryError
        caller.report(None, search.positions if search else 0)

    if start.solved:
        return Outcome("solved", path="")
    monitor = Monitor(check_memory_and_report, interval=REPORT_SECONDS)
    with _no_garbage_collection():
        try:
            with monitor.within(seconds):
                graph = PushGraph(start, monitor)
                if reason := _lost_from_the_start(start, graph):
                    return Outcome("unsolvable", reason=reason)
                search = AStar(graph, graph.boxes(start), graph.number(*start.pushers), monitor)
                if (pushes := search.run()) is None:
                    reason = "no order of pushes fills every goal"
                    return Outcome("unsolvable", None, reason, search.positions)
                return Outcome("solved", _with_walks(start, graph, pushes), None, search.positions)
            reason = f"out of time after {seconds:g} s"
        except MemoryError:
            reason = "out of memory"
        except KeyboardInterrupt:
            reason, interrupted = "interrupted", True
        finally:
            positions, bound = (search.positions, search.bound) if search else (0, 0)
            search = None  # freed now, or the collector would first go through it all
    if bound > 1:
        reason += f"; any solution has at least {bound:,} pushes"
    outcome = Outcome("undecided", None, reason, positions)
    if interrupted:
        raise Interrupted(outcome)
    return outcome


def _table_bytes(start: Position) -> int:
    """About what the tables of pushes and distances will take."""
    floor = start.board.rows * start.board.columns - len(start.board.walls)
    return floor * (1500 + 60 * len(start.goals) + 300 * len(set(start.box_tags)))


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """The search makes no cycles, and looking for them would take a third of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _lost_from_the_start(start: Position, graph: PushGraph) -> str | None:
    """A reason that needs no search."""
    boxes, goals = set(tagged(start, "boxes")), set(tagged(start, "goals"))
    for noun, unmatched in (("box", boxes - goals), ("goal", goals - boxes)):
        if outside := [cell for cell, _ in unmatched if cell not in graph.area]:
            return f"the {noun} at {place(min(outside))} is walled off from the pusher"
    if lost := lost_boxes(graph, start):
        return f"the box at {place(lost[0])} can never reach a goal"
    return None


def _with_walks(start: Position, graph: PushGraph, pushes: list[Push]) -> str:
    """The pushes in LURD, with a shortest walk before each."""
    board, boxes, (pusher,) = start.board, set(start.boxes), start.pushers
    letters = []
    for behind, ahead, direction in pushes:
        walk = board.shortest_path(pusher, graph.cell(behind), avoid=boxes)
        assert walk is not None, "the search pushes only from cells that it can reach"
        pusher = board.neighbours(walk[-1])[direction]
        boxes ^= {pusher, graph.cell(ahead)}
        letters += [board.directions(walk), direction.upper()]
    return "".join(letters)
