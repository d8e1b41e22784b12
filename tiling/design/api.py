"""Designs a board, or chooses pieces, so that the puzzle has exactly one solution.

The budget is cut into runs of a fixed length, each with its own random numbers. Processes take
runs as they come free, and the best finds of all the runs are proved by `count`.
"""

import itertools
import math
import os
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from tiling.common.errors import Interrupted, PuzzleError, check_whole
from tiling.common.settings import parse_size, thread_count
from tiling.design.crew import Schedule, cluster_reports, local_reports
from tiling.design.ledger import STEPS_PER_WORK, Ledger
from tiling.design.request import BOARDS, SOLUTIONS, Brief, Goal, board_brief, choice_brief
from tiling.design.results import DesignProgress, Designs
from tiling.engines.engine import checked_settings
from tiling.model.grid import Grid
from tiling.model.piece import Piece
from tiling.model.puzzle import Puzzle

DEFAULT_SECONDS = 10
GRACE = 10  # seconds past the time limit for the last proofs, or to count the nearest miss
PROCESS_BYTES, PLACEMENT_BYTES = 48 * 2**20, 500  # about what a process needs

Watcher = Callable[[DesignProgress], None]


def design_board(
    source: Puzzle | Iterable[Piece],
    *,
    solutions: int = 1,
    within: Sequence[int] | None = None,
    holes: int | None = None,
    symmetric: bool = False,
    count: int = 1,
    grid: str | Grid | None = None,
    seconds: float | None = None,
    work: int | None = None,
    seed: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    memory: int | str = "1G",
    client: Any = None,
    progress: Watcher | None = None,
) -> Designs:
    """Connected boards that the pieces fill in exactly `solutions` ways.

    From pieces it seeks the shortest perimeter; from a puzzle, the fewest changed cells. `within`
    is (rows, columns) or (rows, columns, layers). `holes` is the most allowed: none, or as many as
    the puzzle has. `symmetric` asks for a symmetric outline, and counts distinct solutions.

    It searches for `seconds`, by default 10. With `work` in its place, a seed gives the same
    result on any machine. `client` is a Dask client. Ctrl-C raises `Interrupted`, whose `result`
    holds what was proved by then.
    """
    if holes is not None:
        check_whole("holes", holes, 0)
    brief = board_brief(source, _goal(solutions, symmetric, count, seed), within, holes, grid)
    return _Search(brief, seconds, work, engine, threads, memory, client, progress).run()


def choose_pieces(
    puzzle: Puzzle,
    *,
    solutions: int = 1,
    count: int = 1,
    seconds: float | None = None,
    work: int | None = None,
    seed: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    memory: int | str = "1G",
    client: Any = None,
    progress: Watcher | None = None,
) -> Designs:
    """Choices among the puzzle's pieces that fill its board in exactly `solutions` distinct ways.

    A piece's count is the most that may be taken. The search ends as soon as it has `count`
    choices; the other keywords are those of `design_board`.
    """
    if not isinstance(puzzle, Puzzle):
        raise PuzzleError("choosing pieces takes a Puzzle, whose pieces are the pool")
    brief = choice_brief(puzzle, _goal(solutions, True, count, seed))
    return _Search(brief, seconds, work, engine, threads, memory, client, progress).run()


def _goal(solutions: int, distinct: bool, count: int, seed: int | None) -> Goal:
    seed = int.from_bytes(os.urandom(3)) if seed is None else seed
    check_whole("solutions", solutions, 1)
    check_whole("count", count, 1)
    check_whole("seed", seed, 0)
    SOLUTIONS.check(solutions)
    BOARDS.check(count)
    return Goal(solutions, bool(distinct), count, seed)


def _run_work(brief: Brief) -> int:
    """Long runs suit a short perimeter. Many short ones try many symmetries and starts."""
    return 5 if brief.choosing or brief.symmetric else 20 if brief.origin else 60


@dataclass
class _Search:
    brief: Brief
    seconds: float | None
    work: int | None
    engine: str
    threads: int | None
    memory: int | str
    client: Any
    progress: Watcher | None

    def __post_init__(self) -> None:
        if self.work is not None:
            check_whole("work", self.work, 1)
        if self.seconds is None:
            self._limit = math.inf if self.work else DEFAULT_SECONDS
        elif isinstance(self.seconds, int | float) and self.seconds > 0:
            self._limit = self.seconds
        else:
            raise PuzzleError(f"seconds is a number above 0, not {self.seconds!r}")
        each = PROCESS_BYTES + PLACEMENT_BYTES * self.brief.placements
        self._processes = max(min(thread_count(self.threads), parse_size(self.memory) // each), 1)
        counting = {
            "engine": checked_settings(self.engine).engine,
            "threads": 1,
            "memory": self.memory,
        }
        self._ledger = Ledger(self.brief, _run_work(self.brief), counting)
        self._started, self._steps = time.monotonic(), 0

    def run(self) -> Designs:
        ledger, seed = self._ledger, self.brief.goal.seed
        try:
            self._gather()
            nearest = ledger.nearest(time.monotonic() + GRACE, self._tick)
        except KeyboardInterrupt:
            try:
                nearest = ledger.nearest(time.monotonic() + 0.5, lambda: None)
            except KeyboardInterrupt:
                nearest = None
            raise Interrupted(Designs(ledger.boards, nearest, seed)) from None
        return Designs(ledger.boards, nearest, seed)

    def _gather(self) -> None:
        if self.client is None:
            reports = local_reports(self.brief, self._schedule(), self._processes)
        else:
            reports = cluster_reports(self.brief, self._schedule(), self.client)
        deadline = self._started + self._limit
        with closing(reports):
            for report in reports:
                self._steps += report.steps
                self._ledger.add(report, deadline + GRACE, self._tick)
                self._tick()
                if self._ledger.settled or time.monotonic() >= deadline:
                    return

    def _schedule(self) -> Schedule:
        length = _run_work(self.brief)
        for number in itertools.count():
            left = length if self.work is None else self.work - number * length
            if left <= 0:
                return
            yield number, min(left, length) * STEPS_PER_WORK

    def _tick(self) -> None:
        if self.progress:
            spent = (time.monotonic() - self._started) / self._limit
            worked = self._steps / STEPS_PER_WORK / self.work if self.work else 0
            boards = self._ledger.boards
            self.progress(DesignProgress(min(max(spent, worked), 1), len(boards), boards))
