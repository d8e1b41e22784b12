"""LURD, the notation for moves.

A lower-case letter walks and a capital pushes. `[ur]` is a jump in reverse play, `{ur}` leads from
one pusher to another, and `*` marks where the player stopped. A *move* here is one such token.
"""

import re
from collections.abc import Iterable

from tiling.common.errors import PuzzleError
from tiling.motion.sokoban.run_lengths import compress, expand
from tiling.motion.sokoban.tessellations import tessellation_named

LONGEST = 1_000_000
MARK = "*"

_MOVE = re.compile(r"\[[a-z]*\]|\{[a-z]*\}|.")


def read_moves(text: str, grid: str = "square") -> list[str]:
    """The moves, with run lengths written out: `[u]2rU` gives `[u]`, `r`, `r`, `U`."""
    tessellation = tessellation_named(grid)
    letters = expand("".join(text.split()), LONGEST)
    for letter in dict.fromkeys(letters):
        if letter not in "[]{}*":
            tessellation.direction(letter)
    moves: list[str] = _MOVE.findall(letters)
    if stray := next((move for move in moves if move in ("[", "]", "{", "}")), None):
        raise PuzzleError(f"a `{stray}` has no partner; only lower-case directions go in brackets")
    if moves.count(MARK) > 1:
        raise PuzzleError(f"only one `{MARK}` can mark the current position")
    return moves


def write_moves(moves: Iterable[str], *, run_lengths: bool = False) -> str:
    """The inverse of `read_moves`."""
    text = "".join(moves)
    return compress(text) if run_lengths else text
