"""Progress reports and time limits for a long run of short searches."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf

from tiling.common.monitor import Progress, ProgressCallback


class _Overdue(Exception):
    """The block's time is up."""


class Pulse:
    """Call it at any rate: it passes `report` on about twenty times a second, and may raise."""

    INTERVAL = 0.05

    def __init__(self, progress: ProgressCallback | None) -> None:
        self.report = Progress(None)
        self._progress = progress
        self._due = 0.0
        self._deadline = inf

    def __call__(self, _: Progress | None = None) -> None:
        now = time.monotonic()
        if now >= self._deadline:
            raise _Overdue
        if self._progress and now >= self._due:
            self._due = now + self.INTERVAL
            self._progress(self.report)

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        """A block that is abandoned at the first pulse after that long."""
        before = self._deadline
        self._deadline = min(before, time.monotonic() + seconds)
        try:
            with suppress(_Overdue):
                yield
        finally:
            self._deadline = before
