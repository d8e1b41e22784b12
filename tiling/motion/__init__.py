"""Puzzles whose pieces move: sliding blocks, numbered tiles and, in `sokoban`, pushed boxes.

>>> from tiling import motion
>>> motion.slide(motion.load_sliding("huarongdao")).moves
81
>>> motion.solve_npuzzle(motion.NPuzzle([[1, 2, 3], [4, 5, 6], [7, 0, 8]])).path
[8]

The public names are in `__init__.pyi`. Each is imported on first use, so that a command pays only
for what it needs.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
