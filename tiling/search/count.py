"""Counting a puzzle's solutions."""

import os
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tiling.common.errors import Interrupted, PuzzleError
from tiling.common.monitor import Progress, ProgressCallback
from tiling.common.settings import parse_size, thread_count
from tiling.cover.infeasible import turning_note
from tiling.model.puzzle import Puzzle
from tiling.search.runner import LimitReached, Run
from tiling.search.task import available_engine, check_limit, encode_any, task_for
from tiling.search.terms import Ledger, Term

if TYPE_CHECKING:
    from tiling.model.cover_problem import CoverProblem
    from tiling.search.checkpoint import Checkpoint


@dataclass(frozen=True)
class Count:
    """The answer of `count`. If it is not `complete`, there are at least this many solutions."""

    solutions: int
    complete: bool
    engine: str
    threads: int
    seconds: float
    distinct: int | None = None  # if it was asked for, and the count is complete
    reason: str | None = None  # why the count is 0, if a cause can be named
    nodes: int = field(default=0, compare=False, repr=False)  # placements tried in this run
    note: str | None = field(default=None, compare=False, repr=False)  # on how it was counted


def count(
    puzzle: "Puzzle | CoverProblem",
    *,
    distinct: bool = False,
    limit: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    memory: int | str = "1G",
    checkpoint: str | os.PathLike[str] | None = None,
    client: Any = None,
    progress: ProgressCallback | None = None,
) -> Count:
    """Count every solution, or stop at `limit`.

    `distinct` also counts them once per symmetry class. `checkpoint` is a file from which an
    interrupted count resumes, and `client` a Dask client whose workers share the work.
    On Ctrl-C, `Interrupted.result` is the count so far.
    """
    started = time.perf_counter()
    check_limit(limit)
    engine, threads, memory = available_engine(engine), thread_count(threads), parse_size(memory)
    if distinct and not isinstance(puzzle, Puzzle):
        raise PuzzleError("--distinct needs a board: an exact cover problem has no rotations")
    run: Run | None = None

    def answer(solutions: int, complete: bool, reason: str | None = None) -> Count:
        classes = None
        if distinct and complete:
            classes = run.ledger.distinct() if run else 0
        if complete and not solutions and not reason and isinstance(puzzle, Puzzle):
            reason = (off := turning_note(puzzle)) and f"the search found none; {off}"
        used = (run and run.ledger.engine) or ("dlx" if engine == "auto" else engine)
        seconds = time.perf_counter() - started
        note = KEPT_LOCAL if run and run.kept_local else None
        nodes = run.nodes if run else 0
        return Count(solutions, complete, used, threads, seconds, classes, reason, nodes, note)

    try:
        with ExitStack() as cleanup:
            saved = None if checkpoint is None else cleanup.enter_context(_open(checkpoint, puzzle))
            if isinstance(encoding := encode_any(puzzle), str):
                return answer(0, True, encoding)
            if limit and engine == "auto" and not saved and _reaches(encoding, limit, progress):
                return answer(limit, False)
            task = task_for(encoding)
            ledger = (saved and saved.load()) or Ledger([Term.fresh(task)])
            run = Run(
                ledger,
                engine=engine,
                threads=threads,
                memory=memory,
                limit=limit,
                progress=progress,
                checkpoint=saved,
                client=client,
            )
            if saved:
                cleanup.enter_context(saved.keeping(ledger))
            run.finish(ledger.terms[0])
            if limit and run.found >= limit:
                raise LimitReached
            if distinct and run.found:
                if not ledger.has_symmetries:
                    ledger.add_symmetries(task)
                for term in ledger.terms[1:]:
                    run.finish(term)
            return answer(ledger.terms[0].total, True)
    except LimitReached:
        return answer(limit or 0, False)
    except KeyboardInterrupt:
        raise Interrupted(answer(run.found if run else 0, False)) from None


KEPT_LOCAL = "this count lives on merging equal states, so it stayed on this machine"


def _open(path: str | os.PathLike[str], puzzle: "Puzzle | CoverProblem") -> "Checkpoint":
    from tiling.search.checkpoint import Checkpoint

    return Checkpoint(path, puzzle)


def _reaches(encoding: Any, limit: int, progress: ProgressCallback | None) -> bool:
    """Whether a short hunt finds that many solutions, which no sweep would have found sooner."""
    from tiling.search.first import Hunt

    def tick() -> None:
        if progress:
            progress(Progress(None))

    hunt = Hunt(encoding.cover, lambda: task_for(encoding), tick)
    found = set()
    for row in hunt:
        found.add(frozenset(memoryview(row).cast("i")))
        if len(found) >= limit:
            return True
    links, first = hunt.links, hunt.links.updates
    # It goes on while solutions come fast enough to reach the limit within seconds.
    while not hunt.hopeless and not links.finished and links.solutions < limit:
        spent = links.updates - first
        if spent > 1e6 and spent * limit > 1e9 * links.solutions:
            break
        tick()
        links.advance(max(100_000, min(spent, 10_000_000)))
    return links.solutions >= limit
