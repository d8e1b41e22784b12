"""Builds a pattern database with numpy, a level at a time; see core/npuzzle_patterns.c."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tiling.motion.npuzzle.puzzle import neighbours

UNREACHED = 255  # the entry of an index at which two tiles would share a cell


def build_pattern(
    rows: int, columns: int, homes: bytes, on_entries: Callable[[int], None]
) -> bytes:
    """The table for the tiles with these home cells; the blank's home is the last cell."""
    cells = rows * columns
    touching = np.zeros(1, np.uint16)  # for each set of cells, the cells next to one of them
    for around in neighbours(rows, columns):
        touching = np.concatenate([touching, touching | np.uint16(sum(1 << c for c in around))])
    bit = (1 << np.arange(cells)).astype(np.uint16)
    beyond = np.pad(bit, cells)  # no bit for a step off either end
    shifts = range(0, 4 * len(homes), 4)

    table = np.full(16 ** len(homes), UNREACHED, np.uint8)
    seen, arrived = np.zeros((2, len(table)), np.uint16)
    arrived[sum(home << shift for home, shift in zip(homes, shifts, strict=True))] = bit[-1]
    level = filled = 0
    while len(indices := np.flatnonzero(arrived & ~seen)):
        taken = np.bitwise_or.reduce([bit[indices >> shift & 15] for shift in shifts])
        regions = _flooded(arrived[indices] & ~seen[indices], ~taken, touching)
        new = indices[seen[indices] == 0]
        table[new] = level
        seen[indices] |= regions
        level, filled = level + 1, filled + len(new)
        for shift in shifts:
            on_entries(filled)
            origins = indices >> shift & 15
            ways = touching[bit[origins]] & regions
            for step in (-columns, -1, 1, columns):
                able = np.flatnonzero(ways & beyond[cells + step :][origins])
                arrived[indices[able] + (step << shift)] |= bit[origins[able]]
    return table.tobytes()


def _flooded(
    regions: NDArray[np.uint16], free: NDArray[np.uint16], touching: NDArray[np.uint16]
) -> NDArray[np.uint16]:
    while ((grown := regions | touching[regions] & free) != regions).any():
        regions = grown
    return regions
