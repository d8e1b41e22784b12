"""How each grid is drawn: the polygon of every cell, where it lies, and outlines round cells.

Lengths are in sixths of a column and sixths of a row, so every corner has whole coordinates and
two cells that touch have exactly the same edge. Corners run clockwise, with y pointing down.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from math import hypot
from typing import Literal, NamedTuple

from tiling.shapes.grid import Cell

UNIT = 6  # lengths to a column or a row
Spot = tuple[int, int]  # x, y
XY = tuple[float, float]  # the same in a figure, in pixels
Edge = tuple[Spot, Spot]
Polygon = tuple[Spot, ...]

BOX: Polygon = ((-3, -3), (3, -3), (3, 3), (-3, 3))
HEXAGON: Polygon = ((0, -4), (3, -2), (3, 2), (0, 4), (-3, 2), (-3, -2))
POINT_UP: Polygon = ((0, -4), (6, 2), (-6, 2))
POINT_DOWN: Polygon = ((-6, -2), (6, -2), (0, 4))
OCTAGON: Polygon = ((-2, -4), (2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2), (-4, -2))
SMALL_BOX: Polygon = ((-2, -2), (2, -2), (2, 2), (-2, 2))


class Tile(NamedTuple):
    """A cell's centre, and its corners from there."""

    x: int
    y: int
    shape: Polygon

    @property
    def corners(self) -> list[Spot]:
        return [(self.x + dx, self.y + dy) for dx, dy in self.shape]


class Tessellation(NamedTuple):
    """Everything that drawing needs to know about one grid."""

    tile: Callable[[Cell], Tile]
    column_width: float  # on paper, where a square cell is 1 by 1
    row_height: float
    scales: tuple[Spot, ...]  # half-block pixels to a column and to a row, largest first
    letters: Literal["boxed", "slashed", "staggered", "bare"] = "boxed"  # its form in plain text
    text_room: float = 1  # the width that a cell has for text, on paper
    printed_scale: int = 4  # the columns to a cell at which a printed board shows its shape
    brick_scale: int = 0  # up to this many pixels to a column, a cell is clearer as a brick
    overlapping_columns: bool = False  # a cell reaches into the next column, and its brick does not
    balls: bool = False  # cells are round, and each layer rests in the hollows of the last
    # How dark a cell is on a terminal, from 0 to 1. Neighbours differ, so a piece shows its cells.
    facet: Callable[[Cell], float] | None = None
    lined: bool = False  # where there is room, darker seams do that instead

    @property
    def triangles(self) -> bool:
        return self.letters == "slashed"


def _square(cell: Cell) -> Tile:
    return Tile(UNIT * cell[1], UNIT * cell[0], BOX)


