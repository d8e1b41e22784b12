"""Work on a Dask cluster.

Functions travel by name, never as bytecode, which would crash another version of Python. A worker
is given work only once it has shown that it is *fit*: that it has our Python and our release.
"""

import logging
import pickle
import pkgutil
import platform
import signal
import time
import warnings
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from math import inf
from typing import Any, NamedTuple

from tiling import __version__
from tiling.common.errors import PuzzleError
from tiling.common.settings import thread_count
from tiling.common.signals import handled
from tiling.jobs.workers import Argument, Call, Result, WorkerLost, Workers

CONNECT_SECONDS = 3
ROSTER_SECONDS = 1  # between looks at which workers there are
RESTART_SECONDS = 5  # for the last fit worker to come back, before the unfit ones are an error
MOST_LOSSES = 5  # parts in a row that Dask gave up on because their workers kept dying
LOOPBACK = "127.0.0.1"
NOBODY = "no-worker-yet"  # to Dask, an empty list of workers means any worker


class UnfitWorkerWarning(UserWarning):
    """Some of a cluster's workers are left out."""


@contextmanager
def connect(
    address: str, workers: int | None = None, on_note: Callable[[str], None] | None = None
) -> Iterator[Any]:
    """A Dask client for a scheduler's address, or for `local` workers that end with the block.

    Inside the block `on_note` is given the text of each warning.
    """
    try:
        import distributed  # a heavy library
    except ImportError:
        raise PuzzleError(
            'a cluster needs Dask: in the source folder, run pip install ".[cluster]"'
        ) from None
    dask: Any = distributed
    with ExitStack() as cleanup:
        # Dask logs a traceback for each failure that we go on to report in one line.
        cleanup.callback(logging.disable, logging.root.manager.disable)
        logging.disable(logging.CRITICAL)
        cleanup.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore", dask.versions.VersionMismatchWarning)  # we name the worker
        if on_note:
            warnings.showwarning = lambda message, *_, **__: on_note(str(message))
        target = address
        if address.lower() == "local":
            target = cleanup.enter_context(_local_cluster(dask, thread_count(workers)))
        try:
            client = dask.Client(target, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            cause = error.__cause__ or error
            raise PuzzleError(f"cannot reach a Dask scheduler at {address}: {cause}") from None
        yield cleanup.enter_context(client)


def _local_cluster(dask: Any, workers: int) -> Any:
    # Ctrl-C reaches the whole process group. The workers inherit this, and leave it to us.
    with handled("SIGINT", signal.SIG_IGN):
        return dask.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host=LOOPBACK,
            scheduler_port=0,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": f"{LOOPBACK}:0", "dashboard": False},
            memory_limit=0,  # the engines keep to --memory themselves
            silence_logs=logging.CRITICAL,
        )


class _Packed(NamedTuple):
    """A compressed call, which runs when it is unpickled.

    A task is thus `pickle.loads` and some bytes, and the scheduler needs no copy of this package.
    """

    data: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return _run_packed, (__version__, self.data)


def _run_packed(version: str, data: bytes) -> Any:
    if version != __version__:  # a fit worker has just been replaced, at the same address
        raise PuzzleError(f"a worker has tiling {__version__}; every worker needs {version}")
    return pickle.loads(zlib.decompress(data)).run()


def _minor(python: str) -> str:
    return ".".join(python.split(".")[:2])


def _faults(client: Any, addresses: list[str]) -> dict[str, str | None]:
    """Why each worker is unfit, or None. One that does not answer is left out."""
    pythons = client.run(platform.python_version, workers=addresses, on_error="ignore")
    faults: dict[str, str | None] = {
        address: f"has Python {_minor(python)}"
        for address, python in pythons.items()
        if _minor(python) != _minor(platform.python_version())
    }
    if alike := [address for address in pythons if address not in faults]:
        asked = client.run(
            pkgutil.resolve_name, "tiling:__version__", workers=alike, on_error="return"
        )
        for address, version in asked.items():
            if isinstance(version, str):
                faults[address] = None if version == __version__ else f"has tiling {version}"
            elif not isinstance(version, OSError):
                faults[address] = "does not have tiling installed"
    return faults


