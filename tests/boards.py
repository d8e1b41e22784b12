"""Boards of any size whose counts have closed formulas."""

from itertools import product

from tiling import Board, Piece, Puzzle


def aztec_diamond(order):
    square = product(range(2 * order), repeat=2)
    cells = [(r, c, 0) for r, c in square if abs(r - order + 0.5) + abs(c - order + 0.5) <= order]
    return Puzzle(Board(cells), [Piece("d", "##", "any")])


def hexagon_of_triangles(side):
    cells = []
    for row in range(2 * side):
        indent = max(side - 1 - row, row - side)
        first = indent + (side - 1) % 2  # the top row begins with a triangle that points up
        cells += [(row, first + n, 0) for n in range(4 * side - 1 - 2 * indent)]
    return Puzzle(Board(cells, grid="triangle"), [Piece("d", [(0, 0, 0), (0, 1, 0)], "any")])
