"""Workers: threads, processes or a Dask cluster, behind one interface."""

import os
import queue
import signal
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, Self, TypeVar

from tiling.common.errors import PuzzleError
from tiling.common.monitor import Monitor

POLL_SECONDS = 0.05  # how long `next_result` waits, and so how often its caller can report
ORPHAN_SECONDS = 0.2  # between a worker process's checks that its parent lives
MOST_PROCESSES_ON_WINDOWS = 60  # it can wait for no more at once

Argument = TypeVar("Argument")
Result = TypeVar("Result")


class Call(NamedTuple):
    """A function of this package, with its argument.

    In a thread it reports to `monitor`. In another process it has a copy, which no one reads.
    """

    function: Callable[[Any, Monitor], Any]
    argument: Any
    monitor: Monitor

    def run(self) -> Any:
        return self.function(self.argument, self.monitor)


class WorkerLost(Exception):
    """A call's result is gone, and the call can be made again."""


class Workers(ABC, Generic[Argument, Result]):
    """Runs calls side by side. Leaving its `with` block stops those that have not finished."""

    calls_per_worker = 1  # of its `slots`; any beyond the first wait in a queue

    def __init__(self) -> None:
        self._calls: dict[Any, Call] = {}  # by future
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()

    @abstractmethod
    def slots(self) -> int:
        """How many calls to have under way."""

    def submit(self, function: Callable[[Argument, Monitor], Result], argument: Argument) -> None:
        """Start a call."""
        call = Call(function, argument, Monitor())
        future = self._start(call)
        self._calls[future] = call
        future.add_done_callback(self._finished.put)

    def under_way(self) -> list[Call]:
        """The calls whose results have not been taken."""
        return list(self._calls.values())

    def next_result(self) -> tuple[Argument, Result] | None:
        """The argument and the result of a call, if one finishes within a moment."""
        try:
            future = self._finished.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return None
        call = self._calls.pop(future)
        try:
            return call.argument, self._result(future)
        except WorkerLost:
            self.submit(call.function, call.argument)
            return None

    def __enter__(self) -> Self:
        return self

    @abstractmethod
    def __exit__(self, *_: object) -> None: ...

    @abstractmethod
    def _start(self, call: Call) -> Any:
        """A future for the call, with `add_done_callback`."""

    def _result(self, future: Any) -> Any:
        return future.result()


class Threads(Workers[Argument, Result]):
    """Workers in this process, for compiled code that runs without the interpreter's lock."""

    def __init__(self, count: int) -> None:
        from concurrent.futures import ThreadPoolExecutor  # start-up: it imports logging

        super().__init__()
        self._count, self._pool = count, ThreadPoolExecutor(count)

    def slots(self) -> int:
        return self._count

    def _start(self, call: Call) -> Any:
        return self._pool.submit(call.run)

    def __exit__(self, *_: object) -> None:
        for call in self.under_way():
            call.monitor.cancel()
        self._pool.shutdown(cancel_futures=True)


class Processes(Workers[Argument, Result]):
    """Workers in other processes, for Python code.

    They are loky's, because multiprocessing would run the user's script again in each.
    """

    def __init__(self, count: int) -> None:
        from multiprocessing import resource_tracker  # start-up: a count has no use for it

        import loky  # a heavy library

        super().__init__()
        if sys.platform == "win32":
            count = min(count, MOST_PROCESSES_ON_WINDOWS)
        self._count, self._broken = count, loky.BrokenProcessPool
        self._pool = loky.ProcessPoolExecutor(count, initializer=_serve, initargs=(os.getpid(),))
        if os.name == "posix":  # loky would start it below, and starting it unblocks Ctrl-C
            resource_tracker.ensure_running()
        # Ctrl-C reaches the whole process group. The first call starts the workers, which inherit
        # the block and so leave it to us even while they start up.
        with _sigint_blocked():
            self._pool.submit(int)

    def slots(self) -> int:
        return self._count

    def _start(self, call: Call) -> Any:
        return self._unless_broken(self._pool.submit, call.run)

    def _result(self, future: Any) -> Any:
        return self._unless_broken(future.result)

    def _unless_broken(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except self._broken:
            raise PuzzleError("a search process ended early") from None

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(kill_workers=True)


def python_workers(count: int) -> Workers[Any, Any]:
    """Processes; or threads in a daemonic process, such as a pool's, which may have no children."""
    import multiprocessing  # start-up: a count has no use for it

    return Threads(count) if multiprocessing.current_process().daemon else Processes(count)


@contextmanager
def _sigint_blocked() -> Iterator[None]:
    """A block during which Ctrl-C waits, where the system can make it. Ignoring would lose it."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: int) -> None:
    """Set up a worker process: it ignores Ctrl-C, and ends if its parent is killed."""
    from multiprocessing import parent_process  # start-up: a count has no use for it

    def end_with_parent() -> None:
        if sys.platform == "win32" and (process := parent_process()):
            process.join()  # there an orphan keeps its parent's id
            os._exit(1)
        while os.getppid() == parent:
            time.sleep(ORPHAN_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
