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
from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import chain
from math import sqrt

from tiling.cover.cover import Cover, Order

Graph = Sequence[Sequence[int]]  # each cell's neighbours

NEAR = 0.78  # of a cell's strongest link; among polyominoes, a diagonal has about two thirds
FAINT = 0.4  # of it: a link that is no more joins a cell to a piece
MOST_SAMPLED = 2_000_000  # items read to find the links, whatever the size of the cover
FEWEST_SAMPLED = 32  # options of a cell
MOST_NEIGHBOURS = 26  # on average: a graph with more has no narrow order to find


def structure_orders(graph: Graph) -> list[Order]:
    """Towards either end of each component, with slanting fronts and with straight ones;
    then some of those again, with the front kept short."""
    if sum(map(len, graph)) > MOST_NEIGHBOURS * len(graph):
        return []
    with_diagonals = _with_diagonals(graph)
    orders: list[list[int]] = [[], [], [], []]
    for component in components(graph):
        slanting = _both_ways(graph, component[-1])
        straight = [
            levels_from(graph, way[-1]) for way in _both_ways(with_diagonals, component[-1])
        ]
        for order, levels in zip(orders, [*slanting, *straight], strict=True):
            order += _filled(graph, _arm_by_arm(graph, levels))
    orders += [_with_a_short_front(graph, guide) for guide in orders[1::2]]
    return list(dict.fromkeys(map(tuple, orders)))


def shared_option_graph(cover: Cover) -> Graph:
    """Cells are neighbours if they share many options, compared with their other links.

    That finds the board in a bare cover. An item that stands for a piece is linked weakly to every
    cell, and so is left with no neighbours.
    """
    cells, options, options_with = cover.cells, cover.options, cover.options_with
    entries = sum(len(option) ** 2 for option in options)
    shared: list[dict[int, float]] = []
    for cell, own in enumerate(options_with[:cells]):
        sample = own[:: max(1, min(entries // MOST_SAMPLED, len(own) // FEWEST_SAMPLED))]
        times = Counter(chain.from_iterable(options[option] for option in sample))
        others = (other for other in times if other < cells and other != cell)
        shared.append({other: times[other] * len(own) / len(sample) for other in others})
    # Cells at the rim have fewer options, which makes a link look weak by its number of options
    # and strong by its share of them. Either will do.
    shares = [
        {b: n / sqrt(len(options_with[a]) * len(options_with[b])) for b, n in links.items()}
        for a, links in enumerate(shared)
    ]
    most, largest = ([max(own.values(), default=0) for own in each] for each in (shared, shares))
    graph: list[list[int]] = [[] for _ in shared]
    for a, links in enumerate(shares):
        for b, share in links.items():
            if b < a or share < FAINT * max(largest[a], largest[b]):
                continue
            by_number = shared[a][b] >= NEAR * max(most[a], most[b])
            if by_number or share >= NEAR * min(largest[a], largest[b]):
                graph[a].append(b)
                graph[b].append(a)
    return graph


def components(graph: Graph) -> list[list[int]]:
    """The connected groups of cells, the largest first, each in breadth-first order."""
    seen: set[int] = set()
    found = []
    for cell in range(len(graph)):
        if cell not in seen:
            found.append(list(chain.from_iterable(levels_from(graph, [cell]))))
            seen.update(found[-1])
    return sorted(found, key=len, reverse=True)


def levels_from(graph: Graph, start: Sequence[int]) -> list[list[int]]:
    """The cells at each distance from `start`."""
    levels, seen = [list(start)], set(start)
    while level := [*dict.fromkeys(n for c in levels[-1] for n in graph[c] if n not in seen)]:
        levels.append(level)
        seen.update(level)
    return levels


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
