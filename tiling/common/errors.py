"""The two ways a call ends early, and the checks of a call's arguments."""

from typing import Any, NamedTuple


class Remark(NamedTuple):
    """Something wrong with an input, or worth a note, and where it is."""

    cause: str
    line: int | None = None
    source: str = ""  # a file, an option or a key

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.source, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.cause}" if place else self.cause


class PuzzleError(ValueError):
    """Bad input. The message names the cause and is fit to show to a user."""

    def __init__(self, cause: str, line: int | None = None, source: str = "") -> None:
        self.remark = Remark(cause, line, source)
        super().__init__(str(self.remark))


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
