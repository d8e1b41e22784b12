"""What the editor works out in the background: the count, a solution and suggested moves."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from tiling.common.monitor import Monitor, Progress
from tiling.common.settings import Settings
from tiling.geometry.placement import Placement
from tiling.search.listing import solutions
from tiling.terminal.background import BackgroundJob, FinishedCount, count_job
from tiling.terminal.edit.draft import Draft
from tiling.terminal.edit.moves import Suggestions, suggestions
from tiling.terminal.edit.state import Editor


class Findings(NamedTuple):
    """What is known about the current draft. None stands for work that is not finished."""

    counted: FinishedCount | None = None
    progress: Progress | None = None  # of the count
    solution: tuple[Placement, ...] | None = None  # in the puzzle's cells; empty if there is none
    suggestions: Suggestions | None = None
    refusal: str = ""  # why a search was refused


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
        return Findings(counted, self._counter.progress, solution, moves, refusal)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for job in (self._counter, self._solver, self._adviser):
            job.close()


def _count(draft: Draft, settings: Settings, monitor: Monitor) -> Iterator[FinishedCount]:
    return count_job(draft.puzzle, settings, monitor)


def _solution(
    draft: Draft, settings: Settings, monitor: Monitor
) -> Iterator[tuple[Placement, ...]]:
    engine, _, memory = settings
    first = next(
        solutions(draft.puzzle, limit=1, engine=engine, memory=memory, progress=monitor.relay), None
    )
    yield first.placements if first else ()
