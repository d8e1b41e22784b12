"""A solution as a GIF."""

import os
from dataclasses import replace
from typing import Any

from tiling.common.errors import PuzzleError, check_kind
from tiling.common.monitor import ProgressCallback
from tiling.motion.answer import Answer

_MOST_CELLS = 100_000  # in all the frames


def animate(
    answer: Answer[Any],
    path: str | os.PathLike[str],
    *,
    speed: float | None = None,
    progress: ProgressCallback | None = None,
) -> None:
    """Write the solution as a GIF, at `speed` steps a second. Needs Pillow."""
    from tiling.export.gif import MOST_FRAMES, write_gif

    check_kind(answer, Answer, "motion.slide")
    if not answer.solved:
        raise PuzzleError(f"there is no solution to animate: {answer.reason}")
    if speed is not None and not 0 < speed < float("inf"):
        raise PuzzleError(f"the speed is a number of steps a second above 0, not {speed}")
    replay = answer.replay()
    game, steps = replay.game, len(replay) - 1
    # A long solution is thinned, and more so on a large board, whose frames are slow to draw.
    most = min(MOST_FRAMES, max(_MOST_CELLS // len(game.scene(game.start).cells), 10))
    gaps = max(min(steps, most - 1), 1)
    states = (replay[frame * steps // gaps] for frame in range(min(steps, gaps) + 1))
    scenes = [replace(game.scene(state), caption=game.status(state)) for state in states]
    write_gif(scenes, path, max(steps / gaps, 1) / (speed or replay.speed), progress)
