"""Several methods of finding one solution, run in turns.

Turns are measured in work and never by a clock, so the same method wins on every machine.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

LEAST_WORK = 1000  # of a step, so that no method can keep the turn


class Step(NamedTuple):
    """A little of one method's search."""

    work: float  # roughly in nanoseconds
    found: list[int] | None = None  # a solution's options
    final: bool = False  # with no solution: there is none. With one: a listing can take over


@dataclass
class _Method:
    steps: Iterator[Step]
    share: float
    due: float


class Turns:
    """The steps of all the methods. Each gets work in proportion to its share, until it ends.

    `work` is what a method with a share of 1 has had.
    """

    def __init__(self) -> None:
        self.work = 0.0
        self._methods: list[_Method] = []

    def add(self, steps: Iterator[Step], share: float, start: float = 0) -> None:
        """Let a method join in, now or once `work` has reached `start`."""
        self._methods.append(_Method(steps, share, max(start, self.work)))

    def __iter__(self) -> Iterator[Step]:
        while self._methods:
            method = min(self._methods, key=lambda each: each.due)
            self.work = method.due
            if (step := next(method.steps, None)) is None:
                self._methods.remove(method)
            else:
                method.due += max(step.work, LEAST_WORK) / method.share
                yield step
