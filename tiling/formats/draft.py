"""What a file holds, before the options that change it are applied."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tiling.model.board import Board
from tiling.model.grid import Grid
from tiling.model.piece import Piece
from tiling.model.puzzle import Placement, Puzzle


class Draft(NamedTuple):
    """Each part is read when asked for, since how a drawing reads depends on the other parts.

    A board that names no grid takes that of its pieces, and pieces take that of their board.
    """

    board: Callable[[Grid | None], Board] | None = None
    pieces: Callable[[Grid | None], Sequence[Piece]] | None = None
    givens: Callable[[Puzzle], Sequence[Placement]] | None = None
    grid: Grid | None = None
    max_open: int | None = None
    title: str = ""
    note: str = ""  # something that the command should tell its user
    plain: bool = False  # a bare drawing, whose `board` and `pieces` are two readings of one text
