"""What is left of a puzzle once its givens are down, and every place where a piece fits there."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import repeat
from typing import NamedTuple

from tiling.common import limits
from tiling.cover.adjacency import Graph, components
from tiling.model.board import Board
from tiling.model.grid import Cell, Point
from tiling.model.piece import Orientation, Piece
from tiling.model.puzzle import Puzzle

_MOST_BITS = 2**25  # in a mask of the whole board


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
        self.cells = tuple(puzzle.free_cells())
        left = puzzle.copies_left()
        everything = (Supply(piece, *left[piece.name]) for piece in puzzle.pieces)
        self.supplies = [supply for supply in everything if supply.most]

    @cached_property
    def graph(self) -> Graph:
        """Each free cell's free neighbours, as indices into `cells`."""
        item_of, near = (
            {cell: n for n, cell in enumerate(self.cells)},
            self.puzzle.board.grid.neighbours,
        )
        return [[item_of[other] for other in near(cell) if other in item_of] for cell in self.cells]

    @cached_property
    def regions(self) -> list[list[Cell]]:
        """The connected sets of free cells."""
        return [[self.cells[item] for item in each] for each in components(self.graph)]

    @cached_property
    def fewest_open(self) -> int:
        """A bound on the cells that stay open: one in each of some groups that share no cell."""
        taken: set[Cell] = set()
        fewest = 0
        for group in self.puzzle.groups.values():
            if taken.isdisjoint(group):
                taken.update(group)
                fewest += 1
        return fewest

    def most_open(self, cells: Sequence[Cell]) -> int:
        """How many of these cells may stay open."""
        optional, limit = len(self.puzzle.board.optional.intersection(cells)), self.puzzle.max_open
        if groups := self.puzzle.groups.values():
            here = self.puzzle.board.optional.intersection(cells)
            by_groups = sum(not here.isdisjoint(group) for group in groups)
            optional = min(optional, len(here.difference(*groups)) + by_groups)
        return optional if limit is None else min(optional, limit)


class Placer:
    """Finds placements. A point is packed in one integer, so that a shift is an addition."""

    def __init__(self, board: Board, cells: Sequence[Cell]) -> None:
        self._board, self._cells = board, cells
        points = [board.grid.to_point(cell) for cell in cells]
        self._spans = _spans(points or [(0, 0, 0)])
        self._item_at = {self._pack(point): item for item, point in enumerate(points)}
        # A triangle shifts only onto one that points the same way.
        self._anchors: list[list[int]] = [[] for _ in range(board.grid.period)]
        for point, code in zip(points, self._item_at, strict=True):
            self._anchors[point[0] % board.grid.period].append(code)
        self._entries = 0

    def options(self, piece: Piece, extra: tuple[int, ...] = ()) -> Iterable[tuple[int, ...]]:
        """Each set of cells that the piece can cover, as indices into `cells`, then `extra`."""
        options = (o for turned in self._fitting(piece) for o in self._shifts(turned, extra))
        # Two colourings of one shape may cover the same cells.
        return dict.fromkeys(options) if any(s.cell_colors for s in piece.shapes) else options

    def check_size(self, pieces: Sequence[Piece]) -> None:
        """Refuse too many placements before any is built, by counting them on bit masks."""
        most = len(self._cells) * len(self._board.grid.isometries)
        cells = sum(len(shape.cells) for piece in pieces for shape in piece.shapes)
        if most * cells <= limits.PLACEMENT_CELLS.most:
            return
        lowest, highest = min(self._item_at), max(self._item_at)
        if highest - lowest > _MOST_BITS:
            return  # `options` checks as it goes

        def mask(codes: Iterable[int]) -> int:
            bits = bytearray((highest - lowest) // 8 + 1)
            for code in codes:
                bits[(code - lowest) // 8] |= 1 << (code - lowest) % 8
            return int.from_bytes(bits, "little")

        @cache
        def allowing(color: str) -> int:
            return mask(code for code, item in self._item_at.items() if self._allows(item, color))

        anchors, entries = [mask(codes) for codes in self._anchors], 0
        for orientation in (turned for piece in pieces for turned in self._fitting(piece)):
            fits = anchors[orientation[0][0][0] % self._board.grid.period]
            for offset, (_, color) in zip(self._offsets(orientation), orientation, strict=True):
                fits &= allowing(color) >> offset if offset >= 0 else allowing(color) << -offset
            limits.PLACEMENT_CELLS.check(entries := entries + fits.bit_count() * len(orientation))

    def _pack(self, point: Point) -> int:
        # With room for twice the span, no shift wraps from one row into the next.
        rows, columns, _ = self._spans
        return (point[2] * (2 * rows + 1) + point[0]) * (2 * columns + 1) + point[1]

    def _fitting(self, piece: Piece) -> Iterator[Orientation]:
        for orientation in piece.orientations(self._board.grid):
            spans = _spans([point for point, _ in orientation])
            if all(own <= room for own, room in zip(spans, self._spans, strict=True)):
                yield orientation

    def _offsets(self, orientation: Orientation) -> list[int]:
        first = self._pack(orientation[0][0])
        return [self._pack(point) - first for point, _ in orientation]

    def _shifts(
        self, orientation: Orientation, extra: tuple[int, ...]
    ) -> Iterator[tuple[int, ...]]:
        offsets, item_at = self._offsets(orientation), self._item_at
        anchors = self._anchors[orientation[0][0][0] % self._board.grid.period]
        for offset in offsets[:0:-1]:  # the far end rules out the most
            anchors = [anchor for anchor in anchors if anchor + offset in item_at]
        for offset, (_, color) in zip(offsets, orientation, strict=True):
            if color:
                anchors = [a for a in anchors if self._allows(item_at[a + offset], color)]
        self._entries += len(anchors) * len(offsets)
        limits.PLACEMENT_CELLS.check(self._entries)
        columns = [[item_at[anchor + offset] for anchor in anchors] for offset in offsets]
        return zip(*columns, *map(repeat, extra), strict=False)

    def _allows(self, item: int, color: str) -> bool:
        return not color or color in self._board.cell_colors.get(self._cells[item], (color,))


def _spans(points: Sequence[Point]) -> list[int]:
    return [max(axis) - min(axis) for axis in zip(*points, strict=True)]
