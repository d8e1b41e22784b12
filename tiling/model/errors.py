"""The two ways a call ends early."""

from typing import Any


class PuzzleError(ValueError):
    """Bad input. The message names the cause and is fit to show to a user."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a long call. `result` holds what had been found by then."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result
