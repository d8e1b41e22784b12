"""Solves an n-puzzle: quickly at any size, or in the fewest moves up to 16 cells."""

import time
from dataclasses import dataclass, field
from typing import Any

from tiling.common.errors import Interrupted, check_kind
from tiling.common.monitor import Monitor, ProgressCallback
from tiling.common.text import plural
from tiling.motion.answer import Answer
from tiling.motion.game import Replay
from tiling.motion.npuzzle.game import NPuzzleGame
from tiling.motion.npuzzle.puzzle import NPuzzle
from tiling.motion.npuzzle.search import find_path, wants_optimal


@dataclass(frozen=True, kw_only=True)
class NPuzzleAnswer(Answer[int]):
    """An n-puzzle's answer. `path` lists the tiles to slide into the blank."""

    puzzle: NPuzzle = field(repr=False)

    def replay(self) -> Replay[Any]:
        return NPuzzleGame(self.puzzle, optimal=False).replay(self.path or ())

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"start": self.puzzle.table, "goal": self.puzzle.goal}

    def __str__(self) -> str:
        if self.path is None:
            return self.verdict()
        quality = "the fewest possible" if self.optimal else "not necessarily the fewest"
        return f"{list(self.path)}\n{plural(len(self.path), 'move')}, {quality}"


def solve_npuzzle(
    puzzle: NPuzzle, *, optimal: bool | None = None, progress: ProgressCallback | None = None
) -> NPuzzleAnswer:
    """The tiles to slide. `optimal` asks for the fewest, and is the default up to 9 cells.

    `progress` hears a fraction while tables are built or rows placed, and a count while searching.
    """
    check_kind(puzzle, NPuzzle, "motion.load_npuzzle")
    optimal = wants_optimal(puzzle, optimal)
    started, monitor = time.perf_counter(), Monitor(progress)

    def answer(**facts: Any) -> NPuzzleAnswer:
        seconds = time.perf_counter() - started
        return NPuzzleAnswer(puzzle=puzzle, positions=monitor.found, seconds=seconds, **facts)

    if not puzzle.solvable:
        return answer(status="unsolvable", reason=_parity_reason(puzzle))
    try:
        path, optimal = find_path(puzzle, optimal, monitor)
    except KeyboardInterrupt:
        raise Interrupted(answer(status="undecided", reason="interrupted")) from None
    return answer(status="solved", path=path, optimal=optimal)


def _parity_reason(puzzle: NPuzzle) -> str:
    reason = "the tiles have the wrong parity; swapping any two would make it solvable"
    named = isinstance(puzzle.goal, str)
    other = NPuzzle(puzzle.table, goal="blank-first")
    return reason + (", as would the goal blank-first" if named and other.solvable else "")
