"""Works through a ledger: each term in one search, or in parts."""

from math import inf
from typing import TYPE_CHECKING, Any

from tiling.common.monitor import Progress, ProgressCallback
from tiling.engines.sweep import SweepCount
from tiling.search.parts import Part
from tiling.search.plan import plan
from tiling.search.plans import SECOND, Plan
from tiling.search.task import Task
from tiling.search.terms import Ledger, Table, Term

if TYPE_CHECKING:
    from tiling.search.checkpoint import Checkpoint
    from tiling.search.dispatch import Workers

LONGEST_WHOLE_SWEEP = SECOND + 2.5  # a sweep has threads of its own, and merges best undivided
LONGEST_WHOLE_SEARCH = SECOND - 4
CROWDED = "the table of states is full; the count goes on, but a larger --memory may be far quicker"


class LimitReached(Exception):
    """The count has as many solutions as were asked for."""


class Run:
    """One sitting of a count."""

    def __init__(
        self,
        ledger: Ledger,
        *,
        engine: str,
        threads: int,
        memory: int,
        limit: int | None = None,
        progress: ProgressCallback | None = None,
        checkpoint: "Checkpoint | None" = None,
        client: Any = None,
    ) -> None:
        self.ledger = ledger
        self._engine, self._threads, self._memory, self._limit = engine, threads, memory, limit
        self._progress, self._checkpoint, self._client = progress, checkpoint, client
        self.found = ledger.terms[0].total  # of the raw count, with what unfinished searches have
        self.nodes = 0
        self.kept_local = False  # a count that lives on merging stayed off the cluster
        self._fraction: float | None = None
        self._warning: str | None = None

    def finish(self, term: Term) -> None:
        """Count what is left of a term."""
        if not term.parts:
            return
        self._report(term, term.table.solutions if term.table else 0, None)
        chosen = self._plan(term)
        if term is self.ledger.terms[0]:
            self.ledger.engine = chosen.engine
        if len(term.parts) == 1 and self._is_best_whole(chosen, term):
            self._run_whole(term, chosen)
        else:
            self._run_parts(term, chosen)
        self._report(term, 0, 1.0)

    def _plan(self, term: Term) -> Plan:
        engine, orders = self._engine, term.orders
        if engine not in ("auto", "sweep"):
            term.table = None  # only a sweep can take it up; the part starts again
        if term.table:
            engine, orders = "sweep", [term.table.order]
        largest = max(term.parts, key=lambda part: part.share)
        chosen = plan(
            Task(term.cover, largest.weights, orders, term.group),
            engine,
            self._tick,
            threads=self._threads,
        )
        if term.table:  # the form of its keys follows from the options that it was begun with
            chosen = chosen._replace(weights=largest.weights)
        if len(term.parts) == 1:
            term.parts, term.group = [Part(chosen.weights, chosen.log_cost, largest.share)], None
        term.orders = [chosen.order, *(order for order in term.orders if order != chosen.order)]
        return chosen

    def _is_best_whole(self, chosen: Plan, term: Term) -> bool:
        if term.table or chosen.lives_on_merging:
            self.kept_local |= self._client is not None
            return True
        if self._client:
            return False
        if chosen.engine == "sweep":
            return chosen.log_cost < LONGEST_WHOLE_SWEEP
        # mask holds the interpreter's lock for much of its time, so threads do not help it.
        shared = self._threads > 1 and chosen.engine == "dlx"
        return chosen.log_cost < LONGEST_WHOLE_SEARCH or not (shared or self._checkpoint)

    def _run_whole(self, term: Term, chosen: Plan) -> None:
        # Writing a table takes a copy of one level at a time.
        memory = self._memory * 3 // 4 if self._checkpoint else self._memory
        search = chosen.start(threads=self._threads, memory=memory)
        if term.table and isinstance(search, SweepCount):
            search.restore(term.table.count_words, term.table.solutions, term.table.levels())
        share = term.parts[0].share
        while not search.finished:
            term.busy = True
            search.advance()
            if isinstance(search, SweepCount):
                term.table = Table(
                    search.order, search.count_words, search.solutions, search.table, search.size
                )
                if search.crowded and chosen.lives_on_merging and not search.finished:
                    self._warning = CROWDED
            term.busy = False
            self._report(term, search.solutions, 1 - share * (1 - search.fraction))
        vars(term).update(parts=[], total=term.total + search.solutions, table=None)
        self.nodes += search.nodes

    def _run_parts(self, term: Term, chosen: Plan) -> None:
        from tiling.search.dispatch import Dispatcher

        workers = self._workers()
        try:
            dispatcher = Dispatcher(term, workers, chosen.engine, self._memory // self._threads)
            while term.parts:
                self.nodes += dispatcher.step()
                solutions, share = workers.under_way()
                self._report(term, solutions, 1 + share - sum(part.share for part in term.parts))
        finally:
            workers.close()

    def _workers(self) -> "Workers":
        if self._client:
            from tiling.search.cluster import ClusterWorkers

            return ClusterWorkers(self._client)
        from tiling.search.dispatch import Threads

        return Threads(self._threads)

    def _report(self, term: Term, unbooked: int, fraction: float | None) -> None:
        if term is self.ledger.terms[0]:
            self.found = max(self.found, term.total + unbooked)
            self._fraction = None if fraction is None else max(0.0, min(1.0, fraction))
        if self._checkpoint:
            self._checkpoint.save_if_due(self.ledger)
        if self.found >= (self._limit or inf):
            raise LimitReached
        self._tick()

    def _tick(self) -> None:
        if self._progress:
            self._progress(Progress(self._fraction, self.found, warning=self._warning))
