"""Random choices that a seed repeats under every version of Python."""

import math
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Python promises that `random()` will never change, but not so `choice` and `shuffle`."""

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
