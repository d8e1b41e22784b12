"""Puzzles whose pieces move: sliding blocks, numbered tiles and, in `sokoban`, pushed boxes.

>>> from tiling import motion
>>> motion.slide(motion.load_sliding("huarongdao")).moves
81
>>> motion.solve_npuzzle(motion.NPuzzle([[1, 2, 3], [4, 5, 6], [7, 0, 8]])).path
[8]

The names below are the public interface. Each is imported on first use.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tiling.motion.animation import animate as animate
    from tiling.motion.answer import Answer as Answer
    from tiling.motion.npuzzle.loading import load_npuzzle as load_npuzzle
    from tiling.motion.npuzzle.puzzle import NPuzzle as NPuzzle
    from tiling.motion.npuzzle.solving import solve_npuzzle as solve_npuzzle
    from tiling.motion.sliding.census import Census as Census
    from tiling.motion.sliding.census import census as census
    from tiling.motion.sliding.loading import load_sliding as load_sliding
    from tiling.motion.sliding.puzzle import Slide as Slide
    from tiling.motion.sliding.puzzle import SlidingPuzzle as SlidingPuzzle
    from tiling.motion.sliding.solving import slide as slide

_HOMES = {
    "animate": "animation",
    "Answer": "answer",
    "load_npuzzle": "npuzzle.loading",
    "NPuzzle": "npuzzle.puzzle",
    "solve_npuzzle": "npuzzle.solving",
    "Census": "sliding.census",
    "census": "sliding.census",
    "load_sliding": "sliding.loading",
    "Slide": "sliding.puzzle",
    "SlidingPuzzle": "sliding.puzzle",
    "slide": "sliding.solving",
}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__():
        return __all__
