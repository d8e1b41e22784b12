"""Which cell each pixel of a small drawing belongs to: the one whose shape holds its centre."""

from collections.abc import Mapping
from functools import lru_cache

from tiling.render.geometry import (
    BOX,
    HEXAGON,
    SMALL_HEXAGONS,
    TESSELLATIONS,
    UNIT,
    Spot,
    Tile,
    TileLayout,
)
from tiling.shapes.grid import Cell

# Not quite regular, so that their slopes rise in even steps: one pixel in two, and one in one.
_FLAT_HEXAGON = ((0, -3.75), (3, -2.25), (3, 2.25), (0, 3.75), (-3, 2.25), (-3, -2.25))
_SMALL_HEXAGON = ((0, -4.8), (3, -1.2), (3, 1.2), (0, 4.8), (-3, 1.2), (-3, -1.2))


def pixel_owners(grid: str, layout: TileLayout, scale: Spot) -> dict[Spot, Cell]:
    """The cell at each (x, y), with `scale` pixels to a column and to a row."""
    owners = {}
    for cell, tile in layout.tiles.items():
        centre = pixel_centre(grid, tile, scale)
        (x, x_rest), (y, y_rest) = (divmod(value, UNIT) for value in centre)
        shape: tuple[tuple[float, float], ...] = tile.shape
        if _is_brick(grid, scale):
            shape = BOX
        elif shape == HEXAGON and scale[0] == scale[1] >= 8:
            shape = _FLAT_HEXAGON
        elif shape == HEXAGON and scale == (2 * SMALL_HEXAGONS[0], SMALL_HEXAGONS[1]):
            shape = _SMALL_HEXAGON
        owners.update(
            {(x + dx, y + dy): cell for dx, dy in _pixels_inside(shape, scale, x_rest, y_rest)}
        )
    return owners


def pixel_centre(grid: str, tile: Tile, scale: Spot) -> Spot:
    """A tile's centre, in sixths of a pixel. Small bricks and balls keep to whole rows."""
    x, y = tile.x, tile.y
    if _is_brick(grid, scale) or (TESSELLATIONS[grid].balls and scale[0] <= 2):
        y = _mid_cell(y)
        x = _mid_cell(x) if TESSELLATIONS[grid].overlapping_columns else x
    # With its tip in the middle of a pixel a triangle has even steps on both sides.
    nudge = UNIT // 2 * (TESSELLATIONS[grid].triangles and scale[0] > 1)
    return x * scale[0] - nudge, y * scale[1]


def _mid_cell(length: int) -> int:
    return (length - 1) // UNIT * UNIT + UNIT // 2


def pixel_size(grid: str, layout: TileLayout, scale: Spot) -> Spot:
    """The width and height of the drawing."""
    width, height = layout.width, layout.height
    if _is_brick(grid, scale):
        height = round(height / UNIT) * UNIT
        width = round(width / UNIT) * UNIT if TESSELLATIONS[grid].overlapping_columns else width
    return -(-width * scale[0] // UNIT), -(-height * scale[1] // UNIT)


def joined_cells(owners: Mapping[Spot, Cell], x: int, y: int) -> set[Cell | None]:
    """The other cells that a pixel borders on, to the right and below; None is the outside.

    A pixel that has any is a *seam*, which is painted only if one piece covers them all. That
    outlines every piece, on any grid.
    """
    near = {owners.get(spot) for spot in ((x + 1, y), (x, y + 1), (x + 1, y + 1))}
    return near - {owners[x, y]}


def has_seams(scale: Spot) -> bool:
    """Whether cells are large enough to spare a pixel for outlines."""
    return min(scale) >= 3


def has_quadrants(grid: str, scale: Spot) -> bool:
    """Whether the cells have slanted sides, which pixels of half the width draw better."""
    return TESSELLATIONS[grid].facet is not None and not _is_brick(grid, scale)


def _is_brick(grid: str, scale: Spot) -> bool:
    return scale[0] <= TESSELLATIONS[grid].brick_scale


@lru_cache(maxsize=256)
def _pixels_inside(
    shape: tuple[tuple[float, float], ...], scale: Spot, x_rest: int, y_rest: int
) -> list[Spot]:
    corners = [((x * scale[0] + x_rest) / UNIT, (y * scale[1] + y_rest) / UNIT) for x, y in shape]
    edges = list(zip(corners, corners[1:] + corners[:1], strict=True))

    def inside(x: float, y: float) -> bool:
        return all((bx - ax) * (y - ay) > (by - ay) * (x - ax) for (ax, ay), (bx, by) in edges)

    reach = range(-max(scale) - 1, max(scale) + 1)
    # A pixel's centre is nudged, so that it never lies exactly on an edge.
    return [(x, y) for y in reach for x in reach if inside(x + 0.4999, y + 0.49999)]
