"""Runs a walk for a given time, when the cost of a step is not known in advance."""

import time

from tiling.solve.walk import View, Walk

LONGEST_SLICE = 0.1  # seconds in one call of the engine


class Pacer:
    """Learns the engine's rate, and calls it seldom: mask is far faster in long strides."""

    def __init__(self, walk: Walk) -> None:
        self.walk = walk
        self.view: View = walk.view()
        self._rate = 1000.0  # steps to a second of processor time

    def run(
        self, seconds: float, steps: float = float("inf"), until_solution: bool = False
    ) -> None:
        """Take that many steps, or as many as there is time for."""
        deadline, found = time.perf_counter() + seconds, self.view.solutions
        length = min(seconds, LONGEST_SLICE)
        while steps >= 1 and not self.view.finished:
            fitting = self._rate * length
            stride, started = max(1, int(min(steps, fitting))), time.thread_time()
            self.walk.advance(stride, until_solution)
            taken = max(time.thread_time() - started, 1e-6)
            self.view = self.walk.view()
            steps -= stride
            if until_solution and self.view.solutions > found:
                return
            if stride >= fitting - 1 or taken > length:
                # Growth is gradual, since the last steps may have been unusually cheap.
                self._rate = min((self._rate + stride / taken) / 2, 2 * self._rate)
            if time.perf_counter() > deadline - length / 3:
                return
