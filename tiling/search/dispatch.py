"""Hands a term's parts to workers, and books what comes back."""

import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from math import log2
from typing import Any, Protocol

from tiling.search.parts import Assignment, Outcome, Part, work
from tiling.search.plans import SECOND
from tiling.search.terms import Term

PART_SECONDS = 2.0  # long enough to merge well, short enough to lose
SHORTEST_PART = 0.05
PATIENCE = 5.0
SLOWEST_PACE = SECOND - 3  # below this, parts would be all planning and no search
POLL_SECONDS = 0.05


class Workers(Protocol):
    """Threads or a cluster."""

    def slots(self) -> int:
        """How many parts to have under way."""

    def submit(self, assignment: Assignment) -> Any:
        """A future, with `add_done_callback`."""

    def outcome(self, future: Any) -> Outcome | None:
        """Of a finished future; None if its worker was lost."""

    def under_way(self) -> tuple[int, float]:
        """The solutions and the share of the work that unfinished parts have reported."""

    def close(self) -> None:
        """Stop whatever is still running."""


class _Stopped(Exception):
    pass


class Threads:
    """Workers in this process. The compiled engines run without the interpreter's lock."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool = ThreadPoolExecutor(count)
        self._stopping = threading.Event()
        self._reports: dict[int, tuple[int, float]] = {}

    def slots(self) -> int:
        return self._count

    def submit(self, assignment: Assignment) -> Any:
        return self._pool.submit(self._work, assignment)

    def _work(self, assignment: Assignment) -> Outcome:
        def report(solutions: int, fraction: float) -> None:
            if self._stopping.is_set():
                raise _Stopped
            self._reports[threading.get_ident()] = solutions, fraction * assignment.part.share

        try:
            return work(assignment, report)
        finally:
            self._reports.pop(threading.get_ident(), None)

    def outcome(self, future: Any) -> Outcome:
        outcome: Outcome = future.result()
        return outcome

    def under_way(self) -> tuple[int, float]:
        reports = list(self._reports.values())
        return sum(solutions for solutions, _ in reports), sum(share for _, share in reports)

    def close(self) -> None:
        self._stopping.set()
        self._pool.shutdown(cancel_futures=True)


class Dispatcher:
    """Cuts the tree so that a part takes about `PART_SECONDS`, or less when workers would idle."""

    def __init__(self, term: Term, workers: Workers, engine: str, memory: int) -> None:
        self._term, self._workers, self._engine, self._memory = term, workers, engine, memory
        self._waiting = list(term.parts)
        self._running: dict[Any, Part] = {}
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._log_pace = SECOND  # the estimated cost that has been taking a second

    def step(self) -> int:
        """Keep the workers busy, and book an outcome if one comes soon. Returns its nodes."""
        slots = self._workers.slots()
        while self._waiting and len(self._running) < slots:
            seconds = self._seconds_for_a_part(slots)
            # Depth first keeps the list short, but the end of a run must not be one large part.
            if len(self._waiting) < slots or seconds < PART_SECONDS:
                self._waiting.sort(key=lambda part: part.log_cost)
            self._submit(self._waiting.pop(), seconds)
        try:
            future = self._finished.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return 0
        part = self._running.pop(future)
        if outcome := self._workers.outcome(future):
            self._book(part, outcome)
            return outcome.nodes
        self._waiting.append(part)
        return 0

    def _seconds_for_a_part(self, slots: int) -> float:
        if slots == 1:
            return PART_SECONDS
        left = sum(2 ** min(part.log_cost - self._log_pace, 60) for part in self._term.parts)
        return max(SHORTEST_PART, min(PART_SECONDS, left / (1.5 * slots)))

    def _submit(self, part: Part, seconds: float) -> None:
        term, log_allowance = self._term, self._log_pace + log2(seconds)
        future = self._workers.submit(
            Assignment(
                term.cover,
                term.orders,
                self._engine,
                self._memory,
                part,
                log_allowance,
                PATIENCE,
            )
        )
        self._running[future] = part
        future.add_done_callback(self._finished.put)

    def _book(self, part: Part, outcome: Outcome) -> None:
        term = self._term
        rest = [other for other in term.parts if other is not part]
        # One call, so that Ctrl-C cannot come between the two changes.
        vars(term).update(parts=[*rest, *outcome.children], total=term.total + outcome.solutions)
        self._waiting += reversed(outcome.children)
        if outcome.gave_up:
            self._log_pace -= 0.5
        elif not outcome.children and part.log_cost > 0:
            measured = part.log_cost - log2(max(outcome.search_seconds, 1e-3))
            # A part that was over at once says only that the pace is at least that.
            if outcome.search_seconds > SHORTEST_PART / 2 or measured > self._log_pace:
                self._log_pace += (measured - self._log_pace) / 3
        self._log_pace = max(self._log_pace, SLOWEST_PACE)
