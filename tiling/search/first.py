"""A first solution. No one method is quick everywhere, so several take turns.

Dancing Links goes first, and is quickest when its first guesses are harmless. When they are not, it
can spend years under one of them, and these join in:

- a matching, if every piece has two cells;
- beam search, for dozens of pieces;
- sweeps of a growing sample of the states, for a few shapes on a large board;
- colourings, which can only prove that there is no solution;
- the search that a count would make, stopped at a solution. It waits until the others have had a
  part of what it may cost, and then takes most of the time. So a solution, or the proof that there
  is none, never costs much more than the count.
"""

from array import array
from collections.abc import Iterator
from itertools import count, cycle

from tiling import core
from tiling.common.monitor import Monitor
from tiling.common.settings import DEFAULT_MEMORY, Settings
from tiling.cover.cover import Cover, Weights
from tiling.cover.orders import narrowest
from tiling.cover.problem import Problem
from tiling.engines import sweep
from tiling.engines.compiled import pruned_weights
from tiling.engines.dlx import SLICE_UPDATES, DlxSearch
from tiling.engines.engine import AUTO, Plan, Rows, Search, Trait, log_ns, unlog
from tiling.search.plan import plan
from tiling.search.refuting import is_refuted
from tiling.search.turns import Step, Turns

# Dancing Links' turn alone, in updates: a fixed part, and a part for each option.
FIRST_TURN, TURN_PER_OPTION = 1_000_000, 40
# The others' time before a count is planned, in nanoseconds: about half of what planning takes.
OPENING, OPENING_PER_OPTION = 3e6, 6000
# Shares of the work. Of beam search and sampled sweeps, the one that suits the puzzle has the most.
SUITED_SHARE, MINOR_SHARE, COUNT_SHARE = 0.8, 0.1, 10
COLOURING_SHARE, COLOURING_DELAY = 0.2, 2e8  # after planning; it has numpy to import
MANY_PIECES = 3  # different ones that must be used, for beam search to suit
HEAD_START = 0.2  # of the least that the count may cost
MERGING_ERROR = 1000  # probes see few of the merges, and may overrate such a count this much
# Past this, what matters is how soon solutions come, and not how soon a listing ends.
LONGEST_PLANNED_LISTING = log_ns(seconds=2**14)

DLX_STEP, UPDATE_WORK = 100_000, 5  # updates; nanoseconds for each
FIRST_SAMPLE, LARGEST_SAMPLE = 64, 2**15  # states in a level
# In nanoseconds: a slice of any engine; a node of a sampled sweep, and its set-up for an option.
SLICE_WORK, SAMPLED_NODE_WORK, SAMPLED_OPTION_WORK = 4e7, 100, 200
# In updates: how long `finds_at_least` goes on before it judges the pace, and at the most.
PACE_UPDATES, LIMIT_UPDATES = 1e6, 1e9


class FirstSolutionSearch:
    """Yields solutions, perhaps with repeats, until a listing can take over or there are none.

    If `dlx` has found the last of them, it can go on as a complete search. `guessed` says whether
    the latest came from a method that depends on the seed.
    """

    def __init__(self, problem: Problem, monitor: Monitor, memory: int, seed: int = 0) -> None:
        self.dlx = DlxSearch(problem.cover, problem.cover.all_options, listing=True)
        self.unsatisfiable = False  # it is proved that there is no solution
        self.guessed = False
        self._problem, self._monitor, self._seed = problem, monitor, seed
        self._settings = Settings(AUTO, 1, memory)

    def __iter__(self) -> Iterator[list[int]]:
        for step in self._steps():
            if step.found is not None:
                self.guessed = not step.final
                yield step.found
            if step.final:
                self.unsatisfiable = step.found is None
                return
            self._monitor.tick()

    def _steps(self) -> Iterator[Step]:
        cover = self._problem.cover
        one_descent = 2 * cover.cells * cover.longest_solution
        links = self._dlx_steps()
        while self.dlx.updates < FIRST_TURN + TURN_PER_OPTION * len(cover.options) + one_descent:
            yield next(links)

        # start-up: most first solutions have been found by now
        from tiling.search import beam, matching

        turns, many = Turns(), False
        if matching.is_graph(cover):
            turns.add(matching.matching_steps(cover, self._seed), COUNT_SHARE)
        elif core.available():
            passes = beam.BeamSearch(cover, self._seed, self._settings.memory)
            many = passes.needed_pieces >= MANY_PIECES
            turns.add(iter(passes), SUITED_SHARE if many else MINOR_SHARE)
        opening = OPENING + OPENING_PER_OPTION * len(cover.options)
        sweeps = _sampled_steps(sampled_sweeps(self._problem, self._seed, self._settings.memory))
        turns.add(sweeps, MINOR_SHARE if many else SUITED_SHARE, opening if many else 0)
        turns.add(links, MINOR_SHARE)
        turns.add(self._planning(turns), 1, opening)
        yield from turns

    def _dlx_steps(self) -> Iterator[Step]:
        while True:
            row = self.dlx.next_solution(DLX_STEP)
            found = options_in(row) if row else None
            yield Step(DLX_STEP * UPDATE_WORK, found, bool(row) or self.dlx.finished)

    def _planning(self, turns: Turns) -> Iterator[Step]:
        """One step, which lets the count's own search join the turns."""
        chosen = plan(self._problem, self._settings, self._monitor)
        error = MERGING_ERROR if chosen.needs_merging else chosen.engine.cost_error[0]
        start = HEAD_START * unlog(chosen.log_cost) / error
        turns.add(_planned_steps(chosen, self._settings), COUNT_SHARE, start)
        turns.add(self._colouring_steps(), COLOURING_SHARE, turns.work + COLOURING_DELAY)
        yield Step(0, final=is_refuted(self._problem, chosen, self._monitor))

    def _colouring_steps(self) -> Iterator[Step]:
        for steps in count(1):
            yield Step(SLICE_WORK, final=self._problem.refute(steps * SLICE_WORK, self._monitor))


