"""The boards that one set of pieces might fill, and the small changes between them."""

from collections.abc import Hashable, Sequence
from itertools import product

from tiling.design.bitboard import arena_of, singles
from tiling.design.dice import Dice
from tiling.design.outline_symmetry import random_symmetry
from tiling.design.quick_count import Candidate
from tiling.design.request import Brief, moved, shifted, stride
from tiling.design.space import Motion, Rank
from tiling.model import board as measures
from tiling.model.notation import in_corner
from tiling.model.puzzle import Puzzle

DOUBLE_MOVES = 0.2  # the share of moves that take two cells
MOST_SPOTS = 30  # that are tried for a piece


class Outlines:
    """A `Space`. Its cost is the perimeter or, from a starting board, the cells changed."""

    def __init__(self, brief: Brief) -> None:
        self._brief = brief
        self.arena = arena = arena_of(brief.frame)
        self.move_steps = 20 + brief.area // 2
        self.motions: Sequence[Motion] = ()
        self._least, self._most = _copies(brief)
        self._origin = self._either_way = self._cut_off = 0
        if brief.origin:
            board, box = brief.origin.board, set(brief.frame.board.cells)
            cells, optional = (set(shifted(c, brief.offset)) for c in (board.cells, board.optional))
            self._origin, self._either_way = arena.mask(cells & box), arena.mask(optional & box)
            self._cut_off = len(cells - box - optional)
        # For each attempt at a start. A loose board has few solutions; at 0 no piece is laid.
        looseness = [3, 12, 48, 200, 1000][brief.area // 100 :] or [1000]
        self._looseness = [0, *looseness] if brief.origin else [*looseness, 0]
        # Cells come and go by orbits, which without a symmetry are single cells.
        self._orbits = {cell: cell for cell in singles(arena.inside)}
        self._changes: tuple[int, list[int], list[int]] = (0, [], [])  # for the latest board

    def rank(self, candidate: Candidate) -> Rank:
        board = candidate.free | self.arena.given
        perimeter = self.arena.perimeter(board)
        return (self._changed(board), perimeter) if self._brief.origin else (perimeter, 0)

    def allowed(self, candidate: Candidate) -> bool:
        board, arena, brief = candidate.free | self.arena.given, self.arena, self._brief
        return arena.holes(board) <= brief.holes and arena.parts(board) <= brief.parts

    def identity(self, candidate: Candidate) -> Hashable:
        cells = self.arena.cells(candidate.free | self.arena.given)
        return measures.congruence_class(cells, self._brief.frame.board.grid)

    def puzzle(self, candidate: Candidate) -> Puzzle:
        brief, grid = self._brief, self._brief.frame.board.grid
        cells = self.arena.cells(candidate.free | self.arena.given)
        if not brief.origin:
            return moved(brief.frame, in_corner(cells, grid), (0, 0, 0))
        # The user's coordinates stay, unless the board has grown past their zero.
        cells = shifted(cells, brief.offset, -1)
        step = stride(grid)
        down, right, up = (max(-(min(a) // step) * step, 0) for a in zip(*cells, strict=True))
        by = down, right, up
        return moved(brief.origin, shifted(cells, by), by, brief.origin.board.extent)

    def nearest(self) -> list[Candidate]:
        origin, given = self._origin, self.arena.given
        if not origin or self._either_way or self._brief.symmetric:
            return []
        outs, ins = singles(origin & ~given), singles(self.arena.rim(origin))
        match origin.bit_count() - self._brief.area:
            case 0:
                boards = [origin, *(origin ^ a ^ b for a, b in product(outs, ins))]
            case 1:
                boards = [origin ^ cell for cell in outs]
            case -1:
                boards = [origin ^ cell for cell in ins]
            case _:
                boards = []
        return sorted(filter(self.allowed, map(self._candidate, boards)), key=self.rank)

    def start(self, dice: Dice, attempt: int) -> Candidate | None:
        if self._brief.symmetric:
            board = self._symmetric_start(dice)
        elif not (looseness := self._looseness[attempt % len(self._looseness)]):
            board = self._resized(self._origin or self._centre(), dice)
        else:
            board = self._grown(dice, looseness)
        self._changes = (0, [], [])
        candidate = self._candidate(board)
        fits = (
            board.bit_count() == self._brief.area and board & self.arena.given == self.arena.given
        )
        return candidate if fits and self.allowed(candidate) else None

    def neighbour(self, here: Candidate, tiling: Sequence[int], dice: Dice) -> Candidate | None:
        board = here.free | self.arena.given
        if tiling and not self.motions:
            # Whatever else it does, this leaves a board that has a tiling.
            edge, options = self.arena.edge(board), [self.arena.options[n] for n in tiling]
            option = dice.pick([each for each in options if each.mask & edge] or options)
            rest = board ^ option.mask
            changed = self._with_piece(rest, option.piece, dice, looseness=5, unlike=board)
        else:
            changed = self._with_cells_moved(board, dice, double=dice.fraction() < DOUBLE_MOVES)
        return self._candidate(changed) if changed.bit_count() == self._brief.area else None

    def _candidate(self, board: int) -> Candidate:
        return Candidate(board & ~self.arena.given, self._least, self._most)

    def _changed(self, board: int) -> int:
        return ((board ^ self._origin) & ~self._either_way).bit_count() + self._cut_off

    def _untidiness(self, board: int) -> int:
        """What a board that is being built should have little of."""
        return self.arena.perimeter(board) + (3 * self._changed(board) if self._origin else 0)

    def _centre(self) -> int:
        rows, columns, layers = self._brief.frame.board.extent
        return self.arena.mask([(rows // 2, columns // 2, layers // 2)])

    def _movable(self, cells: int) -> list[int]:
        orbits = map(self._orbits.get, singles(cells))
        return [orbit for orbit in orbits if orbit and not orbit & self.arena.given]

    def _outs_and_ins(self, board: int) -> tuple[list[int], list[int]]:
        if board != self._changes[0]:
            outs = self._movable(board if self._brief.holes else self.arena.edge(board))
            ins = self._movable(self.arena.rim(board))
            if self._origin:  # near the starting board, most good moves undo an earlier one
                outs += 3 * [orbit for orbit in outs if orbit & ~self._origin]
                ins += 3 * [orbit for orbit in ins if orbit & self._origin]
            self._changes = board, outs, ins
        return self._changes[1:]

    def _with_cells_moved(self, board: int, dice: Dice, double: bool) -> int:
        outs, ins = self._outs_and_ins(board)
        if not outs or not ins:
            return 0
        gone, new = dice.pick(outs), dice.pick(ins)
        if double:
            gone |= dice.pick(self._movable(self.arena.spread(gone) & board & ~gone) or outs)
            new |= dice.pick(self._movable(self.arena.rim(new) & ~board) or ins)
        if gone.bit_count() < new.bit_count():
            gone |= dice.pick(outs)
        elif gone.bit_count() > new.bit_count():
            new |= dice.pick(ins)
        return board ^ gone ^ new

    def _with_piece(
        self, board: int, piece: int, dice: Dice, looseness: int, unlike: int = 0
    ) -> int:
        """The board with a piece laid against it, the more tidily the less loose; or 0."""
        near = self.arena.rim(board) if board else self._origin or self.arena.spread(self._centre())
        boards = [board | p for p in self.arena.placements(piece) if p & near and not p & board]
        boards.sort(key=lambda each: self._untidiness(each) + looseness * dice.fraction())
        tried = (each for each in boards[:MOST_SPOTS] if each != unlike)
        return next((each for each in tried if self.allowed(self._candidate(each))), 0)

    def _grown(self, dice: Dice, looseness: int) -> int:
        """A board made by laying the pieces one by one; or 0."""
        sizes = [len(piece.cells) for piece in self._brief.frame.pieces]
        needed = [piece for piece, least in enumerate(self._least) for _ in range(least)]
        spare = [p for p, most in enumerate(self._most) for _ in range(most - self._least[p])]
        board = self.arena.given
        for piece in dice.shuffled(needed) + dice.shuffled(spare):
            room = self._brief.area - board.bit_count()
            if sizes[piece] <= room and not (
                board := self._with_piece(board, piece, dice, looseness)
            ):
                break
        return board

    def _resized(self, board: int, dice: Dice) -> int:
        """The board brought to the pieces' area, a tidy step at a time, if that can be done."""
        for _ in range(2 * self._brief.area + board.bit_count()):
            if not (excess := board.bit_count() - self._brief.area):
                break
            orbits = self._movable(self.arena.edge(board) if excess > 0 else self.arena.rim(board))
            if not orbits:
                break
            board ^= min(orbits, key=lambda o: self._untidiness(board ^ o) + 3 * dice.fraction())
        return board

    def _symmetric_start(self, dice: Dice) -> int:
        model = self._origin or self._centre()
        self.motions, self._orbits = random_symmetry(self.arena, model, dice)
        board = 0
        for cell in singles(model | self.arena.given):
            orbit = self._orbits.get(cell, 0)
            if (
                not self._origin
                or not orbit & ~model
                or orbit & self.arena.given
                or dice.fraction() < 0.5
            ):
                board |= orbit
        return self._resized(board, dice) if self.motions else 0


def _copies(brief: Brief) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The fewest and the most of each piece that a board of the brief's area can hold."""
    frame = brief.frame
    free = brief.area - sum(len(given.cells) for given in frame.givens)
    sizes = [len(piece.cells) for piece in frame.pieces]
    left = list(zip(sizes, frame.copies_left().values(), strict=True))
    spare = free - sum(size * least for size, (least, _) in left)
    most = tuple(min(most, least + max(spare, 0) // size) for size, (least, most) in left)
    tight = free == sum(size * copies for size, copies in zip(sizes, most, strict=True))
    least = most if tight else tuple(least for _, (least, _) in left)
    return (*least, 0), (*most, 0)
