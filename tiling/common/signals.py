"""Handlers for the signals that end a run."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

# Besides Ctrl-C. SIGBREAK is Ctrl-Break on Windows, or the closing of its console.
ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGBREAK")


@contextmanager
def interrupting_signals() -> Iterator[None]:
    """Inside it the signals that would end the process raise KeyboardInterrupt."""
    with ExitStack() as handlers:
        for name in ENDING_SIGNALS:
            handlers.enter_context(handled(name, signal.default_int_handler))
        yield


@contextmanager
def handled(name: str, handler: Callable[[int, FrameType | None], object] | int) -> Iterator[None]:
    """A block in which a signal has this handler.

    It leaves alone a signal that the system lacks or that `nohup` has switched off, and does
    nothing off the main thread, which no signal reaches.
    """
    number = getattr(signal, name, None)
    on_main_thread = threading.current_thread() is threading.main_thread()
    if number is None or not on_main_thread or signal.getsignal(number) in (signal.SIG_IGN, None):
        yield
        return
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)


@contextmanager
def signals_held() -> Iterator[None]:
    """A block that must not be left half done. A signal that comes in it is raised at its end."""
    held: list[int] = []
    with ExitStack() as handlers:
        for name in ("SIGINT", *ENDING_SIGNALS):
            handlers.enter_context(handled(name, lambda number, _: held.append(number)))
        yield
    if held:
        signal.raise_signal(held[0])
