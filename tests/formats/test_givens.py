import pytest

import tiling
from tiling import Board, Piece, Placement, Puzzle, PuzzleError, Solution
from tiling.files.givens import with_givens

CLEAN = "PPUUU\nPPU.U\nP....\n"
P = ("P", ((0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0), (2, 0, 0)))
U = ("U", ((0, 2, 0), (0, 3, 0), (0, 4, 0), (1, 2, 0), (1, 4, 0)))


def givens(text, board="3x5", pieces="pentominoes:PUVX"):
    return set(tiling.load(board, pieces=pieces, given=text).givens)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.lower(),
        *(CLEAN.replace(".", gap) for gap in "# 0-_·□⬜"),
        *("\n".join(map(between.join, CLEAN.split())) for between in " ,;\t"),
        "\n".join(map(",".join, CLEAN.split())).replace(".", ""),
        "\n" + "".join(f"  {row} \r\n" for row in CLEAN.split()),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.encode("utf-16"),
        "Challenge 7\n\n" + CLEAN,
        "PPUUU/PPU.U/P",
    ],
)
def test_a_form_gives_the_clean_givens(file, text):
    assert givens(file(text)) == {P, U}


def test_x_is_a_piece_and_not_a_cell():
    assert {name for name, _ in givens(".X./XXX/.X.")} == {"X"}
    with pytest.raises(PuzzleError, match="no piece 'O'"):
        givens("OO/OO")


@pytest.mark.parametrize(
    "text",
    ["d:1 d:1 d:2\n.   .   d:2", "d:1 d:1 d:2\n        d:2", "D:7 d:7 d:2/. . d:2", "ddd/..d"],
)
def test_copies_are_numbered_or_part_in_one_way(text):
    assert givens(text, "2x3", "domino=3") == {
        ("d", ((0, 0, 0), (0, 1, 0))),
        ("d", ((0, 2, 0), (1, 2, 0))),
    }


@pytest.mark.parametrize("grid", ["square", "hex"])
@pytest.mark.parametrize("long", ["ab", "abc", "abcd"])
def test_padding_stays_padding_when_the_long_names_are_rubbed_out(grid, long):
    puzzle = Puzzle(Board("###/###", grid=grid), [Piece("m", "#"), Piece(long, "#")])
    kept = Placement("m", ((1, 1, 0),))
    text = str(Solution(puzzle, [kept, Placement(long, ((0, 0, 0),))]))
    assert with_givens(puzzle, text.replace(long, ".".ljust(len(long)))).givens == (kept,)


def test_a_margin_of_blanks_is_read_only_if_it_can_be_one_thing():
    assert givens("  dd\n", "..##/####", "domino=3") == {("d", ((0, 2, 0), (0, 3, 0)))}
    assert givens("  dd\n", "2x3", "domino=3") == {("d", ((0, 0, 0), (0, 1, 0)))}
    for text in ("  dd\n", "\ndd\n"):
        with pytest.raises(PuzzleError, match="open cells or a margin"):
            givens(text, "2x4", "domino=4")


@pytest.mark.parametrize(
    ("text", "pieces", "message"),
    [
        ("dd./dd.", "domino=any", "more than one way; number the copies"),
        ("ddd", "domino=any", "not whole copies"),
        ("dd./..d/..d", "domino", "covers 4 cells, but it has 2"),
        ("d:1 d:1 d:2 d:2", "domino", "given 2 times; the puzzle has 1"),
        ("...../PP.PP/....P", "pentominoes", "line 1: given piece P at A2 does not have the shape"),
        ("...\n....PP\n....PP\n....P.", "pentominoes", "line 2: .* off the board at F2"),
        ("PPZ..\nPP...\nP....", "pentominoes:PU", "line 1: there is no piece 'Z'"),
        ("..L/LLL", "one-sided-tetrominoes:l", "no piece|turned or flipped|shape"),
        ("dd\n\n..\ndd\n", "domino=any", "line 2: a blank line"),
    ],
)
def test_bad_givens_are_refused(text, pieces, message):
    with pytest.raises(PuzzleError, match=message):
        givens(text, "4x5", pieces)


def test_a_mistyped_path_is_a_missing_file():
    with pytest.raises(PuzzleError, match=r"cannot read start\.txt"):
        givens("start.txt")


def test_givens_add_to_those_of_the_file_and_may_repeat_them():
    text = 'board = "2x3"\npieces = "domino=3"\ngiven = "dd."\n'
    assert len(tiling.load(text, given=".../dd.").givens) == 2
    assert len(tiling.load(text, given="d:1 d:1 d:2/. . d:2").givens) == 2
    with pytest.raises(PuzzleError, match="overlap at B1"):
        tiling.load(text, given=".dd")


@pytest.mark.parametrize(
    "puzzle",
    [
        *map(tiling.load, ["lonpos", "soma", "tetrahexes-4x7", "hexiamonds-6x6", "calendar"]),
        tiling.load("4x4", pieces="tetrominoes=any"),
        tiling.load("2x2x3", pieces="domino=any"),
        tiling.load("4x4", pieces="tetrahexes=any"),
        tiling.load("##/##|#", pieces="domino=any,monomino", grid="sphere"),
        Puzzle(
            Board.rectangle(2, 2, 2),
            [Piece(name, "#") for name in ("a b", "a-1", "-", "x/y", "1", "0", "é:1", "TRUE")],
        ),
    ],
)
def test_a_printed_solution_is_valid_as_givens(puzzle):
    solution = next(tiling.solutions(puzzle))
    assert set(with_givens(puzzle, f"{solution}\n").givens) == set(solution.placements)
