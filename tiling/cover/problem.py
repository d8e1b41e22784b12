"""A problem: a cover, and the way back to the puzzle that it encodes.

A puzzle is encoded with a cell item for each free cell and a quota for each piece. An optional cell
gets an option of its own, which leaves it open, so no engine meets a cell that need not be covered.
A rule bans options, or adds quotas: on the options that leave cells open, or on placements.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from typing import NamedTuple, overload
from weakref import WeakKeyDictionary

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.monitor import Monitor
from tiling.cover.cover import Bounds, Cover, Option, Order, Weights
from tiling.cover.dlx_cover import cover_of
from tiling.cover.infeasible import area_reason, placement_reason
from tiling.cover.orbits import Permutation, SymmetryGroup
from tiling.cover.orders import cover_orders, scan_orders
from tiling.cover.placements import Remainder, piece_options
from tiling.cover.rule_encoder import RuleEncoder
from tiling.formats.cover_problem import CoverProblem, CoverSolution
from tiling.geometry.placement import Placement
from tiling.model.puzzle import Puzzle
from tiling.model.solution import Solution
from tiling.model.symmetry import check_symmetry, symmetries
from tiling.shapes.grid import Cell

# A proof by colouring is kept with its puzzle, for whoever asks the reason after a search.
_proofs: WeakKeyDictionary[Puzzle, str] = WeakKeyDictionary()


class Problem:
    """What planning needs to know about a cover. Each fact is worked out on first use."""

    @cached_property
    def cover(self) -> Cover:
        raise NotImplementedError

    @cached_property
    def reason(self) -> str | None:
        """Why there is no solution, if a quick test shows that. Ask before `cover`."""
        return None

    def refute(self, effort: float, monitor: Monitor) -> bool:
        """Whether there is a `reason`, after that many nanoseconds in all of looking for one."""
        return self.reason is not None

    @cached_property
    def weights(self) -> Weights:
        """What each option counts for."""
        return self.cover.all_options

    @cached_property
    def orders(self) -> Sequence[Order]:
        """The scan orders worth trying."""
        return cover_orders(self.cover)

    @cached_property
    def group(self) -> SymmetryGroup | None:
        """The cover's symmetries, where they are known."""
        return None

    def solution(self, options: Iterable[int]) -> Solution | CoverSolution:
        """What these options mean to the user. Negative numbers are padding."""
        raise NotImplementedError


class Subproblem(Problem):
    """A cover that arose on the way: a part, or a term of Burnside's lemma."""

    def __init__(
        self, cover: Cover, orders: Sequence[Order], weights: Weights | None = None
    ) -> None:
        self.cover, self.orders = cover, orders
        self.weights = cover.all_options if weights is None else weights


class DlxProblem(Problem):
    """A problem from DLX text. The first options of its cover are the text's own."""

    def __init__(self, stated: CoverProblem) -> None:
        self._stated = stated
        self.cover = cover_of(stated)

    def solution(self, options: Iterable[int]) -> CoverSolution:
        own = sorted(option for option in options if 0 <= option < len(self._stated.options))
        return CoverSolution(self._stated, tuple(own))


class _Encoding(NamedTuple):
    cover: Cover
    names: list[str | None]  # each option's piece
    rule_quotas: dict[int, str]  # by item: what a message calls it


