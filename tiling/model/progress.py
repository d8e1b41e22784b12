"""What a long call tells its `progress` callback."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Progress:
    """`fraction` is the estimated share of the work done, if known; `found` the results so far.

    `warning` is something that the user should know before the call ends.
    An exception raised by the callback stops the call and reaches its caller.
    """

    fraction: float | None
    found: int = 0
    warning: str | None = field(default=None, kw_only=True)


ProgressCallback = Callable[[Progress], None]
