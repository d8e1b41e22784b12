"""Text as polygons, so that a file needs no font."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from math import hypot
from typing import Any

import shapely
from font_source_sans_pro import SourceSansProSemibold
from fontTools.misc.bezierTools import cubicPointAtT
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont
from shapely import Geometry, Polygon, affinity

from tiling.common.notes import note
from tiling.common.text import excerpt, printable, quoted

SMALLEST = 1.0  # the height of a capital that can still be read
_CURVE_STEPS = 4
_LINE_PITCH = 1.45  # in heights of a capital


def lettering(lines: Sequence[str], x: float, y: float, height: float, reach: float) -> Geometry:
    """Lines of text centred on (x, y), with capitals that high, or lower to stay within reach."""
    drawn = [shape for line in lines if not (shape := _line(line)).is_empty]
    if not drawn:
        return Polygon()
    top = (len(drawn) - 1) * _LINE_PITCH / 2
    block = shapely.union_all(
        [affinity.translate(line, 0, top - n * _LINE_PITCH) for n, line in enumerate(drawn)]
    )
    _, bottom, right, top = block.bounds
    fitted = min(height, reach / hypot(right, max(top, -bottom)))
    if fitted < SMALLEST:
        note(f"{quoted(' '.join(filter(None, lines)))} is too small to engrave, and is left out")
        return Polygon()
    return affinity.affine_transform(block, [fitted, 0, 0, fitted, x, y])


def _line(text: str) -> Geometry:
    """One line centred on the origin, with capitals 1 high."""
    text = excerpt(printable(unicodedata.normalize("NFC", " ".join(text.split()))), 100)
    if missing := "".join(c for c in text if ord(c) not in _font().getBestCmap()):
        note(f"the font has no {quoted(missing)}, so {quoted(text)} is not engraved")
        return Polygon()
    glyphs, x = [], 0.0
    for outline, advance in map(_glyph, text):
        glyphs.append(affinity.translate(outline, x))
        x += advance
    return affinity.translate(shapely.union_all(glyphs), -x / 2, -0.5)


@cache
def _font() -> Any:
    return TTFont(SourceSansProSemibold)


@cache
def _glyph(character: str) -> tuple[Geometry, float]:
    """A character's outline and its advance."""
    glyphs, scale = _font().getGlyphSet(), 1 / _font()["OS/2"].sCapHeight
    glyph, pen = glyphs[_font().getBestCmap()[ord(character)]], _RingPen(glyphs)
    glyph.draw(pen)
    rings = sorted((Polygon(ring) for ring in pen.rings if len(ring) > 2), key=lambda r: -r.area)
    outline = Polygon()
    for ring in rings:  # a counter runs against the direction of the outermost ring
        inked = ring.exterior.is_ccw == rings[0].exterior.is_ccw
        outline = outline | ring.buffer(0) if inked else outline - ring.buffer(0)
    outline = affinity.scale(outline, scale, scale, origin=(0, 0))
    return outline.simplify(0.004), glyph.width * scale


class _RingPen(BasePen):  # type: ignore[misc]
    """Gathers a glyph's contours, with each curve as a few straight lines."""

    def __init__(self, glyphs: Any) -> None:
        super().__init__(glyphs)
        self.rings: list[list[Any]] = []

    def _moveTo(self, point: Any) -> None:
        self.rings.append([point])

    def _lineTo(self, point: Any) -> None:
        self.rings[-1].append(point)

    def _curveToOne(self, *points: Any) -> None:
        start, steps = self.rings[-1][-1], range(1, _CURVE_STEPS + 1)
        self.rings[-1] += [cubicPointAtT(start, *points, n / _CURVE_STEPS) for n in steps]
