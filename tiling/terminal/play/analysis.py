"""What a game works out in the background: the solutions that remain, and a hint."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from tiling.challenge.hints import Hint, hint
from tiling.common.monitor import Monitor, Progress
from tiling.common.settings import Settings
from tiling.geometry.placement import Placement
from tiling.terminal.background import BackgroundJob, FinishedCount, count_job
from tiling.terminal.play.state import Game
from tiling.terminal.play.table import Position, Table


class Question(NamedTuple):
    """A position, and the pieces that a hint should leave in it if it can."""

    table: Table
    position: Position
    clues: frozenset[Placement]


class Findings(NamedTuple):
    """What is known about the current position. None stands for work that is not finished."""

    counted: FinishedCount | None = None
    progress: Progress | None = None  # of the count
    hint: Hint | None = None
    refusal: str = ""  # why a search was refused


class Analyst:
    """A game's two background jobs, as a context manager."""

    def __init__(self, settings: Settings) -> None:
        self._counter = BackgroundJob(_count, settings)
        self._adviser = BackgroundJob(_hint, settings)
        self._hinted: Question | None = None

    def findings(self, game: Game) -> Findings:
        """Set the jobs to what the player asks for, and return what they have so far."""
        question = Question(game.table, game.position, game.clues.intersection(game.position))
        counted, uncounted = self._counter.ask(question if game.counting else None)
        if game.wants_hint or (counted and not counted.solutions):
            self._hinted = question
        elif self._hinted != question:
            self._hinted = None
        advice, unadvised = self._adviser.ask(self._hinted)
        return Findings(counted, self._counter.progress, advice, uncounted or unadvised)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._counter.close()
        self._adviser.close()


def _count(question: Question, settings: Settings, monitor: Monitor) -> Iterator[FinishedCount]:
    return count_job(question.table.puzzle.replace(givens=question.position), settings, monitor)


def _hint(question: Question, settings: Settings, monitor: Monitor) -> Iterator[Hint]:
    table, position, clues = question
    puzzle = table.puzzle.replace(givens=position)
    engine, _, memory = settings
    # A position copied from a desk may be dead as it is given.
    for keep in dict.fromkeys([clues, frozenset(table.puzzle.givens)]):
        advice = hint(puzzle, keep=keep, engine=engine, memory=memory, progress=monitor.relay)
        if advice.status != "unsolvable":
            break
    yield advice
