"""Every shift of a shape that keeps it on some cells. A point is packed in one integer, so that a
shift is an addition."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from tiling.common import limits
from tiling.geometry.piece import Orientation
from tiling.shapes.grid import Cell, Grid, Point

_MOST_BITS = 2**25  # in a mask of all the cells


class Shifts:
    """The shifts on some cells of a grid. `allows` says whether a cell takes a colour."""

    def __init__(
        self, grid: Grid, cells: Sequence[Cell], allows: Callable[[Cell, str], bool]
    ) -> None:
        self._cells, self._allows, self._period = cells, allows, grid.period
        points = [grid.to_point(cell) for cell in cells]
        self._spans = _spans(points or [(0, 0, 0)])
        self._index = {self._pack(point): index for index, point in enumerate(points)}
        # A triangle shifts only onto one that points the same way.
        self._anchors: list[list[int]] = [[] for _ in range(grid.period)]
        for point, code in zip(points, self._index, strict=True):
            self._anchors[point[0] % grid.period].append(code)

    def placements(self, orientation: Orientation) -> Iterable[tuple[int, ...]]:
        """For each shift, the index of the cell under each point."""
        if not (offsets := self._offsets(orientation)):
            return ()
        index, anchors = self._index, self._anchors[orientation[0][0][0] % self._period]
        for offset in offsets[:0:-1]:  # the far end rules out the most
            anchors = [anchor for anchor in anchors if anchor + offset in index]
        for offset, (_, color) in zip(offsets, orientation, strict=True):
            if color:
                anchors = [
                    a for a in anchors if self._allows(self._cells[index[a + offset]], color)
                ]
        limits.PLACEMENT_CELLS.check(len(anchors) * len(offsets))
        return zip(
            *([index[anchor + offset] for anchor in anchors] for offset in offsets), strict=True
        )

    def check_size(self, orientations: Iterable[Orientation]) -> None:
        """Refuse too many placements, by counting them on bit masks."""
        lowest, highest = min(self._index), max(self._index)
        if highest - lowest > _MOST_BITS:
            return  # they are checked as they are built

        def mask(codes: Iterable[int]) -> int:
            bits = bytearray((highest - lowest) // 8 + 1)
            for code in codes:
                bits[(code - lowest) // 8] |= 1 << (code - lowest) % 8
            return int.from_bytes(bits, "little")

        @cache
        def allowing(color: str) -> int:
            return mask(c for c, i in self._index.items() if self._allows(self._cells[i], color))

        anchors, entries = [mask(codes) for codes in self._anchors], 0
        for orientation in orientations:
            offsets = self._offsets(orientation)
            fits = anchors[orientation[0][0][0] % self._period] if offsets else 0
            for offset, (_, color) in zip(offsets, orientation, strict=False):
                fits &= allowing(color) >> offset if offset >= 0 else allowing(color) << -offset
            limits.PLACEMENT_CELLS.check(entries := entries + fits.bit_count() * len(orientation))

    def _pack(self, point: Point) -> int:
        # With room for twice the span, no shift wraps from one row into the next.
        rows, columns, _ = self._spans
        return (point[2] * (2 * rows + 1) + point[0]) * (2 * columns + 1) + point[1]

    def _offsets(self, orientation: Orientation) -> list[int]:
        """The offsets of a shape's points from its first; none if it is wider than the cells."""
        points = [point for point, _ in orientation]
        if any(own > room for own, room in zip(_spans(points), self._spans, strict=True)):
            return []
        first = self._pack(points[0])
        return [self._pack(point) - first for point in points]


def _spans(points: Sequence[Point]) -> list[int]:
    return [max(axis) - min(axis) for axis in zip(*points, strict=True)]
