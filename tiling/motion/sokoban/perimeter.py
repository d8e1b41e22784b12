"""The positions nearest to the goal, found by pulling the boxes off their goals, breadth first.

The search knows the exact number of pushes left for a position inside the perimeter, and that one
outside it is at least as far away as its edge.
"""

from collections import deque
from collections.abc import Sequence

from tiling.motion.sokoban.push_graph import (
    FAR,
    Box,
    Pulse,
    PushGraph,
    confined,
    members,
    occupied_by,
    spread,
)


class Perimeter:
    """It starts as the solved position, with the pusher anywhere."""

    def __init__(self, graph: PushGraph, boxes: Sequence[Box], pulse: Pulse) -> None:
        self._graph = graph
        self._pulls = []  # by kind; none to a cell where no box of the level can get
        for kind in range(len(graph.pushes)):
            pulse()
            starts = [cell for cell, its_kind in boxes if its_kind == kind]
            self._pulls.append(confined(graph.every_pull, spread(starts, graph.every_push)))
        key, occupied = graph.key(graph.goals), occupied_by(graph.goals)
        anywhere = graph.floor ^ occupied
        # For each key, the areas that the pusher has been seen in, with the pushes left from there.
        self._known: dict[int, tuple[tuple[int, int], ...]] = {key: ((anywhere, 0),)}
        self._edge = deque([(key, occupied, anywhere, 0)])
        self.size = 1

    def pushes_left(self, key: int, pusher: int) -> int:
        """Never too many, and exact inside the perimeter."""
        for area, pushes in self._known.get(key, ()):
            if area >> pusher & 1:
                return pushes
        return self._edge[0][3] + 1 if self._edge else FAR

    def grow(self, size: int, pulse: Pulse) -> None:
        """Take in positions until there are `size` of them, or no more."""
        while self._edge and self.size < size:
            self._extend(pulse)

    def _extend(self, pulse: Pulse) -> None:
        """Add the positions one pull beyond the nearest one on the edge."""
        graph, known = self._graph, self._known
        key, occupied, reach, pushes = self._edge.popleft()
        for bit in members(key):
            kind, cell = divmod(bit, graph.size)
            for pusher, target, _ in self._pulls[kind].get(cell, ()):
                if not reach >> pusher & reach >> target & 1:
                    continue
                moved = 1 << cell | 1 << target
                pulled = key ^ moved << kind * graph.size
                areas = known.get(pulled, ())
                for area, _ in areas:
                    if area >> pusher & 1:
                        break
                else:
                    pulse()
                    area = graph.flood(1 << pusher, graph.floor ^ occupied ^ moved)
                    known[pulled] = (*areas, (area, pushes + 1))
                    self._edge.append((pulled, occupied ^ moved, area, pushes + 1))
                    self.size += 1
