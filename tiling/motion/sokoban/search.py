"""A* over pushes.

Walking is free, so a node is where the boxes are and which area the pusher is in. Nodes are taken
in order of pushes made plus a bound on the pushes left. Of two bounds, the larger counts:
matching.py is strong in open rooms with many boxes, perimeter.py in tight ones. A push lowers
either by at most one, so the first time a node is taken it has been reached by the fewest pushes.
The perimeter grows during the search, so a node goes back in the queue if its bound has risen.
"""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from tiling.motion.sokoban.matching import Matching
from tiling.motion.sokoban.perimeter import Perimeter
from tiling.motion.sokoban.pruning import boxes_to_push, stuck_boxes
from tiling.motion.sokoban.push_graph import FAR, Box, Pulse, Push, PushGraph, occupied_by, spread

# Positions in the perimeter for each layout met, which gives the two ends about equal time.
PERIMETER_SHARE = 2


class Layout(NamedTuple):
    """Where the boxes are. Nodes that differ only in the pusher share one."""

    key: int
    occupied: int
    boxes: tuple[Box, ...]
    matching: Matching


class Node(NamedTuple):
    """Ordered so that, of equally promising nodes, the one nearest to the goal comes first."""

    estimate: int
    left: int
    order: int
    layout: Layout
    pusher: int
    push: Push | None
    parent: "Node | None"


class Search:
    """One search from one position."""

    def __init__(self, graph: PushGraph, boxes: list[Box], pusher: int, pulse: Pulse) -> None:
        self._graph, self._pulse = graph, pulse
        self._perimeter = Perimeter(graph, boxes, pulse)
        self._layouts: dict[int, Layout | None] = {}  # by key; None if it is lost
        self._taken: dict[int, int] = {}  # by key, the pusher's cells in the nodes taken
        self._costs: dict[Box, list[int]] = {}
        self._distances = []  # by goal
        for goal, kind in graph.goals:
            pulse()
            self._distances.append((kind, spread([goal], graph.every_pull)))
        matching = Matching.cheapest([self._cost(box) for box in boxes], pulse)
        layout = Layout(graph.key(boxes), occupied_by(boxes), tuple(boxes), matching)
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
            self._pulse()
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
            perimeter.grow(PERIMETER_SHARE * len(self._layouts), self._pulse)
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

    def _successors(self, layout: Layout, reach: int) -> Iterator[tuple[Layout, int, Push]]:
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

    def _pushed(self, layout: Layout, number: int, target: int, key: int) -> Layout | None:
        """The layout with one box moved, unless that loses the game."""
        self._pulse()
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
        return Layout(key, occupied, boxes, matching) if matching.total < FAR else None


def _pushes_to(node: Node) -> list[Push]:
    pushes = []
    while node.parent is not None and node.push is not None:
        pushes.append(node.push)
        node = node.parent
    return pushes[::-1]
