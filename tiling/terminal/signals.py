"""Signals that end a run, made to leave it in good order."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType


@contextmanager
def interrupting_signals() -> Iterator[None]:
    """Inside it SIGTERM and SIGHUP raise KeyboardInterrupt."""
    interrupt = signal.default_int_handler
    with handled("SIGTERM", interrupt), handled("SIGHUP", interrupt):
        yield


@contextmanager
def handled(name: str, handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    """Leaves alone a signal that the system lacks, or that `nohup` has switched off."""
    number = getattr(signal, name, None)
    if number is None or signal.getsignal(number) == signal.SIG_IGN:
        yield
        return
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)


@contextmanager
def signals_held() -> Iterator[None]:
    """A second Ctrl-C must not leave the terminal half restored."""
    held: list[int] = []
    with ExitStack() as handlers:
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            handlers.enter_context(handled(name, lambda number, _: held.append(number)))
        yield
    if held:
        signal.raise_signal(held[0])
