"""A picture as plain shapes, measured in pixels: what SVG and Pillow are both given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tiling.common.colors import RGB
from tiling.render.canvas import text_width, wrap
from tiling.render.geometry import XY


class Area(NamedTuple):
    """Polygons with rounded corners; one inside another is a hole."""

    rings: Sequence[Sequence[XY]]
    radius: float
    fill: RGB | None
    edge: RGB | None = None
    edge_width: float = 1.0


class Disc(NamedTuple):
    centre: XY
    radius: float
    fill: RGB | None
    edge: RGB | None = None
    edge_width: float = 1.0


class Lines(NamedTuple):
    segments: Sequence[tuple[XY, XY]]
    color: RGB
    width: float


class Text(NamedTuple):
    """One line, centred on `at`, or starting there."""

    at: XY
    text: str
    size: float
    color: RGB
    bold: bool = False
    centred: bool = True


Primitive = Area | Disc | Lines | Text


@dataclass
class Figure:
    """Shapes, painted in order, and then smaller figures at their top left corners."""

    width: float
    height: float
    shapes: list[Primitive] = field(default_factory=list)
    parts: list[tuple[XY, "Figure"]] = field(default_factory=list)

    def flattened(self, x: float = 0, y: float = 0) -> Iterator[tuple[XY, Primitive]]:
        """Every shape, with the offset at which it is painted."""
        for shape in self.shapes:
            yield (x, y), shape
        for (dx, dy), part in self.parts:
            yield from part.flattened(x + dx, y + dy)


def text_length(text: str, size: float) -> float:
    """A generous estimate, since the reader's font is unknown."""
    return 0.66 * size * text_width(text)


def text_figure(text: str, size: float, color: RGB, bold: bool = False) -> Figure:
    """A line of text in a box of its own."""
    width, height = text_length(text, size), 1.3 * size
    return Figure(width, height, [Text((width / 2, height / 2), text, size, color, bold)])


def row_of(figures: Sequence[Figure], gap: float, align: float = 0) -> Figure:
    """Side by side; `align` is 0 for their tops, 1 for their bottoms."""
    whole = Figure(-gap, max(figure.height for figure in figures))
    for figure in figures:
        whole.parts.append(((whole.width + gap, align * (whole.height - figure.height)), figure))
        whole.width += gap + figure.width
    return whole


def column_of(figures: Sequence[Figure], gap: float, align: float = 0.5) -> Figure:
    """One above another; `align` is 0 for their left sides, 0.5 for their middles."""
    whole = Figure(max(figure.width for figure in figures), -gap)
    for figure in figures:
        whole.parts.append(((align * (whole.width - figure.width), whole.height + gap), figure))
        whole.height += gap + figure.height
    return whole


def wrapped(figures: Sequence[Figure], width: float, gap: float, align: float = 0.5) -> Figure:
    """Figures in as many rows as it takes to stay within `width`."""
    rows = wrap(figures, lambda figure: figure.width, width, gap)
    return column_of([row_of(row, gap, align=1) for row in rows], gap, align)


def framed(figure: Figure, margin: float) -> Figure:
    """The figure with a margin all round."""
    size = figure.width + 2 * margin, figure.height + 2 * margin
    return Figure(*size, parts=[((margin, margin), figure)])


def rounded_corners(ring: Sequence[XY], radius: float) -> Iterator[tuple[XY, XY, XY]]:
    """For each corner, the start, control point and end of the curve that rounds it."""

    def towards(start: XY, end: XY) -> XY:
        dx, dy = end[0] - start[0], end[1] - start[1]
        share = min(radius / ((dx * dx + dy * dy) ** 0.5 or 1), 0.5)
        return start[0] + share * dx, start[1] + share * dy

    for index, corner in enumerate(ring):
        yield (
            towards(corner, ring[index - 1]),
            corner,
            towards(corner, ring[(index + 1) % len(ring)]),
        )
