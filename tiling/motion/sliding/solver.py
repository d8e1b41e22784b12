"""The shortest solution of a sliding puzzle."""

import time
from dataclasses import dataclass, field
from typing import Any

from tiling.common.errors import Interrupted, check_kind
from tiling.common.monitor import Monitor, ProgressCallback
from tiling.common.settings import parse_size
from tiling.common.text import plural
from tiling.motion.answer import Answer
from tiling.motion.game import Replay
from tiling.motion.sliding.game import SlidingGame
from tiling.motion.sliding.puzzle import (
    MEANINGS,
    Metric,
    Slide,
    SlidingPuzzle,
    check_metric,
    counted,
    with_piece_at,
)
from tiling.motion.sliding.search import OUT_OF_MEMORY, Spots, Tray, explore, packed


@dataclass(frozen=True, kw_only=True)
class SlidingAnswer(Answer[Slide]):
    """A sliding puzzle's answer. `path` lists moves, or steps if that is the metric."""

    puzzle: SlidingPuzzle = field(repr=False)
    metric: Metric

    def replay(self) -> Replay[Any]:
        return SlidingGame(self.puzzle, self.metric).replay(self.path or ())

    def to_json(self) -> dict[str, Any]:
        path = [{"piece": piece, "directions": list(ways)} for piece, ways in self.path or ()]
        return super().to_json() | {"path": path if self.solved else None, "metric": self.metric}

    def __str__(self) -> str:
        if self.path is None:
            return self.verdict()
        width = len(str(len(self.path)))
        lines = [
            f"{number:{width}}. {piece} {' '.join(directions)}"
            for number, (piece, directions) in enumerate(self.path, 1)
        ]
        total = counted(len(self.path), self.metric)
        summary = f"{total}, the fewest possible ({MEANINGS[self.metric]})"
        return "\n".join([str(self.puzzle), "", *lines, summary])


def slide(
    puzzle: SlidingPuzzle,
    *,
    metric: Metric = "moves",
    memory: int | str = "1G",
    progress: ProgressCallback | None = None,
) -> SlidingAnswer:
    """A shortest solution, in moves (one piece, any distance) or in steps (one cell)."""
    check_kind(puzzle, SlidingPuzzle, "motion.load_sliding")
    check_metric(metric)
    started, monitor = time.perf_counter(), Monitor(progress)

    def answer(**facts: Any) -> SlidingAnswer:
        seconds = time.perf_counter() - started
        return SlidingAnswer(
            puzzle=puzzle, metric=metric, positions=monitor.found, seconds=seconds, **facts
        )

    tray = Tray(puzzle)
    start = packed([tray.position(puzzle.start)])
    try:
        outcome, monitor.found, path = explore(tray, start, metric, parse_size(memory), monitor)
    except KeyboardInterrupt:
        raise Interrupted(answer(status="undecided", reason="interrupted")) from None
    if outcome == "found":
        return answer(status="solved", path=_slides(tray, metric, path[1:]), optimal=True)
    positions = plural(monitor.found, "position")
    if outcome == "full":
        return answer(status="undecided", reason=f"{OUT_OF_MEMORY} after {positions}")
    reason = f"the goal is not among the {positions} that can be reached"
    if sum(len(cells) for _, cells in puzzle.start) == len(puzzle.board.cells):
        reason += "; no cell is open (. is an open cell, # a wall)"
    return answer(status="unsolvable", reason=reason)


def _slides(tray: Tray, metric: Metric, positions: list[Spots]) -> tuple[Slide, ...]:
    """The moves that lead through the positions, with the pieces' names restored."""
    layout, slides = tray.puzzle.start, []
    for position in positions:
        index, cells = tray.change(layout, position)
        slides.append(Slide(layout[index].name, tray.puzzle.routes(layout, index, metric)[cells]))
        layout = with_piece_at(layout, index, cells)
    return tuple(slides)
