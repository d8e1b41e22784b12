"""One run of the search for a design: a random walk towards fewer solutions.

Counting a compact board takes milliseconds, so the walk is steered by an estimate, which takes a
hundredth of that, and it counts only the promising candidates, and only as far as it must. It never
steps knowingly onto a candidate with too few solutions, so it ends up along the border where there
are just enough. Each find lowers the *bar*, the cost to beat; costs at the bar or above it carry a
price, which adapts so that the walk spends most of its time below.

Work is counted in steps, never in time: a run depends on nothing but its brief and its number.
"""

import math
from collections import Counter
from collections.abc import Hashable
from enum import Enum, auto
from typing import NamedTuple

from tiling.design.brief import Brief
from tiling.design.dice import Dice
from tiling.design.outlines import Outlines
from tiling.design.selections import Selections
from tiling.design.space import Rank, Space
from tiling.design.tally import Candidate

# Energies, prices and temperatures are in bits of the estimate.
TEMPERATURE = 0.45
HOPELESS = 4  # no single change is expected to gain more
IMPOSSIBLE = -1e6
CHEAPEST, DEAREST, RISE, FALL = 1.5, 12, 0.008, 0.002  # the price, and its change per estimate
RESTLESSNESS = 0.001  # is added to every allowance, for each try since the last new candidate
RELAX_AFTER = 40  # estimates without a find, while there are too few, before the bar is raised
RESTART_AFTER = 2_000  # tries without a candidate that has enough solutions
WARY_FOR = 10  # moves that are all counted, after one that had too few solutions
NEAR_MISS = 24  # counts up to this are told apart when looking for the nearest miss
PATIENCE, PATIENCE_PER_SOLUTION = 100_000, 2_000
TRY_STEPS, START_STEPS = 25, 10_000
MOST_REMEMBERED = 30_000


class Verdict(Enum):
    TOO_FEW = auto()
    EXACT = auto()
    TOO_MANY = auto()
    UNDECIDED = auto()


class Find(NamedTuple):
    """A candidate that the run believes in or, with a `miss` above 0, the nearest so far."""

    miss: tuple[float, float]
    rank: Rank
    run: int
    steps: int
    candidate: Candidate
    unbeatable: bool  # only a find from an earlier step or run can outrank it


HIT = (0.0, 0.0)


def space_of(brief: Brief) -> Space:
    return Selections(brief) if brief.choosing else Outlines(brief)


