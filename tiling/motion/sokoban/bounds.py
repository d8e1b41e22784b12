"""Two lower bounds on the pushes left: minimum-cost matching and perimeter search.

`Matching` is the cheapest way to give each box a goal of its own, by the Hungarian method. A push
changes the costs of one box only, so one augmenting path repairs it.

`Perimeter` holds the positions nearest to the goal, found by pulling the boxes off their goals,
breadth first. Inside it the pushes left are known; outside they are at least those of its edge.
"""

from collections import deque
from collections.abc import Sequence

from tiling.common.monitor import Monitor
from tiling.motion.sokoban.push_graph import (
    FAR,
    Box,
    PushGraph,
    confined,
    members,
    occupied_by,
    spread,
)

NOBODY = -1


class Matching:
    """A minimum-cost matching: each box has a goal that is cheapest after discounts.

    `costs[box][goal]` is a distance in pushes.
    """

    __slots__ = ("costs", "discounts", "owners", "total")

    def __init__(self, costs: list[Sequence[int]], owners: list[int], discounts: list[int]) -> None:
        self.costs = costs
        self.owners = owners  # by goal
        self.discounts = discounts  # by goal
        self.total = 0  # FAR or more if some box can have no goal

    @classmethod
    def cheapest(cls, costs: list[Sequence[int]], monitor: Monitor) -> "Matching":
        """Built from nothing, a box at a time."""
        matching = cls(costs, [NOBODY] * len(costs), [0] * len(costs))
        for box in range(len(costs)):
            monitor.tick()
            matching._assign(box)
        return matching

    def pushed(self, box: int, costs: Sequence[int]) -> "Matching":
        """The cheapest matching after a push, which takes at most one off any cost of `box`."""
        matching = Matching(self.costs.copy(), self.owners, self.discounts)
        matching.costs[box] = costs
        goal = self.owners.index(box)
        if costs[goal] < self.costs[box][goal]:  # no other goal can have gained on its own
            matching.total = self.total - 1
        else:
            matching.owners, matching.discounts = self.owners.copy(), self.discounts.copy()
            matching.owners[goal] = NOBODY
            matching._assign(box)
        return matching

    def _assign(self, box: int) -> None:
        """Find a goal for a box that has none: Dijkstra's search over chains of displaced boxes."""
        costs, owners, discounts = self.costs, self.owners, self.discounts
        price = [cost - discount for cost, discount in zip(costs[box], discounts, strict=True)]
        came_from = [NOBODY] * len(owners)
        # Among goals of one price, a free one is met first and ends the search.
        unsettled = sorted(range(len(owners)), key=owners.__getitem__)
        settled = []
        while (owner := owners[goal := min(unsettled, key=price.__getitem__)]) != NOBODY:
            unsettled.remove(goal)
            settled.append(goal)
            row = costs[owner]
            paid = price[goal] - row[goal] + discounts[goal]
            for other in unsettled:
                if (offer := paid + row[other] - discounts[other]) < price[other]:
                    price[other], came_from[other] = offer, goal
        for other in settled:
            discounts[other] += price[other] - price[goal]
        while (earlier := came_from[goal]) != NOBODY:
            owners[goal], goal = owners[earlier], earlier
        owners[goal] = box
        self.total = sum([costs[o][g] for g, o in enumerate(owners) if o != NOBODY])


class Perimeter:
    """A breadth-first search backwards from the solved position, with the pusher anywhere."""

    def __init__(self, graph: PushGraph, boxes: Sequence[Box], monitor: Monitor) -> None:
        self._graph = graph
        self._pulls = []  # by kind; none to a cell where no box of the level can get
        for kind in range(len(graph.pushes)):
            monitor.tick()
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

    def grow(self, size: int, monitor: Monitor) -> None:
        """Take in positions until there are `size` of them, or no more."""
        while self._edge and self.size < size:
            self._extend(monitor)

    def _extend(self, monitor: Monitor) -> None:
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
                    monitor.tick()
                    area = graph.flood(1 << pusher, graph.floor ^ occupied ^ moved)
                    known[pulled] = (*areas, (area, pushes + 1))
                    self._edge.append((pulled, occupied ^ moved, area, pushes + 1))
                    self.size += 1
