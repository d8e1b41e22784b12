"""One solution of each symmetry class, from a stream of all solutions, in constant memory.

A solution is *canonical* if its sorted options come first among those of its images. Each class has
exactly one, so passing on the canonical solutions needs no memory at all. But a search too large to
finish may never reach a canonical one. So the first classes are passed on as they are met, and
remembered.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from tiling.cover.cover import Cover
from tiling.cover.orbits import SymmetryGroup
from tiling.engines.engine import Rows
from tiling.search.arrays import Array, as_matrix

REMEMBERED_BYTES = 2**23
BYTES_PER_CLASS = 100  # in a set, besides the options themselves


def one_of_each_class(found: Iterable[Rows], cover: Cover, group: SymmetryGroup) -> Iterator[Rows]:
    """`found` must hold each solution at most once."""
    options = range(len(cover.options))
    # The last entry of a table is for the padding, -1.
    tables = [np.array([*group.images(each, options), -1], np.int32) for each in group.permutations]
    room = REMEMBERED_BYTES // (4 * cover.longest_solution + BYTES_PER_CLASS)
    remembered: set[bytes] = set()
    remembering = True
    for rows in found:
        matrix = as_matrix(rows, cover)
        canonical = _canonical(matrix, tables)
        keep = (np.sort(matrix) == canonical).all(axis=1)
        # All of a batch is remembered or none, so that no class is half met.
        remembering = remembering and len(remembered) < room
        for index in range(len(matrix)) if remembering else np.flatnonzero(keep):
            keep[index] = (form := canonical[index].tobytes()) not in remembered
            if remembering:
                remembered.add(form)
        yield matrix[keep].tobytes()


def _canonical(matrix: Array, tables: list[Array]) -> Array:
    """For each row, the least of its sorted images."""
    least, rows = np.sort(matrix), np.arange(len(matrix))
    for table in tables[1:]:
        image = np.sort(table[matrix])
        first_difference = (image != least).argmax(axis=1)
        less = image[rows, first_difference] < least[rows, first_difference]
        least[less] = image[less]
    return least
