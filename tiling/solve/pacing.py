"""Runs a walk for a given time, when the cost of a step is not known in advance."""

import time

from tiling.solve.walk import View, Walk

SLICE = 0.03  # seconds that one call of the engine should take
_EXACT_STEPS = 16  # few enough for any engine to take them one by one


class Pacer:
    """Learns how many steps fit in a slice of time."""

    def __init__(self, walk: Walk) -> None:
        self.walk = walk
        self.view: View = walk.view()
        self._stride = _EXACT_STEPS

    def run(
        self, seconds: float, steps: float = float("inf"), until_solution: bool = False
    ) -> None:
        """Take that many steps, or as many as there is time for."""
        start = now = time.perf_counter()
        found = self.view.solutions
        while steps >= 1 and not self.view.finished and now - start < seconds - SLICE / 2:
            stride = int(min(steps, self._stride))
            self.walk.advance(stride, until_solution)
            self.view = self.walk.view()
            steps -= stride
            before, now = now, time.perf_counter()
            if until_solution and self.view.solutions > found:
                return
            fitting = int(stride * SLICE / max(now - before, 1e-6))
            if stride == self._stride or now - before > SLICE:
                # Growth is gradual, since the last steps may have been unusually cheap.
                self._stride = max(1, min(fitting, 2 * stride))

    def seek(self, seconds: float, exactly: bool) -> None:
        """Run until a solution. In large strides mask may pass several; `exactly` is slower."""
        deadline, found = time.perf_counter() + seconds, self.view.solutions
        if not exactly:
            self.run(seconds, until_solution=True)
            return
        while time.perf_counter() < deadline and not self.view.finished:
            self.run(2 * SLICE, _EXACT_STEPS, until_solution=True)
            if self.view.solutions > found:
                return
