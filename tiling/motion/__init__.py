"""Puzzles whose pieces move: sliding blocks, numbered tiles and, in `sokoban`, pushed boxes.

>>> from tiling import motion
>>> motion.slide(motion.load_sliding("huarongdao")).moves
81
>>> motion.solve_npuzzle(motion.NPuzzle([[1, 2, 3], [4, 5, 6], [7, 0, 8]])).path
[8]

The names below are the public interface. Each is imported on first use.
"""

from typing import TYPE_CHECKING

from tiling.common.lazy import exports

if TYPE_CHECKING:
    from tiling.motion.answer import Answer as Answer
    from tiling.motion.answer import animate as animate
    from tiling.motion.npuzzle.puzzle import NPuzzle as NPuzzle
    from tiling.motion.npuzzle.puzzle import load_npuzzle as load_npuzzle
    from tiling.motion.npuzzle.solver import solve_npuzzle as solve_npuzzle
    from tiling.motion.sliding.census import Census as Census
    from tiling.motion.sliding.census import census as census
    from tiling.motion.sliding.loading import load_sliding as load_sliding
    from tiling.motion.sliding.puzzle import Slide as Slide
    from tiling.motion.sliding.puzzle import SlidingPuzzle as SlidingPuzzle
    from tiling.motion.sliding.solver import slide as slide

_HOMES = {
    "animate": "answer",
    "Answer": "answer",
    "load_npuzzle": "npuzzle.puzzle",
    "NPuzzle": "npuzzle.puzzle",
    "solve_npuzzle": "npuzzle.solver",
    "Census": "sliding.census",
    "census": "sliding.census",
    "load_sliding": "sliding.loading",
    "Slide": "sliding.puzzle",
    "SlidingPuzzle": "sliding.puzzle",
    "slide": "sliding.solver",
}

if not TYPE_CHECKING:
    __all__, __getattr__, __dir__ = exports(__name__, _HOMES)
