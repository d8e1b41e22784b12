"""Why `matrix @ x = wanted` has no solution in whole numbers, or none that is not negative.

Both methods suggest values for the rows. They work in machine numbers, and may be wrong.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LARGEST_ENTRY = 2**30  # so that a product fits in 64 bits
TOLERANCE = 1e-7
LARGEST_DENOMINATOR = 1000
PIVOTS_PER_ROW = 8  # after which the simplex method gives up


def divisibilities(matrix: Array) -> Iterator[tuple[list[int], int]]:
    """Values for the rows, each with a number that then divides the value of every column.

    They are the row operations that make the matrix diagonal, as for Smith's normal form, and its
    diagonal. Together they rule out every vector that is no whole combination of the columns.
    """
    rows, columns = matrix.shape
    work = np.hstack([matrix, np.eye(rows, dtype=np.int64)])
    for done in range(rows):
        rest = work[done:]
        while len(nonzero := np.flatnonzero(rest[0, :columns])):
            column = nonzero[np.abs(rest[0, nonzero]).argmin()]
            pivot, others = rest[0, column], 1 + np.flatnonzero(rest[1:, column])
            if len(others):
                rest[others] -= np.outer(rest[others, column] // pivot, rest[0])
                if np.abs(rest[others]).max() > LARGEST_ENTRY:
                    return
            if len(left := others[rest[others, column] != 0]):
                rest[[0, left[0]]] = rest[[left[0], 0]]
            elif len(nonzero) > 1:  # the pivot is alone in its column, so only its row changes
                rest[0, :columns] %= pivot
                rest[0, column] = pivot
            else:
                break
        if (divisor := int(np.abs(rest[0, :columns]).sum())) != 1:
            yield rest[0, columns:].tolist(), divisor


def separation(matrix: Array, wanted: Array) -> list[int] | None:
    """Values for the rows under which no column is negative, and `wanted` is.

    By Farkas's lemma they exist if no sum of columns gives `wanted`, even in fractions. They are
    the prices at the end of the first phase of the simplex method. `wanted` has no negative entry.
    """
    rows, columns = matrix.shape
    table = np.hstack([matrix, np.eye(rows)])
    costs = np.concatenate([np.zeros(columns), np.ones(rows)])
    basis, inverse = np.arange(columns, columns + rows), np.eye(rows)
    # A little of every column, unevenly, breaks the ties on which the method could cycle.
    amounts = wanted + matrix.clip(0) @ (2 + np.sin(np.arange(columns))) * 1e-4 / (columns + 1)
    for _ in range(PIVOTS_PER_ROW * rows):
        prices = costs[basis] @ inverse
        gains = prices @ table - costs
        if gains[entering := int(gains.argmax())] < TOLERANCE:
            return _whole(-prices) if prices @ wanted > TOLERANCE else None
        change = inverse @ table[:, entering]
        if not len(falling := np.flatnonzero(change > TOLERANCE)):
            break
        leaving = falling[(amounts[falling] / change[falling]).argmin()]
        pivot, basis[leaving] = change[leaving], entering
        change[leaving] -= 1
        amounts -= change * amounts[leaving] / pivot
        inverse -= np.outer(change, inverse[leaving] / pivot)
    return None


def _whole(values: Array) -> list[int]:
    fractions = [Fraction(value).limit_denominator(LARGEST_DENOMINATOR) for value in values]
    scale = lcm(*(fraction.denominator for fraction in fractions))
    return [int(fraction * scale) for fraction in fractions]
