import pytest

from tiling import PuzzleError
from tiling.motion.sokoban import Board

NEIGHBOURS = {
    ("square", 2, 2): {"u": (1, 2), "d": (3, 2)},
    ("hex", 2, 2): {"u": (1, 1), "n": (1, 2), "s": (3, 1), "d": (3, 2)},
    ("hex", 1, 2): {"u": (0, 2), "n": (0, 3), "s": (2, 2), "d": (2, 3)},
    ("triangle", 2, 2): {"u": (1, 2), "n": (1, 2), "d": (2, 3), "s": (2, 1)},
    ("triangle", 1, 2): {"d": (2, 2), "s": (2, 2), "n": (1, 3), "u": (1, 1)},
    ("octagon", 1, 2): {"u": (0, 2), "d": (2, 2)},
    ("octagon", 2, 2): {
        "u": (1, 2),
        "d": (3, 2),
        "w": (1, 1),
        "n": (1, 3),
        "e": (3, 3),
        "s": (3, 1),
    },
}


@pytest.mark.parametrize("case", NEIGHBOURS)
def test_neighbours(case):
    grid, row, column = case
    sideways = {"l": (row, column - 1), "r": (row, column + 1)}
    assert Board(5, 5, grid=grid).neighbours((row, column)) == sideways | NEIGHBOURS[case]


def test_the_opposite_direction_leads_back(grid):
    board, opposite = Board(4, 5, grid=grid), dict(zip("lrudnswe", "rldusnew", strict=True))
    for cell in board.region([(0, 0)]):
        for direction, other in board.neighbours(cell).items():
            assert board.neighbour(other, opposite[direction]) == cell


def test_a_missing_neighbour_is_none_and_a_foreign_direction_an_error():
    assert Board(2, 2).neighbour((0, 0), "u") is None
    assert Board(3, 3, grid="Octoban").neighbour((1, 0), "e") is None
    with pytest.raises(PuzzleError, match="'n' is no direction on the square grid"):
        Board(2, 2).neighbour((0, 0), "n")


@pytest.mark.parametrize("cell", [(-1, 0), (0, 3), (2, 0), (0,), "ab", (0.5, 0), None])
def test_a_cell_off_the_board_is_an_error(cell):
    board = Board(2, 3)
    for call in (
        lambda: board.neighbours(cell),
        lambda: board.shortest_path((0, 0), cell),
        lambda: board.shortest_path(cell, (0, 0)),
        lambda: board.region([(0, 0)], avoid=[cell]),
        lambda: board.directions([cell]),
        lambda: board.follow(cell, ""),
        lambda: Board(2, 3, [cell]),
    ):
        with pytest.raises(PuzzleError, match=r"off the board|a cell is"):
            call()


def test_paths_with_and_without_obstacles():
    board = Board(3, 3, walls=[(0, 1)])
    assert board.directions(board.shortest_path((0, 0), (0, 2), through_walls=True)) == "rr"
    assert board.directions(board.shortest_path((0, 0), (0, 2))) == "drru"
    assert board.directions(board.shortest_path((0, 0), (0, 2), avoid=[(1, 1)])) == "ddrruu"
    assert board.shortest_path((0, 0), (0, 2), avoid=[(1, 0)]) is None
    assert board.shortest_path((1, 1), (1, 1)) == [(1, 1)]


def test_directions_and_cells_are_inverses(grid):
    board = Board(5, 5, grid=grid)
    path = board.shortest_path((0, 0), (4, 4))
    assert len(path) - 1 == {"square": 8, "hex": 6, "triangle": 8, "octagon": 4}[grid]
    assert board.follow((0, 0), board.directions(path)) == path
    with pytest.raises(PuzzleError, match="not neighbours"):
        board.directions([(0, 0), (0, 2)])
    with pytest.raises(PuzzleError, match="no cell in direction l"):
        board.follow((0, 0), "l")
