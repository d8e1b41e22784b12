"""Following a search while it runs, and giving up on it."""

from tiling.common.monitor import Progress, ProgressCallback
from tiling.motion import compiled


class Tally:
    """Takes a search's count of positions, keeps it for the answer, and tells `progress`."""

    def __init__(self, progress: ProgressCallback | None) -> None:
        self.count = 0
        self._progress = progress

    def __call__(self, count: int) -> None:
        self.count = count
        if self._progress:
            self._progress(Progress(None, count))

    def share(self, fraction: float) -> None:
        """Report work whose size is known."""
        if self._progress:
            self._progress(Progress(fraction))


class OutOfPatience(Exception):
    """A search took longer than a player should wait between two keys."""


def brief_patience(positions: int) -> ProgressCallback:
    """A callback that ends a search at this many positions, or a tenth as many in Python."""

    def check(progress: Progress) -> None:
        if progress.found > (positions if compiled.AVAILABLE else positions // 10):
            raise OutOfPatience

    return check
