"""Which cells decide each character of a half-block drawing.

A character is two pixels, one above the other, so a pixel looks square. Working this out once for
a board makes each frame cheap.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from tiling.model.grid import Cell
from tiling.render.geometry import UNIT, Layout, Spot, lay_out
from tiling.render.pixels import has_seams, joined_cells, pixel_centre, pixel_owners, pixel_size

Pixel = tuple[Cell, ...]  # the cells that decide it: none, its own, or its own and those it joins
Anchor = tuple[int, int, int]  # the row, first column and width of a cell's text

OUTSIDE = (-1, -1, -1)


class Stencil(NamedTuple):
    """What a drawing of some cells, at one scale, has in every frame."""

    pixels: list[Pixel]  # each different one
    characters: list[tuple[int, int]]  # each different pair of upper and lower pixel
    lines: list[list[int]]  # which of those stands at each position
    anchors: dict[Cell, Anchor]
    cell_at: dict[tuple[int, int], Cell]


def block_size(grid: str, layout: Layout, scale: Spot) -> tuple[int, int]:
    """The rows and columns of the drawing."""
    width, height = pixel_size(grid, layout, scale)
    seam = has_seams(scale)  # the last seam is always blank
    return -(-(height - seam) // 2), width - seam


@lru_cache(maxsize=256)
def stencil_for(grid: str, cells: frozenset[Cell], scale: Spot, across: int) -> Stencil:
    """With `across` layers to a line."""
    layout = lay_out(grid, cells, across)
    rows, columns = block_size(grid, layout, scale)
    owners = pixel_owners(grid, layout, scale)
    pixels: dict[Pixel, int] = {}
    characters: dict[tuple[int, int], int] = {}
    runs: dict[Cell, dict[int, list[int]]] = {}  # the characters that a cell has to itself
    lines: list[list[int]] = [[] for _ in range(rows)]
    for row, line in enumerate(lines):
        for column in range(columns):
            upper, lower = (_pixel(owners, column, 2 * row + half, grid, scale) for half in (0, 1))
            pair = pixels.setdefault(upper, len(pixels)), pixels.setdefault(lower, len(pixels))
            line.append(characters.setdefault(pair, len(characters)))
            if upper == lower and len(upper) == 1:
                runs.setdefault(upper[0], {}).setdefault(row, []).append(column)
    anchors = {
        cell: _anchor(pixel_centre(grid, tile, scale), runs.get(cell, {}), scale)
        for cell, tile in layout.tiles.items()
    }
    cell_at = {(y // 2, x): cell for (x, y), cell in sorted(owners.items(), reverse=True)}
    return Stencil(list(pixels), list(characters), lines, anchors, cell_at)


def _pixel(owners: Mapping[Spot, Cell], x: int, y: int, grid: str, scale: Spot) -> Pixel:
    if (own := owners.get((x, y))) is None:
        return ()
    if not has_seams(scale):
        return (own,)
    joined = joined_cells(owners, x, y)
    if grid == "sphere" and scale[0] > 4:  # a ball's corners are seams too, which rounds it
        for dx, dy in ((-1, -1), (-1, 2), (2, -1), (2, 2)):
            if own not in (owners.get((x + dx, y)), owners.get((x, y + dy))):
                joined.add(owners.get((x + dx, y + dy)))
    return (own, *sorted(cell or OUTSIDE for cell in joined))


def _anchor(centre: Spot, runs: Mapping[int, list[int]], scale: Spot) -> Anchor:
    """Text goes on the cell's own characters, in the row nearest to its centre."""
    middle = (centre[1] / UNIT - has_seams(scale) / 2) / 2
    if not runs:
        return int(middle), (centre[0] - 1) // UNIT, 1
    row = min(runs, key=lambda row: abs(row + 0.5 - middle))
    return row, runs[row][0], len(runs[row])
