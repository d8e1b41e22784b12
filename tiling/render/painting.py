"""Scenes as figures, with rounded pieces on a pale floor, and whole pictures made of them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from tiling.common.errors import PuzzleError
from tiling.model.grid import Cell
from tiling.model.piece import RGB
from tiling.model.puzzle import Puzzle
from tiling.model.solution import Solution
from tiling.render.canvas import text_width
from tiling.render.figure import (
    Area,
    Disc,
    Figure,
    Lines,
    Shape,
    Text,
    column_of,
    framed,
    text_figure,
    text_length,
    wrapped,
)
from tiling.render.geometry import (
    TESSELLATIONS,
    UNIT,
    XY,
    Spot,
    TileLayout,
    inset,
    label_cells,
    lay_out,
    outline,
    wrappings,
)
from tiling.render.palette import DIM, INK, ON_PAPER, PEG, WHITE, ink_on, mix
from tiling.render.rulers import ticks
from tiling.render.scene import Region, Scene, SceneBuilder, named, solution_scene

CELL = 40  # pixels to a square cell, unless the picture would be too large
_WIDEST = 26  # cells that layers may take, side by side, before they wrap
Drawable = Puzzle | Solution | Scene

MOST_ON_A_SHEET = 1000  # drawings; more belong on a poster
MARGIN = 14  # pixels
_LONGEST_SIDE = 2000  # pixels, of one board
_SHEET_SIDE = 1200  # pixels, to which several boards shrink while their cells stay legible


def paper_layout(grid: str, places: frozenset[Cell]) -> TileLayout:
    """Layers side by side, on more than one line only if they would make a long strip."""
    for across in wrappings(places):
        layout = lay_out(grid, places, across)
        if layout.width <= max(_WIDEST * UNIT, 2 * layout.height):
            break
    return layout


class ScenePainter:
    """Paints scenes that have the same grid and places, at `size` pixels to a cell."""

    def __init__(self, grid: str, places: frozenset[Cell], size: float) -> None:
        tessellation = TESSELLATIONS[grid]
        layout = paper_layout(grid, places)
        self.size = size
        self._tiles = layout.tiles
        self._balls = tessellation.balls
        self._x_scale = size * tessellation.column_width / UNIT
        self._y_scale = size * tessellation.row_height / UNIT
        self._room = size * tessellation.text_room
        self.width, self.height = self._xy((layout.width, layout.height))
        self._region_shapes = lru_cache(maxsize=4096)(lambda region: list(self._region(region)))
        self._floor_shape = lru_cache(maxsize=None)(self._floor)

    def paint(self, scene: Scene) -> Figure:
        """The scene without its caption."""
        covered = {cell for r in scene.regions if r.kind != "ball" for cell in r.cells}
        shapes: list[Shape] = [
            Disc(self._at(c), self.size * 0.05, DIM) for c in sorted(scene.spare)
        ]
        for cell in scene.cells:
            if cell not in covered:
                shapes.append(
                    self._floor_shape(cell, cell in scene.optional, scene.tints.get(cell))
                )
        for region in scene.regions:
            shapes += self._region_shapes(region._replace(cells=tuple(region.cells)))
        shapes += self._blocked(scene)
        shapes += self._details(scene)
        figure = Figure(self.width, self.height, shapes)
        return self._with_rulers(figure) if scene.rulers else figure

    def _blocked(self, scene: Scene) -> Iterator[Shape]:
        for cell, label in scene.blocked.items():
            if label:
                yield self._tile(cell, WHITE, INK, self.size * 0.04)
                yield self._text(cell, label, INK, bold=True)
            else:
                yield self._floor_shape(cell, False, None)
                edge = mix(PEG, INK, 0.55)
                yield Disc(self._at(cell), self._room * 0.32, PEG, edge, self.size * 0.04)

    def _with_rulers(self, figure: Figure) -> Figure:
        margin, away = self.size * 0.7, self.size * 0.85
        for text, (x, y), above in ticks({cell: self._at(cell) for cell in self._tiles}):
            at = (x, y - away) if above else (x - away - self.size * 0.1, y)
            figure.shapes.append(Text(at, text, self.size * 0.34, ON_PAPER.label))
        size = figure.width + margin, figure.height + margin
        return Figure(*size, parts=[((margin, margin), figure)])

    def _xy(self, spot: Spot) -> XY:
        return spot[0] * self._x_scale, spot[1] * self._y_scale

    def _at(self, cell: Cell) -> XY:
        return self._xy(self._tiles[cell][:2])

    def _area(self, rings: Iterable[Iterable[Spot]], margin: float) -> list[list[XY]]:
        return [inset([self._xy(spot) for spot in ring], self.size * margin) for ring in rings]

    def _tile(self, cell: Cell, fill: RGB | None, edge: RGB | None, edge_width: float) -> Shape:
        if self._balls:
            return Disc(self._at(cell), self.size * 0.44, fill, edge, edge_width)
        rings = self._area([self._tiles[cell].corners], 0.04)
        return Area(rings, self.size * 0.12, fill, edge, edge_width)

    def _floor(self, cell: Cell, optional: bool, tint: RGB | None) -> Shape:
        color = ON_PAPER.optional if optional else ON_PAPER.floor
        if tint:
            color = mix(tint, color, 0.6 if optional else 0.3)
        edge = mix(color, INK, 0.22) if optional or tint else None
        return self._tile(cell, color, edge, self.size * 0.025)

    def _region(self, region: Region) -> Iterator[Shape]:
        size, color = self.size, region.color
        selected = region.kind == "selected"
        edge = INK if selected else mix(color, INK, 0.55)
        edge_width = size * (0.08 if selected else 0.04)
        rings, joints = outline(self._tiles[cell] for cell in region.cells)
        if region.kind == "ball":
            for cell in region.cells:
                yield Disc(self._at(cell), self._room * 0.34, color, edge, edge_width)
        elif self._balls:
            yield from self._joined_balls(region, edge, edge_width)
        else:
            yield Area(self._area(rings, 0.045), size * 0.18, color, edge, edge_width)
            if joints and size >= 12:
                seams = [_shortened(self._xy(a), self._xy(b), size * 0.16) for a, b in joints]
                yield Lines(seams, mix(color, INK, 0.16), size * 0.025)
        labelled = label_cells(region.cells) if region.label else []
        if region.kind == "given":
            for cell in region.cells:
                if cell not in labelled:
                    yield Disc(self._at(cell), size * 0.07, ink_on(color))

    def _joined_balls(self, region: Region, edge: RGB, edge_width: float) -> Iterator[Shape]:
        """All of it in the edge's colour, then a little smaller in its own."""
        cells = set(region.cells)
        bars = [
            (self._at((row, column, layer)), self._at(other))
            for row, column, layer in region.cells
            for other in ((row + 1, column, layer), (row, column + 1, layer))
            if other in cells
        ]
        for color, less in ((edge, 0), (region.color, edge_width)):
            if bars:
                yield Lines(bars, color, self.size * 0.46 - 2 * less)
            for cell in region.cells:
                yield Disc(self._at(cell), self.size * 0.465 - less, color)

    def _details(self, scene: Scene) -> Iterator[Shape]:
        """What lies on the floor and the regions: labels, tints, goals and marks."""
        owners, room = scene.owners(), self._room
        for cell, tint in scene.tints.items():
            if cell in owners:
                yield Disc(self._at(cell), room * 0.28, tint, mix(tint, INK, 0.5), room * 0.02)
        for region in scene.regions:
            for cell in label_cells(region.cells) if region.label else ():
                yield self._name(region, cell, scene.tints.get(cell))
        for cell, color in scene.goals.items():
            color = ink_on(owners[cell].color) if cell in owners else mix(color, INK, 0.15)
            yield Disc(self._at(cell), room * 0.27, None, color, room * 0.07)
        for cell, label in scene.labels.items():
            if cell not in owners:
                dark = cell in scene.tints and ink_on(scene.tints[cell]) == WHITE
                yield self._text(cell, label, WHITE if dark else ON_PAPER.label)
        for cell, mark in scene.marks.items():
            yield self._tile(cell, mark.color, INK, self.size * 0.05)
            yield self._text(cell, mark.text, ink_on(mark.color), bold=True)

    def _name(self, region: Region, cell: Cell, tint: RGB | None) -> Text:
        """A long name spreads along the region's cells in that row."""
        if text_width(region.label) <= 3:
            return self._text(cell, region.label, ink_on(tint or region.color), bold=True)
        row, first, layer = cell
        last = first
        while (row, first - 1, layer) in region.cells:
            first -= 1
        while (row, last + 1, layer) in region.cells:
            last += 1
        (left, _), (right, _) = self._at((row, first, layer)), self._at((row, last, layer))
        text = self._text(cell, region.label, ink_on(region.color), True, right - left)
        return text._replace(at=((left + right) / 2, text.at[1]))

    def _text(
        self, cell: Cell, text: str, color: RGB, bold: bool = False, extra: float = 0
    ) -> Text:
        size = min(self._room * 0.42, (self._room * 0.8 + extra) / max(text_length(text, 1), 1))
        return Text(self._at(cell), text, size, color, bold)


