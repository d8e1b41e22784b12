"""Variants of a puzzle: the same board with other cells blocked, or filled by other pieces.

Each source offers different variants, with as few solutions as it can find. Dates and the cases of
groups are sampled. Free blocks and sets of pieces come from short runs of the annealing that
designs boards.
"""

import math
import random
from collections.abc import Hashable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from tiling.common.errors import PuzzleError
from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.common.text import plural
from tiling.cover.cover import set_bits
from tiling.cover.placements import Remainder
from tiling.cover.problem import encode
from tiling.design.anneal import UNSOLVABLE, Annealer
from tiling.design.bitboard import BitBox, box_of, singles
from tiling.design.cases import without_cases
from tiling.design.evaluate import COUNT_STEPS
from tiling.design.moves import Moves, PieceSetMoves
from tiling.design.quick_count import Candidate
from tiling.design.request import DesignRequest, Target, choice_request
from tiling.design.runs import CHECK_STEPS
from tiling.design.stable_random import StableRandom
from tiling.design.task import HIT
from tiling.model.calendar import is_calendar, on_real_dates, with_date_groups
from tiling.model.puzzle import Puzzle
from tiling.model.symmetry import symmetries
from tiling.search.sample import RandomSolutions
from tiling.search.survey import open_choices
from tiling.shapes.grid import Cell

STEPS_PER_AREA_SQUARED, MOST_STEPS = 500, 3_000_000  # in one run of the annealing
CASES_SCANNED = 2_000  # for those with one solution, unless no others will do
BATCHES_PER_ROOT = 4  # times the square root of the cases; the hardest of each batch goes first
NEARBY_MOVES = 0.5  # the share in which a block goes to a neighbouring cell


class Variant(NamedTuple):
    """A puzzle, and whether a quick count found just one solution."""

    puzzle: Puzzle
    unique: bool


Variants = Iterator[Variant | None]  # None after each attempt that brought nothing new


def piece_variants(puzzle: Puzzle, rng: random.Random, monitor: Monitor) -> Variants:
    """The board with different choices among the pieces, whose counts are the most to take."""
    if puzzle.open_limits:
        raise PuzzleError("--vary pieces needs one board; --block a cell of each group")
    request = choice_request(puzzle, Target(1, True, 1, rng.getrandbits(32)))
    if not puzzle.board.optional and _spare_cells(puzzle) >= 0 and _all_bounded(puzzle):
        raise PuzzleError("--vary pieces needs more pieces than fill the board; see --pieces")
    return _annealed(request, PieceSetMoves(request), monitor)


def block_variants(
    puzzle: Puzzle, only_unique: bool, rng: random.Random, settings: Settings, monitor: Monitor
) -> Variants:
    """The puzzle on different dates, in different cases of its groups, or with free blocks."""
    dates = is_calendar(puzzle.board)
    if dates or puzzle.open_limits:
        puzzle = with_date_groups(puzzle) if dates else puzzle
        cases = open_choices(puzzle, settings.memory)
        cases = on_real_dates(cases, puzzle.board) if dates else cases
        free = set(puzzle.free_cells())
        cases = [case for case in cases if case <= free]
        return _cases(puzzle, rng.sample(cases, len(cases)), only_unique, monitor)
    if not _all_bounded(puzzle):
        raise PuzzleError("--vary blocks needs a count for each piece, to know how many to block")
    if (blocks := _spare_cells(puzzle)) < 1:
        raise PuzzleError("--vary blocks needs a board with more cells than the pieces cover")
    most = Remainder(puzzle).most_open(puzzle.free_cells())
    if puzzle.board.optional and blocks > most:
        raise PuzzleError(f"the pieces leave {plural(blocks, 'cell')}, but only {most} may be open")
    request = choice_request(puzzle, Target(1, False, 1, rng.getrandbits(32)))
    moves = BlockMoves(puzzle, rng.getrandbits(32), settings, monitor)
    return _annealed(request, moves, monitor) if moves.solvable else iter(())


def _all_bounded(puzzle: Puzzle) -> bool:
    return all(piece.count.most is not None for piece in puzzle.pieces)


def _spare_cells(puzzle: Puzzle) -> int:
    """The free cells that are left when every piece is used as often as it may be."""
    left = puzzle.copies_left()
    return len(puzzle.free_cells()) - sum(len(p.cells) * left[p.name][1] for p in puzzle.pieces)


