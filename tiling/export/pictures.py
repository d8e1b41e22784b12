"""Pictures saved as SVG or PNG."""

import os
from collections.abc import Iterable

from tiling.common.writing import format_of, write_file
from tiling.model.puzzle import Puzzle
from tiling.model.solution import Solution
from tiling.render.sheet import Drawable, sheet
from tiling.render.svg import figure_svg

FORMATS = ("svg", "png")
_PNG_ZOOM = 2  # sharp on a dense screen
_PNG_PIXELS = 12_000_000  # past these it is not zoomed


def draw(
    things: Drawable | Iterable[Drawable], path: str | os.PathLike[str], *, view: str | None = None
) -> None:
    """Save a picture of a puzzle, a solution, a board or a piece, or of several, as SVG or PNG.

    `view` is `layers`, `steps`, or `solid`, which is the default for cubes and spheres.
    """
    write_file(path, picture_bytes(things, format_of(path, FORMATS), view))


def picture_bytes(
    things: Drawable | Iterable[Drawable], format: str, view: str | None = None
) -> bytes:
    """The contents of an `svg` or a `png` file."""
    if format == "svg":
        about = things.puzzle if isinstance(things, Solution) else things
        title = about.title if isinstance(about, Puzzle) else ""
        return figure_svg(sheet(things, view), title).encode()
    from tiling.render.raster import figure_image, png_bytes  # a heavy library

    figure = sheet(things, view)
    small = figure.width * figure.height * _PNG_ZOOM**2 <= _PNG_PIXELS
    return png_bytes(figure_image(figure, _PNG_ZOOM if small else 1))
