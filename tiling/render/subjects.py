"""What drawing needs to know of the model's values. They draw themselves in a notebook, so this
folder cannot import them."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

from tiling.shapes.grid import Cell

Placement = tuple[str, tuple[Cell, ...]]
Board = Any  # a `tiling.Board`
Piece = Any  # a `tiling.Piece`


@runtime_checkable
class Puzzle(Protocol):
    """A `tiling.Puzzle`."""

    @property
    def board(self) -> Board: ...
    @property
    def pieces(self) -> Sequence[Piece]: ...
    @property
    def givens(self) -> Sequence[Placement]: ...
    @property
    def title(self) -> str: ...


@runtime_checkable
class Solution(Protocol):
    """A `tiling.Solution`."""

    @property
    def puzzle(self) -> Puzzle: ...
    @property
    def placements(self) -> Sequence[Placement]: ...
    @property
    def spaced(self) -> bool: ...
    def marks(self) -> Mapping[Cell, str]: ...


def is_board(thing: object) -> bool:
    """Whether it is a `tiling.Board`."""
    return hasattr(thing, "motions")


def is_piece(thing: object) -> bool:
    """Whether it is a `tiling.Piece`."""
    return hasattr(thing, "orientations")