class Run:
    """It can be pickled between calls of `advance`, and goes on just the same."""

    def __init__(self, brief: Brief, number: int, length: int) -> None:
        self.number, self.length, self.steps = number, length, 0
        self._brief, self._goal = brief, brief.goal
        self._space = space_of(brief)
        self._dice = Dice(brief.goal.seed << 32 | number)
        self._to_scan: list[Candidate] | None = None if number == 0 else []
        self._estimates: dict[Candidate, float] = {}
        self._verdicts: dict[Candidate, tuple[Verdict, list[int]]] = {}
        self._visited: set[Candidate] = set()
        self._best: dict[Hashable, Rank] = {}
        self._nearest = (math.inf, math.inf)
        self._finds: list[Find] = []
        self._now = 0  # the steps when the present try began

        self._here: Candidate | None = None
        self._verdict = Verdict.UNDECIDED
        self._tiling: list[int] = []
        self._bits = self._typical_bits = 0.0
        self._cost = self._bar = 0
        self._to_beat: Rank | None = None  # once there are enough finds
        self._price = CHEAPEST
        self._attempts = self._lost = self._restless = self._barren = self._wary = 0

    @property
    def finished(self) -> bool:
        return self.steps >= self.length

    def advance(self, steps: int) -> list[Find]:
        """Work for about so many steps, and return what was found."""
        until = min(self.steps + steps, self.length)
        if self._to_scan is None:
            self._to_scan = self._space.nearest()[::-1]
        while self.steps < until:
            self._now = self.steps
            if self._to_scan:
                self._judge(self._to_scan.pop(), unbeatable=True)
            elif self._here is None or self._lost > RESTART_AFTER:
                self._restart()
            else:
                self._try_a_move(self._here)
        finds, self._finds = self._finds, []
        return finds

    def _restart(self) -> None:
        self.steps += START_STEPS
        self._here = start = self._space.start(self._dice, self._attempts % 24)
        self._attempts += 1
        if start is None:
            return
        self._verdicts.clear()  # a new start may bring another symmetry
        self._verdict, self._tiling = self._judge(start)
        self._bits = self._typical_bits = self._estimate(start)
        self._cost, self._lost = self._space.rank(start)[0], 0
        if self._to_beat is None:
            self._bar = self._cost + 2

    def _try_a_move(self, here: Candidate) -> None:
        self.steps += TRY_STEPS
        self._restless += 1
        sound = self._verdict in (Verdict.EXACT, Verdict.TOO_MANY)
        self._lost = 0 if sound else self._lost + 1
        there = self._space.neighbour(here, self._tiling, self._dice)
        if there is None or there == here:
            return
        rank = self._space.rank(there)
        allowance = TEMPERATURE * self._dice.exponential() + RESTLESSNESS * self._restless
        allowance += self._price * (self._excess(self._cost) - self._excess(rank[0]))
        if allowance < -HOPELESS or not (there in self._estimates or self._space.allowed(there)):
            return
        bits = self._estimate(there)
        rise = (self._bits - bits) / 3 if self._verdict is Verdict.TOO_FEW else bits - self._bits
        if rise > allowance or bits == IMPOSSIBLE < self._bits:
            return
        verdict, tiling = Verdict.TOO_MANY, list[int]()
        if not sound or self._worth_counting(rank, bits):
            verdict, tiling = self._judge(there)
            self._wary = self._wary - 1 if verdict is Verdict.TOO_MANY else WARY_FOR
            if sound and verdict in (Verdict.TOO_FEW, Verdict.UNDECIDED):
                return
        self._here, self._verdict, self._tiling = there, verdict, tiling
        self._bits, self._cost = bits, rank[0]
        if there not in self._visited:
            self._visited.add(there)
            self._restless = 0

    def _excess(self, cost: int) -> float:
        return max(cost + 2 - self._bar, 0) / 2

    def _worth_counting(self, rank: Rank, bits: float) -> bool:
        if self._to_beat is None:
            return True
        if rank >= self._to_beat:
            return self._wary > 0
        self._typical_bits += (bits - self._typical_bits) / 100
        return self._wary > 0 or bits < self._typical_bits or self._brief.choosing

    def _estimate(self, candidate: Candidate) -> float:
        if candidate not in self._estimates:
            if len(self._estimates) >= MOST_REMEMBERED:
                self._estimates, self._verdicts, self._visited = {}, {}, set()
            bits, options = self._space.arena.tally.estimate(candidate)
            self.steps += options
            # Rounded, so that the last digits of a logarithm cannot change the walk.
            self._estimates[candidate] = (
                round(bits * 64) / 64 if math.isfinite(bits) else IMPOSSIBLE
            )
            self._adapt()
        return self._estimates[candidate]

    def _adapt(self) -> None:
        change = RISE if self._excess(self._cost) else -FALL
        self._price = min(max(self._price + change, CHEAPEST), DEAREST)
        self._barren += 1
        if self._to_beat is None and self._barren % RELAX_AFTER == 0:
            self._bar += 2

    def _judge(self, candidate: Candidate, unbeatable: bool = False) -> tuple[Verdict, list[int]]:
        """Count as far as is needed, report a find or a nearer miss, and return a tiling too."""
        if candidate in self._verdicts:
            return self._verdicts[candidate]
        wanted, order = self._goal.solutions, len(self._space.motions) + 1
        limit = order * (wanted if self._best or unbeatable else wanted + NEAR_MISS) + 1
        patience = PATIENCE + PATIENCE_PER_SOLUTION * limit
        counted = self._space.arena.tally.count(
            candidate, limit, patience, limit if order > 1 else 1
        )
        self.steps += 2 * counted.steps + 10 * candidate.free.bit_count()
        found = counted.found if order == 1 else self._classes(counted.tilings)
        complete = counted.found < limit and counted.steps < patience
        if found > wanted:
            verdict = Verdict.TOO_MANY
        elif complete:
            verdict = Verdict.EXACT if found == wanted else Verdict.TOO_FEW
        else:
            verdict = Verdict.UNDECIDED
        if verdict is Verdict.EXACT:
            self._note_hit(candidate, unbeatable or self._brief.choosing)
        elif not self._best:
            self._note_miss(candidate, found, complete)
        self._verdicts[candidate] = verdict, counted.tilings[0] if counted.tilings else []
        return self._verdicts[candidate]

    def _classes(self, tilings: list[list[int]]) -> int:
        """How many are distinct. Pieces of one shape give several tilings the same outlines."""
        options = self._space.arena.options
        drawings = Counter(frozenset(options[n].cells for n in tiling) for tiling in tilings)
        classes = 0
        while drawings:
            drawing, namings = drawings.popitem()
            classes += namings
            for motion in self._space.motions:
                image = (tuple(sorted(map(motion.__getitem__, cells))) for cells in drawing)
                drawings.pop(frozenset(image), None)
        return classes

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

    def _note_miss(self, candidate: Candidate, found: int, complete: bool) -> None:
        wanted = self._goal.solutions
        if complete and found:
            miss = (max(found / wanted, wanted / found), 0.0)
        else:  # Too many to tell apart but by the estimate; worse is none, or no answer.
            miss = (1e9 if found > wanted else 2e9 if complete else 3e9, self._estimate(candidate))
        if miss < self._nearest:
            self._nearest = miss
            rank = self._space.rank(candidate)
            self._finds.append(Find(miss, rank, self.number, self._now, candidate, False))
