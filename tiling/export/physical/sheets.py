"""Parts laid out on sheets, by first-fit guillotine packing of their bounding boxes.

The largest part goes first, into the top left corner of the first free rectangle that holds it.
What is left of that rectangle becomes two: one beside the part, and one below it.
"""

from collections.abc import Sequence
from math import ceil, sqrt
from typing import NamedTuple

from tiling.common.errors import PuzzleError
from tiling.export.physical.dimensions import Size, size_text

MARGIN = 5.0  # round a sheet, where clamps grip and a printer cannot reach
GAP = 3.0  # between parts
_ROUNDING = 1e-6


class Place(NamedTuple):
    """Where a part lies: the lower left corner of its box, after a quarter turn if `turned`."""

    part: int
    x: float
    y: float
    turned: bool


class Sheet(NamedTuple):
    """A sheet of material, or a printer's bed, with its parts."""

    size: Size
    places: list[Place]


class _Free(NamedTuple):
    sheet: int
    top: float  # from the top margin
    left: float
    width: float
    height: float


def lay_out(parts: Sequence[tuple[str, Size]], size: Size | None, footer: Size) -> list[Sheet]:
    """As many sheets of that size as the named parts need, or else one that holds them all.

    A strip as large as `footer` stays free at the foot of each.
    """
    boxes = [(width + GAP, height + GAP) for _, (width, height) in parts]
    border = 2 * MARGIN - GAP, 2 * MARGIN - GAP + footer[1]
    if size:
        room = size[0] - border[0], size[1] - border[1]
    else:
        square = sqrt(1.2 * sum(width * height for width, height in boxes))
        room = max(square, *(width for width, _ in boxes)), sum(height for _, height in boxes)
    free: list[_Free] = []
    filled: list[list[tuple[int, _Free, bool]]] = []
    for part in sorted(range(len(parts)), key=lambda part: -round(boxes[part][1], 3)):
        fresh = _Free(len(filled), 0, 0, *room)
        if not (fit := _first_fit(boxes[part], [*sorted(free), fresh], turning=bool(size))):
            needed = ceil(boxes[part][0] + border[0]), ceil(boxes[part][1] + border[1])
            raise PuzzleError(
                f"the sheet is too small: {parts[part][0]} needs {size_text(needed)} with the "
                "margins; use a larger sheet or a smaller cell"
            )
        space, (width, height), turned = fit
        if space is fresh:
            filled.append([])
        else:
            free.remove(space)
        filled[space.sheet].append((part, space._replace(width=width, height=height), turned))
        free.append(
            space._replace(left=space.left + width, width=space.width - width, height=height)
        )
        free.append(space._replace(top=space.top + height, height=space.height - height))
    if not size:
        right = max(box.left + box.width for _, box, _ in filled[0])
        bottom = max(box.top + box.height for _, box, _ in filled[0])
        size = ceil(max(right, footer[0] + GAP) + border[0]), ceil(bottom + border[1])
    top = size[1] - MARGIN + GAP
    return [
        Sheet(size, [Place(p, MARGIN + b.left, top - b.top - b.height, t) for p, b, t in sheet])
        for sheet in filled
    ]


def _first_fit(box: Size, spaces: list[_Free], turning: bool) -> tuple[_Free, Size, bool] | None:
    for space in spaces:
        for turned in (False, True)[: 1 + turning]:
            width, height = (box[1], box[0]) if turned else box
            if width <= space.width + _ROUNDING and height <= space.height + _ROUNDING:
                return space, (width, height), turned
    return None
