"""Counting a puzzle's solutions."""
import time
from collections import Counter
from dataclasses import dataclass
from tiling.model.progress import Progress
from tiling.solve.listing import _encode, _search, solutions
from tiling.solve.symmetry import symmetries


@dataclass(frozen=True)
class Count:
    solutions: int
    complete: bool
    engine: str
    threads: int
    seconds: float
    distinct: int | None = None
    reason: str | None = None


def count(puzzle, *, distinct=False, limit=None, engine="auto", threads=None, memory="1G", progress=None):
    started = time.perf_counter()
    if isinstance(encoding := _encode(puzzle), str):
        return Count(0, True, "dlx", 1, 0.0, 0 if distinct else None, encoding)
    search = _search(encoding, engine, False)
    while not search.finished:
        search.advance()
        if progress:
            progress(Progress(search.fraction, search.solutions))
        if limit is not None and search.solutions >= limit:
            return Count(limit, False, "dlx", 1, time.perf_counter() - started)
    classes = None
    if distinct:
        group = symmetries(puzzle)
        classes = search.solutions if len(group) == 1 else len({min(tuple(sorted((g.pieces[n], tuple(sorted(g.cells[c] for c in cs))) for n, cs in s.placements)) for g in group) for s in solutions(puzzle)})
    return Count(search.solutions, True, "dlx", 1, time.perf_counter() - started, classes)


def count_by_open_cells(puzzle, **options):
    options.pop("threads", None)
    return dict(Counter(frozenset(puzzle.board.optional - s.marks().keys()) for s in solutions(puzzle, **options)))