def _sphere(cell: Cell) -> Tile:
    return Tile(UNIT * cell[1], UNIT * cell[0] + UNIT // 2 * cell[2], BOX)


def _hexagon(cell: Cell) -> Tile:
    return Tile(UNIT * cell[1] + UNIT // 2 * (cell[0] % 2), UNIT * cell[0], HEXAGON)


def _triangle(cell: Cell, up_parity: int = 0) -> Tile:
    if (cell[0] + cell[1]) % 2 == up_parity:
        return Tile(UNIT * cell[1], UNIT * cell[0] + 4, POINT_UP)
    return Tile(UNIT * cell[1], UNIT * cell[0] + 2, POINT_DOWN)


def _octagon(cell: Cell) -> Tile:
    return Tile(UNIT * cell[1], UNIT * cell[0], SMALL_BOX if (cell[0] + cell[1]) % 2 else OCTAGON)


_SQUARE_SCALES = ((10, 10), (8, 8), (6, 6), (4, 4), (2, 2), (1, 1))
_TRIANGLE_SCALES = ((6, 12), (5, 10), (4, 8), (3, 6), (2, 4), (1, 2))
SMALL_HEXAGONS = (6, 5)  # the least scale at which one has six sides
_HEX_SCALES = ((10, 9), (8, 7), SMALL_HEXAGONS, (4, 4), (2, 2), (2, 1))
_OCTAGON_SCALES = ((12, 12), (6, 6), (4, 4), (2, 2), (1, 1))
_SQUARES = Tessellation(_square, 1, 1, _SQUARE_SCALES)
_TRIANGLES = Tessellation(
    _triangle,
    0.75,
    1.3,
    _TRIANGLE_SCALES,
    "slashed",
    text_room=0.72,
    facet=lambda cell: (cell[0] + cell[1]) % 2,
)

TESSELLATIONS = {
    "square": _SQUARES,
    "cube": _SQUARES,
    "sphere": _SQUARES._replace(tile=_sphere, balls=True),
    "hex": Tessellation(
        _hexagon,
        1.08,
        0.935,
        _HEX_SCALES,
        "staggered",
        printed_scale=6,
        brick_scale=4,
        facet=lambda cell: (cell[1] - cell[0] % 2) % 3 / 2,
        lined=True,
    ),
    "triangle": _TRIANGLES,
    "triangle-down": _TRIANGLES._replace(tile=lambda cell: _triangle(cell, 1)),
    "octagon": Tessellation(
        _octagon,
        1,
        1,
        _OCTAGON_SCALES,
        "bare",
        text_room=0.66,
        printed_scale=6,
        brick_scale=2,
        overlapping_columns=True,
    ),
}


class TileLayout(NamedTuple):
    """The tiles of a whole drawing, whose top left corner is (0, 0)."""

    tiles: dict[Cell, Tile]
    width: int
    height: int


def lay_out(grid: str, cells: Collection[Cell], across: int | None = None) -> TileLayout:
    """The tile of each cell. Layers go side by side, `across` to a line."""
    by_layer: defaultdict[int, dict[Cell, Tile]] = defaultdict(dict)
    for cell in sorted(cells):
        by_layer[cell[2]][cell] = TESSELLATIONS[grid].tile(cell)
    if not by_layer:
        return TileLayout({}, 0, 0)
    left, top, right, bottom = _bounds([t for layer in by_layer.values() for t in layer.values()])
    tiles = {}
    x = y = width = 0
    for index, (_, layer) in enumerate(sorted(by_layer.items())):
        if across and index and index % across == 0:
            x, y = 0, y + bottom - top + UNIT
        if TESSELLATIONS[grid].balls:  # unaligned layers take only the room that each needs
            left, _, right, _ = _bounds(layer.values())
        for cell, tile in layer.items():
            tiles[cell] = Tile(tile.x - left + x, tile.y - top + y, tile.shape)
        width = max(width, x + right - left)
        x += right - left + UNIT
    return TileLayout(tiles, width, y + bottom - top)


def wrappings(cells: Collection[Cell]) -> list[int]:
    """The numbers of layers to a line that are worth trying, the widest first."""
    layers = len({cell[2] for cell in cells}) or 1
    return sorted({-(-layers // lines) for lines in range(1, layers + 1)}, reverse=True)


def _bounds(tiles: Collection[Tile]) -> tuple[int, int, int, int]:
    xs, ys = zip(*(corner for tile in tiles for corner in tile.corners), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def label_cells(cells: Collection[Cell]) -> list[Cell]:
    """Where a region's label goes: in each of its layers, the cell nearest to the middle."""
    return [_middle([c for c in cells if c[2] == layer]) for layer in sorted({c[2] for c in cells})]


def _middle(cells: list[Cell]) -> Cell:
    row, column, _ = (sum(axis) / len(cells) for axis in zip(*cells, strict=True))
    return min(cells, key=lambda cell: (cell[0] - row) ** 2 + (cell[1] - column) ** 2)


def outline(tiles: Iterable[Tile]) -> tuple[list[list[Spot]], list[Edge]]:
    """The rings of corners round the tiles, with the tiles on their right; and the inner edges."""
    following: dict[Edge, Edge] = {}
    for tile in tiles:
        corners = tile.corners
        edges = list(zip(corners, corners[1:] + corners[:1], strict=True))
        following.update(zip(edges, edges[1:] + edges[:1], strict=True))
    unseen = {edge: None for edge in following if edge[::-1] not in following}
    rings = []
    while unseen:
        edge = next(iter(unseen))
        ring = []
        while edge in unseen:
            del unseen[edge]
            ring.append(edge[0])
            edge = following[edge]
            # Cross inner edges round this corner, so tiles that only touch there stay apart.
            while (twin := (edge[1], edge[0])) in following:
                edge = following[twin]
        rings.append(_without_straights(ring))
    return rings, [(a, b) for a, b in following if a < b and (b, a) in following]


def _without_straights(ring: list[Spot]) -> list[Spot]:
    triples = zip(ring[-1:] + ring[:-1], ring, ring[1:] + ring[:1], strict=True)
    return [
        b for a, b, c in triples if (b[0] - a[0]) * (c[1] - b[1]) != (b[1] - a[1]) * (c[0] - b[0])
    ]


def inset(ring: Sequence[XY], distance: float) -> list[XY]:
    """The ring with every side moved that far to its right."""

    def normal(start: XY, end: XY) -> XY:
        length = hypot(end[0] - start[0], end[1] - start[1])
        return (start[1] - end[1]) / length, (end[0] - start[0]) / length

    moved = []
    for index, (x, y) in enumerate(ring):
        ax, ay = normal(ring[index - 1], (x, y))
        bx, by = normal((x, y), ring[(index + 1) % len(ring)])
        reach = distance / (1 + ax * bx + ay * by)
        moved.append((x + reach * (ax + bx), y + reach * (ay + by)))
    return moved
