"""The compiled tally's twin, for an install without a compiler. It takes the very same steps.

A set of options is an integer, and an item's column is the set of options that use it.
"""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice
from operator import or_

import numpy as np

from tiling.design.quick_count import Candidate, Counted, Option

SWEEPS = 8


class PlainTally:
    def __init__(self, options: Sequence[Option]) -> None:
        self._options = [(option.mask, option) for option in options]

    def count(self, candidate: Candidate, limit: int, patience: int, keep: int) -> Counted:
        table = _Table(self._options, candidate)
        found, tilings = 0, []
        for tiling in islice(table.tilings(table.live, [], patience), limit):
            if (found := found + 1) <= keep:
                tilings.append(tiling)
        return Counted(found, table.steps, tilings)

    def estimate(self, candidate: Candidate) -> tuple[float, int]:
        table = _Table(self._options, candidate)
        return table.entropy(), len(table.numbers)


def _members(options: int) -> Iterator[int]:
    while options:
        yield (options & -options).bit_length() - 1
        options &= options - 1


class _Table:
    """One candidate's items, which are its cells and then the pieces, and its options."""

    def __init__(self, options: list[tuple[int, Option]], candidate: Candidate) -> None:
        item_of = {cell: item for item, cell in enumerate(_members(candidate.free))}
        self.area = len(item_of)
        self.least = [1] * self.area + list(candidate.least)
        self.most = [1] * self.area + list(candidate.most)
        self.columns = [0] * len(self.most)
        self.numbers: list[int] = []  # in the arena
        self.items: list[list[int]] = []
        gaps = ~candidate.free
        for number, (mask, (cells, piece)) in enumerate(options):
            if not mask & gaps and candidate.most[piece]:
                items = [*map(item_of.__getitem__, cells), self.area + piece]
                for item in items:
                    self.columns[item] |= 1 << len(self.numbers)
                self.numbers.append(number)
                self.items.append(items)
        self.steps = 0
        self.live = self._without_blockers()

    def _clashes(self, option: int) -> int:
        return reduce(or_, [self.columns[i] for i in self.items[option] if self.most[i] == 1])

    def _without_blockers(self) -> int:
        clashes = [self._clashes(option) for option in range(len(self.numbers))]
        live = (1 << len(clashes)) - 1
        for column in self.columns[: self.area]:
            blockers = live & ~column
            for option in _members(live & column):
                if not (blockers := blockers & clashes[option]):
                    break
            live ^= blockers
        return live

    def _use(self, option: int, change: int) -> None:
        for item in self.items[option]:
            self.least[item] += change
            self.most[item] += change

    def tilings(self, live: int, path: list[int], patience: int) -> Iterator[list[int]]:
        self.steps += 1
        if self.steps >= patience:
            return
        if not any(self.most[: self.area]):
            if max(self.least) <= 0:
                yield path
            return
        needs = zip(self.columns, self.least, self.most, strict=True)
        candidates = [live & column for column, least, most in needs if least == most == 1]
        for option in _members(min(candidates, key=int.bit_count)):
            left = live & ~self._clashes(option)
            self._use(option, -1)
            yield from self.tilings(left, [*path, self.numbers[option]], patience)
            self._use(option, 1)
            if self.steps >= patience:
                return

    def entropy(self) -> float:
        members = [np.array(list(_members(self.live & c)), dtype=int) for c in self.columns]
        if any(len(each) < least for each, least in zip(members, self.least, strict=True)):
            return -math.inf
        shares = np.array([self.live >> n & 1 for n in range(len(self.numbers))], dtype=float)
        needs = zip(members, self.least, self.most, strict=True)
        exact = [(each, least) for each, least, most in needs if least == most > 0]
        nats = 0.0
        for sweep in range(SWEEPS):
            for each, uses in reversed(exact):
                if not (total := float(shares[each].sum())) > 0:
                    return -math.inf
                factor = uses / total
                if 0 < sweep < SWEEPS - 1:
                    factor *= math.sqrt(factor)
                shares[each] *= factor
                nats -= uses * math.log(factor)
        p = np.minimum(shares, 1)
        sizes = np.array([len(items) - 1 for items in self.items])
        exclusion = p * p * (1 / 2 + p * (1 / 6 + p * p / 3))
        return (nats + float((shares + sizes * exclusion).sum())) / math.log(2)