def finds_at_least(
    problem: Problem, limit: int, monitor: Monitor, memory: int = DEFAULT_MEMORY
) -> bool:
    """Whether a short search finds that many solutions, which no count would have found sooner."""
    search = FirstSolutionSearch(problem, monitor, memory)
    found = set()
    for options in search:
        found.add(frozenset(options))
        if len(found) >= limit:
            return True
    dlx, first = search.dlx, search.dlx.updates
    while not search.unsatisfiable and not dlx.finished and dlx.solutions < limit:
        spent = dlx.updates - first
        if spent > PACE_UPDATES and spent * limit > LIMIT_UPDATES * dlx.solutions:
            break
        monitor.tick()
        dlx.advance(max(100_000, min(spent, SLICE_UPDATES)))
    return dlx.solutions >= limit


def options_in(row: Rows) -> list[int]:
    """One solution's options, without the padding."""
    return [option for option in memoryview(row).cast("i") if option >= 0]


def row_of(options: list[int], cover: Cover) -> Rows:
    """One solution, with its padding."""
    return array("i", [*options, *[-1] * (cover.longest_solution - len(options))]).tobytes()


def is_listable(chosen: Plan) -> bool:
    """Whether a plan can be expected to list all its solutions."""
    log_cost = chosen.forecast.log_unmerged_cost if chosen.forecast else chosen.log_cost
    return chosen.engine.has(Trait.LISTS) and log_cost < LONGEST_PLANNED_LISTING


def sampled_sweeps(problem: Problem, seed: int, memory: int) -> Iterator[sweep.SweepSample]:
    """Sweeps that keep a sample of each level, each to be run before the next is asked for.

    After a failure the sample doubles, and another scan order is tried.
    """
    cover, weights, size = problem.cover, pruned_weights(problem), FIRST_SAMPLE
    orders = cycle(narrowest(cover, problem.orders))
    order = next(orders)
    while True:
        seed += 1
        search = sweep.SweepSample(cover, weights, order, seed=seed, beam=size, memory=memory)
        yield search
        if not search.drawn:
            size, order = min(2 * size, LARGEST_SAMPLE), next(orders)


def _sampled_steps(sweeps: Iterator[sweep.SweepSample]) -> Iterator[Step]:
    for search in sweeps:
        while not search.finished:
            before = search.nodes
            search.advance()
            yield Step(SAMPLED_NODE_WORK * (search.nodes - before))
        work = SAMPLED_OPTION_WORK * len(search.cover.options)
        if search.drawn:
            yield Step(work, options_in(search.drawn))
        else:
            yield Step(work, final=search.forecast().exact)


def _planned_steps(chosen: Plan, settings: Settings) -> Iterator[Step]:
    """A count's search, up to its first solution. One that cannot list can only prove a zero."""
    if chosen.engine is sweep.ENGINE:
        yield from _swept_steps(chosen, settings.memory)
        return
    search = chosen.start(settings, listing=chosen.engine.has(Trait.LISTS))
    while not search.finished:
        if rows := search.advance():
            first = options_in(rows[: 4 * chosen.cover.longest_solution])
            yield Step(SLICE_WORK, first, final=is_listable(chosen))
            return
        yield Step(SLICE_WORK)
    yield Step(0, final=not search.solutions)


def _swept_steps(chosen: Plan, memory: int) -> Iterator[Step]:
    """A sweep that remembers whole solutions is several times slower than a count.

    So the first remembers only the last few options. With those in place, a sweep from the other
    end is short, unless that order is a poor one; then the first order is used again.
    """
    first = sweep.SweepFind(chosen, 1, memory=memory)
    yield from _slices(first)
    if first.found is None:
        yield Step(0, final=True)
        return
    cover = chosen.cover
    forward = chosen._replace(weights=_holding(cover, chosen.weights, first.found))
    whole = sweep.SweepFind(forward._replace(order=chosen.order[::-1]), cover.cells, memory=memory)
    for step in _slices(whole):
        yield step
        if whole.nodes > first.nodes and not whole.finished:
            whole = sweep.SweepFind(forward, cover.cells, memory=memory)
            yield from _slices(whole)
            break
    assert whole.found is not None
    yield Step(0, whole.found, final=is_listable(chosen))


def _slices(search: Search) -> Iterator[Step]:
    while not search.finished:
        search.advance()
        yield Step(SLICE_WORK)


def _holding(cover: Cover, weights: Weights, options: list[int]) -> Weights:
    """The weights, with a ban on all that overlaps these options."""
    banned = bytearray(weights)
    for option in options:
        for item in filter(cover.is_single, cover.options[option]):
            for other in cover.options_with[item]:
                banned[other] = other == option
    return bytes(banned)
