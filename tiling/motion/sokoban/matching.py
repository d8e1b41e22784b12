"""A lower bound on the pushes left: the cheapest way to give each box a goal of its own.

This is the Hungarian method. A push changes the costs of one box only, so one augmenting path
repairs the matching.
"""

from collections.abc import Sequence

from tiling.motion.sokoban.push_graph import Pulse

NOBODY = -1


class Matching:
    """`costs[box][goal]` is a distance. Each box has a goal that is cheapest after discounts."""

    __slots__ = ("costs", "discounts", "owners", "total")

    def __init__(self, costs: list[Sequence[int]], owners: list[int], discounts: list[int]) -> None:
        self.costs = costs
        self.owners = owners  # by goal
        self.discounts = discounts  # by goal
        self.total = 0  # FAR or more if some box can have no goal

    @classmethod
    def cheapest(cls, costs: list[Sequence[int]], pulse: Pulse) -> "Matching":
        """Built from nothing, a box at a time."""
        matching = cls(costs, [NOBODY] * len(costs), [0] * len(costs))
        for box in range(len(costs)):
            pulse()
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
