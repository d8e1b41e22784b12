"""A solution as a GIF."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tiling.model.errors import PuzzleError
from tiling.model.progress import ProgressCallback
from tiling.motion.answer import Answer
from tiling.motion.game import Replay
from tiling.render.scene import Scene


def animate(
    answer: Answer[Any],
    path: str | os.PathLike[str],
    *,
    speed: float | None = None,
    progress: ProgressCallback | None = None,
) -> None:
    """Write the solution as a GIF, at `speed` steps a second. Needs Pillow."""
    from tiling.render.animation import MOST_FRAMES, write_gif

    if not answer.solved:
        raise PuzzleError(f"there is no solution to animate: {answer.reason}")
    if speed is not None and not 0 < speed < float("inf"):
        raise PuzzleError(f"the speed is a number of steps a second above 0, not {speed}")
    replay = answer.replay()
    # A long solution is thinned, and each frame then stands for several steps.
    steps_per_frame = max(1, len(replay) / MOST_FRAMES)
    write_gif(_Frames(replay), path, steps_per_frame / (speed or replay.speed), progress)


class _Frames(Sequence[Scene]):
    """Each scene is made when it is asked for."""

    def __init__(self, replay: Replay[Any]) -> None:
        self._replay = replay

    def __len__(self) -> int:
        return len(self._replay)

    def __getitem__(self, index: Any) -> Any:
        game, state = self._replay.game, self._replay[index]
        return replace(game.scene(state), caption=game.status(state))
