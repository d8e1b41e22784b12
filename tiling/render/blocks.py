"""A scene in coloured half blocks.

A character is two pixels, one above the other, so a pixel looks square. Each pixel belongs to the
cell whose shape holds its centre. A pixel whose neighbour to the right or below belongs to another
cell is a *seam*: it is painted only if one region covers both. That outlines every piece, on any
grid. Which cells decide each character is worked out once, in a `Stencil`, so a frame is cheap.
"""

from collections.abc import Mapping
from functools import lru_cache
from math import floor
from typing import NamedTuple

from tiling.model.colors import RGB
from tiling.model.grid import Cell
from tiling.render.canvas import BLANK, Canvas, Glyph, clipped, text_width
from tiling.render.look import Look
from tiling.render.palette import DIM, ON_TERMINAL, WHITE, ink_on, mix
from tiling.render.scene import Region, Scene
from tiling.render.tessellation import BOX, UNIT, Layout, Polygon, Spot, Tile, label_cells, lay_out

Pixel = tuple[Cell, ...]  # the cells that decide it: none, its own, or its own and those it joins
Anchor = tuple[int, int, int]  # the row, first column and width of a cell's text


class Stencil(NamedTuple):
    """What a drawing of some cells, at one scale, has in every frame."""

    pixels: list[Pixel]  # each different one
    characters: list[tuple[int, int]]  # each different pair of upper and lower pixel
    lines: list[list[int]]  # which of those stands at each position
    anchors: dict[Cell, Anchor]
    cell_at: dict[tuple[int, int], Cell]
    seams: bool


def has_seams(scale: Spot) -> bool:
    """Whether cells are large enough to spare a pixel for outlines."""
    return min(scale) >= 3


