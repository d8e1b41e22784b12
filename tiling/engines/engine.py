"""What the three engines have in common."""

from abc import ABC, abstractmethod
from math import inf, log2
from typing import NamedTuple

# Solutions, as rows of `cover.longest_solution` option numbers (32 bits each) padded with -1.
Rows = bytes


class Search(ABC):
    """A search that runs in slices, so that its caller can report progress or stop."""

    finished = False
    solutions = 0  # weighted
    nodes = 0
    fraction = 0.0  # the estimated share of the work that is done

    @abstractmethod
    def advance(self) -> Rows:
        """Work for some hundredths of a second. A search that lists returns what it found."""


class Position(NamedTuple):
    """Where a depth-first search stands."""

    path: list[int]  # the options on the board
    item: int | None  # the item to serve next; None at a solution
    ways: int  # how many options that item had


class SteppableSearch(Search):
    """A depth-first search that can be followed option by option."""

    dead_ends = 0

    @abstractmethod
    def step(self, steps: int, until_solution: bool) -> Rows:
        """Put down or take up about that many options."""

    @abstractmethod
    def position(self) -> Position:
        """Where it stands now."""


def split_rows(rows: Rows, width: int) -> list[list[int]]:
    """Each row, padding included."""
    numbers = memoryview(rows).cast("i").tolist()
    return [numbers[start : start + width] for start in range(0, len(numbers), width)]


def log_sum(a: float, b: float) -> float:
    """Estimates outgrow a float, so they are kept as logarithms to base 2. This adds two."""
    high, low = max(a, b), min(a, b)
    return high if low == -inf else high + log2(1 + 2 ** (low - high))
