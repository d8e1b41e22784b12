"""Drawing a graph with no crossings, by the left-right test of de Fraysseix and Rosenstiehl.

A depth-first search makes a tree, and every other edge is a *back edge* to an ancestor. The graph
is planar if each back edge can pass on the left of the tree or on the right, so that those which
would cross are on different sides. Edges that must share a side form an *interval*, and two
intervals that must be on different sides a *conflict*. The method takes linear time.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from tiling.cover.adjacency import Graph

Edge = tuple[int, int]  # from, to


class _Crossing(Exception):
    """The graph is not planar."""


@dataclass
class _Interval:
    """Back edges on one side: those that return lowest and highest, with the rest between."""

    low: Edge | None = None
    high: Edge | None = None


@dataclass
class _Conflict:
    left: _Interval = field(default_factory=_Interval)
    right: _Interval = field(default_factory=_Interval)

    def swap(self) -> None:
        self.left, self.right = self.right, self.left


def embedding(graph: Graph) -> list[list[int]] | None:
    """Each vertex's neighbours, clockwise, in some drawing of a connected graph; None if it has
    no drawing without crossings."""
    try:
        return _LeftRight(graph).clockwise()
    except _Crossing:
        return None


def _depth_first(visit: Callable[[int], Iterator[int]]) -> None:
    """Recursion from vertex 0, at any depth: a visit yields each vertex that it descends to."""
    stack = [visit(0)]
    while stack:
        if (child := next(stack[-1], None)) is None:
            stack.pop()
        else:
            stack.append(visit(child))


class _LeftRight:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._height = {0: 0}
        self._entry: dict[int, Edge] = {}  # the tree edge into each vertex
        self._leaving: list[list[Edge]] = [[] for _ in graph]
        # The two lowest heights to which back edges return, from an edge or from beyond it.
        self._lows: dict[Edge, Sequence[int]] = {}
        self._conflicts: list[_Conflict] = []
        self._lowest_return: dict[Edge, Edge] = {}
        # An edge is on the side of its reference (or else on the right), unless it is flipped.
        self._reference: dict[Edge | None, Edge | None] = {}
        self._flipped: set[Edge | None] = set()

    def clockwise(self) -> list[list[int]]:
        _depth_first(self._orient)
        for edges in self._leaving:
            edges.sort(key=self._nesting)
        _depth_first(self._choose_sides)
        for edges in self._leaving:
            edges.sort(key=lambda edge: (-1 if self._is_left(edge) else 1) * self._nesting(edge))
        # The back edges that return to a vertex lie beside the tree edge from which they come.
        current: dict[int, Edge] = {}
        returning: dict[tuple[Edge, bool], list[int]] = {}

        def collect(vertex: int) -> Iterator[int]:
            for edge in self._leaving[vertex]:
                current[vertex] = edge
                if self._entry.get(edge[1]) == edge:
                    yield edge[1]
                else:
                    returning.setdefault((current[edge[1]], self._is_left(edge)), []).append(vertex)

        _depth_first(collect)
        around = [[self._entry[v][0]] if v else [] for v in range(len(self._graph))]
        for vertex, edges in enumerate(self._leaving):
            for edge in edges:
                left, right = returning.get((edge, True), []), returning.get((edge, False), [])
                around[vertex] += [*reversed(left), edge[1], *reversed(right)]
        return around

    def _orient(self, vertex: int) -> Iterator[int]:
        height, entry = self._height[vertex], self._entry.get(vertex)
        for other in self._graph[vertex]:
            if (other, vertex) in self._lows:
                continue
            self._leaving[vertex].append(edge := (vertex, other))
            self._lows[edge] = self._height.get(other, height), height
            if other not in self._height:
                self._height[other], self._entry[other] = height + 1, edge
                yield other
            if entry:
                lows = sorted({*self._lows[entry], *self._lows[edge]})
                self._lows[entry] = lows[0], min(lows[1], height - 1)

    def _nesting(self, edge: Edge) -> int:
        """Edges with a smaller value enclose those with a larger one."""
        lowest, second = self._lows[edge]
        return 2 * lowest + (second < self._height[edge[0]])

    def _low(self, edge: Edge | None) -> int:
        return self._lows[edge][0] if edge else -1

    def _choose_sides(self, vertex: int) -> Iterator[int]:
        entry = self._entry.get(vertex)
        for number, edge in enumerate(self._leaving[vertex]):
            earlier = len(self._conflicts)
            if self._entry.get(edge[1]) == edge:
                yield edge[1]
            else:
                self._lowest_return[edge] = edge
                self._conflicts.append(_Conflict(right=_Interval(edge, edge)))
            if entry and self._low(edge) < self._height[vertex]:
                if number:
                    self._constrain(edge, entry, earlier)
                else:
                    self._lowest_return[entry] = self._lowest_return[edge]
        if entry:
            self._drop_returns(entry)

    def _constrain(self, edge: Edge, entry: Edge, earlier: int) -> None:
        """This edge's back edges go on one side, and those that they would cross on the other."""
        merged, conflicts = _Conflict(), self._conflicts
        while len(conflicts) > earlier:
            if (own := conflicts.pop()).left.high:
                own.swap()
            if own.left.high:
                raise _Crossing
            if self._low(own.right.low) > self._low(entry):
                self._extend(merged.right, own.right)
            else:
                self._reference[own.right.low] = self._lowest_return[entry]

        def crosses(interval: _Interval) -> bool:
            return self._low(interval.high) > self._low(edge)

        while conflicts and (crosses(conflicts[-1].left) or crosses(conflicts[-1].right)):
            if crosses((other := conflicts.pop()).right):
                other.swap()
            if crosses(other.right):
                raise _Crossing
            self._extend(merged.right, other.right)
            self._extend(merged.left, other.left)
        if merged.left.high or merged.right.high:
            conflicts.append(merged)

    def _extend(self, interval: _Interval, lower: _Interval) -> None:
        if lower.high:
            if interval.high:
                self._reference[interval.low] = lower.high
            else:
                interval.high = lower.high
            interval.low = lower.low

    def _drop_returns(self, entry: Edge) -> None:
        """On the way back along a tree edge, the back edges that end at its start are settled."""
        parent, conflicts = entry[0], self._conflicts
        height = self._height[parent]
        while conflicts:
            top = conflicts[-1]
            if min(self._low(side.low) for side in (top.left, top.right) if side.low) < height:
                break
            self._flipped.add(conflicts.pop().left.low)
        else:
            return
        for side, opposite in ((top.left, top.right), (top.right, top.left)):
            while side.high and side.high[1] == parent:
                side.high = self._reference.get(side.high)
            if side.low and not side.high:
                self._reference[side.low] = opposite.low
                self._flipped.add(side.low)
                side.low = None
        if self._low(entry) < height:
            self._reference[entry] = max(top.right.high, top.left.high, key=self._low)

    def _is_left(self, edge: Edge) -> bool:
        chain = [edge]
        while reference := self._reference.pop(chain[-1], None):
            chain.append(reference)
        for index in reversed(range(len(chain) - 1)):
            if chain[index + 1] in self._flipped:
                self._flipped ^= {chain[index]}
        return edge in self._flipped
