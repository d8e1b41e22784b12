"""What a game works out in the background: the solutions that remain, and a hint."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tiling.challenge.hints import Hint, hint
from tiling.common.monitor import Monitor, Progress
from tiling.common.settings import Settings
from tiling.geometry.placement import Placement
from tiling.terminal.background import BackgroundJob, FinishedCount, count_job
from tiling.terminal.play.state import Game
from tiling.terminal.play.table import GameTable, Placements


class Question(NamedTuple):
    """A position, and the pieces that a hint should leave in it if it can."""

    table: GameTable
    position: Placements
    clues: frozenset[Placement]


class GameFindings(NamedTuple):
    """What is known about the current position. None stands for work that is not finished."""

    counted: FinishedCount | None = None
    progress: Progress | None = None  # of the count
    hint: Hint | None = None
    refusal: str = ""  # why a search was refused


@contextmanager
def analysis(settings: Settings) -> Iterator[Callable[[Game], GameFindings]]:
    """A function that sets two jobs to what a player asks for, and returns what they have."""
    hinted: Question | None = None

    def findings(game: Game) -> GameFindings:
        nonlocal hinted
        question = Question(game.table, game.position, game.clues.intersection(game.position))
        counted, uncounted = counter.ask(question if game.counting else None)
        is_wanted = game.wants_hint or (counted and not counted.solutions) or hinted == question
        advice, unadvised = adviser.ask(hinted := question if is_wanted else None)
        return GameFindings(counted, counter.progress, advice, uncounted or unadvised)

    with BackgroundJob(_count, settings) as counter, BackgroundJob(_hint, settings) as adviser:
        yield findings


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