def _cases(
    puzzle: Puzzle, cases: list[frozenset[Cell]], only_unique: bool, monitor: Monitor
) -> Variants:
    """First the cases with one solution, then a spread of hard ones, and in the end all."""
    plain = without_cases(puzzle)
    box = box_of(choice_request(plain, Target(1, False, 1, 0)).template)
    least, most = zip(*plain.copies_left().values(), (0, len(plain.board.optional)), strict=True)

    def candidate(case: frozenset[Cell]) -> Candidate:
        monitor.tick()
        return Candidate(box.inside & ~box.given & ~box.mask(case), least, most)

    offered = set()
    for case in cases if only_unique else cases[:CASES_SCANNED]:
        if box.counter.count(candidate(case), 2, COUNT_STEPS, 0).found == 1:
            offered.add(case)
            yield Variant(puzzle.blocking(case), True)
    # A case with few solutions needs few clues.
    batch = 1 + math.isqrt(len(cases)) // BATCHES_PER_ROOT
    while cases := [case for case in cases if case not in offered]:
        for start in range(0, len(cases), batch):
            rivals = cases[start : start + batch]
            offered.add(case := min(rivals, key=lambda each: _promise(box, candidate(each))))
            yield Variant(puzzle.blocking(case), False)


def _promise(box: BitBox, candidate: Candidate) -> float:
    """A candidate's estimate, rounded so that machines agree; infinite if it has no solution."""
    bits, _ = box.counter.estimate(candidate)
    solvable = math.isfinite(bits) and box.counter.count(candidate, 1, COUNT_STEPS, 0).found
    return round(bits, 3) if solvable else math.inf


def _annealed(request: DesignRequest, moves: Moves, monitor: Monitor) -> Variants:
    """From each run, the first new hit or else the nearest new miss."""
    seen: set[Hashable] = set()
    length = min(STEPS_PER_AREA_SQUARED * request.area**2, MOST_STEPS)
    for number in count():
        run, best = Annealer(request, moves, number, length), None
        while not (run.finished or (best and best.miss == HIT)):
            monitor.tick()
            for find in run.advance(CHECK_STEPS, monitor):
                if find.miss[0] < UNSOLVABLE and moves.identity(find.candidate) not in seen:
                    best = min(best or find, find)
        if best is None:
            yield None
        else:
            seen.add(moves.identity(best.candidate))
            puzzle = moves.puzzle(best.candidate).replace(title=request.template.title)
            yield Variant(puzzle, best.miss == HIT)


class BlockMoves(Moves):
    """The `Moves` that shift blocked cells: among the optional ones, if the board has any."""

    def __init__(self, puzzle: Puzzle, seed: int, settings: Settings, monitor: Monitor) -> None:
        board = puzzle.board
        pieces = [piece.replace(count=piece.count.most) for piece in puzzle.pieces]
        self._whole = puzzle.replace(
            board=board.with_optional(()), pieces=pieces, rules=puzzle.piece_rules
        )
        self.box = box = box_of(self._whole)
        self.move_steps = 20 + len(board.cells)
        self._blockable = box.mask(board.optional or board.cells) & ~box.given
        self._copies = (*(most for _, most in self._whole.copies_left().values()), 0)
        self._motions = box.permutations(symmetries(puzzle))
        # A walk starts from the cells that a random solution leaves open, so it has that solution.
        loose = self._whole.replace(board=board.with_optional(board.optional or board.cells))
        self._draws = iter(
            RandomSolutions(encode(loose), seed, settings, monitor.aside(), uniform=False)
        )
        self._latest = next(self._draws, None)
        self.solvable = self._latest is not None

    def start(self, rng: StableRandom, attempt: int) -> Candidate | None:
        if not (solution := next(self._draws, self._latest)):
            return None
        covered = self.box.mask(cell for _, cells in solution.placements for cell in cells)
        return Candidate(covered & ~self.box.given, self._copies, self._copies)

    def neighbour(
        self, here: Candidate, solution: Sequence[int], rng: StableRandom
    ) -> Candidate | None:
        block = rng.pick(singles(self._blockable & ~here.free))
        reach = self.box.spread(block) if rng.fraction() < NEARBY_MOVES else here.free
        targets = singles(reach & here.free & self._blockable)
        return here._replace(free=here.free ^ block ^ rng.pick(targets)) if targets else None

    def identity(self, candidate: Candidate) -> Hashable:
        cells = list(set_bits(candidate.free))
        return min(sum(1 << motion[cell] for cell in cells) for motion in self._motions)

    def puzzle(self, candidate: Candidate) -> Puzzle:
        return self._whole.blocking(self.box.cells(self._blockable & ~candidate.free))
