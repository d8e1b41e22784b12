"""The best finds of all the runs, each proved by the general engines before it is shown."""

import time
from bisect import insort
from collections.abc import Hashable
from dataclasses import replace

from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.design.anneal import HIT, Find
from tiling.design.moves import moves_for
from tiling.design.quick_count import Candidate
from tiling.design.request import STEPS_PER_WORK, DesignRequest
from tiling.design.results import Design
from tiling.design.runs import Slice
from tiling.model.board import holes, perimeter
from tiling.model.puzzle import Puzzle
from tiling.search.count import count


class BestDesigns:
    """The proved designs so far. They depend on which finds came in, and not on their order."""

    def __init__(self, request: DesignRequest, settings: Settings) -> None:
        self._request, self._settings = request, settings
        self._moves = moves_for(request)
        self._hits: list[tuple[Find, Hashable]] = []
        self._miss: Find | None = None
        self._counted: dict[Candidate, Design] = {}
        self._finished: set[int] = set()
        self._best: list[Find] = []
        self.boards: tuple[Design, ...] = ()

    def add(self, done: Slice, deadline: float, monitor: Monitor) -> None:
        """Take in a slice's finds. Proofs give up at `deadline`, on the monotonic clock."""
        if done.rest is None:
            self._finished.add(done.run)
        for find in done.finds:
            if find.miss == HIT:
                insort(self._hits, (find, self._moves.identity(find.candidate)))
            elif self._miss is None or find < self._miss:
                self._miss = find
        if any(find.miss == HIT for find in done.finds):
            self._prove_best(deadline, monitor)

    @property
    def settled(self) -> bool:
        """Whether no more work could change the outcome."""
        return (
            len(self._best) == self._request.goal.count
            and all(find.unbeatable for find in self._best)
            and self._finished.issuperset(range(max(find.run for find in self._best)))
        )

    def nearest(self, deadline: float, monitor: Monitor) -> Design | None:
        """The nearest miss, if nothing better was found."""
        if self.boards or not self._miss:
            return None
        design = self._design(self._miss, deadline, monitor)
        if not self._meets_goal(design):
            return design
        self.boards = (design,)  # the run had given up on counting it
        return None

    def _prove_best(self, deadline: float, monitor: Monitor) -> None:
        best: dict[Hashable, tuple[Find, Design]] = {}
        for find, identity in self._hits:
            if identity not in best and self._meets_goal(
                design := self._design(find, deadline, monitor)
            ):
                best[identity] = find, design
                if len(best) >= len(self.boards):  # Ctrl-C may come at any moment
                    self.boards = tuple(design for _, design in best.values())
                if len(best) == self._request.goal.count:
                    break
        self._best = [find for find, _ in best.values()]

    def _meets_goal(self, design: Design) -> bool:
        goal = self._request.goal
        counted = design.distinct if goal.distinct else design.solutions
        return design.complete and counted == goal.solutions

    def _design(self, find: Find, deadline: float, monitor: Monitor) -> Design:
        if find.candidate not in self._counted:
            puzzle = self._moves.puzzle(find.candidate)
            self._counted[find.candidate] = _proved(puzzle, self._settings, deadline, monitor)
        changed = self._request.origin and not self._request.choosing
        return replace(
            self._counted[find.candidate],
            changes=find.rank[0] if changed else None,
            work=find.run * self._request.run_work + find.steps // STEPS_PER_WORK + 1,
        )


def _proved(puzzle: Puzzle, settings: Settings, deadline: float, monitor: Monitor) -> Design:
    """The puzzle with its counts, which are incomplete if the deadline came first."""
    counting, counted = monitor.aside(), None
    with counting.within(deadline - time.monotonic()):
        counted = count(
            puzzle,
            distinct=True,
            progress=lambda progress: counting.report(progress.fraction, progress.found),
            **settings._asdict(),
        )
    return Design(
        puzzle=puzzle,
        solutions=counted.solutions if counted else counting.found,
        distinct=counted.distinct if counted else None,
        complete=counted is not None and counted.complete,
        perimeter=perimeter(puzzle.board),
        holes=holes(puzzle.board),
        changes=None,
        work=0,
    )
