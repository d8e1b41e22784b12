"""What a walk needs to know of the things that it walks among."""

from collections.abc import Hashable, Sequence
from typing import Protocol

from tiling.design.bitboard import Arena
from tiling.design.dice import Dice
from tiling.design.quick_count import Candidate
from tiling.model.puzzle import Puzzle

Motion = dict[int, int]  # where a symmetry takes each cell's bit
Rank = tuple[int, int]  # the cost, which moves in steps of about 2, then what breaks ties


class Space(Protocol):
    """Boards for fixed pieces, or choices of pieces for a fixed board."""

    arena: Arena
    move_steps: int  # the work that a call of `neighbour` counts for
    motions: Sequence[Motion]  # under which solutions count once; the identity is left out

    def start(self, dice: Dice, attempt: int) -> Candidate | None:
        """Somewhere to begin, if this attempt finds anywhere."""

    def nearest(self) -> list[Candidate]:
        """All the candidates up to some cost, by rank, to be tried before any walk."""

    def neighbour(self, here: Candidate, tiling: Sequence[int], dice: Dice) -> Candidate | None:
        """A small change. If it is given a tiling of `here`, one that builds on it."""

    def allowed(self, candidate: Candidate) -> bool:
        """Whether it keeps the rules that `neighbour` leaves unchecked to save time."""

    def rank(self, candidate: Candidate) -> Rank:
        """Lower is better."""

    def identity(self, candidate: Candidate) -> Hashable:
        """Equal for candidates that make the same puzzle."""

    def puzzle(self, candidate: Candidate) -> Puzzle:
        """As the user gets it."""
