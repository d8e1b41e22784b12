"""What is left of a puzzle once its givens are down, and every place where a piece fits there."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from tiling.common import limits
from tiling.cover.adjacency import Graph, components
from tiling.geometry.board import Board
from tiling.geometry.piece import Piece
from tiling.model.puzzle import Puzzle
from tiling.shapes.grid import Cell


class Supply(NamedTuple):
    """The copies of a piece that are still to be placed."""

    piece: Piece
    least: int
    most: int

    @property
    def smallest(self) -> int:
        return self.piece.sizes[0]

    @property
    def largest(self) -> int:
        return self.piece.sizes[-1]


class Remainder:
    """A puzzle's free cells, and the pieces that may still be placed."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.board = puzzle.board.part(puzzle.free_cells()) if puzzle.givens else puzzle.board
        self.cells = self.board.cells
        left = puzzle.copies_left()
        everything = (Supply(piece, *left[piece.name]) for piece in puzzle.pieces)
        self.supplies = [supply for supply in everything if supply.most]

    @cached_property
    def graph(self) -> Graph:
        """Each free cell's free neighbours, as indices into `cells`."""
        item_of = {cell: item for item, cell in enumerate(self.cells)}
        return [
            [
                item_of[other]
                for other in dict.fromkeys(self.board.neighbours(cell))
                if other != cell
            ]
            for cell in item_of
        ]

    @cached_property
    def regions(self) -> list[list[Cell]]:
        """The connected sets of free cells."""
        return [[self.cells[item] for item in each] for each in components(self.graph)]

    @cached_property
    def fewest_open(self) -> int:
        """A bound on the cells that stay open, from limits that share no cell."""
        taken: set[Cell] = set()
        fewest = 0
        for limit in self.puzzle.open_limits:
            if taken.isdisjoint(limit.cells):
                taken.update(limit.cells)
                fewest += limit.least
        return fewest

    def most_open(self, cells: Sequence[Cell]) -> int:
        """How many of these cells may stay open."""
        here, within = self.board.optional.intersection(cells), self.puzzle.open_limits
        limited = sum(limit.most for limit in within if not here.isdisjoint(limit.cells))
        most = min(len(here), limited + len(here.difference(*(limit.cells for limit in within))))
        return most if self.puzzle.most_open is None else max(0, min(most, self.puzzle.most_open))


def piece_options(board: Board, piece: Piece) -> list[tuple[int, ...]]:
    """Each set of cells that the piece can cover, as indices into the board's cells."""
    options: list[tuple[int, ...]] = []
    for orientation in piece.orientations(board.grid):
        options += board.placements(orientation)
        limits.PLACEMENT_CELLS.check(len(options) * piece.sizes[0])
    # Two colourings of one shape may cover the same cells.
    return list(dict.fromkeys(options)) if any(s.cell_colors for s in piece.shapes) else options
