"""Carries out the runs of a task on workers, a slice at a time.

A run goes out pickled and comes back pickled, so any worker can take its next slice, and a slice
that Dask repeats starts from the same place. Where the slices end has no effect on the finds.
"""

import pickle
import time
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

from tiling.common.monitor import Monitor
from tiling.design.request import STEPS_PER_WORK
from tiling.design.task import Find, Run, Task
from tiling.jobs.workers import Workers

CHECK_STEPS = 20_000  # between looks at the clock: some milliseconds
SLICE_SECONDS = 2.0  # the longest, which is how stale the count of steps can be
# A slice ends early to hand in finds, so that few are lost when the search is stopped. But it
# lasts this many times as long as its unpickling did, or many finds would slow the run down.
WORK_PER_UNPICKLING = 30

NewRun = tuple[Task, int, int]  # and the run's number and length


class Slice(NamedTuple):
    """What a run did in one call."""

    run: int
    finds: list[Find]
    steps: int
    rest: bytes | None  # the pickled run, unless it has finished


RunWorkers = Workers[NewRun | bytes, Slice]


def slices(task: Task, work: int | None, workers: RunWorkers) -> Iterator[Slice | None]:
    """Each slice as it ends, and None after each moment in which none did."""
    waiting = _new_runs(task, work)
    while True:
        idle = workers.slots() // workers.calls_per_worker - len(workers.under_way())
        for run in islice(waiting, max(idle, 0)):
            workers.submit(_advance, run)
        if not workers.under_way():
            return
        result = workers.next_result()
        if result and result[1].rest:
            workers.submit(_advance, result[1].rest)
        yield result[1] if result else None


def _new_runs(task: Task, work: int | None) -> Iterator[NewRun]:
    """The budget, cut into runs of a fixed length."""
    for number in count():
        left = task.run_work if work is None else work - number * task.run_work
        if left <= 0:
            return
        yield task, number, min(left, task.run_work) * STEPS_PER_WORK


def _advance(sent: NewRun | bytes, monitor: Monitor) -> Slice:
    """One slice, in a worker."""
    started = time.monotonic()
    run: Run = pickle.loads(sent) if isinstance(sent, bytes) else sent[0].run(*sent[1:])
    shortest = WORK_PER_UNPICKLING * (time.monotonic() - started) if isinstance(sent, bytes) else 0
    before, finds = run.steps, list[Find]()
    while not run.finished:
        monitor.tick()
        finds += run.advance(CHECK_STEPS, monitor)
        if time.monotonic() - started >= (min(shortest, SLICE_SECONDS) if finds else SLICE_SECONDS):
            break
    return Slice(run.number, finds, run.steps - before, None if run.finished else pickle.dumps(run))
