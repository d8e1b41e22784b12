"""Finds a few solutions soon, even where there are far too many states to search.

Dancing Links is quickest when its first guesses are harmless. When they are not, it can spend years
under one of them, so it takes turns with beam searches of growing width. Those favour the pieces
that are hardest to place, which leaves the easy ones for the last gaps.
"""

from collections.abc import Callable, Iterator
from math import log2

from tiling.cover.cover import Cover, Weights
from tiling.engines.dlx import SLICE_UPDATES, DlxSearch
from tiling.engines.engine import Rows
from tiling.engines.sweep import SweepDraw
from tiling.search.plan import plan
from tiling.search.plans import Tick
from tiling.search.task import Task

FIRST_BEAM, LARGEST_BEAM = 256, 2**15
CLASH_POWER = 10  # fitted on the hexominoes, where favour makes a hunt several times shorter
MOST_RATED_OPTIONS = 200_000


class Hunt:
    """Yields solutions, perhaps with repeats, until `links` has found one or there are none.

    After that `links` can go on as a complete search.
    """

    def __init__(self, cover: Cover, task: Callable[[], Task], tick: Tick) -> None:
        self.links = DlxSearch(cover, cover.all_options, listing=True)
        self.hopeless = False  # it is proved that there is no solution
        self._task, self._tick = task, tick

    def __iter__(self) -> Iterator[Rows]:
        cover = self.links.cover
        turn = 2_000_000 + 200 * len(cover.options) + 2 * cover.cells * cover.longest_solution
        beams = None
        while True:
            while self.links.updates < turn:
                self._tick()
                if row := self.links.next_solution(min(SLICE_UPDATES, turn - self.links.updates)):
                    yield row
                    return
                if self.links.finished:
                    self.hopeless = True
                    return
            beams = beams or beam_searches(self._task(), 0, self._tick)
            if (search := next(beams, None)) is None:
                self.hopeless = True
                return
            turn += 4 * search.nodes
            if search.drawn:
                yield search.drawn


def beam_searches(task: Task, seed: int, tick: Tick) -> Iterator[SweepDraw]:
    """Finished searches, wider after each failure. They end only if there is no solution."""
    cover = task.cover
    order = plan(task._replace(group=None), "sweep", tick, budget=5e7).order
    weights, beam = _favouring_awkward_pieces(cover), FIRST_BEAM
    while True:
        search = SweepDraw(cover, weights, order, seed=(seed := seed + 1), beam=beam)
        while not search.finished:
            tick()
            search.advance()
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
