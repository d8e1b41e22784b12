"""What a search for a path returns, whatever the puzzle, and its animation as a GIF."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, TypeVar

from tiling.common.errors import PuzzleError, check_kind
from tiling.common.monitor import ProgressCallback
from tiling.motion.game import Replay

PathMove = TypeVar("PathMove")
Status = Literal["solved", "unsolvable", "undecided"]

MOST_GIF_CELLS = 100_000  # in all the frames together, which bounds the time to draw them


def verdict(status: Status, reason: str | None) -> str:
    return f"{'No solution' if status == 'unsolvable' else 'Undecided'}: {reason}"


@dataclass(frozen=True, kw_only=True)
class Answer(ABC, Generic[PathMove]):
    """A path to the goal, a proof that there is none, or neither ("undecided")."""

    status: Status
    path: Sequence[PathMove] | None = None  # None unless solved; empty if the start is the goal
    optimal: bool = False  # the path is known to be a shortest one
    reason: str | None = None  # why there is no path
    positions: int = 0  # how many the search reached
    seconds: float = 0.0

    @property
    def solved(self) -> bool:
        return self.status == "solved"

    @property
    def moves(self) -> int | None:
        """The length of the path, if there is one."""
        return None if self.path is None else len(self.path)

    def verdict(self) -> str:
        """The line to print when there is no path."""
        return verdict(self.status, self.reason)

    @abstractmethod
    def replay(self) -> Replay[Any]:
        """The states along the path, to be drawn."""

    @abstractmethod
    def __str__(self) -> str:
        """What the command prints."""

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "solved": self.solved,
            "status": self.status,
            "moves": self.moves,
            "optimal": self.optimal,
            "path": self.path,
            "positions": self.positions,
            "seconds": self.seconds,
        } | ({"reason": self.reason} if self.reason else {})


def animate(
    answer: Answer[Any],
    path: str | os.PathLike[str],
    *,
    speed: float | None = None,
    progress: ProgressCallback | None = None,
) -> None:
    """Write the solution as a GIF, at `speed` steps a second. Needs Pillow."""
    from tiling.export.gif import MOST_FRAMES, write_gif  # a heavy library

    check_kind(answer, Answer, "motion.slide")
    if not answer.solved:
        raise PuzzleError(f"there is no solution to animate: {answer.reason}")
    if speed is not None and not 0 < speed < float("inf"):
        raise PuzzleError(f"the speed is a number of steps a second above 0, not {speed}")
    replay = answer.replay()
    game, steps = replay.game, len(replay) - 1
    # A long solution is thinned, and more so on a large board, whose frames are slow to draw.
    most = min(MOST_FRAMES, max(MOST_GIF_CELLS // len(game.scene(game.start).cells), 10))
    gaps = max(min(steps, most - 1), 1)
    states = (replay[frame * steps // gaps] for frame in range(min(steps, gaps) + 1))
    scenes = [replace(game.scene(state), caption=game.status(state)) for state in states]
    write_gif(scenes, path, max(steps / gaps, 1) / (speed or replay.speed), progress)
