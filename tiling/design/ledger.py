"""Keeps the runs' finds in order, and has the best of them proved by a search of another kind."""

import time
from bisect import insort
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from tiling.common.monitor import Progress
from tiling.design.annealing import HIT, Find, space_of
from tiling.design.crew import Report
from tiling.design.quick_count import Candidate
from tiling.design.request import Brief
from tiling.design.results import Design
from tiling.model import board as measures
from tiling.search.count import count

STEPS_PER_WORK = 1_000_000


class _OutOfTime(Exception):
    """A count was stopped, having seen `args[0]` solutions."""


class Ledger:
    """The outcome depends on which finds came in, and not on the order in which they did."""

    def __init__(self, brief: Brief, run_work: int, counting: dict[str, Any]) -> None:
        self._brief, self._run_work, self._counting = brief, run_work, counting
        self._space = space_of(brief)
        self._hits: list[tuple[Find, Hashable]] = []
        self._miss: Find | None = None
        self._counted: dict[Candidate, Design] = {}
        self._finished: set[int] = set()
        self._best: list[Find] = []
        self.boards: tuple[Design, ...] = ()

    def add(self, report: Report, deadline: float, tick: Callable[[], None]) -> None:
        """Proofs give up at `deadline`, and call `tick` as they go."""
        self._finished.update(report.finished)
        for find in report.finds:
            if find.miss == HIT:
                insort(self._hits, (find, self._space.identity(find.candidate)))
            elif self._miss is None or find < self._miss:
                self._miss = find
        if any(find.miss == HIT for find in report.finds):
            self._prove_best(deadline, tick)

    @property
    def settled(self) -> bool:
        """Whether no more work could change the outcome."""
        return (
            len(self._best) == self._brief.goal.count
            and all(find.unbeatable for find in self._best)
            and self._finished.issuperset(range(max(find.run for find in self._best)))
        )

    def nearest(self, deadline: float, tick: Callable[[], None]) -> Design | None:
        """The nearest miss, if nothing better was found."""
        if self.boards or not self._miss:
            return None
        design = self._design(self._miss, deadline, tick)
        if not self._meets_goal(design):
            return design
        self.boards = (design,)  # the run had given up on counting it
        return None

    def _prove_best(self, deadline: float, tick: Callable[[], None]) -> None:
        best: dict[Hashable, tuple[Find, Design]] = {}
        for find, identity in self._hits:
            if identity not in best and self._meets_goal(
                design := self._design(find, deadline, tick)
            ):
                best[identity] = find, design
                if len(best) >= len(self.boards):  # Ctrl-C may come at any moment
                    self.boards = tuple(design for _, design in best.values())
                if len(best) == self._brief.goal.count:
                    break
        self._best = [find for find, _ in best.values()]

    def _meets_goal(self, design: Design) -> bool:
        goal = self._brief.goal
        counted = design.distinct if goal.distinct else design.solutions
        return design.complete and counted == goal.solutions

    def _design(self, find: Find, deadline: float, tick: Callable[[], None]) -> Design:
        def watch(progress: Progress) -> None:
            tick()
            if time.monotonic() > deadline:
                raise _OutOfTime(progress.found)

        if find.candidate not in self._counted:
            puzzle = self._space.puzzle(find.candidate)
            try:
                answer = count(puzzle, distinct=True, progress=watch, **self._counting)
                counts = answer.solutions, answer.distinct, answer.complete
            except _OutOfTime as stopped:
                counts = stopped.args[0], None, False
            shape = measures.perimeter(puzzle.board), measures.holes(puzzle.board)
            self._counted[find.candidate] = Design(puzzle, *counts, *shape, None, 0)
        changed = self._brief.origin and not self._brief.choosing
        return replace(
            self._counted[find.candidate],
            changes=find.rank[0] if changed else None,
            work=find.run * self._run_work + find.steps // STEPS_PER_WORK + 1,
        )
