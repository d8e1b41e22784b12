"""A poster of very many solutions as pixels, painted by numpy a batch of solutions at a time."""

import numpy as np
from numpy.typing import NDArray

from tiling.common.colors import RGB
from tiling.common.monitor import Monitor
from tiling.export.poster_layout import (
    GROUND,
    LETTERING,
    PosterContent,
    PosterLayout,
    SolutionRows,
    poster_layout,
)
from tiling.render.figure import text_figure
from tiling.render.geometry import TESSELLATIONS, Spot
from tiling.render.painting import paper_layout
from tiling.render.palette import BLACK, ON_TERMINAL, mix
from tiling.render.pixels import has_seams, joined_cells, pixel_owners, pixel_size
from tiling.render.raster import Image, figure_image
from tiling.shapes.grid import Cell

_BATCH_PIXELS = 2**21  # painted at once, which bounds numpy's temporary arrays
_OUTLINED_CELL = 7  # pixels; on smaller cells outlines are more noise than help
_GREYS = 16  # the first colours: from the ground to the lettering, for the caption
_FLOOR = _GREYS


def mosaic_layout(content: PosterContent, count: int, cell: int, aspect: float) -> PosterLayout:
    """The page for that many solutions, at `cell` pixels to a cell."""
    scene, scale = content.bare, _scale(content.bare.grid, cell)
    size = pixel_size(scene.grid, paper_layout(scene.grid, scene.places()), scale)
    return poster_layout(count, size, content.gap(cell), aspect, content.caption)


def mosaic_image(
    content: PosterContent, layout: PosterLayout, cell: int, monitor: Monitor
) -> Image.Image:
    """The whole poster, with its caption."""
    painter = MosaicPainter(content, _scale(content.bare.grid, cell))
    pixels = np.zeros((layout.height, layout.width), painter.color_of.dtype)
    (across, down), (height, width) = layout.pitch, painter.kinds.shape
    grid = pixels[layout.top :, layout.left :][: layout.rows * down, : layout.columns * across]
    drawings = grid.reshape(layout.rows, down, layout.columns, across)  # a view
    places = layout.places(len(content.rows))
    batch = max(1, _BATCH_PIXELS // (height * width))
    for start in range(0, len(places), batch):
        monitor.report(start / len(places), 0)
        columns, rows = places[start : start + batch].T
        drawings[rows, :height, columns, :width] = painter.paint(
            content.rows[start : start + batch]
        )
    _write_caption(pixels, layout, content.caption)
    colors = np.array(painter.colors, np.uint8)
    if len(colors) > 256:
        return Image.fromarray(colors[pixels])
    image = Image.fromarray(pixels)
    image.putpalette(colors.tobytes())
    return image


def _scale(grid: str, cell: int) -> Spot:
    tessellation = TESSELLATIONS[grid]
    across = max(round(cell * tessellation.column_width), tessellation.scales[-1][0])
    return across, max(round(cell * tessellation.row_height), tessellation.scales[-1][1])


class MosaicPainter:
    """Turns solutions into small pictures, as numbers of `colors`."""

    def __init__(self, content: PosterContent, scale: Spot) -> None:
        scene = content.bare
        # Each cell has an index; the one after the last stands for the outside.
        index: dict[Cell | None, int] = {cell: i for i, cell in enumerate([*scene.cells, None])}
        regions = [*content.regions, *scene.regions]
        self._givens = np.arange(len(content.regions), len(regions))
        self._floor, self._outside = len(regions), len(regions) + 1  # as owners
        self._cells = len(scene.cells)
        # The last row is for padding, which like a short region's spare places lands outside.
        self._covers = np.full((len(regions) + 1, max(len(r.cells) for r in regions)), self._cells)
        for row, region in zip(self._covers, regions, strict=False):
            row[: len(region.cells)] = [index[cell] for cell in region.cells]
        paints = list(dict.fromkeys(region.color for region in regions))
        greys = [mix(GROUND, LETTERING, step / (_GREYS - 1)) for step in range(_GREYS)]
        self.colors: list[RGB] = [*greys, ON_TERMINAL.floor, *paints]
        number = {color: n for n, color in enumerate(paints, _FLOOR + 1)}
        self.color_of = np.array(
            [*(number[region.color] for region in regions), _FLOOR, 0],
            np.uint8 if len(self.colors) <= 256 else np.uint16,
        )

        tiles = paper_layout(scene.grid, scene.places())
        owners = pixel_owners(scene.grid, tiles, scale)
        outlined = has_seams(scale) and (content.colors_repeat or scale[1] >= _OUTLINED_CELL)
        # A kind of pixel is its own cell and the three that it may join.
        kinds: dict[tuple[int, ...], int] = {(self._cells,) * 4: 0}
        self.kinds = np.zeros(pixel_size(scene.grid, tiles, scale)[::-1], np.intp)
        for (x, y), cell in owners.items():
            joined = sorted(index[other] for other in joined_cells(owners, x, y))
            kind = (index[cell], *joined * outlined, *[index[cell]] * 3)[:4]
            self.kinds[y, x] = kinds.setdefault(kind, len(kinds))
        self._deciders = np.array(list(kinds)).T

    def paint(self, rows: SolutionRows) -> NDArray[np.uint8]:
        """The pictures of these solutions, as an array [solution, y, x]."""
        givens = np.broadcast_to(self._givens, (len(rows), len(self._givens)))
        regions = np.hstack([rows, givens])
        owners = np.full((len(rows), self._cells + 1), self._floor, np.int32)
        owners[np.arange(len(rows))[:, None, None], self._covers[regions]] = regions[:, :, None]
        owners[:, self._cells] = self._outside
        own, *joined = (owners[:, cells] for cells in self._deciders)
        whole = (own == joined[0]) & (own == joined[1]) & (own == joined[2])
        pictures: NDArray[np.uint8] = (self.color_of[own] * whole)[:, self.kinds]
        return pictures


def _write_caption(pixels: NDArray[np.uint8], layout: PosterLayout, caption: str) -> None:
    writing = figure_image(text_figure(caption, layout.caption_size, BLACK))
    ink = (255 - np.asarray(writing.convert("L"))) // (256 // _GREYS)
    x, y = layout.caption_centre
    room = pixels[y - len(ink) // 2 :, max(0, x - ink.shape[1] // 2) :][: len(ink), : ink.shape[1]]
    room[:] = ink[: len(room), : room.shape[1]]
