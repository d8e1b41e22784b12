"""A scene in coloured half blocks."""

from collections.abc import Mapping
from functools import lru_cache

from tiling.model.grid import Cell
from tiling.model.piece import RGB
from tiling.render.canvas import BLANK, Canvas, Glyph, clipped, text_width
from tiling.render.geometry import Spot, label_cells
from tiling.render.look import TerminalCaps
from tiling.render.palette import DIM, ON_TERMINAL, WHITE, ink_on, mix
from tiling.render.pixels import has_seams
from tiling.render.scene import Region, Scene
from tiling.render.stencil import Anchor, Pixel, stencil_for

Writing = tuple[str, RGB | None, bool]  # text, its colour (None: whatever is legible), bold

_SIGNS = {"given": "•", "ball": "●", "selected": "▪"}
_blend = lru_cache(maxsize=1024)(mix)


def draw_blocks(scene: Scene, look: TerminalCaps, scale: Spot, across: int) -> Canvas:
    """The scene at one of its tessellation's scales, with `across` layers to a line."""
    stencil = stencil_for(scene.grid, scene.places(), scale, across)
    owners = scene.owners()
    # Seams would leave little of a bare triangle, so its floor is chequered, as a small one is.
    chequered = look.colors > 16 and (scene.grid.startswith("triangle") or not has_seams(scale))
    fills = _fills(scene, look, chequered)
    colors = [_pixel_color(pixel, fills, owners, chequered) for pixel in stencil.pixels]
    glyphs = [_glyph(colors[upper], colors[lower]) for upper, lower in stencil.characters]
    canvas = Canvas.of([[glyphs[index] for index in line] for line in stencil.lines])
    canvas.scenes = [(0, 0, stencil.cell_at)]
    if scale[1] > 1:
        lettered = look.colors == 16 and not has_seams(scale)  # too few colours to go by
        for cell, writing in _writings(scene, owners, lettered).items():
            _write(canvas, stencil.anchors[cell], writing, fills.get(cell), cell in owners)
    return canvas


def region_color(region: Region, look: TerminalCaps) -> RGB:
    """A selected region is lit up, where there are colours enough."""
    lit = region.kind == "selected" and look.colors > 16
    return mix(region.color, WHITE, 0.35) if lit else region.color


def floor_colors(scene: Scene, look: TerminalCaps) -> dict[Cell, RGB]:
    """The colour of each cell of the bare floor."""
    colors = dict.fromkeys(scene.cells, ON_TERMINAL.floor)
    colors.update(dict.fromkeys(scene.optional, ON_TERMINAL.optional))
    for cell, tint in scene.tints.items():
        colors[cell] = _blend(ON_TERMINAL.floor, tint, 0.45) if look.colors > 16 else tint
    return colors


def _fills(scene: Scene, look: TerminalCaps, chequered: bool) -> dict[Cell, RGB]:
    fills = floor_colors(scene, look)
    if chequered:
        fills.update({c: _blend(f, WHITE, 0.08) for c, f in fills.items() if (c[0] + c[1]) % 2})
    for region in scene.regions:
        fills.update(dict.fromkeys(region.cells, region_color(region, look)))
    for cell, mark in scene.marks.items():
        fills[cell] = mark.color
    return fills


def _pixel_color(
    pixel: Pixel, fills: Mapping[Cell, RGB], owners: Mapping[Cell, Region], whole_floor: bool
) -> RGB | None:
    if len(pixel) < 2:
        return fills.get(pixel[0]) if pixel else None
    region = owners.get(pixel[0])
    if region is None and not whole_floor:
        return None
    for cell in pixel:
        if owners.get(cell) is not region or cell not in fills:
            return None
    own = fills[pixel[0]]
    # A seam beside a marked cell keeps the region's colour.
    return own if region is None or own == fills[pixel[1]] else region.color


def _glyph(upper: RGB | None, lower: RGB | None) -> Glyph:
    if upper == lower:
        return (" ", (None, upper, False)) if upper else BLANK
    return ("▄", (lower, upper, False)) if lower else ("▀", (upper, None, False))


def _writings(scene: Scene, owners: Mapping[Cell, Region], lettered: bool) -> dict[Cell, Writing]:
    """The text on each cell; what comes later here hides what came before."""
    bare: dict[Cell, Writing] = dict.fromkeys(scene.spare, ("·", DIM, False))
    bare.update(dict.fromkeys(scene.optional, ("?", DIM, False)))
    for cell, label in scene.labels.items():
        bare[cell] = (label, None if cell in scene.tints else ON_TERMINAL.label, False)
    for cell, color in scene.goals.items():
        bare[cell] = (scene.labels.get(cell, "◆"), color, True)
    texts = {cell: writing for cell, writing in bare.items() if cell not in owners}
    for region in scene.regions:
        if sign := _SIGNS.get(region.kind, region.name * (lettered and region.kind == "piece")):
            texts.update(dict.fromkeys(region.cells, (sign, None, False)))
    texts.update({cell: ("■", tint, False) for cell, tint in scene.tints.items() if cell in owners})
    for cell in scene.goals:
        if cell in owners and owners[cell].kind != "ball":
            texts[cell] = ("◆", None, False)
    for region in scene.regions:
        if region.label:
            for cell in label_cells(region.cells):
                texts[cell] = (region.label, scene.tints.get(cell), True)
    texts.update({cell: (mark.text, None, True) for cell, mark in scene.marks.items()})
    return texts


def _write(
    canvas: Canvas, anchor: Anchor, writing: Writing, fill: RGB | None, spread: bool
) -> None:
    """With `spread`, text that is too long for its cell may run on over the same colour."""
    (row, column, width), (text, color, bold) = anchor, writing
    if spread and text_width(text) > width:
        line, solid = canvas.lines[row], _glyph(fill, fill)
        while width < text_width(text) and line[column + width : column + width + 1] == [solid]:
            width += 1
        while width < text_width(text) and column and line[column - 1] == solid:
            column, width = column - 1, width + 1
    text = clipped(text, width)
    color = color or (ink_on(fill) if fill else DIM)
    canvas.write(row, column + (width - text_width(text) + 1) // 2, text, color, fill, bold)