class BoardProblem(Problem):
    """A puzzle as a cover with the same solutions, one for one."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.remainder = Remainder(puzzle)
        self.cells = self.remainder.cells  # item i is cells[i]
        self._bounds = _quota_bounds(self.remainder)
        # Of the pieces whose counts matter; None is for the cells left open. The rules' follow.
        self.quota_items = {name: item for item, name in enumerate(self._bounds, len(self.cells))}
        self._effort = 0.0  # that `refute` has spent, or is about to

    @cached_property
    def _encoding(self) -> _Encoding:
        def quota(name: str | None) -> Option:
            return (self.quota_items[name],) if name in self.quota_items else ()

        board, pieces = self.remainder.board, [supply.piece for supply in self.remainder.supplies]
        board.check_room(pieces)
        rules = RuleEncoder(self.remainder, len(self.cells) + len(self._bounds))
        options: list[Option] = []
        names: list[str | None] = []
        entries = 0
        for piece in pieces:
            placed = piece_options(board, piece)
            limits.PLACEMENT_CELLS.check(entries := entries + len(placed) * piece.sizes[0])
            options += rules.options(piece.name, placed, quota(piece.name))
            names += repeat(piece.name, len(options) - len(names))
        optional = (each for each in enumerate(self.cells) if each[1] in board.optional)
        options += [(item, *quota(None), *rules.opening(cell)) for item, cell in optional]
        names += repeat(None, len(options) - len(names))
        quotas = (*self._bounds.values(), *rules.bounds)
        return _Encoding(
            Cover(len(self.cells), quotas, options, self.remainder.graph), names, rules.names
        )

    @cached_property
    def cover(self) -> Cover:
        return self._encoding.cover

    @property
    def names(self) -> Sequence[str | None]:
        """Each option's piece; None for an option that leaves a cell open."""
        return self._encoding.names

    @property
    def rule_quotas(self) -> Mapping[int, str]:
        """The quotas that rules have added, each with what a message calls it."""
        return self._encoding.rule_quotas

    @cached_property
    def reason(self) -> str | None:
        remainder = self.remainder
        plain = area_reason(remainder) or placement_reason(
            remainder, self.cover, self.names, self.rule_quotas
        )
        return plain or (_proofs.get(self.puzzle) if _proofs else None)

    def refute(self, effort: float, monitor: Monitor) -> bool:
        while not self.reason and self._effort <= effort and (step := next(self._colourings, None)):
            if isinstance(step, str):
                self.reason = _proofs[self.puzzle] = step
            else:
                self._effort += step
                monitor.tick()
        return self.reason is not None

    @cached_property
    def _colourings(self) -> Iterator[float | str]:
        from tiling.cover.colouring import attempts  # it needs numpy, a heavy library

        return attempts(self.remainder, self.cover, self.names, self.rule_quotas)

    @cached_property
    def orders(self) -> Sequence[Order]:
        return scan_orders(
            self.puzzle.board.grid, self.cells, self.remainder.graph, self.remainder.regions
        )

    @cached_property
    def group(self) -> SymmetryGroup:
        return self.group_of("all")

    def group_of(self, which: str) -> SymmetryGroup:
        """The cover's symmetries: `all`, or the `rotations`."""
        item_of = {cell: item for item, cell in enumerate(self.cells)}
        permutations = []
        for symmetry in symmetries(self.puzzle, which):
            names: dict[str | None, str | None] = {None: None}
            names.update(symmetry.pieces.items())
            cells = [item_of[symmetry.cells[cell]] for cell in self.cells]
            quotas = [self.quota_items[names[name]] for name in self.quota_items]
            permutations.append(Permutation((*cells, *quotas, *self.rule_quotas), names))
        return SymmetryGroup(self.cover, self.names, permutations, len(self.rule_quotas))

    def cells_of(self, option: int) -> tuple[Cell, ...]:
        """An option's cells, in reading order."""
        items = sorted(self.cover.options[option])
        return tuple(self.cells[item] for item in items if item < len(self.cells))

    def placement(self, option: int) -> Placement | None:
        """An option's placement; None if it leaves a cell open."""
        name = self.names[option]
        return None if name is None else Placement(name, self.cells_of(option))

    def solution(self, options: Iterable[int]) -> Solution:
        placements = filter(None, (self.placement(o) for o in options if o >= 0))
        return Solution(self.puzzle, [*self.puzzle.givens, *placements])


@overload
def encode(puzzle: Puzzle) -> BoardProblem: ...
@overload
def encode(puzzle: Puzzle | CoverProblem) -> Problem: ...
def encode(puzzle: Puzzle | CoverProblem) -> Problem:
    """The problem for whatever `load` returned."""
    if isinstance(puzzle, Puzzle):
        return BoardProblem(puzzle)
    if isinstance(puzzle, CoverProblem):
        return DlxProblem(puzzle)
    raise PuzzleError(f"expected a puzzle, as from tiling.load, not {type(puzzle).__name__}")


def distinct_group(problem: Problem, distinct: bool, symmetry: str) -> SymmetryGroup | None:
    """The group that a call's arguments `distinct` and `symmetry` ask for, if any."""
    check_symmetry(symmetry)
    if not distinct:
        if symmetry != "all":
            raise PuzzleError("--symmetry says what --distinct counts as the same; give both")
        return None
    if not isinstance(problem, BoardProblem):
        raise PuzzleError("--distinct needs a board: an exact cover problem has no rotations")
    if problem.reason:
        return None
    return problem.group if symmetry == "all" else problem.group_of(symmetry)


def _quota_bounds(remainder: Remainder) -> dict[str | None, Bounds]:
    """The counts that limit a solution. Any other would only keep equal states apart."""
    area, supplies = len(remainder.cells), remainder.supplies
    bounds: dict[str | None, Bounds] = {}
    for supply in supplies:
        fitting = area // supply.smallest
        most = min(supply.most, fitting)
        if supply.least or most < fitting:
            least = min(supply.least, fitting + 1)
            bounds[supply.piece.name] = least, max(least, most)
    most_open = remainder.most_open(remainder.cells)
    if len(bounds) == len(supplies):
        # Counting open cells is then free, and stops a search that has left too many.
        spare = area - sum(supply.least * supply.smallest for supply in supplies)
        most_open = max(0, min(most_open, spare))
    within = remainder.puzzle.open_limits
    unlimited = remainder.board.optional.difference(*(limit.cells for limit in within))
    if most_open < len(unlimited) + sum(limit.most for limit in within):
        bounds[None] = 0, most_open
    return bounds
