"""Symmetry, the reasons for a zero, and the verifier."""

import pytest

import tiling
from tiling import Board, Piece, Placement, Puzzle, PuzzleError, Solution
from tiling.model.symmetry import symmetries


@pytest.mark.parametrize(
    ("source", "options", "size"),
    [
        ("lonpos", {}, 1),
        ("lonpos-triangle", {}, 2),
        ("kanoodle", {}, 4),
        ("scott", {}, 8),
        ("scott", {"flip": False}, 4),
        ("scott", {"rotate": False, "flip": False}, 1),
        ("3x30", {"pieces": "one-sided-pentominoes"}, 4),
        ("soma", {}, 48),
        ("tetris-cube", {}, 24),
        ("lonpos-pyramid", {}, 8),
        ("hexiamonds-6x6", {}, 4),
        ("?##/###/##?", {"pieces": "domino=any"}, 4),
        ("3x3", {"pieces": "trominoes=any", "given": "III/.../..."}, 2),
    ],
)
def test_the_group_is_found(source, options, size):
    assert len(symmetries(tiling.load(source, **options))) == size


def test_cell_colours_break_symmetry():
    board = Board("##/##", cell_colors={(0, 0): "red", (1, 1): "red"})
    assert len(symmetries(Puzzle(board, [Piece("d", "##", 2)]))) == 4


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("5x8", {"pieces": "tetrominoes=2,domino=2"}, "cover 44 cells and the board has 40"),
        (
            "9x9",
            {"pieces": "pentominoes,trominoes=3"},
            "--fit lets any 3 cells stay open, or draw those that may as ?; `tiling pack`",
        ),
        ("3x3", {"pieces": "domino=any"}, "no choice of the pieces covers exactly 9 cells"),
        ("6x6", {"pieces": "dominoes"}, "add =any"),
        ("2x30", {"pieces": "pentominoes"}, "fits nowhere"),
        ("###./###./###./..#./..##", {"pieces": "tetrominoes:O=any"}, "cell C4 cannot be covered"),
        ("###.###/###.###/###.###", {"pieces": "domino=any"}, "region of 9 cells at A1 is cut off"),
        ("30x30", {"pieces": "domino=any", "block": "A1,AD30"}, "chessboard colouring"),
        ("4x5", {"pieces": "tetrominoes"}, "chessboard colouring"),
        ("#../###", {"pieces": "lonpos:A", "flip": False}, "flips are off"),
        ("#..#/#..#/####", {"pieces": "tetrominoes:O"}, "try --invert"),
    ],
)
def test_zero_comes_with_a_reason_and_no_search(source, options, words):
    result = tiling.count(tiling.load(source, **options), distinct=True)
    assert (result.solutions, result.distinct, result.complete, result.nodes) == (0, 0, True, 0)
    assert words in result.reason


def test_a_search_that_finds_nothing_mentions_flips():
    result = tiling.count(tiling.load("3x20", pieces="pentominoes", flip=False))
    assert result.solutions == 0
    assert "flips are off" in result.reason


def test_flips_are_not_blamed_where_they_would_not_help(cli):
    assert tiling.count(tiling.load("6x6", pieces="tetrominoes:L=any")).solutions == 0
    for command in ("count", "solve"):
        _, out, err = cli(command, "6x6", "--pieces", "tetrominoes:L=any", "--no-flip")
        assert "flips" not in out + err


def test_a_piece_in_two_parts_joins_regions():
    assert tiling.count(Puzzle(Board("#.#"), [Piece("c", "#.#")])).solutions == 1


def cells(*pairs):
    return tuple((row, column, 0) for row, column in pairs)


TOP, BOTTOM, LEFT = cells((0, 0), (0, 1)), cells((1, 0), (1, 1)), cells((0, 0), (1, 0))
RIGHT = cells((0, 1), (1, 1))


@pytest.mark.parametrize(
    ("changes", "placed", "words"),
    [
        ({}, [TOP], "A2 is not covered"),
        ({}, [TOP, LEFT], "A1 is covered 2 times"),
        ({}, [TOP, BOTTOM, cells((2, 0), (2, 1))], "A3 is not a cell"),
        ({}, [cells((0, 0), (1, 1)), cells((0, 1), (1, 0))], "cannot lie"),
        ({"pieces": [Piece("d", "##", 2, rotate=False)]}, [LEFT, RIGHT], "cannot lie"),
        ({"pieces": [Piece("d", "##", 3)]}, [TOP, BOTTOM], "used 2 times, not 3"),
        ({"pieces": [Piece("d", "##", "0-1")]}, [TOP, BOTTOM], "used 2 times, not 0-1"),
        ({"givens": [("d", LEFT)]}, [TOP, BOTTOM], "not in its place"),
        ({"board": Board("##/??"), "max_open": 1}, [TOP], "2 cells are open"),
        (
            {
                "board": Board("##/##", cell_colors={(0, 0): "w", (0, 1): "w"}),
                "pieces": [Piece("d", "##", 2, cell_colors={(0, 0): "b"})],
            },
            [TOP, BOTTOM],
            "cannot lie",
        ),
    ],
)
def test_the_verifier_names_the_broken_rule(changes, placed, words):
    puzzle = Puzzle(Board("##/##"), [Piece("d", "##", "any")]).replace(**changes)
    with pytest.raises(PuzzleError, match=words):
        tiling.verify(Solution(puzzle, [Placement("d", each) for each in placed]))


def test_the_verifier_accepts_spheres_twisted_in_their_layer():
    board = Board("???/???/???|??/??|?", grid="sphere")
    found = list(tiling.solutions(Puzzle(board, [Piece("p", "###|#")])))
    assert found
    for solution in found:
        tiling.verify(solution)
