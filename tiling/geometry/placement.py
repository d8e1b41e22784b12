"""A piece on a board."""

from collections.abc import Iterable
from typing import NamedTuple

from tiling.common.errors import PuzzleError
from tiling.common.text import plural
from tiling.geometry.board import Board
from tiling.geometry.piece import Orientation, Piece
from tiling.shapes.grid import Cell, reading_order
from tiling.shapes.notation import as_cell, cell_name


class Placement(NamedTuple):
    """One piece on the board: its name, and its cells in reading order."""

    name: str
    cells: tuple[Cell, ...]


def laid_on(
    orientation: Orientation, cells: Iterable[Cell], board: Board
) -> tuple[Cell, ...] | None:
    """The cell under each point of a shape that covers just these cells, if it can."""
    wanted = set(cells)
    firsts = sorted(wanted, key=board.grid.to_point) if len(wanted) == len(orientation) else ()
    ways = (board.laid(orientation, first) for first in firsts)
    return next((way for way in ways if way and wanted.issuperset(way)), None)


def check_given(piece: Piece, cells: Iterable[Iterable[int]], board: Board) -> Placement:
    """The placement, if the piece can lie on those cells."""
    ordered = tuple(sorted(map(as_cell, cells), key=reading_order))
    for cell in ordered:
        if not board.has(cell):
            raise PuzzleError(f"given piece {piece.name} is off the board at {cell_name(cell)}")
    if len(ordered) not in piece.sizes:
        raise PuzzleError(
            f"given piece {piece.name} covers {plural(len(ordered), 'cell')}, "
            f"but it has {' or '.join(map(str, piece.sizes))}"
        )

    def fits(candidate: Piece, colored: bool) -> bool:
        turned = candidate.orientations(board.grid)
        shapes = turned if colored else (tuple((point, "") for point, _ in each) for each in turned)
        return len(set(ordered)) == len(ordered) and any(laid_on(s, ordered, board) for s in shapes)

    if fits(piece, colored=True):
        return Placement(piece.name, ordered)
    where = f"given piece {piece.name} at {cell_name(ordered[0])}"
    if fits(piece, colored=False):
        raise PuzzleError(f"{where} lies on cells that do not allow its colours")
    if fits(piece.replace(flip=True, rotate=True), colored=False):
        raise PuzzleError(f"{where} is turned or flipped in a way that this puzzle forbids")
    raise PuzzleError(f"{where} does not have the shape of {piece.name}")
