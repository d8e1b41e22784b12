"""A board, its pieces, and the pieces already placed."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, Self

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notebook import Displayed
from tiling.common.notes import note
from tiling.common.specs import PieceSpecs
from tiling.common.text import excerpt, plural
from tiling.model.board import Board
from tiling.model.grid import CUBE, SQUARE, Cell, reading_order
from tiling.model.notation import as_cell, as_word, cell_name, in_corner
from tiling.model.piece import Orientation, Piece


class Placement(NamedTuple):
    """One piece on the board: its name, and its cells in reading order."""

    name: str
    cells: tuple[Cell, ...]


@dataclass(frozen=True, init=False, eq=False)
class Puzzle(Displayed):
    """What is to be tiled, and with what. Givens are part of their pieces' counts.

    Of each of the `groups` of cells, exactly one stays open. Their cells are optional.
    """

    board: Board
    pieces: tuple[Piece, ...]
    givens: tuple[Placement, ...]
    max_open: int | None  # how many optional cells may stay open
    title: str
    groups: Mapping[str, tuple[Cell, ...]]
    notes: tuple[str, ...] = field(repr=False)  # on how it was read; a count of 0 repeats them

    def __init__(
        self,
        board: Board,
        pieces: Iterable[Piece] | str,
        *,
        givens: Iterable[tuple[str, Iterable[Iterable[int]]]] = (),
        max_open: int | None = None,
        title: str = "",
        groups: Mapping[str, Iterable[Iterable[int]]] | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        if not isinstance(board, Board):
            raise PuzzleError(f"a puzzle's board is a Board, not {excerpt(repr(board))}")
        offered = PieceSpecs.read(pieces, board.grid.name) if isinstance(pieces, str) else pieces
        pieces = checked_pieces(offered)
        if max_open is not None and not (isinstance(max_open, int) and max_open >= 0):
            raise PuzzleError(f"the limit on open cells is 0 or more, not {max_open!r}")
        if board.grid is SQUARE and not all(piece.flat for piece in pieces):
            board = board.on_grid(CUBE)
        for piece in pieces:
            _check_grid(piece, board)
        checked = _checked_groups(groups or {}, board)
        if required := set().union(*checked.values()) - board.optional:
            board = board.with_optional(board.optional | required)
        vars(self).update(board=board, pieces=pieces, givens=(), max_open=max_open, title=title)
        vars(self).update(groups=checked, notes=tuple(notes))
        vars(self).update(givens=self._checked_givens(givens))

    def __eq__(self, other: object) -> bool:
        return self._meaning() == other._meaning() if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._meaning())

    def _meaning(self) -> tuple[object, ...]:
        """On a board it does not matter where, or for which grid, a piece was drawn."""
        pieces = tuple(
            (
                (piece.name, piece.count, piece.flip, piece.rotate, piece.color),
                *(tuple(in_corner(shape.cells, self.board.grid)) for shape in piece.shapes),
                *(tuple(map(shape.cell_colors.get, shape.cells)) for shape in piece.shapes),
            )
            for piece in self.pieces
        )
        rules = frozenset(self.givens), self.max_open, frozenset(self.groups.items())
        return self.board, pieces, rules, self.title

    def replace(self, **changes: Any) -> Self:
        """A copy with some of the constructor's arguments changed."""
        return type(self)(**(vars(self) | changes))

    def blocking(self, cells: Iterable[Iterable[int]]) -> Self:
        """This puzzle with some cells blocked, as `--block` does.

        A blocked cell is the open cell of its groups, whose other cells must then be covered.
        Two in one group are outside what the groups describe, so all groups are then set aside.
        """
        board = self.board.blocking(cells)
        gone = board.blocked.keys() - self.board.blocked.keys()
        if any(len(gone.intersection(group)) > 1 for group in self.groups.values()):
            note("two blocked cells are in one group, so the groups are set aside")
            return self.replace(board=board, groups=None)
        met = {name for name, group in self.groups.items() if not gone.isdisjoint(group)}
        settled = {cell for name in met for cell in self.groups[name]}
        groups = {
            name: set(each) - settled for name, each in self.groups.items() if name not in met
        }
        return self.replace(
            board=board.with_optional(board.optional - settled) if settled else board,
            groups=groups,
            max_open=self.max_open and max(self.max_open - len(gone & settled), 0),
        )

    def fitting(self) -> Self:
        """This puzzle with no rule on what stays open, as `--fit` has it."""
        board = self.board.with_optional(self.board.cells)
        return self.replace(board=board, max_open=None, groups=None)

    def piece(self, name: str) -> Piece:
        """The piece of that name."""
        for piece in self.pieces:
            if piece.name == name:
                return piece
        names = " ".join(piece.name for piece in self.pieces)
        raise PuzzleError(f"there is no piece {name}; the pieces are {excerpt(names, 200)}")

    def free_cells(self) -> list[Cell]:
        """The cells that no given covers, in reading order."""
        covered = {cell for given in self.givens for cell in given.cells}
        return [cell for cell in self.board.cells if cell not in covered]

    def copies_left(self) -> dict[str, tuple[int, int]]:
        """The fewest and the most copies still to place, by name. `any` is as many as fit."""
        given = Counter(name for name, _ in self.givens)
        room = len(self.board.cells) - sum(len(cells) for _, cells in self.givens)
        left = {}
        for piece in self.pieces:
            least, most = piece.count
            least = max(least - given[piece.name], 0)
            fitting = max(least, room // piece.sizes[0])
            left[piece.name] = least, fitting if most is None else most - given[piece.name]
        return left

    def twins(self) -> list[list[str]]:
        """Each group of pieces that differ only in name, so that swapping them counts anew."""
        sizes = Counter(piece.sizes for piece in self.pieces)
        groups: dict[frozenset[Orientation], list[str]] = {}
        for piece in self.pieces:
            if sizes[piece.sizes] > 1 and piece.count.most != 0:
                shapes = frozenset(piece.orientations(self.board.grid))
                groups.setdefault(shapes, []).append(piece.name)
        return [names for names in groups.values() if len(names) > 1]

    def _checked_givens(
        self, givens: Iterable[tuple[str, Iterable[Iterable[int]]]]
    ) -> tuple[Placement, ...]:
        pieces = {piece.name: piece for piece in self.pieces}
        on_board = set(self.board.cells)
        owners: dict[Cell, str] = {}
        placed = []
        for name, cells in givens:
            placed.append(
                check_given(pieces.get(name) or self.piece(name), cells, self.board, on_board)
            )
            for cell in placed[-1].cells:
                if other := owners.get(cell):
                    raise PuzzleError(
                        f"given pieces {other} and {name} overlap at {cell_name(cell)}"
                    )
                owners[cell] = name
        for name, given in Counter(name for name, _ in placed).items():
            most = pieces[name].count.most
            if most is not None and given > most:
                times = plural(given, "time")
                raise PuzzleError(f"piece {name} is given {times}; the puzzle has {most}")
        return tuple(placed)


def checked_pieces(offered: Iterable[Piece]) -> tuple[Piece, ...]:
    """The pieces, if they can make a puzzle."""
    listed = offered if isinstance(offered, Iterable) else [offered]
    pieces = tuple(islice(listed, limits.PIECES.most + 1))
    if not pieces:
        raise PuzzleError("the puzzle has no pieces")
    if not all(isinstance(piece, Piece) for piece in pieces):
        raise PuzzleError(f"a puzzle's pieces are a list of Piece, not {excerpt(repr(offered))}")
    limits.PIECES.check(len(pieces))
    limits.PIECE_CELLS.check(sum(len(shape.cells) for piece in pieces for shape in piece.shapes))
    name, uses = Counter(as_word(piece.name) for piece in pieces).most_common(1)[0]
    if uses > 1:
        raise PuzzleError(f"{uses} pieces are named {name}")
    return pieces


def _checked_groups(
    groups: Mapping[str, Iterable[Iterable[int]]], board: Board
) -> dict[str, tuple[Cell, ...]]:
    if not isinstance(groups, Mapping):
        raise PuzzleError(f"groups are a dict of names and cells, not {excerpt(repr(groups))}")
    limits.GROUPS.check(len(groups))
    on_board, checked = set(board.cells) if groups else set(), {}
    for name, listed in groups.items():
        limits.NAME_LENGTH.check(len(str(name)))
        if not (cells := set(map(as_cell, listed))):
            raise PuzzleError(f"group {name} has no cells")
        if strays := cells - on_board:
            raise PuzzleError(f"group {name}: {cell_name(min(strays))} is not a cell of the board")
        checked[str(name)] = tuple(sorted(cells, key=reading_order))
    return checked


def _check_grid(piece: Piece, board: Board) -> None:
    square_in_solid = piece.grid in (SQUARE, CUBE) and piece.flat and board.grid.solid
    flat_cubes = piece.grid is CUBE and board.grid is SQUARE
    if piece.grid and piece.grid is not board.grid and not (square_in_solid or flat_cubes):
        raise PuzzleError(
            f"piece {piece.name} is for the {piece.grid.name} grid, "
            f"but the board is on the {board.grid.name} grid"
        )
    if not piece.flat and not board.grid.solid:
        raise PuzzleError(f"piece {piece.name} has layers, but the {board.grid.name} grid is flat")


def check_given(
    piece: Piece, cells: Iterable[Iterable[int]], board: Board, on_board: set[Cell]
) -> Placement:
    """The placement, if the piece can lie on those cells. `on_board` holds the board's cells."""
    ordered = tuple(sorted(map(as_cell, cells), key=reading_order))
    for cell in ordered:
        if cell not in on_board:
            raise PuzzleError(f"given piece {piece.name} is off the board at {cell_name(cell)}")
    _check_shape(piece, ordered, board)
    return Placement(piece.name, ordered)


def _check_shape(piece: Piece, cells: tuple[Cell, ...], board: Board) -> None:
    if len(cells) not in piece.sizes:
        raise PuzzleError(
            f"given piece {piece.name} covers {plural(len(cells), 'cell')}, "
            f"but it has {' or '.join(map(str, piece.sizes))}"
        )
    grid = board.grid
    cell_at = dict(zip(grid.to_origin([grid.to_point(c) for c in cells]), cells, strict=True))

    def matches(candidate: Piece) -> list[dict[Cell, str]]:
        return [
            {cell_at[point]: color for point, color in orientation if color}
            for orientation in candidate.orientations(grid)
            if {point for point, _ in orientation} == cell_at.keys()
        ]

    where = f"given piece {piece.name} at {cell_name(cells[0])}"
    if not (colorings := matches(piece)):
        if matches(piece.replace(flip=True, rotate=True)):
            raise PuzzleError(f"{where} is turned or flipped in a way that this puzzle forbids")
        raise PuzzleError(f"{where} does not have the shape of {piece.name}")
    if not any(
        all(color in board.cell_colors.get(cell, (color,)) for cell, color in coloring.items())
        for coloring in colorings
    ):
        raise PuzzleError(f"{where} lies on cells that do not allow its colours")
