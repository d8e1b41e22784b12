"""The loop behind `tiling watch`: search for a while, draw what it has come to, read the keys."""

import time
from collections import deque

from tiling.model.puzzle import Puzzle
from tiling.search.trace import Pacer
from tiling.terminal.screen import Screen
from tiling.terminal.watch.display import Display, Status

FLAT_OUT = float("inf")
SPEEDS = (1, 2, 5, 10, 20, 50, 200, 1000, 10_000, 100_000, FLAT_OUT)  # steps a second
FRAME = 1 / 30  # seconds
_DRAWING_SHARE = 0.1  # of the time, at most, when flat out: a slow terminal gets fewer frames
_LONGEST_FRAME = 0.4  # seconds, so that keys are still answered
_BROWSING_JUMPS = {
    **dict.fromkeys(("right", "l"), 1),
    **dict.fromkeys(("left", "h"), -1),
    "pagedown": 100,
    "pageup": -100,
    "end": 10**18,
    "home": -(10**18),
}


class Watch:
    """One search on one screen."""

    def __init__(self, screen: Screen, puzzle: Puzzle, pacer: Pacer, speed: float) -> None:
        self._screen, self._pacer = screen, pacer
        self._display = Display(puzzle, pacer.trace, screen.caps)
        self._status = Status(speed)
        self._owed = 0.0  # steps that are due and not yet taken
        self._drawing_time = 0.0
        self._samples: deque[tuple[float, int]] = deque()  # of the last second: time and nodes

    def run(self, wait_at_end: bool) -> None:
        """Until the viewer quits, or the search ends and there is no need to wait."""
        status, clock = self._status, time.perf_counter()
        self._draw()
        while wait_at_end or not self._pacer.view.finished:
            was_running = self._running
            event = self._screen.read(self._idle_time(clock) if was_running else None)
            if not was_running:
                clock = time.perf_counter()
            while event:
                if not self._press(event.key):
                    return
                event = self._screen.read(0)
            before, clock = clock, time.perf_counter()
            if was_running:
                status.elapsed += clock - before
                self._measure_rate()
            if self._running:
                self._search(clock - before)
            if self._pacer.view.finished and was_running:
                status.elapsed += time.perf_counter() - clock
                status.rate = self._pacer.view.nodes / status.elapsed
            self._draw()

    @property
    def _running(self) -> bool:
        status = self._status
        return not (status.paused or status.browsing is not None or self._pacer.view.finished)

    def _idle_time(self, frame_start: float) -> float:
        """How long to wait for a key before the next frame."""
        if self._status.speed == FLAT_OUT or self._status.seeking:
            return 0
        return max(0, frame_start + FRAME - time.perf_counter())

    def _search(self, since_last: float) -> None:
        status, pacer = self._status, self._pacer
        budget = min(
            max(FRAME - self._drawing_time, self._drawing_time / _DRAWING_SHARE), _LONGEST_FRAME
        )
        if status.seeking:
            found = pacer.view.solutions
            pacer.run(budget, until_solution=True)
            if pacer.view.solutions > found or pacer.view.finished:
                status.seeking, status.paused = False, True
        elif status.speed == FLAT_OUT:
            pacer.run(budget)
        else:
            steps, self._owed = divmod(self._owed + status.speed * min(since_last, 0.25), 1)
            pacer.run(FRAME, steps)

    def _measure_rate(self) -> None:
        now, nodes, samples = self._status.elapsed, self._pacer.view.nodes, self._samples
        samples.append((now, nodes))
        while len(samples) > 2 and now - samples[1][0] > 1:
            samples.popleft()
        if now - samples[0][0] > 0.2:
            self._status.rate = (nodes - samples[0][1]) / (now - samples[0][0])

    def _draw(self) -> None:
        start, screen = time.perf_counter(), self._screen
        canvas = self._display.draw(screen.rows, screen.columns, self._pacer.view, self._status)
        if canvas:
            screen.show(canvas)
        else:
            screen.too_small()
        # Smoothed, and with no memory of the first frame, which makes the layout.
        spent = min(time.perf_counter() - start, 2 * self._drawing_time + 0.002)
        self._drawing_time += (spent - self._drawing_time) / 4

    def _press(self, key: str) -> bool:
        """Obey a key; returns False if it is time to leave."""
        status, key = self._status, key.lower()
        if key == "q" or (key == "escape" and status.browsing is None):
            return False
        if key == "b" or key in _BROWSING_JUMPS:
            self._browse(key)
        elif status.browsing is not None:
            if key in ("escape", " ", "enter"):
                status.browsing = None
        elif self._pacer.view.finished:
            return key == "resize"
        elif key in (" ", "p"):
            status.paused, status.seeking = not status.paused, False
        elif key in ("s", "."):
            status.paused, status.seeking = True, False
            self._pacer.run(FRAME, 1)
        elif key in ("n", "enter"):
            status.paused, status.seeking = False, True
        elif key in ("+", "=", "up"):
            status.speed = min((s for s in SPEEDS if s > status.speed), default=FLAT_OUT)
        elif key in ("-", "_", "down"):
            status.speed = max((s for s in SPEEDS if s < status.speed), default=SPEEDS[0])
        return True

    def _browse(self, key: str) -> None:
        status, last = self._status, self._pacer.trace.kept - 1
        if last < 0:
            return
        if status.browsing is None:
            status.browsing = 0 if key in ("right", "l", "home") else last
        elif key == "b":
            status.browsing = None
        else:
            status.browsing = min(max(status.browsing + _BROWSING_JUMPS[key], 0), last)
