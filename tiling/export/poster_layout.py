"""What a poster shows, and where each solution goes on it: along a space-filling curve.

That is Hilbert's curve as Jakub Červený generalised it: a long rectangle is cut in two, and any
other in three, at even lengths so that each part can end beside the start of the next.
"""

from dataclasses import dataclass
from functools import cache
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tiling.common.colors import RGB
from tiling.render.scene import Region, Scene

Points = NDArray[np.int32]


def filling_curve(width: int, height: int) -> Points:
    """Every (x, y) of the rectangle once, each touching the one before."""

    @cache
    def curve(along: int, across: int) -> Points:
        """A curve that fills a rectangle, from (0, 0) to (along - 1, 0)."""
        if along == 1 or across == 1:
            return np.indices((along, across), np.int32).reshape(2, -1).T
        if 2 * along > 3 * across:
            cut = _even_half(along)
            parts = [curve(cut, across), np.add(curve(along - cut, across), (cut, 0))]
        else:
            cut, half = _even_half(across), along // 2
            parts = [
                curve(cut, half)[:, ::-1],
                np.add(curve(along, across - cut), (0, cut)),
                np.subtract((along - 1, cut - 1), curve(cut, along - half)[:, ::-1]),
            ]
        return np.concatenate(parts, dtype=np.int32)

    return curve(width, height) if width >= height else curve(height, width)[:, ::-1]


def _even_half(length: int) -> int:
    half = length // 2
    return half + (half % 2 and length > 2)


SolutionRows = NDArray[np.int32]

GROUND: RGB = (18, 20, 25)  # on white, the palest pieces would vanish when they are small
LETTERING: RGB = (225, 228, 234)


@dataclass(frozen=True)
class PosterContent:
    """The solutions on a poster. Each is a row of indices into `regions`, padded with -1."""

    bare: Scene  # the board with its givens
    regions: list[Region]
    rows: SolutionRows
    caption: str
    colors_repeat: bool  # so that only outlines can tell some pieces apart

    def gap(self, cell: int) -> int:
        """The pixels between two solutions, which must be more than between two layers."""
        return cell * (3 if any(layer for _, _, layer in self.bare.cells) else 1)


class PosterLayout(NamedTuple):
    """A grid of equal places, centred on a page of the aspect ratio asked for."""

    width: int
    height: int
    left: int
    top: int
    columns: int
    rows: int
    pitch: tuple[int, int]  # from one place to the next
    caption_size: int

    def places(self, count: int) -> Points:
        """Each solution's column and row. Any places to spare are at the end of the last row."""
        curve = filling_curve(self.columns, self.rows)
        places: Points = curve[curve[:, 1] * self.columns + curve[:, 0] < count]
        return places

    @property
    def caption_centre(self) -> tuple[int, int]:
        return self.width // 2, self.top + self.rows * self.pitch[1] + self.caption_size


def poster_layout(
    count: int, size: tuple[int, int], gap: int, aspect: float, caption: str
) -> PosterLayout:
    """The smallest page for that many drawings of that width and height."""
    across, down = size[0] + gap, size[1] + gap

    def layout(columns: int) -> PosterLayout:
        rows = -(-count // columns)
        inner = columns * across - gap, rows * down - gap
        text = max(11, int(min((inner[0] * inner[1]) ** 0.5 / 60, inner[0] / len(caption) * 1.4)))
        needed = max(inner[0], int(0.7 * text * len(caption))), inner[1] + 2 * text + gap
        margin = text + gap
        height = ceil(max(needed[1] + 2 * margin, (needed[0] + 2 * margin) / aspect))
        width = round(height * aspect)
        left, top = (width - inner[0]) // 2, (height - needed[1] + text // 2) // 2
        return PosterLayout(width, height, left, top, columns, rows, (across, down), text)

    guess = (count * aspect * down / across) ** 0.5
    tried = range(max(1, min(int(guess * 0.9) - 1, count)), min(int(guess * 1.1) + 3, count) + 1)
    return min(map(layout, tried), key=lambda candidate: candidate.height)
