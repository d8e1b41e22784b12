"""The notations for hexagons, triangles and spheres."""

import pytest

import tiling
from tests.formats.boards import board_in
from tiling import Board, Piece, PuzzleError
from tiling.formats.sets import load_pieces
from tiling.shapes.grid import HEX, SPHERE, TRIANGLE


def test_hexagons_are_typed_as_they_lie():
    rhombus = board_in("# # #\n # # #\n  # # #\n", grid="hex")
    assert rhombus == board_in("3x3", grid="hex") == Board("###./###./.###", grid="hex")
    assert str(rhombus) == "# # # .\n # # # .\n. # # #"
    assert Board(str(rhombus), grid="hex") == rhombus


@pytest.mark.parametrize("read", [board_in, Board])
def test_the_first_row_of_hexagons_may_be_the_indented_one(read):
    flower = read("   # #\n  # ? #\n   # #\n", grid="hex")
    (centre,) = flower.optional
    assert set(HEX.neighbours(centre)) == set(flower.cells) - {centre}


def test_spaced_hexagons_that_are_not_staggered_are_refused():
    with pytest.raises(PuzzleError, match="half a cell"):
        board_in("# # #\n# # #\n", grid="hex")


@pytest.mark.parametrize("text", [" ^\n^v^\n", ".▲./▲▼▲", ",^,\n^,V,^\n"])
def test_triangles_point_as_they_are_typed(text):
    board = board_in(text)
    assert board.grid is TRIANGLE
    assert board == Board(".^./^v^", grid="triangle") == Board("..#/.###", grid="triangle")
    assert set(TRIANGLE.neighbours((1, 2, 0))) == set(board.cells) - {(1, 2, 0)}


def test_triangles_that_do_not_alternate_are_refused():
    with pytest.raises(PuzzleError, match="A1 and A2 disagree"):
        board_in("^v^/^v^")


@pytest.mark.parametrize("given", ["AA..", ".AA.."])
def test_givens_on_triangles_are_drawn_as_the_board_was_or_as_it_prints(given):
    puzzle = tiling.load("v^v^", pieces=[Piece("A", "##", 2)], given=given)
    assert puzzle.givens[0].cells == ((0, 1, 0), (0, 2, 0))


def test_spheres_may_be_centred_over_the_layer_below():
    pyramid = board_in("# # #\n# # #\n# # #\n---\n # #\n # #\n---\n  #\n", grid="sphere")
    assert pyramid == Board("###/###/###|##/##|#", grid="sphere")
    assert sum(cell in pyramid.cells for cell in SPHERE.neighbours((0, 0, 2))) == 4


def test_the_board_takes_the_grid_of_its_pieces_and_pieces_that_of_their_board(file):
    assert tiling.load("4x7", pieces="tetrahexes").board == tiling.load("tetrahexes-4x7").board
    pieces = file("Y\n# #\n #\n")
    puzzle = tiling.load('grid = "hex"\nboard = "2x3"\n', pieces=f"{pieces}=2")
    assert tiling.count(puzzle).solutions == 1


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("lonpos", {"pieces": "tetrahexes"}),
        ("tetrahexes-4x7", {"pieces": "tetrominoes"}),
        ("tetrahexes-4x7", {"grid": "triangle"}),
        ("3x3x3", {"pieces": "tetrahexes"}),
        ("^v^", {"grid": "hex", "pieces": "tetrahexes"}),
    ],
)
def test_grids_do_not_mix(source, options):
    with pytest.raises(PuzzleError, match="grid"):
        tiling.load(source, **options)


@pytest.mark.parametrize(("name", "grid"), [("tetrahexes", HEX), ("hexiamonds", TRIANGLE)])
@pytest.mark.parametrize("shift", [(1, 1), (2, 4), (3, 1)])
def test_a_piece_prints_its_own_shape_wherever_it_lies(name, grid, shift):
    for piece in load_pieces(name):
        points = map(grid.to_point, piece.cells)
        down, right = (grid.period * step for step in shift)
        moved = piece.replace(shape=[grid.to_cell((x + down, y + right, 0)) for x, y, _ in points])
        reread = piece.replace(shape=str(moved))
        assert reread.orientations(grid) == piece.orientations(grid)
