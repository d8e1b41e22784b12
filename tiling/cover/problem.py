"""A puzzle as an exact cover: a cell for each free cell, a quota for each piece.

An optional cell gets an option of its own, which leaves it open. The engines therefore never meet
a cell that need not be covered.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

from tiling.cover.cover import Bounds, Cover, Option
from tiling.cover.placements import Placer
from tiling.model.grid import Cell
from tiling.model.piece import Piece
from tiling.model.puzzle import Placement, Puzzle
from tiling.model.solution import Solution


class Supply(NamedTuple):
    """What is left of a piece once the givens are down."""

    piece: Piece
    least: int
    most: int

    @property
    def size(self) -> int:
        return len(self.piece.cells)


@dataclass(frozen=True, eq=False)
class Encoding:
    """A puzzle, its cover, and the way back."""

    puzzle: Puzzle
    cells: tuple[Cell, ...]  # item i is cells[i]
    cover: Cover
    names: Sequence[str | None]  # each option's piece; None leaves a cell open
    quota_items: dict[str | None, int]  # of the pieces whose counts matter

    def cells_of(self, option: int) -> tuple[Cell, ...]:
        """In reading order."""
        items = sorted(self.cover.options[option])
        return tuple(self.cells[item] for item in items if item < len(self.cells))

    def placement(self, option: int) -> Placement | None:
        """None for an option that leaves a cell open."""
        name = self.names[option]
        return None if name is None else Placement(name, self.cells_of(option))

    def solution(self, options: Iterable[int]) -> Solution:
        """The givens and these options. Negative numbers are padding."""
        placements = filter(None, (self.placement(o) for o in options if o >= 0))
        return Solution(self.puzzle, [*self.puzzle.givens, *placements])


def supplies(puzzle: Puzzle) -> list[Supply]:
    """The pieces that may still be placed."""
    left = puzzle.copies_left()
    everything = (Supply(piece, *left[piece.name]) for piece in puzzle.pieces)
    return [supply for supply in everything if supply.most]


def encode(puzzle: Puzzle) -> Encoding:
    """The cover whose solutions are the puzzle's, one for one."""
    cells = tuple(puzzle.free_cells())
    stock = supplies(puzzle)
    optional = [item for item, cell in enumerate(cells) if cell in puzzle.board.optional]
    bounds = _bounds(stock, len(cells), len(optional), puzzle.max_open)
    quota_items = {name: item for item, name in enumerate(bounds, len(cells))}

    def quota(name: str | None) -> Option:
        return (quota_items[name],) if name in quota_items else ()

    placer = Placer(puzzle.board, cells)
    placer.check_size([supply.piece for supply in stock])
    options: list[Option] = []
    names: list[str | None] = []
    for supply in stock:
        options += placer.options(supply.piece, quota(supply.piece.name))
        names += repeat(supply.piece.name, len(options) - len(names))
    options += [(item, *quota(None)) for item in optional]
    names += repeat(None, len(optional))
    cover = Cover(len(cells), tuple(bounds.values()), options)
    return Encoding(puzzle, cells, cover, names, quota_items)


def _bounds(
    stock: list[Supply], area: int, optional: int, max_open: int | None
) -> dict[str | None, Bounds]:
    """The counts that limit a solution. Any other would only keep equal states apart."""
    bounds: dict[str | None, Bounds] = {}
    for supply in stock:
        fitting = area // supply.size
        most = min(supply.most, fitting)
        if supply.least or most < fitting:
            least = min(supply.least, fitting + 1)
            bounds[supply.piece.name] = least, max(least, most)
    most_open = optional if max_open is None else min(max_open, optional)
    if len(bounds) == len(stock):
        # Counting open cells is then free, and stops a search that has left too many.
        spare = area - sum(supply.least * supply.size for supply in stock)
        most_open = max(0, min(most_open, spare))
    if most_open < optional:
        bounds[None] = 0, most_open
    return bounds
