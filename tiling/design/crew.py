"""Carries out runs side by side: in processes on this machine, or on a Dask cluster.

A run is part Python, so threads would wait for each other. The processes are started directly,
because `multiprocessing` would run a user's script again in each of them.
"""

import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from itertools import islice
from typing import IO, Any, NamedTuple, Self

from tiling.common.errors import PuzzleError
from tiling.design.annealing import Find, Run
from tiling.design.request import Brief

Schedule = Iterator[tuple[int, int]]  # each run's number and length

LOCAL_STEPS, CLUSTER_STEPS = 20_000, 5_000_000  # between reports
PAUSE = 0.05
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from tiling.design.crew import serve; serve()"


class Report(NamedTuple):
    """What some runs have done since the last report, which may be nothing."""

    finds: list[Find]
    finished: list[int]
    steps: int


def local_reports(
    brief: Brief, schedule: Schedule, processes: int
) -> Generator[Report, None, None]:
    """A report every `PAUSE` seconds or sooner. Closing the generator ends the processes."""
    inbox: queue.SimpleQueue[tuple[_Worker, Report | Exception]] = queue.SimpleQueue()
    with ExitStack() as workers:
        first_runs = list(islice(schedule, processes))
        crew = [workers.enter_context(_Worker(inbox)) for _ in first_runs]
        for worker, run in zip(crew, first_runs, strict=True):
            worker.send((brief, *run))
        busy = len(crew)
        while busy:
            finds, finished, steps = list[Find](), list[int](), 0
            for worker, message in _waiting(inbox):
                if isinstance(message, Exception):
                    raise message
                finds += message.finds
                finished += message.finished
                steps += message.steps
                if message.finished and (following := next(schedule, None)):
                    worker.send((brief, *following))
                elif message.finished:
                    busy -= 1
            yield Report(finds, finished, steps)


def cluster_reports(brief: Brief, schedule: Schedule, client: Any) -> Generator[Report, None, None]:
    """Runs come back every second or so, so that little is lost when the search is stopped."""
    from tiling.search.cluster import Cluster

    runs: list[Run] = []
    while True:
        places = max(sum(client.nthreads().values()), 1)
        runs += [Run(brief, *run) for run in islice(schedule, max(places - len(runs), 0))]
        if not runs:
            return
        with Cluster[bytes, tuple[Run, Report]](client) as workers:
            while runs:
                workers.submit(_carry_on, pickle.dumps(runs.pop()))
            while workers.under_way():
                if (result := workers.next_result()) is None:
                    yield Report([], [], 0)
                    continue
                run, report = result[1]
                if not run.finished:
                    runs.append(run)
                yield report


def _carry_on(pickled: bytes, _: object) -> tuple[Run, Report]:
    """From a copy, so that a task that Dask repeats starts from the same place."""
    run: Run = pickle.loads(pickled)
    return run, _advance(run, CLUSTER_STEPS)


def _advance(run: Run, steps: int) -> Report:
    before = run.steps
    finds = run.advance(steps)
    return Report(finds, [run.number] if run.finished else [], run.steps - before)


def _waiting(inbox: "queue.SimpleQueue[Any]") -> Iterator[Any]:
    with suppress(queue.Empty):
        yield inbox.get(timeout=PAUSE)
        for _ in range(inbox.qsize()):
            yield inbox.get_nowait()


class _Worker:
    """A process that runs `serve`, and a thread that passes on what it says."""

    def __init__(self, inbox: "queue.SimpleQueue[Any]") -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _BOOT, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self._process.stdin and self._process.stdout
        self._input: IO[bytes] = self._process.stdin
        self._listener = threading.Thread(
            target=self._listen, args=(self._process.stdout, inbox), daemon=True
        )
        self._listener.start()

    def send(self, task: tuple[Brief, int, int]) -> None:
        with suppress(BrokenPipeError):  # the listener reports a process that has died
            pickle.dump(task, self._input)
            self._input.flush()

    def _listen(self, output: IO[bytes], inbox: "queue.SimpleQueue[Any]") -> None:
        with output, suppress(EOFError, pickle.UnpicklingError):
            while True:
                inbox.put((self, pickle.load(output)))
        status = self._process.wait()
        inbox.put((self, PuzzleError(f"a search process ended early, with status {status}")))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._listener.join()
        with suppress(BrokenPipeError):
            self._input.close()


def serve() -> None:
    """A worker's life. It ends when its parent does, as its next report finds the pipe closed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def say(message: Report | Exception) -> None:
        sys.stdout.buffer.write(pickle.dumps(message))
        sys.stdout.buffer.flush()

    while True:
        task = pickle.load(sys.stdin.buffer)
        try:
            run = Run(*task)
            while not run.finished:
                say(_advance(run, LOCAL_STEPS))
        except Exception as error:
            say(error)
