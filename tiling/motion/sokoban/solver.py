"""Solving a level or a collection, and the answers."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from tiling.common.errors import Interrupted, PuzzleError
from tiling.common.monitor import Monitor, ProgressCallback
from tiling.common.settings import DEFAULT_MEMORY, parse_size
from tiling.common.text import plural
from tiling.motion.answer import Answer
from tiling.motion.game import Replay
from tiling.motion.sokoban.game import SokobanGame
from tiling.motion.sokoban.levels import Collection, Level, score, start_of
from tiling.motion.sokoban.position import Position, why_unplayable
from tiling.motion.sokoban.search import Outcome, fewest_pushes

DEFAULT_SECONDS = 60.0  # for each level, so that a hard one cannot hold up a collection


@dataclass(frozen=True, kw_only=True)
class SokobanAnswer(Answer[str]):
    """A level's answer. `path` is LURD and `moves` its length; `optimal` is about `pushes`."""

    path: str | None = None
    start: Position = field(repr=False)

    @property
    def pushes(self) -> int | None:
        return None if self.path is None else sum(map(str.isupper, self.path))

    def replay(self) -> Replay[Position]:
        return Replay(SokobanGame(self.start), self.path or "", Position.play)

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
    limits, started = (_checked_seconds(seconds), parse_size(memory)), time.monotonic()

    def answer(outcome: Outcome) -> SokobanAnswer:
        optimal, taken = outcome.status == "solved", time.monotonic() - started
        return SokobanAnswer(start=start, optimal=optimal, seconds=taken, **outcome._asdict())

    try:
        return answer(fewest_pushes(start, *limits, Monitor(progress)))
    except Interrupted as stop:
        raise Interrupted(answer(stop.result)) from None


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
    starts, solved, monitor = list(map(start_of, levels)), 0, Monitor(progress)
    for done, start in enumerate(starts):
        monitor.report(done / len(starts), solved)
        if refusal := _refusal(start):
            yield SokobanAnswer(status="undecided", reason=refusal, start=start)
        else:
            answer = solve(start, seconds=seconds, memory=memory, progress=monitor.relay)
            solved += answer.solved
            yield answer


def _refusal(start: Position) -> str | None:
    if fault := why_unplayable(start):
        return fault
    if len(start.pushers) > 1:
        return f"the solver handles one pusher, and this level has {len(start.pushers)}"
    return "the solver pushes, and this position is in reverse play" if start.reverse else None


def _checked_seconds(seconds: float | None) -> float:
    if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
        raise PuzzleError(f"the time limit is a number of seconds above 0, not {seconds!r}")
    return seconds or float("inf")


def with_solutions(collection: Collection, answers: dict[int, SokobanAnswer]) -> Collection:
    """The collection with each new solution stored. `answers` is by level number."""
    levels = list(collection)
    for number, answer in answers.items():
        level = levels[number - 1]
        if answer.path and answer.path not in level.solutions:
            levels[number - 1] = replace(level, solutions=(*level.solutions, answer.path))
    return replace(collection, levels=tuple(levels))


def totals(answers: dict[int, SokobanAnswer], levels: int) -> tuple[str, dict[str, Any]]:
    """The last line and the JSON for that many levels, of which some may have no answer yet."""
    statuses = [answer.status for answer in answers.values()]
    solved, unsolvable = statuses.count("solved"), statuses.count("unsolvable")
    rest = {"with no solution": unsolvable, "undecided": levels - solved - unsolvable}
    others = "".join(f", {count:,} {what}" for what, count in rest.items() if count)
    every = solved == levels
    return f"Solved {solved:,} of {plural(levels, 'level')}{others}", {
        "solved": every,
        "status": "solved" if every else "unsolvable" if unsolvable else "undecided",
        "moves": sum(answer.moves or 0 for answer in answers.values()),
        "pushes": sum(answer.pushes or 0 for answer in answers.values()),
        "optimal": every,
        "path": None,
        "levels_solved": solved,
        "levels": [{"level": n} | answer.to_json() for n, answer in answers.items()],
    }
