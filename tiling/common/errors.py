"""The two ways a call ends early, and the checks of a call's arguments."""

from typing import Any


class PuzzleError(ValueError):
    """Bad input. The message names the cause and is fit to show to a user."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a long call. `result` holds what had been found by then."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


def check_kind(value: object, kind: type, maker: str = "tiling.load") -> None:
    """Refuse, say, a name or DLX text where a puzzle is needed. `maker` gives the right kind."""
    if not isinstance(value, kind):
        raise PuzzleError(f"expected {kind.__name__}, as from {maker}, not {type(value).__name__}")


def check_whole(name: str, value: object, least: int) -> None:
    """Refuse anything but a whole number from `least`."""
    if not isinstance(value, int) or value < least:
        raise PuzzleError(f"{name} is a whole number, {least} or more, not {value!r}")


def check_limit(limit: int | None) -> None:
    """Refuse a limit on solutions that means nothing."""
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise PuzzleError(f"a limit is a whole number from 1, not {limit!r}")