def _shortened(start: XY, end: XY, by: float) -> tuple[XY, XY]:
    dx, dy = end[0] - start[0], end[1] - start[1]
    share = by / (dx * dx + dy * dy) ** 0.5
    return (start[0] + share * dx, start[1] + share * dy), (
        end[0] - share * dx,
        end[1] - share * dy,
    )


@lru_cache(maxsize=128)
def painter_for(grid: str, places: frozenset[Cell], size: float) -> ScenePainter:
    """A cached painter, so that the frames of an animation reuse each other's shapes."""
    return ScenePainter(grid, places, size)


def cell_size(scene: Scene, longest: float, largest: float = CELL) -> float:
    """The size of cell, up to `largest`, at which no side of the picture exceeds `longest`."""
    unit = painter_for(scene.grid, scene.places(), 1)
    return min(largest, longest / max(unit.width, unit.height, 1))


def scene_figure(scene: Scene, size: float = CELL) -> Figure:
    """The scene, with its caption under it."""
    figure = painter_for(scene.grid, scene.places(), size).paint(scene)
    if not scene.caption:
        return figure
    return column_of([figure, text_figure(scene.caption, 14, ON_PAPER.label)], gap=6)


def sheet(things: Drawable | Iterable[Drawable]) -> Figure:
    """The picture of a puzzle, solution or scene, or of several in rows."""
    several = _listed(things)
    size = float(CELL)
    if len(several) > 1:
        sample = _figure(several[0], size)
        shrink = _SHEET_SIDE / (len(several) * sample.width * sample.height) ** 0.5
        size = round(max(12, size * min(shrink, 0.75)))
    figures = [_figure(thing, size) for thing in several]
    area = sum((figure.width + size) * (figure.height + size) for figure in figures)
    return framed(wrapped(figures, 1.35 * area**0.5, gap=size, align=0), MARGIN)


