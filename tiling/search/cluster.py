"""Work on a Dask cluster."""

import importlib
import logging
import pickle
import signal
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from tiling import __version__
from tiling.common.errors import PuzzleError
from tiling.common.settings import thread_count
from tiling.common.signals import handled
from tiling.search.workers import Argument, Call, Result, WorkerLost, Workers

CONNECT_SECONDS = 3
MOST_LOSSES = 5  # parts in a row that Dask gave up on because their workers kept dying
LOOPBACK = "127.0.0.1"


@contextmanager
def connect(address: str, workers: int | None = None) -> Iterator[Any]:
    """A Dask client for a scheduler's address, or for `local` workers that end with the block."""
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


def _remote_call() -> Callable[..., tuple[str | None, Any]]:
    """The function that workers run. It is nested so that it travels by value: the scheduler then
    needs no copy of this package, and a worker without one can still say so."""

    def call(version: str, payload: bytes = b"") -> tuple[str | None, Any]:
        try:
            found = getattr(importlib.import_module("tiling"), "__version__", None)
        except ImportError:
            found = None
        if found != version:
            return (f"has tiling {found}" if found else "does not have tiling installed"), None
        if not payload:
            return None, None
        return None, pickle.loads(zlib.decompress(payload)).run()

    return call


class Cluster(Workers[Argument, Result]):
    """The workers of a Dask client."""

    calls_per_worker = 2  # so that no worker waits for the network

    def __init__(self, client: Any) -> None:
        super().__init__()
        self._client, self._call = client, _remote_call()
        self._losses = 0
        self._threads, self._counted = 0, -1.0
        self._check_workers()

    def _workers(self) -> dict[str, Any]:
        with self._connected():
            workers: dict[str, Any] = self._client.nthreads()
        return workers

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            if self._client.status != "running":
                raise CancelledError
            yield
        except (OSError, CancelledError):
            raise PuzzleError("the connection to the Dask scheduler was lost") from None

    def _check_workers(self) -> None:
        with self._connected():
            replies = self._client.run(self._call, __version__, on_error="ignore")
            faults = {address: fault for address, (fault, _) in replies.items() if fault}
            if not faults:
                return
            names = self._client.run(lambda dask_worker: dask_worker.name, on_error="ignore")
        listed = "; ".join(
            f"worker {at if names.get(at, at) == at else f'{names[at]} at {at}'} {fault}"
            for at, fault in sorted(faults.items())
        )
        raise PuzzleError(f"{listed}; every worker needs tiling {__version__}")

    def slots(self) -> int:
        if time.monotonic() > self._counted + 1:
            self._threads, self._counted = sum(self._workers().values()), time.monotonic()
        return self.calls_per_worker * max(1, self._threads)

    def _start(self, call: Call) -> Any:
        payload = zlib.compress(pickle.dumps(call), 1)
        with self._connected():
            return self._client.submit(self._call, __version__, payload, pure=False)

    def _result(self, future: Any) -> Any:
        from distributed.scheduler import KilledWorker  # a heavy library

        try:
            with self._connected():
                try:
                    fault, result = future.result(timeout=10 * CONNECT_SECONDS)
                except TimeoutError:  # the result died with its worker
                    raise WorkerLost from None
        except KilledWorker:
            self._losses += 1
            if self._losses > MOST_LOSSES:
                raise PuzzleError("the Dask workers keep dying; try a smaller --memory") from None
            raise WorkerLost from None
        if fault:
            self._check_workers()
            raise WorkerLost
        self._losses = 0
        return result

    def __exit__(self, *_: object) -> None:
        with suppress(Exception):
            self._client.cancel(list(self._calls))
