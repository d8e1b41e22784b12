"""What the editor works out in the background: the count, a solution and suggested moves.

Each has a thread, which drops its work as soon as the draft changes. Finished work is kept, so
undo brings its answers back at once.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Generic, NamedTuple, Self, TypeVar

from tiling.common.errors import PuzzleError
from tiling.common.monitor import Monitor, Progress, Stopped
from tiling.common.settings import Settings
from tiling.model.puzzle import Placement
from tiling.search.count import count
from tiling.search.listing import solutions
from tiling.terminal.edit.draft import Draft
from tiling.terminal.edit.moves import Suggestions, suggestions
from tiling.terminal.edit.state import Editor

REMEMBERED = 200  # drafts
Result = TypeVar("Result")


class FinishedCount(NamedTuple):
    """A finished count, with the cause of a 0 if it is known."""

    solutions: int
    reason: str | None = None


class Findings(NamedTuple):
    """What is known about the current draft. None stands for work that is not finished."""

    counted: FinishedCount | None = None
    progress: Progress | None = None  # of the count
    solution: tuple[Placement, ...] | None = None  # in the puzzle's cells; empty if there is none
    suggestions: Suggestions | None = None
    refusal: str = ""  # why a search was refused


class BackgroundJob(Generic[Result]):
    """Runs a job for the draft that was last asked about. A job yields ever better results."""

    def __init__(
        self, job: Callable[[Draft, Settings, Monitor], Iterator[Result]], settings: Settings
    ) -> None:
        self._job, self._settings = job, settings
        self._changed = threading.Condition()
        self._wanted: Draft | None = None
        self._closed = False
        self._finished: dict[Draft, tuple[Result | None, str]] = {}
        self._partial: Result | None = None
        self.monitor = Monitor()  # of the work on the wanted draft
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def ask(self, draft: Draft | None) -> tuple[Result | None, str]:
        """The best result so far and any refusal, without waiting. None stops the work."""
        with self._changed:
            if draft != self._wanted:
                self.monitor.cancel()
                self._wanted, self._partial, self.monitor = draft, None, Monitor()
                self._changed.notify()
            return self._finished.get(draft, (self._partial, "")) if draft else (None, "")

    def close(self) -> None:
        """Stop the thread. Set-up for a very large board cannot be stopped, so is left behind."""
        with self._changed:
            self._closed, self._wanted = True, None
            self.monitor.cancel()
            self._changed.notify()
        self._thread.join(timeout=1)

    def _serve(self) -> None:
        while work := self._next_work():
            draft, monitor = work
            with suppress(Stopped):
                outcome = self._run(draft, monitor)
                with self._changed:
                    self._finished[draft] = outcome
                    if len(self._finished) > REMEMBERED:
                        del self._finished[next(iter(self._finished))]

    def _next_work(self) -> tuple[Draft, Monitor] | None:
        with self._changed:
            while not self._closed and (self._wanted is None or self._wanted in self._finished):
                self._changed.wait()
            return (self._wanted, self.monitor) if self._wanted else None

    def _run(self, draft: Draft, monitor: Monitor) -> tuple[Result | None, str]:
        result = None
        try:
            for result in self._job(draft, self._settings, monitor):
                with self._changed:
                    monitor.tick()
                    self._partial = result
        except (PuzzleError, MemoryError) as error:
            return None, str(error) or "out of memory"
        return result, ""


class Analyst:
    """The editor's three background jobs, as a context manager."""

    def __init__(self, settings: Settings) -> None:
        self._counter = BackgroundJob(_count, settings)
        self._solver = BackgroundJob(_solution, settings)
        self._adviser = BackgroundJob(suggestions, settings)

    def findings(self, editor: Editor) -> Findings:
        """Set the jobs to what the editor shows, and return what they have so far."""
        draft = editor.draft if editor.draft.cells else None
        counted, uncounted = self._counter.ask(draft)
        solution, unsolved = self._solver.ask(draft if editor.view == "solution" else None)
        moves, unadvised = self._adviser.ask(draft if editor.view == "moves" else None)
        refusal = uncounted or unsolved or unadvised
        progress = Progress(self._counter.monitor.fraction, self._counter.monitor.found)
        return Findings(counted, progress, solution, moves, refusal)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for job in (self._counter, self._solver, self._adviser):
            job.close()


def _count(draft: Draft, settings: Settings, monitor: Monitor) -> Iterator[FinishedCount]:
    result = count(
        draft.puzzle, **settings._asdict(), progress=lambda p: monitor.report(p.fraction, p.found)
    )
    yield FinishedCount(result.solutions, result.reason)


def _solution(
    draft: Draft, settings: Settings, monitor: Monitor
) -> Iterator[tuple[Placement, ...]]:
    engine, _, memory = settings
    first = next(
        solutions(draft.puzzle, limit=1, engine=engine, memory=memory, progress=monitor.relay), None
    )
    yield first.placements if first else ()
