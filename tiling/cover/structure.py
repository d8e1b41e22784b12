"""Scan orders from the way that cells hang together, whatever their numbers or their places.

A breadth-first search from one end of the board sorts the cells into levels, and the scan takes
the farthest level first, as in the reverse Cuthill-McKee order of a sparse matrix. Its front then
follows every bend. Where the board branches, each arm is filled from its tip before the next is
begun, so that only one front moves at a time:

    1 2 3 7 6 5 4
          8
          9           the search began here
"""

from collections import Counter
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from itertools import chain

from tiling.cover.adjacency import Graph, components, levels_from
from tiling.cover.cover import Order

MOST_NEIGHBOURS = 26  # on average: a graph with more has no narrow order to find


def structure_orders(graph: Graph) -> list[Order]:
    """Towards either end of each component, with slanting fronts and with straight ones;
    then some of those again, with the front kept short."""
    if sum(map(len, graph)) > MOST_NEIGHBOURS * len(graph):
        return []
    with_diagonals = _with_diagonals(graph)
    orders: list[list[int]] = [[], [], [], []]
    for component in sorted(components(graph), key=len, reverse=True):
        slanting = _both_ways(graph, component[-1])
        straight = [
            levels_from(graph, way[-1]) for way in _both_ways(with_diagonals, component[-1])
        ]
        for order, levels in zip(orders, [*slanting, *straight], strict=True):
            order += _filled(graph, _arm_by_arm(graph, levels))
    orders += [_with_a_short_front(graph, guide) for guide in orders[1::2]]
    return list(dict.fromkeys(map(tuple, orders)))


def _both_ways(graph: Graph, cell: int) -> Iterator[list[list[int]]]:
    """The levels from each of two cells that are about as far apart as any."""
    levels = levels_from(graph, [cell])
    for _ in range(2):
        levels = levels_from(graph, [min(levels[-1], key=lambda end: len(graph[end]))])
        yield levels


def _with_diagonals(graph: Graph) -> Graph:
    """Cells with two neighbours in common are joined too, which makes the levels of a box flat."""
    joined = []
    for cell, near in enumerate(graph):
        paths = Counter(chain(near, near, *(graph[other] for other in near)))
        joined.append([other for other, ways in paths.items() if ways > 1 and other != cell])
    return joined


def _arm_by_arm(graph: Graph, levels: list[list[int]]) -> list[list[int]]:
    """The levels, the last first, each divided among the arms that it crosses.

    An arm is a connected group of the cells at some level and beyond. Where arms meet, the longest
    comes first, since the fronts of those that are done stay open until the others arrive.
    """
    leader: dict[int, int] = {}
    arms: dict[int, list[list[int]]] = {}

    def find(cell: int) -> int:
        while leader[cell] != cell:
            leader[cell] = leader[leader[cell]]
            cell = leader[cell]
        return cell

    for level in reversed(levels):
        leader.update(zip(level, level, strict=True))
        for cell in level:
            for other in filter(leader.__contains__, graph[cell]):
                ends = sorted({find(cell), find(other)}, key=lambda end: len(arms.get(end, ())))
                if len(ends) == 2:
                    leader[ends[0]] = ends[1]
                    arms.setdefault(ends[1], []).extend(arms.pop(ends[0], ()))
        fronts: dict[int, list[int]] = {}
        for cell in level:
            fronts.setdefault(find(cell), []).append(cell)
        for arm, front in fronts.items():
            arms.setdefault(arm, []).append(front)
    return list(chain.from_iterable(arms.values()))


def _filled(graph: Graph, fronts: list[list[int]]) -> list[int]:
    """Front by front. Within one, first the cell with the fewest empty neighbours, and of those
    the one that has waited longest beside a filled cell."""
    empty = {cell: len(graph[cell]) for front in fronts for cell in front}
    reached: dict[int, int] = {}
    order: list[int] = []

    def rank(cell: int) -> tuple[int, int, int]:
        return empty[cell], reached.get(cell, len(graph)), cell

    for front in fronts:
        waiting, queue = set(front), [*map(rank, front)]
        heapify(queue)
        while waiting:
            if (cell := heappop(queue)[2]) in waiting:
                waiting.remove(cell)
                order.append(cell)
                for other in graph[cell]:
                    empty[other] -= 1
                    reached.setdefault(other, len(order))
                    if other in waiting:
                        heappush(queue, rank(other))
    return order


def _with_a_short_front(graph: Graph, guide: Order) -> list[int]:
    """Each next cell is the one on the front that adds the fewest to it, and of those the first in
    the guide. Levels wrap around the inside of a bend; this fills the outside first."""
    rank = {cell: position for position, cell in enumerate(guide)}
    beyond = [len(near) for near in graph]  # neighbours that the front has not reached
    reached: set[int] = set()
    queue: list[tuple[int, int]] = []
    order: dict[int, None] = {}

    def reach(cell: int) -> None:
        reached.add(cell)
        heappush(queue, (beyond[cell], rank[cell]))
        for other in graph[cell]:
            beyond[other] -= 1
            if other in reached and other not in order:
                heappush(queue, (beyond[other], rank[other]))

    for start in guide:
        if start not in reached:
            reach(start)
        while queue:
            if (cell := guide[heappop(queue)[1]]) not in order:
                order[cell] = None
                for other in graph[cell]:
                    if other not in reached:
                        reach(other)
    return list(order)
