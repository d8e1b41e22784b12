"""The beam engine: beam search that learns which pieces are awkward. core/beam.h explains one pass.

With dozens of pieces almost any start can be made, and the last few pieces almost never fit. So a
pass keeps few states until near the end, and then many, and it is rewarded for placing awkward
pieces early. At first those are the pieces with long perimeters and few options. After each
failure, the pieces that were left over earn more.
"""

from collections.abc import Iterator
from math import log2

from tiling import core
from tiling.core import ffi, lib
from tiling.cover.cover import Cover
from tiling.engines import costs
from tiling.engines.compiled import compiled_cover, compiled_graph
from tiling.engines.engine import Attempt, Engine, Planning, Step

# Fitted on the hexominoes, the heptominoes and the octiamonds.
FIRST_WIDTH, GROWTH = 8, 1.03  # states in an early level; its factor from pass to pass
LAST_PIECES, LAST_WIDENING = 10, 64  # so many pieces from the end, a level is this much wider
WIDENING_PER_PIECE = 1.4  # on the way there
# The unit of these three is the perimeter of one cell.
SCARCITY_REWARD = 0.6  # for each halving of a piece's options
LEARNING_RATE = 0.35  # added to the reward of the piece that a pass left over most
NOISE = 0.04  # the most that chance adds to an option's score
WIDEST = 2**15
HIGHEST_REWARD = 2**30


class BeamSearch:
    """Passes over one cover, and the rewards that they have learnt."""

    def __init__(self, cover: Cover, seed: int, memory: int) -> None:
        self._cover, self._seed = cover, seed << 32
        compiled, graph = compiled_cover(cover), compiled_graph(cover, range(cover.cells))
        self._handle = core.owned(
            lib.beam_new(compiled, graph, memory // 3), compiled, lib.beam_free
        )
        self._widest = max(1, min(WIDEST, memory // 4 // (4 * cover.items + 100)))
        self._rewards, self._work = [0] * cover.items, 0
        self._pieces = cover.needed_pieces
        options = {item: lib.beam_options(self._handle, item) for item in self._pieces}
        most = max(options.values(), default=0)
        for item in self._pieces:
            scarcity = log2((most + 1) / (options[item] + 1))
            perimeter = lib.beam_mean_perimeter(self._handle, item)
            self._reward(item, perimeter + SCARCITY_REWARD * lib.FULLY_OPEN * scarcity)

    def __iter__(self) -> Iterator[Step]:
        """Pass after pass, without end."""
        first_width = float(FIRST_WIDTH)
        while True:
            yield from self._one_pass(first_width)
            self._learn()
            first_width = min(first_width * GROWTH, self._widest)

    def _one_pass(self, first_width: float) -> Iterator[Step]:
        self._seed = (self._seed + 1) % 2**64
        noise = int(NOISE * lib.FULLY_OPEN)
        core.allocated(lib.beam_restart(self._handle, self._rewards, self._seed, noise))
        states, placed, empty = 1, 0, self._cover.cells
        while states:
            width = min(int(first_width * _widening(self._cover, placed, empty)), self._widest)
            level = lib.beam_advance(self._handle, width)
            core.allocated(level.states >= 0)
            states, placed, empty, work = level.states, placed + 1, level.empty, level.work
            yield Step(work - self._work + costs.BEAM_LEVEL)
            self._work = work
        found = ffi.new("int[]", self._cover.longest_solution)
        length = lib.beam_solution(self._handle, found)
        yield Step(costs.BEAM_PIECE * len(self._pieces), list(found[0:length]) or None)

    def _learn(self) -> None:
        left_over = {item: lib.beam_left_over(self._handle, item) for item in self._pieces}
        rate = LEARNING_RATE * lib.FULLY_OPEN / max([1, *left_over.values()])
        for item, left in left_over.items():
            self._reward(item, rate * left)

    def _reward(self, item: int, amount: float) -> None:
        self._rewards[item] = min(self._rewards[item] + round(amount), HIGHEST_REWARD)


class BeamEngine(Engine):
    """The engine for one solution with dozens of pieces."""

    name = "beam"

    def attempt(self, planning: Planning, seed: int) -> Attempt | None:
        if (cover := planning.problem.cover).is_graph:
            return None
        steps = iter(BeamSearch(cover, seed, planning.settings.memory))
        return Attempt(
            steps, costs.SUITED if len(cover.needed_pieces) >= costs.MANY_PIECES else costs.UNSUITED
        )


ENGINE = BeamEngine()


def _widening(cover: Cover, placed: int, empty: int) -> float:
    """The next level's width, as a multiple of an early one's."""
    to_come = empty * placed // max(1, cover.cells - empty) if placed else cover.longest_solution
    widening = float(LAST_WIDENING)
    while to_come > LAST_PIECES and widening > 1:  # a power may round differently elsewhere
        to_come, widening = to_come - 1, widening / WIDENING_PER_PIECE
    return max(widening, 1)
