"""Random choices that a seed repeats under every version of Python.

The rule for seeds: every seed repeats on any machine with the same version of Python. Python
promises the same numbers in later versions only for `random()`, and not for `choice`, `sample` or
`shuffle`. So whatever has its seeds published, as the catalogue's designs do, uses `StableRandom`;
the rest, such as challenges and random solutions, uses `random.Random`.
"""

import math
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class StableRandom:
    """A generator that draws on `random.Random.random` alone."""

    def __init__(self, seed: int) -> None:
        self._generator = random.Random(seed)

    def fraction(self) -> float:
        return self._generator.random()

    def pick(self, things: Sequence[T]) -> T:
        return things[int(self._generator.random() * len(things))]

    def shuffled(self, things: Iterable[T]) -> list[T]:
        return sorted(things, key=lambda _: self._generator.random())

    def exponential(self) -> float:
        """With a mean of 1."""
        return -math.log(1 - self._generator.random())