def _described(faults: dict[str, str | None], workers: dict[str, Any]) -> str:
    parts = []
    for address, fault in sorted(faults.items()):
        name = workers[address]["name"]
        if fault:
            parts.append(f"worker {name if name == address else f'{name} at {address}'} {fault}")
    python = _minor(platform.python_version())
    return "; ".join([*parts, f"a worker needs Python {python} and tiling {__version__}"])


class Cluster(Workers[Argument, Result]):
    """The fit workers of a Dask client."""

    calls_per_worker = 2  # so that no worker waits for the network

    def __init__(self, client: Any) -> None:
        super().__init__()
        self._client = client
        self._losses = 0
        self._faults: dict[str, str | None] = {}  # by address, of the workers that were asked
        self._threads: dict[str, int] = {}  # of the fit ones
        self._allowed: dict[Any, set[str]] = {}  # by future: the workers that were fit at its start
        self._looked = self._last_hopeful = -inf
        self._look_at_workers()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            if self._client.status != "running":
                raise CancelledError
            yield
        except (OSError, CancelledError):
            raise PuzzleError("the connection to the Dask scheduler was lost") from None

    def _look_at_workers(self) -> None:
        """Ask those that have joined, and forget those that have left."""
        if time.monotonic() < self._looked + ROSTER_SECONDS:
            return
        with self._connected():
            workers = self._client.scheduler_info(n_workers=-1)["workers"]
            joined = [address for address in workers if address not in self._faults]
            news = _faults(self._client, joined) if joined else {}
        self._faults = {at: fault for at, fault in (self._faults | news).items() if at in workers}
        self._threads = {at: workers[at]["nthreads"] for at, bad in self._faults.items() if not bad}
        self._looked = time.monotonic()
        if self._threads or not self._faults:
            self._last_hopeful = self._looked
        elif self._looked > self._last_hopeful + RESTART_SECONDS:
            raise PuzzleError(_described(self._faults, workers))
        if any(news.values()):
            message = f"leaving out unfit workers: {_described(news, workers)}"
            warnings.warn(message, UnfitWorkerWarning, stacklevel=1)
        self._recall_stranded()

    def _recall_stranded(self) -> None:
        """A call whose workers have all left would wait for ever, so it is made again."""
        for future, allowed in list(self._allowed.items()):
            if self._threads and allowed.isdisjoint(self._threads):
                del self._allowed[future]
                with self._connected():
                    future.cancel()

    def slots(self) -> int:
        return self.calls_per_worker * max(1, sum(self._threads.values()))

    def next_result(self) -> tuple[Argument, Result] | None:
        self._look_at_workers()
        return super().next_result()

    def _start(self, call: Call) -> Any:
        task = pickle.dumps(_Packed(zlib.compress(pickle.dumps(call), 1)))
        allowed = list(self._threads) or [NOBODY]
        with self._connected():
            future = self._client.submit(pickle.loads, task, workers=allowed, pure=False)
        self._allowed[future] = set(allowed)
        return future

    def _result(self, future: Any) -> Any:
        from distributed.scheduler import KilledWorker  # a heavy library

        if not self._allowed.pop(future, None):
            raise WorkerLost
        try:
            with self._connected():
                try:
                    result = future.result(timeout=10 * CONNECT_SECONDS)
                except TimeoutError:  # the result died with its worker
                    raise WorkerLost from None
        except KilledWorker:
            self._losses += 1
            if self._losses > MOST_LOSSES:
                raise PuzzleError("the Dask workers keep dying; try a smaller --memory") from None
            raise WorkerLost from None
        self._losses = 0
        return result

    def __exit__(self, *_: object) -> None:
        with suppress(Exception):
            self._client.cancel(list(self._calls))
