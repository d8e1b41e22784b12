"""Work that a screen does in the background, and the count that is its commonest kind.

A job has a thread, which drops its work as soon as the subject changes. Finished work is kept, so
undo brings its results back at once.
"""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Generic, NamedTuple, Self, TypeVar

from tiling.common.colors import RGB
from tiling.common.errors import PuzzleError
from tiling.common.monitor import Monitor, Progress, Stopped
from tiling.common.settings import Settings
from tiling.model.puzzle import Puzzle
from tiling.render.palette import DIM, GREEN, RED
from tiling.search.count import count

REFRESH = 0.05  # seconds between a screen's looks at the work
REMEMBERED = 200  # subjects
Subject = TypeVar("Subject", bound=Hashable)
Result = TypeVar("Result")


class BackgroundJob(Generic[Subject, Result]):
    """Runs a job on the subject that was last asked about. A job yields ever better results."""

    def __init__(
        self, job: Callable[[Subject, Settings, Monitor], Iterator[Result]], settings: Settings
    ) -> None:
        self._job, self._settings = job, settings
        self._changed = threading.Condition()
        self._wanted: Subject | None = None
        self._closed = False
        self._finished: dict[Subject, tuple[Result | None, str]] = {}
        self._partial: Result | None = None
        self._monitor = Monitor()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def ask(self, subject: Subject | None) -> tuple[Result | None, str]:
        """The best result so far and any refusal, without waiting. None stops the work."""
        with self._changed:
            if subject != self._wanted:
                self._monitor.cancel()
                self._wanted, self._partial, self._monitor = subject, None, Monitor()
                self._changed.notify()
            return self._finished.get(subject, (self._partial, "")) if subject else (None, "")

    @property
    def progress(self) -> Progress:
        """The progress of the work on the wanted subject."""
        return Progress(self._monitor.fraction, self._monitor.found)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Stop the thread. Set-up for a very large board cannot be stopped, so is left behind."""
        with self._changed:
            self._closed, self._wanted = True, None
            self._monitor.cancel()
            self._changed.notify()
        self._thread.join(timeout=1)

    def _serve(self) -> None:
        while work := self._next_work():
            subject, monitor = work
            with suppress(Stopped):
                outcome = self._run(subject, monitor)
                with self._changed:
                    self._finished[subject] = outcome
                    if len(self._finished) > REMEMBERED:
                        del self._finished[next(iter(self._finished))]

    def _next_work(self) -> tuple[Subject, Monitor] | None:
        with self._changed:
            while not self._closed and (self._wanted is None or self._wanted in self._finished):
                self._changed.wait()
            return (self._wanted, self._monitor) if self._wanted else None

    def _run(self, subject: Subject, monitor: Monitor) -> tuple[Result | None, str]:
        result = None
        try:
            for result in self._job(subject, self._settings, monitor):
                with self._changed:
                    monitor.tick()
                    self._partial = result
        except (PuzzleError, MemoryError) as error:
            return None, str(error) or "out of memory"
        return result, ""


class FinishedCount(NamedTuple):
    """A finished count, with the cause of a 0 if it is known."""

    solutions: int
    reason: str | None = None


def count_job(puzzle: Puzzle, settings: Settings, monitor: Monitor) -> Iterator[FinishedCount]:
    """The job that counts a puzzle's solutions."""
    result = count(
        puzzle, **settings._asdict(), progress=lambda p: monitor.report(p.fraction, p.found)
    )
    yield FinishedCount(result.solutions, result.reason)


def count_text(
    counted: FinishedCount | None, progress: Progress | None, refusal: str
) -> tuple[str, RGB | None]:
    """A count in words, finished or not, and their colour."""
    if counted:
        number = counted.solutions
        if number == 1:
            return "exactly 1 solution", GREEN
        return (f"{figure(number)} solutions", None) if number else ("no solution", RED)
    if refusal:
        return "not counted", DIM
    text = "counting..."
    if progress:
        text += "" if progress.fraction is None else f" {progress.fraction:.0%}"
        text += f" ({figure(progress.found)} so far)" if progress.found else ""
    return text, DIM


def figure(number: int, digits: int = 24) -> str:
    """A number in full, unless the line would cut it and so show a wrong count."""
    return f"{number:,}" if number < 10**digits else f"about {Decimal(number):.2e}"