def block_size(layout: Layout, scale: Spot) -> tuple[int, int]:
    """The rows and columns of the drawing."""
    seam = has_seams(scale)  # the last seam is always blank
    height = -(-layout.height * scale[1] // UNIT) - seam
    return -(-height // 2), -(-layout.width * scale[0] // UNIT) - seam


def draw_blocks(scene: Scene, look: Look, scale: Spot, across: int) -> Canvas:
    """The scene at one of its tessellation's scales, with `across` layers to a line."""
    stencil = _stencil(scene.grid, scene.places(), scale, across)
    owners = scene.owners()
    fills = _fills(scene, look, chequered=not stencil.seams and look.colors > 16)
    colors = [_pixel_color(pixel, fills, owners) for pixel in stencil.pixels]
    glyphs = [_glyph(colors[upper], colors[lower]) for upper, lower in stencil.characters]
    canvas = Canvas(0, len(stencil.lines[0]))
    canvas.lines = [[glyphs[index] for index in line] for line in stencil.lines]
    canvas.rows = len(canvas.lines)
    canvas.scenes = [(0, 0, stencil.cell_at)]
    if scale[1] > 1:
        for cell, (text, color, bold) in _texts(scene, owners, look, stencil).items():
            row, column, width = stencil.anchors[cell]
            text, fill = clipped(text, width), fills.get(cell)
            color = color or (ink_on(fill) if fill else DIM)
            canvas.write(row, column + (width - text_width(text) + 1) // 2, text, color, fill, bold)
    return canvas


def region_color(region: Region, look: Look) -> RGB:
    """A selected region is lit up, where there are colours enough."""
    lit = region.kind == "selected" and look.colors > 16
    return mix(region.color, WHITE, 0.35) if lit else region.color


def floor_colors(scene: Scene, look: Look) -> dict[Cell, RGB]:
    """The colour of each cell of the bare floor."""
    colors = dict.fromkeys(scene.cells, ON_TERMINAL.floor)
    colors.update(dict.fromkeys(scene.optional, ON_TERMINAL.optional))
    for cell, tint in scene.tints.items():
        colors[cell] = _blend(ON_TERMINAL.floor, tint, 0.4) if look.colors > 16 else tint
    return colors


_blend = lru_cache(maxsize=1024)(mix)


def _fills(scene: Scene, look: Look, chequered: bool) -> dict[Cell, RGB]:
    fills = floor_colors(scene, look)
    if chequered:  # with no seams, only this shows where the floor's cells are
        fills.update({c: _blend(f, WHITE, 0.06) for c, f in fills.items() if (c[0] + c[1]) % 2})
    for region in scene.regions:
        fills.update(dict.fromkeys(region.cells, region_color(region, look)))
    for cell, mark in scene.marks.items():
        fills[cell] = mark.color
    return fills


def _pixel_color(
    pixel: Pixel, fills: Mapping[Cell, RGB], owners: Mapping[Cell, Region]
) -> RGB | None:
    if len(pixel) < 2:
        return fills.get(pixel[0]) if pixel else None
    region = owners.get(pixel[0])
    if region is None:
        return None
    for cell in pixel:
        if owners.get(cell) is not region:
            return None
    # A seam beside a marked cell keeps the region's colour.
    own, other = fills[pixel[0]], fills[pixel[1]]
    return own if own == other == fills[pixel[-1]] else region.color


def _glyph(upper: RGB | None, lower: RGB | None) -> Glyph:
    if upper == lower:
        return (" ", (None, upper, False)) if upper else BLANK
    return ("▄", (lower, upper, False)) if lower else ("▀", (upper, None, False))


def _texts(
    scene: Scene, owners: Mapping[Cell, Region], look: Look, stencil: Stencil
) -> dict[Cell, tuple[str, RGB | None, bool]]:
    """The text on each cell, its colour (None for whatever is legible) and whether it is bold."""
    texts: dict[Cell, tuple[str, RGB | None, bool]] = {}
    texts.update(dict.fromkeys(scene.spare, ("·", DIM, False)))
    texts.update({cell: ("?", DIM, False) for cell in scene.optional if cell not in owners})
    for cell, label in scene.labels.items():
        if cell not in owners:
            texts[cell] = (label, None if cell in scene.tints else ON_TERMINAL.label, False)
    for region in scene.regions:
        if region.kind == "given":
            texts.update(dict.fromkeys(region.cells, ("·", None, True)))
        elif region.kind == "ball":
            texts.update(dict.fromkeys(region.cells, ("●", None, True)))
        elif region.kind == "selected":
            texts.update(dict.fromkeys(region.cells, ("▪", None, True)))
        elif region.kind == "piece" and look.colors == 16 and not stencil.seams:
            texts.update(dict.fromkeys(region.cells, (region.name, None, False)))
    for cell, tint in scene.tints.items():
        if cell in owners:
            texts[cell] = ("■", tint, False)
    for cell, color in scene.goals.items():
        if cell not in owners:
            texts[cell] = (scene.labels.get(cell, "◆"), color, True)
        elif owners[cell].kind != "ball":
            texts[cell] = ("◆", None, False)
    for region in scene.regions:
        if region.label:
            texts.update(dict.fromkeys(label_cells(region.cells), (region.label, None, True)))
    texts.update({cell: (mark.text, None, True) for cell, mark in scene.marks.items()})
    return texts


@lru_cache(maxsize=256)
def _stencil(grid: str, cells: frozenset[Cell], scale: Spot, across: int) -> Stencil:
    layout = lay_out(grid, cells, across)
    rows, columns = block_size(layout, scale)
    seams = has_seams(scale)
    layout = layout._replace(tiles={c: _coarse(grid, t, scale) for c, t in layout.tiles.items()})
    owner = {spot: cell for cell, tile in layout.tiles.items() for spot in _spots(tile, scale)}
    outside = (-1, -1, -1)
    rounded = grid == "sphere" and scale[0] > 4

    def pixel(x: int, y: int) -> Pixel:
        if (own := owner.get((x, y))) is None:
            return ()
        if not seams:
            return (own,)
        near = [(x + 1, y), (x, y + 1), (x + 1, y + 1)]
        if rounded:
            near += [
                (x + dx, y + dy) for dx in (-1, 2) for dy in (-1, 2) if is_corner(x, y, dx, dy)
            ]
        return (own, *sorted({owner.get(spot, outside) for spot in near} - {own}))

    def is_corner(x: int, y: int, dx: int, dy: int) -> bool:
        return owner[x, y] not in (owner.get((x + dx, y)), owner.get((x, y + dy)))

    pixels: dict[Pixel, int] = {}
    characters: dict[tuple[int, int], int] = {}
    lines = []
    for row in range(rows):
        line = []
        for column in range(columns):
            upper = pixels.setdefault(pixel(column, 2 * row), len(pixels))
            lower = pixels.setdefault(pixel(column, 2 * row + 1), len(pixels))
            line.append(characters.setdefault((upper, lower), len(characters)))
        lines.append(line)
    cell_at = {(y // 2, x): cell for (x, y), cell in sorted(owner.items(), reverse=True)}
    anchors = _anchors(layout, scale, list(pixels), list(characters), lines)
    return Stencil(list(pixels), list(characters), lines, anchors, cell_at, seams)


def _anchors(
    layout: Layout,
    scale: Spot,
    pixels: list[Pixel],
    characters: list[tuple[int, int]],
    lines: list[list[int]],
) -> dict[Cell, Anchor]:
    """Text goes on characters that a cell has to itself, in the row nearest its centre."""
    runs: dict[Cell, dict[int, list[int]]] = {}
    for row, line in enumerate(lines):
        for column, index in enumerate(line):
            upper, lower = characters[index]
            if upper == lower and len(pixels[upper]) == 1:
                runs.setdefault(pixels[upper][0], {}).setdefault(row, []).append(column)
    anchors = {}
    for cell, tile in layout.tiles.items():
        middle = (tile.y * scale[1] / UNIT - has_seams(scale) / 2) / 2 - 0.5
        if cell in runs:
            _, row = min((abs(row - middle), row) for row in runs[cell])
            anchors[cell] = (row, runs[cell][row][0], len(runs[cell][row]))
        else:
            anchors[cell] = (floor(middle + 0.5), (tile.x * scale[0] - 1) // UNIT, 1)
    return anchors


def _coarse(grid: str, tile: Tile, scale: Spot) -> Tile:
    """In a few pixels a hexagon is clearer as a brick, and a ball must keep to whole rows."""
    if grid == "hex" and scale[0] <= 4:
        return Tile(tile.x, tile.y - 1, BOX)
    if grid == "sphere" and scale[0] <= 2:
        return tile._replace(y=(tile.y - 1) // UNIT * UNIT + UNIT // 2)
    return tile


def _spots(tile: Tile, scale: Spot) -> list[Spot]:
    """The pixels of one tile."""
    (x, x_rest), (y, y_rest) = divmod(tile.x * scale[0], UNIT), divmod(tile.y * scale[1], UNIT)
    return [(x + dx, y + dy) for dx, dy in _stamp(tile.shape, scale, x_rest, y_rest)]


@lru_cache(maxsize=256)
def _stamp(shape: Polygon, scale: Spot, x_rest: int, y_rest: int) -> list[Spot]:
    corners = [((x * scale[0] + x_rest) / UNIT, (y * scale[1] + y_rest) / UNIT) for x, y in shape]
    edges = list(zip(corners, corners[1:] + corners[:1], strict=True))

    def inside(x: float, y: float) -> bool:
        return all((bx - ax) * (y - ay) > (by - ay) * (x - ax) for (ax, ay), (bx, by) in edges)

    reach = range(-max(scale) - 1, max(scale) + 1)
    # A pixel's centre is nudged, so that it never lies exactly on an edge.
    return [(x, y) for y in reach for x in reach if inside(x + 0.4999, y + 0.49999)]
