"""Sokoban on squares, hexagons, triangles and octagons.

>>> from tiling.motion import sokoban
>>> level = sokoban.load("6#|#@$-.#|6#").level(1)
>>> sokoban.solve(level).path
'RR'
>>> sokoban.check(level, "RR").solved
True

The names below are the public interface.
"""

from tiling.motion.sokoban.board import Board
from tiling.motion.sokoban.game import draw
from tiling.motion.sokoban.levels import Collection, Level, Verdict, check
from tiling.motion.sokoban.notation import read_moves, write_moves
from tiling.motion.sokoban.position import Position
from tiling.motion.sokoban.sok import load, read_sok, save, write_sok
from tiling.motion.sokoban.solver import SokobanAnswer, solve, solve_all

__all__ = [
    "Board",
    "Collection",
    "Level",
    "Position",
    "SokobanAnswer",
    "Verdict",
    "check",
    "draw",
    "load",
    "read_moves",
    "read_sok",
    "save",
    "solve",
    "solve_all",
    "write_moves",
    "write_sok",
]
