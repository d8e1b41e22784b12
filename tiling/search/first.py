"""A first solution, by Dancing Links in turns with beam search.

Dancing Links is quickest when its first guesses are harmless. When they are not, it can spend years
under one of them, so it takes turns with beam searches of growing width. Those favour the pieces
that are hardest to place, which leaves the easy ones for the last gaps.
"""

from collections.abc import Iterator
from math import log2

from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.cover.cover import Cover, Weights
from tiling.cover.problem import Problem, Subproblem
from tiling.engines import sweep
from tiling.engines.dlx import SLICE_UPDATES, DlxSearch
from tiling.engines.engine import Rows
from tiling.search.plan import plan

FIRST_BEAM, LARGEST_BEAM = 256, 2**15
PLANNING_BUDGET = 5e7  # nanoseconds: a beam search hardly depends on its scan order
# Dancing Links' first turn, in updates: a fixed part, and a part for each option.
FIRST_TURN, TURN_PER_OPTION = 2_000_000, 200
UPDATES_PER_BEAM_NODE = 4  # so that the two searches get about equal time
CLASH_POWER = 10  # fitted on the hexominoes, where it makes the search several times shorter
MOST_RATED_OPTIONS = 200_000
# In updates: how long `finds_at_least` goes on before it judges the pace, and at the most.
PACE_UPDATES, LIMIT_UPDATES = 1e6, 1e9


class FirstSolutionSearch:
    """Yields solutions, perhaps with repeats, until `dlx` has found one or there are none.

    After that `dlx` can go on as a complete search.
    """

    def __init__(self, problem: Problem, monitor: Monitor) -> None:
        self.dlx = DlxSearch(problem.cover, problem.cover.all_options, listing=True)
        self.unsatisfiable = False  # it is proved that there is no solution
        self._problem, self._monitor = problem, monitor

    def __iter__(self) -> Iterator[Rows]:
        cover = self.dlx.cover
        one_descent = 2 * cover.cells * cover.longest_solution
        turn = FIRST_TURN + TURN_PER_OPTION * len(cover.options) + one_descent
        beams = beam_searches(self._problem, 0, self._monitor)
        while True:
            while self.dlx.updates < turn:
                self._monitor.tick()
                if row := self.dlx.next_solution(min(SLICE_UPDATES, turn - self.dlx.updates)):
                    yield row
                    return
                if self.dlx.finished:
                    self.unsatisfiable = True
                    return
            if (search := next(beams, None)) is None:
                self.unsatisfiable = True
                return
            turn += UPDATES_PER_BEAM_NODE * search.nodes
            if search.drawn:
                yield search.drawn


def finds_at_least(problem: Problem, limit: int, monitor: Monitor) -> bool:
    """Whether a short search finds that many solutions, which no count would have found sooner."""
    search = FirstSolutionSearch(problem, monitor)
    found = set()
    for row in search:
        found.add(frozenset(memoryview(row).cast("i")))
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


def beam_searches(problem: Problem, seed: int, monitor: Monitor) -> Iterator[sweep.SweepSample]:
    """Finished searches, wider after each failure. They end only if there is no solution."""
    cover, settings = problem.cover, Settings(sweep.ENGINE.name)
    order = plan(Subproblem(cover, problem.orders), settings, monitor, budget=PLANNING_BUDGET).order
    weights, beam = _favouring_awkward_pieces(cover), FIRST_BEAM
    while True:
        seed += 1
        search = sweep.SweepSample(cover, weights, order, seed=seed, beam=beam).run(monitor.aside())
        if not search.drawn:
            if search.forecast().exact:
                return
            beam = min(2 * beam, LARGEST_BEAM)
        yield search


def _favouring_awkward_pieces(cover: Cover) -> Weights:
    """A piece is awkward if it has few options, and if they clash with many others."""
    pieces = [
        i for i in range(cover.cells, cover.items) if cover.is_single(i) and cover.options_with[i]
    ]
    scores = {}
    for piece in pieces if len(cover.options) < MOST_RATED_OPTIONS else ():
        options = cover.options_with[piece]
        sample = options[:: len(options) // 8 + 1]
        clashes = max(_clashes(cover, option) for option in sample)
        scores[piece] = CLASH_POWER * log2(clashes) - log2(len(options))
    weights = bytearray(cover.all_options)
    easiest = min(scores.values(), default=0)
    for piece, score in scores.items():
        for option in cover.options_with[piece]:
            weights[option] = round(2 ** min(score - easiest, 7.9))
    return bytes(weights)


def _clashes(cover: Cover, option: int) -> int:
    cells = (item for item in cover.options[option] if item < cover.cells)
    return len(set().union(*(cover.options_with[cell] for cell in cells)))
