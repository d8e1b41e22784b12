"""Small puzzles, one for each grid and each feature of the rules."""

import tiling
from tiling import Board, Piece, Puzzle


def _chequered():
    board = Board.rectangle(3, 4)
    colors = {cell: "ab"[sum(cell) % 2] for cell in board.cells}
    corners = [Piece(c.upper(), "##/#.", "any", cell_colors={(0, 0, 0): c}) for c in "ab"]
    return Puzzle(Board(board.cells, cell_colors=colors), [*corners, Piece("d", "##", "0-3")])


def _short(rows, grid, *shapes):
    pieces = [Piece(name, shape, "any") for name, shape in zip("ab", shapes, strict=False)]
    return Puzzle(Board(rows, grid=grid), pieces)


SAMPLES = {
    "single pieces": tiling.load("4x5", pieces="pentominoes:LPUVY=0-1"),
    "copies": tiling.load("4x4", pieces="domino=2,trominoes=2"),
    "optional cells": tiling.load("##??/####/?##?", pieces="trominoes=any"),
    "a limit on open cells": tiling.load(
        "????/????/????", pieces="trominoes=any,domino=0-1"
    ).replace(max_open=1),
    "givens": tiling.load("4x4", pieces="domino=any").replace(givens=[("d", [(1, 1), (1, 2)])]),
    "colours": _chequered(),
    "no flips": tiling.load("4x4", pieces="tetrominoes=any", flip=False),
    "cube": tiling.load("2x2x3", pieces="domino=0-3,trominoes:L=any"),
    "hex": _short("####/####/####", "hex", "##"),
    "triangle": _short("#####/#####/####.", "triangle", "##", "###"),
    "sphere": _short("###/###/###|##./##./...|#../.../...", "sphere", "##"),
}


def every_solution(puzzle):
    """As sets of placements, from the engine that the design code does not use."""
    return [frozenset(each.placements) for each in tiling.solutions(puzzle, engine="mask")]
