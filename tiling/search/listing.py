"""Every solution, one by one or in arrays, in constant memory."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, overload

from tiling.common.monitor import Progress, ProgressCallback
from tiling.common.settings import parse_size
from tiling.engines.engine import Rows, Search, split_rows
from tiling.model.puzzle import Puzzle
from tiling.model.solution import Solution
from tiling.search.first import Hunt
from tiling.search.plan import plan
from tiling.search.plans import SECOND, Plan
from tiling.search.task import Task, available_engine, check_limit, encode_any, task_for

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from tiling.cover.dlx_problem import ProblemEncoding
    from tiling.cover.problem import Encoding
    from tiling.model.cover_problem import CoverProblem, CoverSolution

FEW = 20  # solutions, for which planning is not worth its time
LONGEST_SWEEP = SECOND + 14  # past this, what matters is how soon solutions come, and dlx wins
BATCH_BYTES = 2**18


@overload
def solutions(
    puzzle: Puzzle,
    *,
    limit: int | None = None,
    engine: str = "auto",
    memory: int | str = "1G",
    progress: ProgressCallback | None = None,
) -> Iterator[Solution]: ...
@overload
def solutions(
    puzzle: "CoverProblem",
    *,
    limit: int | None = None,
    engine: str = "auto",
    memory: int | str = "1G",
    progress: ProgressCallback | None = None,
) -> "Iterator[CoverSolution]": ...
def solutions(
    puzzle: "Puzzle | CoverProblem",
    *,
    limit: int | None = None,
    engine: str = "auto",
    memory: int | str = "1G",
    progress: ProgressCallback | None = None,
) -> "Iterator[Solution | CoverSolution]":
    """Each solution once, found as it is asked for."""
    lister = Lister(limit, engine, memory, progress)
    if isinstance(encoding := encode_any(puzzle), str):
        return iter(())
    width = encoding.cover.longest_solution
    return (encoding.solution(r) for rows in lister.rows(encoding) for r in split_rows(rows, width))


def solution_arrays(
    puzzle: Puzzle,
    *,
    limit: int | None = None,
    engine: str = "auto",
    memory: int | str = "1G",
    progress: ProgressCallback | None = None,
) -> "Iterator[NDArray[Any]]":
    """The solutions in batches. `batch[i]` is what `Solution.to_numpy` gives."""
    from tiling.search.arrays import Painter, as_matrix, encode_board

    lister = Lister(limit, engine, memory, progress)
    if isinstance(encoding := encode_board(puzzle), str):
        return iter(())
    painter = Painter(encoding)
    matrices = (as_matrix(rows, encoding.cover) for rows in lister.rows(encoding))
    return (batch for matrix in matrices for batch in painter.paint(matrix))


def option_rows(
    encoding: "Encoding",
    *,
    limit: int | None = None,
    engine: str = "auto",
    memory: int | str = "1G",
    progress: ProgressCallback | None = None,
) -> "Iterator[NDArray[Any]]":
    """The solutions in batches, each a row of option numbers padded with -1."""
    from tiling.search.arrays import as_matrix

    lister = Lister(limit, engine, memory, progress)
    return (as_matrix(rows, encoding.cover) for rows in lister.rows(encoding))


class Lister:
    """One listing. It checks its arguments at once, and searches only when asked for rows."""

    def __init__(
        self, limit: int | None, engine: str, memory: int | str, progress: ProgressCallback | None
    ) -> None:
        check_limit(limit)
        self._limit, self._engine = limit, available_engine(engine)
        self._memory, self._progress = parse_size(memory), progress
        self._found = 0
        self._fraction: float | None = None

    def _tick(self) -> None:
        if self._progress:
            shares = [self._fraction, self._found / self._limit if self._limit else None]
            self._progress(Progress(max(filter(None, shares), default=None), self._found))

    def rows(self, encoding: "Encoding | ProblemEncoding") -> Iterator[Rows]:
        """Batches that are never empty."""
        row_size = 4 * encoding.cover.longest_solution
        batch_size = max(1, BATCH_BYTES // row_size) * row_size
        for rows in self._everything(encoding):
            for start in range(0, len(rows), batch_size):
                batch = rows[start : start + batch_size]
                if self._limit:
                    batch = batch[: (self._limit - self._found) * row_size]
                self._found += len(batch) // row_size
                yield batch
                if self._found == self._limit:
                    return
                self._tick()

    def _everything(self, encoding: "Encoding | ProblemEncoding") -> Iterator[Rows]:
        cover, width = encoding.cover, encoding.cover.longest_solution
        task = cache(lambda: task_for(encoding))
        if self._engine == "dlx":
            links = Plan("dlx", cover, cover.all_options, (), 0)
            yield from self._drain(links.start(listing=True))
            return
        if self._engine != "auto":
            yield from self._planned(plan(task(), self._engine, self._tick), task())
            return
        hunt = Hunt(cover, task, self._tick)
        shown: set[frozenset[int]] = set()
        for row in hunt:
            if (options := frozenset(split_rows(row, width)[0])) not in shown:
                shown.add(options)
                yield row
        if hunt.hopeless:
            return
        wanted = not self._limit or self._limit > FEW
        chosen = plan(task(), "auto", self._tick, listing=True) if wanted else None
        if chosen and chosen.forecast and chosen.forecast.log_unmerged_cost < LONGEST_SWEEP:
            rest = self._planned(chosen, task())
        else:
            rest = self._drain(hunt.links)
            shown.remove(options)  # the last came from this search, which goes on from there
        for rows in rest:
            if shown:
                from tiling.search.arrays import without

                rows = without(rows, shown, cover)
            yield rows

    def _drain(self, search: Search) -> Iterator[Rows]:
        while not search.finished:
            self._tick()
            rows = search.advance()
            self._fraction = search.fraction
            yield rows

    def _planned(self, chosen: Plan, task: Task) -> Iterator[Rows]:
        found = self._drain(chosen.start(listing=True, memory=self._memory))
        if task.group is None or chosen.confined is None:
            return found
        from tiling.search.arrays import Unfolder

        unfolder = Unfolder(task.group, chosen)
        return (image for rows in found for image in unfolder.unfold(rows))
