"""Solutions at random, without repeats.

A few solutions are listed and shuffled. Where there are more, each draw is one sweep in which every
merge keeps one of its trails by lot. Both are uniform. Only where neither would end soon is a
solution found some other way and then stirred.
"""

import random
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tiling.common.monitor import Progress, ProgressCallback
from tiling.common.settings import parse_size
from tiling.cover.cover import Cover
from tiling.engines import compiled
from tiling.engines.engine import Rows, split_rows
from tiling.engines.sweep import SweepDraw
from tiling.model.puzzle import Puzzle
from tiling.search.first import beam_searches
from tiling.search.listing import Lister
from tiling.search.plan import plan
from tiling.search.plans import SECOND, Plan, Tick
from tiling.search.task import available_engine, encode_any, task_for

if TYPE_CHECKING:
    from tiling.cover.dlx_problem import ProblemEncoding
    from tiling.cover.problem import Encoding
    from tiling.model.cover_problem import CoverProblem

Choice = list[int]  # a solution's options

LONGEST_COUNT = SECOND + 6  # about a minute: a uniform draw costs a few counts
MOST_MERGING_COST = SECOND + 13  # the probes overrate a count that lives on merging, so it is tried
MOST_MERGING_NODES = 10**8
MOST_REPEATS = 50  # in a row, from stirring, before the rest is simply listed


class RandomSolutions:
    """An iterator. After each solution, `uniform` says whether all had the same chance."""

    def __init__(
        self,
        puzzle: "Puzzle | CoverProblem",
        seed: int | None,
        engine: str,
        memory: int,
        progress: ProgressCallback | None,
        uniform: bool = True,
    ) -> None:
        self.uniform = uniform
        self._engine, self._memory, self._progress = engine, memory, progress
        self._random = random.Random(seed)
        self._seen: set[frozenset[int]] = set()
        encoding = encode_any(puzzle)
        self._solutions = iter(()) if isinstance(encoding, str) else self._draw(encoding)

    def __iter__(self) -> "RandomSolutions":
        return self

    def __next__(self) -> Any:
        return next(self._solutions)

    def _tick(self, fraction: float | None = None) -> None:
        if self._progress:
            self._progress(Progress(fraction, len(self._seen)))

    def _draw(self, encoding: "Encoding | ProblemEncoding") -> Iterator[Any]:
        self._encoding, self._task = encoding, task_for(encoding)
        for choice in self._choices():
            if (options := frozenset(choice) - {-1}) not in self._seen:
                self._seen.add(options)
                yield encoding.solution(options)

    def _choices(self) -> Iterator[Choice]:
        if self.uniform and self._can_count(chosen := plan(self._task, self._engine, self._tick)):
            if chosen.forecast:
                yield from self._swept(chosen)
            yield from self._shuffled()
            return
        self.uniform = False
        yield from self._stirred()
        yield from self._listed()

    def _can_count(self, chosen: Plan) -> bool:
        if chosen.log_cost < LONGEST_COUNT:
            return True
        if not chosen.lives_on_merging or chosen.log_cost > MOST_MERGING_COST:
            return False
        trial = chosen.start(memory=self._memory)
        while not trial.finished and trial.nodes < MOST_MERGING_NODES:
            self._tick()
            trial.advance()
        return trial.finished

    def _swept(self, chosen: Plan) -> Iterator[Choice]:
        """Until listing them all would have been quicker."""
        for _ in range(_affordable_draws(chosen)):
            seed = self._random.getrandbits(64)
            search = SweepDraw(
                chosen.cover, chosen.weights, chosen.order, seed=seed, memory=self._memory
            )
            while not search.finished:
                self._tick(search.fraction)
                search.advance()
            if not search.drawn or len(self._seen) > 2 ** min(search.log_solutions - 1, 60):
                return
            choice = [option for option in memoryview(search.drawn).cast("i") if option >= 0]
            if (group := self._task.group) and (item := chosen.confined) is not None:
                choice = group.images(self._random.choice(group.fixing(item)), choice)
            yield choice

    def _rows(self) -> Iterator[Rows]:
        return Lister(None, self._engine, self._memory, self._progress).rows(self._encoding)

    def _listed(self) -> Iterator[Choice]:
        for rows in self._rows():
            yield from split_rows(rows, self._encoding.cover.longest_solution)

    def _shuffled(self) -> Iterator[Choice]:
        """In order of a seeded hash, as many at a time as the memory holds."""
        from tiling.search.arrays import in_hash_order

        return in_hash_order(
            self._rows, self._encoding.cover, self._random.getrandbits(64), self._memory
        )

    def _stirred(self) -> Iterator[Choice]:
        if (choice := next(self._listed(), None)) is None:
            return
        fresh = None
        if self._engine in ("auto", "sweep"):
            fresh = beam_searches(self._task, self._random.getrandbits(32), self._tick)
        repeats = 0
        while repeats < MOST_REPEATS:
            # Stirring cannot move pieces that fit together in few ways; a new beam search can.
            if fresh and len(choice) < 200 and (found := next(fresh).drawn):
                choice = list(memoryview(found).cast("i"))
            choice = stir(self._encoding.cover, choice, self._random, self._tick)
            repeats = repeats + 1 if frozenset(choice) in self._seen else 0
            yield choice


