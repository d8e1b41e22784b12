"""Checks a solution against the rules, sharing no code with the encoding or the engines."""

from collections import Counter

from tiling.common.errors import PuzzleError
from tiling.model.board import Board
from tiling.model.grid import IDENTITY, Cell, transform
from tiling.model.notation import cell_name
from tiling.model.piece import Piece
from tiling.model.solution import Solution


def verify(solution: Solution) -> None:
    """Raise `PuzzleError`, naming the first broken rule, unless this solves its puzzle."""
    puzzle, board = solution.puzzle, solution.puzzle.board
    covered = Counter(cell for _, cells in solution.placements for cell in cells)
    on_board = set(board.cells)
    for cell, times in covered.items():
        if cell not in on_board:
            raise PuzzleError(f"{cell_name(cell)} is not a cell of the board")
        if times > 1:
            raise PuzzleError(f"cell {cell_name(cell)} is covered {times} times")
    left_open = on_board - covered.keys()
    if bare := left_open - board.optional:
        raise PuzzleError(f"cell {cell_name(min(bare))} is not covered")
    if puzzle.max_open is not None and len(left_open) > puzzle.max_open:
        raise PuzzleError(f"{len(left_open)} cells are open; the limit is {puzzle.max_open}")
    for name, group in puzzle.groups.items():
        if (number := len(left_open.intersection(group))) != 1:
            raise PuzzleError(f"group {name} has {number} open cells, not 1")
    placed = {(name, frozenset(cells)) for name, cells in solution.placements}
    for name, cells in puzzle.givens:
        if (name, frozenset(cells)) not in placed:
            raise PuzzleError(f"given piece {name} is not in its place")
    for name, cells in solution.placements:
        if not any(_can_cover(shape, cells, board) for shape in puzzle.piece(name).shapes):
            raise PuzzleError(f"piece {name} cannot lie as it does at {cell_name(cells[0])}")
    uses = Counter(name for name, _ in solution.placements)
    for piece in puzzle.pieces:
        (least, most), used = piece.count, uses[piece.name]
        if used < least or (most is not None and used > most):
            raise PuzzleError(f"piece {piece.name} is used {used} times, not {piece.count}")


def _can_cover(piece: Piece, cells: tuple[Cell, ...], board: Board) -> bool:
    grid = board.grid
    motions = list(grid.rotations) if piece.rotate else [IDENTITY]
    if piece.flip and not grid.solid:
        motions += grid.isometries if piece.rotate else [grid.mirror]
    cell_at = {grid.to_point(cell): cell for cell in cells}
    points = [grid.to_point(cell) for cell in piece.cells]
    starts = [points, *grid.twisted(points)] if piece.rotate else [points]
    for turned in (transform(matrix, start) for start in starts for matrix in motions):
        dx, dy, dz = (to - at for to, at in zip(min(cell_at), min(turned), strict=True))
        moved = [(x + dx, y + dy, z + dz) for x, y, z in turned]
        if dx % grid.period or set(moved) != cell_at.keys():
            continue
        landing = {own: cell_at[point] for own, point in zip(piece.cells, moved, strict=True)}
        if all(
            color in board.cell_colors.get(landing[own], {color})
            for own, color in piece.cell_colors.items()
        ):
            return True
    return False
