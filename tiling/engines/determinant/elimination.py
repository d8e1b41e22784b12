"""The determinant of a sparse matrix of whole numbers, by elimination along a front.

Read each row as an equation, and each column as an unknown. The rows so far leave some unknowns
*free*, and fix the others as sums of those; only the unknowns that a later row names are kept. A
row that names a new unknown simply fixes it, which on a grid is nearly every row. Any other row
removes a free unknown from all the sums, by a step of Bareiss's method: its divisions are exact,
and every number is a minor of the matrix, so none grows much beyond the determinant.
"""

from collections.abc import Generator, Iterator, Sequence
from math import inf, log2

Row = dict[int, int]  # the entries that are not 0, by column

# In nanoseconds: an operation on Python's integers, and each product of two of their digits.
OPERATION, DIGIT_PRODUCT = 100, 3
DIGITS_PER_ROW = 0.03  # by which the minors of a grid's matrix grow


def _steps(rows: Sequence[Row]) -> Iterator[tuple[Row, list[int], list[int]]]:
    """Each row, with the columns that no earlier row has, and those that no later row has."""
    last = {column: index for index, row in enumerate(rows) for column in row}
    seen: set[int] = set()
    for index, row in enumerate(rows):
        yield row, [c for c in row if c not in seen], [c for c in row if last[c] == index]
        seen.update(row)


def row_work(rows: Sequence[Row]) -> Iterator[float]:
    """About how many nanoseconds each row takes."""
    free = kept = 0
    for index, (row, new, done) in enumerate(_steps(rows)):
        free, kept = max(0, free + len(new) - 1), kept + len(new) - len(done)
        digits = DIGITS_PER_ROW * index
        sums = (free + 10) * len(row) * (OPERATION + digits)
        yield sums if new else sums + free * kept * (2 * OPERATION + DIGIT_PRODUCT * digits**2)


def work(rows: Sequence[Row]) -> float:
    """About how many nanoseconds the determinant takes."""
    return sum(row_work(rows))


def determinant(rows: Sequence[Row]) -> Generator[int, None, int]:
    """Returns the determinant's absolute value. Meanwhile it often yields the row it is at."""
    minor, free = 1, 0
    sums: dict[int, list[int]] = {}  # each unknown times `minor`; zeros at the end are left off
    for index, (row, new, done) in enumerate(_steps(rows)):
        yield index
        for column in new:
            sums[column] = [0] * free + [minor]
            free += 1
        equation = [0] * free
        for column, entry in row.items():
            own = sums[column]
            equation[: len(own)] = [a + entry * b for a, b in zip(equation, own, strict=False)]
        for column in done:
            del sums[column]
        place = next((place for place in reversed(range(free)) if equation[place]), None)
        if place is None:
            return 0
        pivot, free = equation.pop(place), free - 1
        if pivot < 0:
            pivot, equation = -pivot, [-value for value in equation]
        for column, own in sums.items():
            factor = own.pop(place) if place < len(own) else 0
            if factor and pivot == minor == factor:
                sums[column] = [a - b for a, b in zip(_padded(own, free), equation, strict=True)]
            elif factor or pivot != minor:
                pairs = zip(_padded(own, free), equation, strict=True)
                sums[column] = [(pivot * a - factor * b) // minor for a, b in pairs]
                yield index
        minor = pivot
    return minor


def _padded(values: list[int], length: int) -> list[int]:
    return values + [0] * (length - len(values))


def log_determinant(rows: Sequence[Row]) -> float:
    """The logarithm to base 2 of that value: the same method in floats, on the largest pivots."""
    import numpy as np  # a heavy library

    total, columns, sums = 0.0, list[int](), np.zeros((0, 0))
    for row, new, done in _steps(rows):
        grown = np.zeros((len(sums) + len(new), sums.shape[1] + len(new)))
        grown[: len(sums), : sums.shape[1]] = sums
        grown[len(sums) :, sums.shape[1] :] = np.eye(len(new))
        columns += new
        equation = np.array([*row.values()]) @ grown[[columns.index(column) for column in row]]
        if not equation.any():
            return -inf
        place = int(np.abs(equation).argmax())
        total += log2(abs(equation[place]))
        for column in done:  # the last one takes its place
            index = columns.index(column)
            grown[index], columns[index] = grown[-1], columns[-1]
            grown, columns = grown[:-1], columns[:-1]
        grown -= np.outer(grown[:, place], equation / equation[place])
        grown[:, place] = grown[:, -1]
        sums = grown[:, :-1]
    return total
