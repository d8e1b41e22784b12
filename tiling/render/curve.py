"""A space-filling curve for any rectangle.

This is Hilbert's curve as Jakub Červený generalised it: a long rectangle is cut in two, and any
other in three, at even lengths so that each part can end beside the start of the next.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.int32]


def filling_curve(width: int, height: int) -> Points:
    """Every (x, y) of the rectangle once, each touching the one before."""

    @cache
    def curve(along: int, across: int) -> Points:
        """From (0, 0) to (along - 1, 0)."""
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