def _affordable_draws(chosen: Plan) -> int:
    assert chosen.forecast
    log_listing = max(chosen.forecast.log_unmerged_cost, chosen.forecast.log_solutions + 10)
    return int(2 ** min(log_listing - max(chosen.log_cost, 20) - 2, 60))


def random_solutions(
    puzzle: "Puzzle | CoverProblem",
    *,
    seed: int | None = None,
    engine: str = "auto",
    memory: int | str = "1G",
    progress: ProgressCallback | None = None,
) -> RandomSolutions:
    """The solutions in random order, each once. A seed gives the same order on any machine.

    The draw is uniform wherever the puzzle can be counted in about a minute; the iterator's
    `uniform` attribute says whether it was.
    """
    return RandomSolutions(puzzle, seed, available_engine(engine), parse_size(memory), progress)


# Changes a solution at random, by lifting a few neighbouring options and laying them anew.

PATCH = 6  # options lifted at a time
MOST_RELAYINGS = 1000


def stir(cover: Cover, solution: list[int], generator: random.Random, tick: Tick) -> list[int]:
    """Another solution, or the same one if no patch can be laid in a second way."""
    chosen = [option for option in solution if option >= 0]
    owner = {cell: o for o in chosen for cell in cover.options[o] if cell < cover.cells}
    used = Counter(item for option in chosen for item in cover.options[option])
    for _ in chosen:
        tick()
        lifted = _patch(cover, owner, generator)
        used.subtract(item for option in lifted for item in cover.options[option])
        cells = [cell for option in lifted for cell in cover.options[option] if cell < cover.cells]
        for option in _relaid(cover, cells, used, generator) or lifted:
            used.update(cover.options[option])
            owner.update((cell, option) for cell in cover.options[option] if cell < cover.cells)
    return sorted(set(owner.values()))


def _patch(cover: Cover, owner: dict[int, int], generator: random.Random) -> list[int]:
    """Cells are neighbours if some option has both."""
    cells = [generator.randrange(cover.cells)]
    patch = {owner[cells[0]]: None}
    for _ in range(4 * PATCH):
        option = generator.choice(cover.options_with[generator.choice(cells)])
        cells += [cell for cell in cover.options[option] if cell < cover.cells]
        patch.update(dict.fromkeys(owner[cell] for cell in cells))
        if len(patch) >= PATCH:
            break
    return list(patch)[:PATCH]


def _relaid(
    cover: Cover, cells: list[int], used: Counter[int], generator: random.Random
) -> list[int]:
    """One of the ways to cover these cells that keep the quotas."""
    new_item = {item: new for new, item in enumerate([*cells, *range(cover.cells, cover.items)])}
    nearby = sorted({option for cell in cells for option in cover.options_with[cell]})
    inside = [option for option in nearby if all(i in new_item for i in cover.options[option])]
    quotas = [
        (max(least - used[item], 0), most - used[item])
        for item, (least, most) in enumerate(cover.quotas, cover.cells)
    ]
    options = [tuple(new_item[item] for item in cover.options[option]) for option in inside]
    small = Cover(len(cells), quotas, options)
    engine = "dlx" if compiled.AVAILABLE else "mask"
    search = Plan(engine, small, small.all_options, range(len(cells)), 0).start(listing=True)
    ways = split_rows(search.advance(), small.longest_solution)[:MOST_RELAYINGS]
    return [inside[option] for option in generator.choice(ways) if option >= 0] if ways else []
