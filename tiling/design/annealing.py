"""One run of the search for a design: a random walk towards fewer solutions.

To count a compact board takes milliseconds, so the walk is steered by an estimate that takes far
less. It counts only the promising candidates, and only as far as it must. It never steps knowingly
onto a candidate with too few solutions, so it ends up along the border where there are just enough.
Each find lowers the *bar*, the cost to beat. Costs at the bar or above it carry a price, which
adapts so that the walk spends most of its time below.

Work is counted in steps, never in time: a run depends on nothing but its brief and its number.
"""

import math
from collections.abc import Hashable
from typing import NamedTuple

from tiling.design.dice import Dice
from tiling.design.judging import IMPOSSIBLE, MOST_REMEMBERED, PATIENCE, Judge, Judgement, Verdict
from tiling.design.outlines import Outlines
from tiling.design.quick_count import Candidate
from tiling.design.request import Brief
from tiling.design.selections import Selections
from tiling.design.space import Rank, Space

# Temperatures, allowances and prices are in bits: 1 is a doubling of the solutions.
TEMPERATURE = 0.3
HOPELESS = 4  # no single change is expected to gain more
CHEAPEST, DEAREST, RISE, FALL = 1.5, 12, 0.008, 0.002  # the price, and its change per appraisal
RESTLESSNESS = 0.00015  # of the price is allowed for each try since the last new candidate
RELAX_AFTER = 40  # appraisals without a find, while there are too few, before the bar is raised
LOST_AFTER = 2_000  # tries without a candidate that has enough solutions
FROZEN_AFTER = 6_000  # tries without a new one
WARY_FOR = 10  # moves that are all counted, after one that had too few solutions
TILING_MOVES = 0.05  # the least share of moves that build on a known tiling
START_STEPS, FIRST_CHANCE = 10_000, 3_000_000

HIT = (0.0, 0.0)
UNCOUNTED = Judgement(Verdict.TOO_MANY)


class Find(NamedTuple):
    """A candidate that the run believes in or, if `miss` is not `HIT`, its nearest miss so far."""

    miss: tuple[float, float]
    rank: Rank
    run: int
    steps: int
    candidate: Candidate
    unbeatable: bool  # only a find from an earlier step or run can outrank it


def space_of(brief: Brief) -> Space:
    return Selections(brief) if brief.choosing else Outlines(brief)


