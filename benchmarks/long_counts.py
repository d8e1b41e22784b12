"""Checkpoints and clusters: `python benchmarks/long_counts.py [SECTION ...]`.

Needs the `cluster` extra. The job is the 9x10 rectangle with the one-sided pentominoes, cut down by
fixing one piece so that it takes about a minute on one core. `whole` counts the full rectangle.
All run on the sweep, whose counts have many parts; `auto` would take the meet engine, and seconds.
"""

import heapq
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple
from unittest import mock

import tiling
from tiling.common.monitor import Monitor
from tiling.jobs import parts
from tiling.jobs.checkpoint import Checkpoint
from tiling.jobs.cluster import connect

RECTANGLE = tiling.load("9x10", pieces="one-sided-pentominoes")
JOB = RECTANGLE.replace(givens=[("U", [(7, 9), (8, 9), (8, 8), (8, 7), (7, 7)])])


def checkpoints() -> None:
    """The machine's speed drifts by more than the cost, so the time in saving is taken too."""
    saving: list[float] = []
    save = Checkpoint.save

    def timed(*arguments: object) -> None:
        started = time.perf_counter()
        save(*arguments)
        saving.append(time.perf_counter() - started)

    dominoes = tiling.load("24x24", pieces="domino=any")
    for name, puzzle, engine in (("parts", JOB, "sweep"), ("a table", dominoes, "sweep")):
        saving.clear()
        with tempfile.TemporaryDirectory() as folder, mock.patch.object(Checkpoint, "save", timed):
            plain = tiling.count(puzzle, engine=engine)
            saved = tiling.count(puzzle, engine=engine, checkpoint=Path(folder, "count"))
        assert plain.solutions == saved.solutions
        print(
            f"{name:<8} plain {plain.seconds:.1f} s, saved {saved.seconds:.1f} s "
            f"({saved.seconds / plain.seconds - 1:+.1%}); {len(saving)} saves took "
            f"{sum(saving) / saved.seconds:.2%} of it"
        )


def workers() -> None:
    counts = []
    for number in (1, 2):
        with connect("local", number) as client:
            counts.append(tiling.count(JOB, engine="sweep", client=client, threads=number))
    one, two = counts
    assert one.solutions == two.solutions
    print(
        f"one worker {one.seconds:.1f} s, two {two.seconds:.1f} s: {one.seconds / two.seconds:.2f}x"
    )


class Timed(NamedTuple):
    seconds: float
    children: Sequence[parts.Part]


def whole() -> None:
    """Times every part, then replays the same tree on more cores, with a free network."""
    tree: dict[bytes, Timed] = {}
    real_work = parts.work

    def work(assignment: parts.Assignment, monitor: Monitor) -> parts.Outcome:
        started = time.perf_counter()
        outcome = real_work(assignment, monitor)
        tree[assignment.part.weights] = Timed(time.perf_counter() - started, outcome.children)
        return outcome

    with mock.patch.object(parts, "work", work):
        result = tiling.count(RECTANGLE, distinct=True, engine="sweep")
    print(f"{result.solutions:,} solutions, {result.distinct:,} distinct")
    print(f"{result.seconds:.0f} s on {result.threads} threads, {result.nodes:,} nodes")
    times = [outcome.seconds for outcome in tree.values() if not outcome.children]
    total = sum(outcome.seconds for outcome in tree.values())
    print(f"{len(times)} parts: median {median(times):.2f} s, longest {max(times):.2f} s")
    for cores in (64, 1000):
        span = replay(tree, cores)
        print(f"projection, {cores:,} cores: {span:.1f} s, {total / span:.0f}x one core")


def replay(tree: dict[bytes, Timed], cores: int) -> float:
    """A part starts on the first free core once its parent has been divided."""
    children = {child.weights for outcome in tree.values() for child in outcome.children}
    ready = [(0.0, weights) for weights in tree if weights not in children]
    free = [0.0] * cores
    while ready:
        available, weights = heapq.heappop(ready)
        end = max(available, heapq.heappop(free)) + tree[weights].seconds
        heapq.heappush(free, end)
        for child in tree[weights].children:
            heapq.heappush(ready, (end, child.weights))
    return max(free)


SECTIONS = {function.__name__: function for function in (checkpoints, workers, whole)}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