def _listed(things: Drawable | Iterable[Drawable]) -> Sequence[Drawable]:
    several = []
    for thing in things if isinstance(things, Iterable) else [things]:
        if not isinstance(thing, Drawable):
            raise PuzzleError(
                f"only puzzles and solutions can be drawn, not {type(thing).__name__}"
            )
        several.append(thing)
        if len(several) > MOST_ON_A_SHEET:
            raise PuzzleError(
                f"a picture holds at most {MOST_ON_A_SHEET:,} solutions; "
                "use --limit, or `tiling poster` for all of them"
            )
    if not several:
        raise PuzzleError("there is nothing to draw")
    return several


def _figure(thing: Drawable, size: float) -> Figure:
    if isinstance(thing, Puzzle):
        return _puzzle_figure(thing, size)
    if isinstance(thing, Solution):
        thing = solution_scene(thing)
    return scene_figure(thing, cell_size(thing, _LONGEST_SIDE, size))


def _puzzle_figure(puzzle: Puzzle, size: float) -> Figure:
    builder = SceneBuilder(puzzle)
    board = _figure(named(builder.position(puzzle.givens)), size)
    pieces = [_figure(shape, size / 2) for shape in builder.shapes()]
    area = sum((piece.width + size / 2) * (piece.height + size / 2) for piece in pieces)
    tray = wrapped(pieces, max(board.width, 11 * size, area**0.5), gap=size / 2)
    title = [text_figure(puzzle.title, size / 2, INK, bold=True)] if puzzle.title else []
    return column_of([*title, board, tray], gap=size / 2)
