import pytest

import tiling
from tiling import Board, Piece, Puzzle, PuzzleError
from tiling.formats.sets import load_pieces

CLEAN = '''\
title = "Größe"
board = """
#####
#####
##???
"""
max_open = 2

[pieces]
P = "###/##."
L = { shape = "####/#...", count = "0-1", color = "blue" }
d = { shape = "##", count = "any", flip = false, rotate = false }
'''
PUZZLE = Puzzle(
    Board("#####/#####/##???"),
    [
        Piece("P", "###/##."),
        Piece("L", "####/#...", "0-1", color="blue"),
        Piece("d", "##", "any", flip=False, rotate=False),
    ],
    max_open=2,
    title="Größe",
)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "format = 1\ndescription = 'Two lines'\n" + CLEAN,
        *(CLEAN.replace("\n", "\r\n").encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("board", "Board").replace("[pieces]", "[PIECES]").replace("shape", "Shape"),
        CLEAN.replace("#", "X").replace(".", " "),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", "  \n    "),
        CLEAN.replace(" = ", "\xa0= ").replace("0-1", "0–1"),
        CLEAN.replace('"""\n#####\n#####\n##???\n"""', '["#####", "#####", "##???"]'),
        CLEAN.replace('"###/##."', '"""\n  # # #\n  # #\n"""'),
    ],
)
@pytest.mark.parametrize("name", ["puzzle.toml", "puzzle.txt"])
def test_a_form_gives_the_clean_puzzle(file, text, name):
    assert tiling.load(file(text, name)) == PUZZLE


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title", "titel", "line 1: unknown key 'titel'; did you mean title"),
        ("color", "colour", "line 11: unknown key 'colour'; did you mean color"),
        ("##???", "##?!?", "line 5: '!' is not a mark"),
        ("###/##.", "###/#a.", "line 10: 'a' is not a mark"),
        ('"any"', '"many"', "line 12: a count is like"),
        ('"any"', "true", "line 12: a count is like"),
        ('"any"', "1000000000000", "line 12: too large"),
        ('"0-1"', "0-1", "line 11: not valid TOML.*text needs quotes"),
        ('"Größe"', "“Größe”", "line 1: not valid TOML.*straight quotes"),
        ("flip = false", "flip = False", "line 12: .*lower case"),
        ("flip = false", 'flip = "no"', "line 12: flip is true or false"),
        ('"blue"', '"bleu"', "line 11: piece L: unknown colour"),
        ('shape = "##", ', "", "line 12: piece d has no shape"),
        ('"###/##."', "5", "line 10: piece P is a drawing"),
        ('"###/##."', '""', "line 10: piece P has no cells"),
        ("max_open = 2", "max_open = -1", "line 7: max_open is a whole number, 0 or more"),
        ("max_open = 2", "format = 2\nnovelty = 1", "line 7: this release reads format 1, not 2"),
        ("max_open = 2", 'grid = "octagon"', "line 7: unknown grid"),
        ("max_open = 2", 'Title = "Again"', "line 7: the key title is there twice"),
        ("max_open = 2", 'labels = "a b c d e f"', "line 7: labels marks F1, which is not a cell"),
        ("max_open = 2", 'given = """\n.....\nPPPPP\n"""', "line 9: given piece P"),
        ("[pieces]", '[pieces]\ngiven = "PP"', "line 10: given stands in .pieces."),
        ("[pieces]", "[pieces]\nmax_open = 1", "line 10: max_open stands in .pieces."),
        ("#####\n#####\n##???\n", "", "line 2: the board is empty"),
        ("[pieces]", "[slide]", "tiling slide"),
    ],
)
def test_an_error_names_file_line_and_cause(file, old, new, message):
    with pytest.raises(PuzzleError, match=rf"puzzle\.toml[,:] .*{message}"):
        tiling.load(file(CLEAN.replace(old, new), "puzzle.toml"))


def test_no_pieces_is_a_message(file):
    for text in ('board = "##"\n', 'board = "##"\n[pieces]\n', "##\n"):
        with pytest.raises(PuzzleError, match="has no pieces"):
            tiling.load(file(text))


def test_a_piece_file_is_found_beside_the_puzzle(file):
    file('[pieces]\nd = { shape = "##", count = 3 }\n', "set.toml")
    puzzle = tiling.load(file('board = "2x3"\npieces = "set.toml"\n', "puzzle.toml"))
    assert tiling.count(puzzle).solutions == 3


def test_files_that_take_their_pieces_from_each_other_are_refused(file):
    file('pieces = "b.toml"\n', "a.toml")
    with pytest.raises(PuzzleError, match="takes its pieces from itself"):
        load_pieces(file('pieces = "a.toml"\n', "b.toml"))


def test_a_file_may_share_its_name_with_the_set_that_it_uses(file):
    assert (
        len(tiling.load(file('board = "6x10"\npieces = "pentominoes"', "pentominoes")).pieces) == 12
    )


def test_labels_may_be_aligned_to_the_right():
    text = 'board = "???/.??"\npieces = "domino"\nlabels = """\nJan Feb Mar\n  .   9  10\n"""'
    board = tiling.load(text, block="feb, 10").board
    assert board.labels == {(0, 0, 0): "Jan", (0, 2, 0): "Mar", (1, 1, 0): "9"}


@pytest.mark.parametrize(
    ("board_colors", "piece_colors", "solutions"),
    [
        ("bwb/wbw", "bw", 3),
        ("bwb/wbw", "bb", 0),
        ("bbw/wwb", "bw", 2),
        ("bbw/wwb", "b.", 2),
        ("Black black white/white white black", "black WHITE", 2),
        ("b b+w w/w b+w b", "bw", 3),
        ("b.w/w.b", "bw", 3),
    ],
)
def test_a_coloured_cell_lies_only_where_it_is_allowed(board_colors, piece_colors, solutions):
    puzzle = tiling.load(
        f'board = "2x3"\ncell_colors = "{board_colors}"\n'
        f'pieces.d = {{ shape = "##", count = 3, cell_colors = "{piece_colors}" }}'
    )
    assert tiling.count(puzzle).solutions == solutions


GYNDLF = """\
name = "Small"
desc = "Five pieces"
version = 1
board = "1;01;000001;000011"
pieces = ["1;11", "1111", "1111;001", "11;1", "111;01"]
"""


def test_in_a_gyndlf_board_zero_is_a_cell(file):
    puzzle = tiling.load(file(GYNDLF))
    assert puzzle.board == Board(".#####/#.####/#####./####..")
    assert tiling.count(puzzle).solutions == 2
    assert puzzle.twins() == [["A", "D"]]


def test_a_gyndlf_board_may_have_lines_and_optional_cells():
    puzzle = tiling.load('board = """\n  00?\n  1\n"""\npieces = ["11"]')
    assert puzzle.board == Board("##?/.##")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("000011", "0000x1", "line 4: 'x' is not one of 0, 1"),
        ('"1111",', '"1211",', "line 5: piece '1211'"),
        ('"1111",', '"####",', r"write a \[pieces\] table"),
        ("desc", "dsc", "did you mean desc"),
    ],
)
def test_a_broken_gyndlf_file_is_refused(old, new, message):
    with pytest.raises(PuzzleError, match=message):
        tiling.load(GYNDLF.replace(old, new))
