"""What the editor works out in the background: the count, a solution and suggested moves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tiling.common.monitor import Monitor, Progress
from tiling.common.settings import Settings
from tiling.geometry.placement import Placement
from tiling.search.listing import solutions
from tiling.terminal.background import BackgroundJob, FinishedCount, count_job
from tiling.terminal.edit.draft import Draft
from tiling.terminal.edit.moves import Suggestions, suggestions
from tiling.terminal.edit.state import Editor


class DraftFindings(NamedTuple):
    """What is known about the current draft. None stands for work that is not finished."""

    counted: FinishedCount | None = None
    progress: Progress | None = None  # of the count
    solution: tuple[Placement, ...] | None = None  # in the puzzle's cells; empty if there is none
    suggestions: Suggestions | None = None
    refusal: str = ""  # why a search was refused


@contextmanager
def analysis(settings: Settings) -> Iterator[Callable[[Editor], DraftFindings]]:
    """A function that sets three jobs to what an editor shows, and returns what they have."""

    def findings(editor: Editor) -> DraftFindings:
        draft = editor.draft if editor.draft.cells else None
        counted, uncounted = counter.ask(draft)
        solution, unsolved = solver.ask(draft if editor.view == "solution" else None)
        moves, unadvised = adviser.ask(draft if editor.view == "moves" else None)
        refusal = uncounted or unsolved or unadvised
        return DraftFindings(counted, counter.progress, solution, moves, refusal)

    with (
        BackgroundJob(_count, settings) as counter,
        BackgroundJob(_solution, settings) as solver,
        BackgroundJob(suggestions, settings) as adviser,
    ):
        yield findings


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
