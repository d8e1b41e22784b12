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
        self._stride = float(_EXACT_STEPS)

    def run(
        self, seconds: float, steps: float = float("inf"), until_solution: bool = False
    ) -> None:
        """Take that many steps, or as many as there is time for."""
        now = time.perf_counter()
        deadline, found = now + seconds, self.view.solutions
        while steps >= 1 and not self.view.finished:
            stride = max(1, int(min(steps, self._stride * min((deadline - now) / SLICE, 1))))
            self.walk.advance(stride, until_solution)
            self.view = self.walk.view()
            steps -= stride
            before, now = now, time.perf_counter()
            if until_solution and self.view.solutions > found:
                return
            # Growth is gradual, since the last steps may have been unusually cheap.
            fitting = stride * SLICE / max(now - before, 1e-6)
            self._stride = max(1.0, min(fitting, max(2 * stride, self._stride)))
            if now > deadline - SLICE / 5:
                return

    def seek(self, seconds: float, exactly: bool) -> None:
        """Run until a solution. In large strides mask may pass several; `exactly` is slower."""
        deadline, found = time.perf_counter() + seconds, self.view.solutions
        if not exactly:
            self.run(seconds, until_solution=True)
            return
        while time.perf_counter() < deadline and not self.view.finished:
            self.run(SLICE, _EXACT_STEPS, until_solution=True)
            if self.view.solutions > found:
                return
