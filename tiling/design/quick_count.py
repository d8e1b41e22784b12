"""Quick questions about many small boards of one arena: about how many tilings, and exactly."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

try:
    from tiling.design import _native
except ImportError:
    COMPILED = False
else:
    COMPILED = True


class Option(NamedTuple):
    """A placement: its cells' bits, ascending, and its piece's number."""

    cells: tuple[int, ...]
    piece: int

    @property
    def mask(self) -> int:
        return sum(1 << cell for cell in self.cells)


class Candidate(NamedTuple):
    """The mask of the cells to be covered, and the fewest and most copies of each piece."""

    free: int
    least: tuple[int, ...]
    most: tuple[int, ...]


class Counted(NamedTuple):
    """How many tilings were found, in how many steps, and the option numbers of the first few."""

    found: int
    steps: int
    tilings: list[list[int]]


class Tally(Protocol):
    """The headers of native/count.c and native/estimate.c explain the methods."""

    def count(self, candidate: Candidate, limit: int, patience: int, keep: int) -> Counted:
        """Stops at `limit` tilings or after `patience` steps, and lists `keep` tilings."""

    def estimate(self, candidate: Candidate) -> tuple[float, int]:
        """Bits that rise with the count, -inf if it is surely 0; and how many options fit."""


def new_tally(options: Sequence[Option], cells: int, pieces: int) -> Tally:
    """The compiled one if there is one."""
    if COMPILED:
        return CompiledTally(options, cells, pieces)
    from tiling.design.plain_tally import PlainTally

    return PlainTally(options)


class CompiledTally:
    def __init__(self, options: Sequence[Option], cells: int, pieces: int) -> None:
        packed = array("i")
        for covered, piece in options:
            packed.extend((piece, len(covered), *covered))
        self._arena = _native.prepare(packed.tobytes(), cells, pieces)
        self._length = (cells + 7) // 8

    def count(self, candidate: Candidate, limit: int, patience: int, keep: int) -> Counted:
        found, steps, listed = _native.count(self._question(candidate), limit, patience, keep)
        tilings: list[list[int]] = [[]]
        for number in array("i", listed):
            if number < 0:
                tilings.append([])
            else:
                tilings[-1].append(number)
        return Counted(found, steps, tilings[:-1])

    def estimate(self, candidate: Candidate) -> tuple[float, int]:
        return _native.estimate(self._question(candidate))

    def _question(self, candidate: Candidate) -> tuple[object, bytes, bytes, bytes]:
        free, least, most = candidate
        return self._arena, free.to_bytes(self._length, "little"), _packed(least), _packed(most)


@lru_cache(maxsize=4)
def _packed(numbers: tuple[int, ...]) -> bytes:
    return array("i", numbers).tobytes()
