"""The matching engine: two-cell pieces as a perfect matching, by Edmonds' blossom algorithm.

The cells are a graph's vertices and the options its edges. From each cell that is still open, a
tree of alternating paths grows until it reaches another open cell; the pieces along that path then
shift by one. An odd cycle, a *blossom*, can be passed either way round, so it counts as one vertex.
If the tree reaches no open cell, there is no perfect matching.
"""

import random
from collections import Counter
from collections.abc import Iterator

from tiling.cover.cover import Cover
from tiling.engines import costs
from tiling.engines.engine import Attempt, Engine, Planning, Step

OPEN = -1


class MatchingEngine(Engine):
    """The engine for one solution with two-cell pieces."""

    name = "matching"

    def attempt(self, planning: Planning, seed: int) -> Attempt | None:
        cover = planning.problem.cover
        return Attempt(matching_steps(cover, seed), costs.CERTAIN) if cover.is_graph else None


ENGINE = MatchingEngine()


def matching_steps(cover: Cover, seed: int) -> Iterator[Step]:
    """Matchings at random, for a cover that is a graph. It gives up at one that breaks a quota."""
    generator, options = random.Random(seed), list(enumerate(cover.options))
    while True:
        generator.shuffle(options)
        edges: list[dict[int, int]] = [{} for _ in range(cover.cells)]
        for number, (a, b, *_) in options:
            edges[a][b] = edges[b][a] = number
        mates = [OPEN] * cover.cells
        for cell in range(cover.cells):
            if mates[cell] == OPEN:
                tree = _Tree(edges, mates, cell)
                grown = tree.augment()
                yield Step(costs.MATCHING_CELL * len(tree.outer), final=not grown)
                if not grown:
                    return
        chosen = [edges[cell][mate] for cell, mate in enumerate(mates) if cell < mate]
        uses = Counter(item for option in chosen for item in cover.options[option])
        quotas = enumerate(cover.quotas, cover.cells)
        if not all(least <= uses[item] <= most for item, (least, most) in quotas):
            return
        yield Step(costs.MATCHING_CELL * len(options), chosen)


class _Tree:
    """The alternating paths from one open cell. An *outer* cell ends a path of even length."""

    def __init__(self, edges: list[dict[int, int]], mates: list[int], root: int) -> None:
        self._edges, self._mates = edges, mates
        self.outer, self._queue = {root}, [root]
        self._before: dict[int, int] = {}  # the way back to the root, by an edge that is not chosen
        self._merged: dict[int, int] = {}  # leads from a cell in a blossom to its base

    def augment(self) -> bool:
        """Cover the root and one more cell, if that can be done."""
        for cell in self._queue:
            for other in self._edges[cell]:
                if other in self.outer:
                    self._shrink(cell, other)
                elif other not in self._before:
                    self._before[other] = cell
                    if self._mates[other] == OPEN:
                        self._shift(other)
                        return True
                    self._add_outer(self._mates[other])
        return False

    def _add_outer(self, cell: int) -> None:
        if cell not in self.outer:
            self.outer.add(cell)
            self._queue.append(cell)

    def _shift(self, cell: int) -> None:
        mates = self._mates
        while cell != OPEN:
            before = self._before[cell]
            mates[cell], mates[before], cell = before, cell, mates[before]

    def _base(self, cell: int) -> int:
        passed = []
        while cell in self._merged:
            passed.append(cell)
            cell = self._merged[cell]
        self._merged.update(dict.fromkeys(passed, cell))
        return cell

    def _bases_above(self, cell: int) -> Iterator[int]:
        yield (cell := self._base(cell))
        while self._mates[cell] != OPEN:
            yield (cell := self._base(self._before[self._mates[cell]]))

    def _shrink(self, a: int, b: int) -> None:
        """Make a blossom of the cycle that an edge between two outer cells closes."""
        if self._base(a) == self._base(b):
            return
        above = set(self._bases_above(a))
        base = next(each for each in self._bases_above(b) if each in above)
        members = set()
        for cell, other in ((a, b), (b, a)):
            while self._base(cell) != base:
                self._before[cell], other = other, self._mates[cell]
                members |= {self._base(cell), self._base(other)}
                self._add_outer(other)
                cell = self._before[other]
        self._merged.update(dict.fromkeys(members, base))
