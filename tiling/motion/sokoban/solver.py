"""Solving levels within limits, and turning the pushes found into moves."""

import gc
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tiling.common.errors import Interrupted, PuzzleError
from tiling.common.monitor import Progress, ProgressCallback
from tiling.common.settings import DEFAULT_MEMORY, parse_size
from tiling.motion.answer import Answer, Status
from tiling.motion.sokoban.checker import score
from tiling.motion.sokoban.levels import Level, start_of
from tiling.motion.sokoban.position import Position
from tiling.motion.sokoban.pruning import lost_boxes
from tiling.motion.sokoban.push_graph import Push, PushGraph
from tiling.motion.sokoban.search import Search
from tiling.motion.sokoban.tessellations import place

if TYPE_CHECKING:
    from tiling.motion.game import Replay

DEFAULT_SECONDS = 60.0
REPORT_EVERY = 0.05  # seconds


@dataclass(frozen=True, kw_only=True)
class SokobanAnswer(Answer[str]):
    """`path` is LURD and `moves` its length. `optimal` is about `pushes`."""

    path: str | None = None
    start: Position = field(repr=False)

    @property
    def pushes(self) -> int | None:
        return None if self.path is None else sum(map(str.isupper, self.path))

    def replay(self) -> "Replay[Position]":
        from tiling.motion.game import Replay
        from tiling.motion.sokoban.game import Sokoban

        return Replay(Sokoban(self.start), self.path or "", Position.play)

    def __str__(self) -> str:
        if self.path is None:
            return self.verdict()
        return f"{score(len(self.path), self.pushes or 0)} (the fewest pushes)\n{self.path}".strip()

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"pushes": self.pushes}


def solve(
    level: Level | Position,
    *,
    seconds: float | None = DEFAULT_SECONDS,
    memory: int | str = DEFAULT_MEMORY,
    progress: ProgressCallback | None = None,
) -> SokobanAnswer:
    """A solution with the fewest pushes, or a proof that there is none.

    The answer is undecided if `seconds` (None for no limit) or `memory` run out first.
    """
    start = start_of(level)
    if refusal := _refusal(start):
        raise PuzzleError(refusal)
    return _Attempt(start, _checked_seconds(seconds), parse_size(memory), progress).run()


def solve_all(
    levels: Iterable[Level | Position],
    *,
    seconds: float | None = DEFAULT_SECONDS,
    memory: int | str = DEFAULT_MEMORY,
    progress: ProgressCallback | None = None,
) -> Iterator[SokobanAnswer]:
    """An answer for each level in turn, with `seconds` for each.

    A level that `solve` refuses is undecided. `progress` hears of the levels done and solved.
    """
    starts, solved = list(map(start_of, levels)), 0
    for done, start in enumerate(starts):
        report = _repeating(progress, Progress(done / len(starts), solved))
        report(Progress(None))
        if refusal := _refusal(start):
            yield SokobanAnswer(status="undecided", reason=refusal, start=start)
        else:
            answer = solve(start, seconds=seconds, memory=memory, progress=report)
            solved += answer.solved
            yield answer


def _repeating(progress: ProgressCallback | None, news: Progress) -> ProgressCallback:
    return lambda _: progress(news) if progress else None


def _refusal(start: Position) -> str | None:
    if fault := start._fault():
        return fault
    if len(start.pushers) > 1:
        return f"the solver handles one pusher, and this level has {len(start.pushers)}"
    return "the solver pushes, and this position is in reverse play" if start.reverse else None


def _checked_seconds(seconds: float | None) -> float:
    if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
        raise PuzzleError(f"the time limit is a number of seconds above 0, not {seconds!r}")
    return seconds or float("inf")


class _OutOf(Exception):
    """Time or memory."""


class _Attempt:
    """One search, watched."""

    def __init__(
        self, start: Position, seconds: float, memory: int, progress: ProgressCallback | None
    ) -> None:
        self._start, self._memory, self._progress = start, memory, progress
        self._seconds = seconds
        self._began = self._next_report = time.monotonic()
        self._search: Search | None = None
        self._tables = _table_bytes(start)

    def run(self) -> SokobanAnswer:
        interrupted = False
        with _no_garbage_collection():
            try:
                answer = self._decide()
            except _OutOf as limit:
                answer = self._undecided(str(limit))
            except KeyboardInterrupt:
                answer, interrupted = self._undecided("interrupted"), True
            finally:
                self._search = None  # freed now, or the collector would first go through it all
        if interrupted:
            raise Interrupted(answer)
        return answer

    def _decide(self) -> SokobanAnswer:
        start = self._start
        if start.solved:
            return self._answer("solved", path="", optimal=True)
        graph = PushGraph(start, self._pulse)
        if reason := _lost_from_the_start(start, graph):
            return self._answer("unsolvable", reason=reason)
        self._search = Search(graph, graph.boxes(start), graph.number(*start.pushers), self._pulse)
        pushes = self._search.run()
        if pushes is None:
            return self._answer("unsolvable", reason="no order of pushes fills every goal")
        return self._answer("solved", path=_with_walks(start, graph, pushes), optimal=True)

    def _pulse(self) -> None:
        if (now := time.monotonic()) < self._next_report:
            return
        deadline = self._began + self._seconds
        self._next_report = min(now + REPORT_EVERY, deadline)
        if now >= deadline:
            raise _OutOf(f"out of time after {self._seconds:g} s")
        if self._tables + (self._search.memory() if self._search else 0) > self._memory:
            raise _OutOf("out of memory")
        if self._progress:
            self._progress(Progress(None, self._search.positions if self._search else 0))

    def _undecided(self, cause: str) -> SokobanAnswer:
        if self._search and self._search.bound > 1:
            cause += f"; any solution has at least {self._search.bound:,} pushes"
        return self._answer("undecided", reason=cause)

    def _answer(self, status: Status, **found: Any) -> SokobanAnswer:
        return SokobanAnswer(
            status=status,
            start=self._start,
            positions=self._search.positions if self._search else 0,
            seconds=time.monotonic() - self._began,
            **found,
        )


def _table_bytes(start: Position) -> int:
    """About what the tables of pushes and distances will take."""
    floor = start.board.rows * start.board.columns - len(start.board.walls)
    return floor * (1500 + 60 * len(start.goals) + 300 * len(set(start.box_tags)))


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """The search makes no cycles, and looking for them would take a third of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _lost_from_the_start(start: Position, graph: PushGraph) -> str | None:
    """A reason that needs no search."""
    boxes, goals = set(start._tagged("boxes")), set(start._tagged("goals"))
    for noun, unmatched in (("box", boxes - goals), ("goal", goals - boxes)):
        if outside := [cell for cell, _ in unmatched if cell not in graph.area]:
            return f"the {noun} at {place(min(outside))} is walled off from the pusher"
    if lost := lost_boxes(graph, start):
        return f"the box at {place(lost[0])} can never reach a goal"
    return None


def _with_walks(start: Position, graph: PushGraph, pushes: list[Push]) -> str:
    """The pushes in LURD, with a shortest walk before each."""
    board, boxes, (pusher,) = start.board, set(start.boxes), start.pushers
    letters = []
    for behind, ahead, direction in pushes:
        walk = board.shortest_path(pusher, graph.cell(behind), avoid=boxes)
        assert walk is not None, "the search pushes only from cells that it can reach"
        pusher = board.neighbours(walk[-1])[direction]
        boxes ^= {pusher, graph.cell(ahead)}
        letters += [board.directions(walk), direction.upper()]
    return "".join(letters)