class Run:
    """It can be pickled between calls of `advance`, and goes on just the same."""

    def __init__(self, brief: Brief, number: int, length: int) -> None:
        self.number, self.length = number, length
        self._brief, self._goal = brief, brief.goal
        self._space = space_of(brief)
        self._judge = Judge(self._space, brief.goal.solutions)
        self._dice = Dice(brief.goal.seed << 32 | number)
        self._to_scan: list[Candidate] | None = None if number == 0 else []
        self._moving_steps = self._now = 0  # `_now` is the steps when the present try began

        self._finds: list[Find] = []
        self._best: dict[Hashable, Rank] = {}
        self._to_beat: Rank | None = None  # once there are enough finds
        self._nearest = (math.inf, math.inf)

        self._here: Candidate | None = None
        self._known, self._cost = UNCOUNTED, 0  # of here
        self._visited: set[Candidate] = set()
        self._bar, self._price, self._typical_bits = 0, CHEAPEST, 0.0
        self._attempts = self._started = self._counting_before = 0
        self._lost = self._restless = self._barren = self._wary = 0

    @property
    def steps(self) -> int:
        return self._moving_steps + self._judge.estimating_steps + self._judge.counting_steps

    @property
    def finished(self) -> bool:
        return self.steps >= self.length

    def advance(self, steps: int) -> list[Find]:
        """Work for about so many steps, and return what was found."""
        until = min(self.steps + steps, self.length)
        if self._to_scan is None:
            self._to_scan = self._space.nearest()[::-1]
        while (now := self.steps) < until:
            self._now = now
            if self._to_scan:
                self._count(self._to_scan.pop(), scanning=True)
            elif self._here is None or self._stuck():
                self._restart()
            else:
                self._try_a_move(self._here)
        finds, self._finds = self._finds, []
        return finds

    def _stuck(self) -> bool:
        """With no find at all, it also starts afresh whenever its steps have doubled."""
        fruitless = not self._best and self._now > FIRST_CHANCE + 2 * self._started
        return fruitless or self._lost > LOST_AFTER or self._restless > FROZEN_AFTER

    def _restart(self) -> None:
        self._started, self._counting_before = self._now, self._judge.counting_steps
        self._moving_steps += START_STEPS
        self._here, self._attempts = None, self._attempts + 1
        if (start := self._space.start(self._dice, self._attempts - 1)) is None:
            return
        if self._brief.symmetric:  # each start has a symmetry of its own
            self._judge.judgements.clear()
        known = self._count(start)
        if self._counting_steps() > 2 * PATIENCE and not self._brief.origin:
            return  # the next attempt will be looser, and quicker to count
        self._here, self._known, self._cost = start, known, self._space.rank(start)[0]
        self._typical_bits, self._price = self._judge.estimate(start), CHEAPEST
        self._lost = self._restless = 0
        if self._to_beat is None:
            self._bar = self._cost + 2

    def _counting_steps(self) -> int:
        return self._judge.counting_steps - self._counting_before

    def _try_a_move(self, here: Candidate) -> None:
        self._moving_steps += self._space.move_steps
        self._restless += 1
        self._lost = 0 if self._known.enough else self._lost + 1
        # Where most changes leave no solution, those that rearrange a known one do better.
        frailty = self._judge.frailty
        by_tiling = self._dice.fraction() < max(TILING_MOVES, frailty * frailty * frailty / 2)
        there = self._space.neighbour(here, self._known.tiling if by_tiling else (), self._dice)
        if there is None or there == here:
            return
        rank = self._space.rank(there)
        saving = self._excess(self._cost) - self._excess(rank[0]) + RESTLESSNESS * self._restless
        allowance = TEMPERATURE * self._dice.exponential() + self._price * saving
        if allowance < -HOPELESS:
            return
        if there not in self._judge.estimates and there not in self._judge.judgements:
            if not self._space.allowed(there):
                return
            self._adapt()
        if self._known.easy and self._known.enough:
            known = self._appraise_by_count(there, allowance)
        else:
            known = self._appraise_by_estimate(here, there, rank, allowance)
        if known is not None:
            self._here, self._known, self._cost = there, known, rank[0]
            if there not in self._visited:
                if len(self._visited) >= MOST_REMEMBERED:
                    self._visited.clear()
                self._visited.add(there)
                self._restless = 0

    def _appraise_by_count(self, there: Candidate, allowance: float) -> Judgement | None:
        """What is known of a candidate that is worth moving to."""
        if math.log2(self._goal.solutions / self._known.found) > allowance:
            return None
        known = self._count(there)
        found = known.found if known.complete else 4 * max(known.found, self._known.found)
        return known if known.enough and math.log2(found / self._known.found) < allowance else None

    def _appraise_by_estimate(
        self, here: Candidate, there: Candidate, rank: Rank, allowance: float
    ) -> Judgement | None:
        before, bits = self._judge.estimate(here), self._judge.estimate(there)
        rise = (before - bits) / 3 if self._known.verdict is Verdict.TOO_FEW else bits - before
        if rise > allowance or bits == IMPOSSIBLE < before:
            return None
        if self._known.enough and not self._worth_counting(rank, bits):
            return UNCOUNTED
        known = self._count(there)
        self._wary = self._wary - 1 if known.verdict is Verdict.TOO_MANY else WARY_FOR
        if self._known.enough and not known.enough:
            self._known = self._count(here)  # it may have crossed the border uncounted
            return None
        return known

    def _worth_counting(self, rank: Rank, bits: float) -> bool:
        if self._to_beat is None or self._brief.choosing:
            return self._wary > 0 or 2 * self._counting_steps() < self._now - self._started
        if rank >= self._to_beat:
            return self._wary > 0
        self._typical_bits += (bits - self._typical_bits) / 100
        return self._wary > 0 or bits < self._typical_bits

    def _excess(self, cost: int) -> float:
        return max(cost + 2 - self._bar, 0) / 2

    def _adapt(self) -> None:
        change = RISE if self._excess(self._cost) else -FALL
        self._price = min(max(self._price + change, CHEAPEST), DEAREST)
        self._barren += 1
        if self._to_beat is None and self._barren % RELAX_AFTER == 0:
            self._bar += 2

    def _count(self, candidate: Candidate, scanning: bool = False) -> Judgement:
        """Judge a candidate, and report it if it is a find or the nearest miss."""
        fresh = candidate not in self._judge.judgements
        known = self._judge.judge(candidate, care=1 if self._best or scanning else 6)
        if fresh and known.verdict is Verdict.EXACT:
            self._note_hit(candidate, unbeatable=scanning or self._brief.choosing)
        elif fresh and not self._best:
            self._note_miss(candidate, known)
        return known

    def _note_hit(self, candidate: Candidate, unbeatable: bool) -> None:
        rank, best = self._space.rank(candidate), self._best
        if self._to_beat is not None and rank >= self._to_beat and not self._brief.choosing:
            return
        identity = self._space.identity(candidate)
        if identity in best and best[identity] <= rank:
            return
        best[identity] = rank
        self._finds.append(Find(HIT, rank, self.number, self._now, candidate, unbeatable))
        self._barren = 0
        if len(best) >= self._goal.count:
            self._best = dict(sorted(best.items(), key=lambda entry: entry[1])[: self._goal.count])
            self._to_beat = max(self._best.values())
            self._bar = self._to_beat[0]

    def _note_miss(self, candidate: Candidate, known: Judgement) -> None:
        wanted = self._goal.solutions
        if known.complete and known.found:
            miss = (max(known.found / wanted, wanted / known.found), 0.0)
        else:  # Too many to tell apart but by the estimate; worse is none, and worst no answer.
            tier = 1e9 if known.enough else 2e9 if known.complete else 3e9
            miss = (tier, self._judge.estimate(candidate))
        if miss < self._nearest:
            self._nearest = miss
            rank = self._space.rank(candidate)
            self._finds.append(Find(miss, rank, self.number, self._now, candidate, False))
