"""Pictures as SVG, with no ids, styles or scripts, so that they can be set inside any page."""

from collections.abc import Iterator, Sequence
from html import escape

from tiling.common.colors import RGB
from tiling.common.text import printable
from tiling.render.figure import Area, Disc, Figure, Lines, Primitive, rounded_corners
from tiling.render.geometry import XY
from tiling.render.palette import hex_code


def figure_svg(figure: Figure, title: str = "") -> str:
    """A complete document, on white."""
    return "\n".join(
        [svg_opening(figure.width, figure.height, title), *_elements(figure), "</svg>\n"]
    )


def svg_opening(width: float, height: float, title: str) -> str:
    """The start of a document, up to its background."""
    w, h = number(width), number(height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{w}" height="{h}" viewBox="0 0 {w} {h}" '
        'role="img" font-family="system-ui, sans-serif" stroke-linejoin="round">'
        + (f"<title>{_text(title)}</title>" if title else "")
        + f'<rect width="{w}" height="{h}" fill="#fff"/>'
    )


def number(value: float) -> str:
    """To a hundredth of a pixel."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _elements(figure: Figure) -> Iterator[str]:
    yield from map(element, figure.shapes)
    for corner, part in figure.parts:
        if corner == (0, 0):
            yield from _elements(part)
        else:
            yield f'<g transform="translate({_point(corner)})">'
            yield from _elements(part)
            yield "</g>"


def element(shape: Primitive) -> str:
    """The SVG of one shape."""
    if isinstance(shape, Area):
        path = "".join(_ring(ring, shape.radius) for ring in shape.rings)
        return f'<path d="{path}" {_paint(shape.fill, shape.edge, shape.edge_width)}/>'
    if isinstance(shape, Disc):
        x, y, radius = map(number, (*shape.centre, shape.radius))
        paint = _paint(shape.fill, shape.edge, shape.edge_width)
        return f'<circle cx="{x}" cy="{y}" r="{radius}" {paint}/>'
    if isinstance(shape, Lines):
        path = "".join(f"M{_point(start)}L{_point(end)}" for start, end in shape.segments)
        return f'<path d="{path}" {_paint(None, shape.color, shape.width)}/>'
    left, baseline = shape.at[0], shape.at[1] + 0.36 * shape.size
    return (
        f'<text x="{number(left)}" y="{number(baseline)}" font-size="{number(shape.size)}" '
        f'fill="{hex_code(shape.color)}"'
        + ' text-anchor="middle"' * shape.centred
        + ' font-weight="600"' * shape.bold
        + f">{_text(shape.text)}</text>"
    )


def _ring(ring: Sequence[XY], radius: float) -> str:
    if not radius:
        return "M" + "L".join(map(_point, ring)) + "Z"
    corners = rounded_corners(ring, radius)
    curves = (f"{_point(a)}Q{_point(corner)} {_point(b)}" for a, corner, b in corners)
    return "M" + "L".join(curves) + "Z"


def _point(point: XY) -> str:
    return f"{number(point[0])} {number(point[1])}"


def _paint(fill: RGB | None, edge: RGB | None, width: float) -> str:
    stroke = f' stroke="{hex_code(edge)}" stroke-width="{number(width)}"' if edge else ""
    return f'fill="{hex_code(fill) if fill else "none"}"{stroke}'


def _text(text: str) -> str:
    return escape(printable(text))
