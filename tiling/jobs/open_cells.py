"""Counts for each set of cells left open, in one search."""

from collections import Counter
from collections.abc import Iterator

from tiling.model.errors import PuzzleError
from tiling.model.grid import Cell
from tiling.model.progress import Progress, ProgressCallback
from tiling.model.puzzle import Puzzle
from tiling.model.resources import parse_size, thread_count
from tiling.solve.cover import Cover
from tiling.solve.encoding import Encoding
from tiling.solve.listing import Lister
from tiling.solve.planning import plan
from tiling.solve.reasons import encode_or_explain
from tiling.solve.search import split_rows
from tiling.solve.sweep import SweepCount
from tiling.solve.task import Task, available_engine, task_for

BYTES_PER_CASE = 1000  # in the tally, the answer and what a caller makes of it


def count_by_open_cells(
    puzzle: Puzzle,
    *,
    engine: str = "auto",
    threads: int | None = None,
    memory: int | str = "1G",
    progress: ProgressCallback | None = None,
) -> dict[frozenset[Cell], int]:
    """Every set of optional cells that some solution leaves open, with the number that do."""
    engine, threads, memory = available_engine(engine), thread_count(threads), parse_size(memory)
    if isinstance(encoding := encode_or_explain(puzzle), str):
        return {}
    if engine in ("auto", "sweep"):
        cases = _by_sweep(encoding, threads, memory, progress)
    else:
        cases = _by_listing(encoding, Lister(None, engine, memory, progress))
    counts: Counter[frozenset[Cell]] = Counter()
    for open_options, solutions in cases:
        counts[frozenset(encoding.cells_of(option)[0] for option in open_options)] += solutions
        _check_room(len(counts), memory)
    return dict(counts)


def _check_room(cases: int, memory: int) -> None:
    if cases * BYTES_PER_CASE > memory:
        raise PuzzleError(
            f"there are over {memory // BYTES_PER_CASE:,} ways to leave cells open, "
            "which is more than --memory allows"
        )


def _by_listing(encoding: Encoding, lister: Lister) -> Iterator[tuple[list[int], int]]:
    for rows in lister.rows(encoding):
        for row in split_rows(rows, encoding.cover.longest_solution):
            yield [option for option in row if option >= 0 and not encoding.names[option]], 1


def _by_sweep(
    encoding: Encoding, threads: int, memory: int, progress: ProgressCallback | None
) -> Iterator[tuple[list[int], int]]:
    """Each open cell uses a quota of its own, so that a state remembers it."""
    cover = encoding.cover
    openers = [option for option, name in enumerate(encoding.names) if name is None]
    options = list(cover.options)
    for quota, option in enumerate(openers, cover.items):
        options[option] += (quota,)
    marked = Cover(cover.cells, (*cover.quotas, *[(0, 1)] * len(openers)), options)

    def report(fraction: float | None = None, found: int = 0) -> None:
        if progress:
            progress(Progress(fraction, found))

    chosen = plan(Task(marked, cover.all_options, task_for(encoding).orders), "sweep", report)
    assert chosen.forecast
    search = SweepCount(
        marked,
        chosen.weights,
        chosen.order,
        chosen.forecast,
        threads=threads,
        memory=memory,
        by_quotas=True,
    )
    while not search.finished:
        search.advance()
        _check_room(search.cases, memory)
        report(search.fraction, search.solutions)
    for uses, solutions in search.tally():
        marks = uses[len(cover.quotas) :]
        yield [option for option, used in zip(openers, marks, strict=True) if used], solutions
