"""Estimates and counts candidates for one run, remembers the answers, and adds up the work."""

import math
from collections import Counter
from enum import Enum, auto
from typing import NamedTuple

from tiling.design.quick_count import Candidate, Counted
from tiling.design.space import Space

IMPOSSIBLE = -1e6  # the estimate for a candidate that surely has no solution
PATIENCE, PATIENCE_PER_SOLUTION = 100_000, 2_000  # steps before a count gives up
SURPLUS = 24  # how many solutions too many a quick count can tell apart
MOST_REMEMBERED = 30_000


class Verdict(Enum):
    TOO_FEW = auto()
    EXACT = auto()
    TOO_MANY = auto()
    UNDECIDED = auto()


class Judgement(NamedTuple):
    """`found` is all the solutions if the count was `complete`, and `tiling` is one of them."""

    verdict: Verdict
    found: int = 0
    complete: bool = False
    easy: bool = False  # to count in full took about as long as to estimate
    tiling: tuple[int, ...] = ()

    @property
    def enough(self) -> bool:
        return self.verdict in (Verdict.EXACT, Verdict.TOO_MANY)


class Judge:
    def __init__(self, space: Space, wanted: int) -> None:
        self._space, self._wanted = space, wanted
        self.estimates: dict[Candidate, float] = {}
        self.judgements: dict[Candidate, Judgement] = {}
        self.estimating_steps = self.counting_steps = 0
        self.frailty = 0.0  # about the share of recent candidates that had no solution

    def estimate(self, candidate: Candidate) -> float:
        """In bits; only differences mean anything."""
        if candidate not in self.estimates:
            if len(self.estimates) >= MOST_REMEMBERED:
                self.estimates.clear()
            bits, options = self._space.arena.tally.estimate(candidate)
            self.estimating_steps += options
            self._observe(math.isfinite(bits))
            # Rounded, so that the last digits of a logarithm cannot change the walk.
            self.estimates[candidate] = round(bits * 64) / 64 if math.isfinite(bits) else IMPOSSIBLE
        return self.estimates[candidate]

    def judge(self, candidate: Candidate, care: int = 1) -> Judgement:
        """Count in full if that is quick, or `care` times that; else until there are too many."""
        if candidate not in self.judgements:
            if len(self.judgements) >= MOST_REMEMBERED:
                self.judgements.clear()
            order, quick = len(self._space.motions) + 1, 50 + candidate.free.bit_count() ** 2 // 4
            limit = order * self._wanted + 1
            judgement = self._count(candidate, limit + order * SURPLUS, care * quick, quick)
            if judgement.verdict is Verdict.UNDECIDED:
                patience = PATIENCE + PATIENCE_PER_SOLUTION * limit
                judgement = self._count(candidate, limit, patience, quick)
            self._observe(judgement.found > 0)
            self.judgements[candidate] = judgement
        return self.judgements[candidate]

    def _observe(self, solvable: bool) -> None:
        self.frailty += ((not solvable) - self.frailty) / 50

    def _count(self, candidate: Candidate, limit: int, patience: int, quick: int) -> Judgement:
        symmetric, area = bool(self._space.motions), candidate.free.bit_count()
        counted = self._space.arena.tally.count(
            candidate, limit, patience, limit if symmetric else 1
        )
        self.counting_steps += (2 + area // 40) * counted.steps + area * area // 5 + 20
        found = self._classes(counted) if symmetric else counted.found
        complete = counted.found < limit and counted.steps < patience
        if found > self._wanted:
            verdict = Verdict.TOO_MANY
        elif complete:
            verdict = Verdict.EXACT if found == self._wanted else Verdict.TOO_FEW
        else:
            verdict = Verdict.UNDECIDED
        tiling = tuple(counted.tilings[0]) if counted.tilings else ()
        return Judgement(verdict, found, complete, complete and counted.steps < quick, tiling)

    def _classes(self, counted: Counted) -> int:
        """How many are distinct. Pieces of one shape give several tilings the same outlines."""
        options = self._space.arena.options
        drawings = Counter(frozenset(options[n].cells for n in each) for each in counted.tilings)
        classes = 0
        while drawings:
            drawing, namings = drawings.popitem()
            classes += namings
            for motion in self._space.motions:
                image = (tuple(sorted(map(motion.__getitem__, cells))) for cells in drawing)
                drawings.pop(frozenset(image), None)
        return classes
