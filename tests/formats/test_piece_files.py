import pytest

import tiling
from tiling import PuzzleError
from tiling.formats.sets import load_pieces

CLEAN = "L\n###\n#..\n\nO\n##\n##\n\nX\n.#.\n###\n.#.\n\nI\n####\n"
SHAPES = {"L": "###\n#..", "O": "##\n##", "X": ".#.\n###\n.#.", "I": "####"}


def shapes(spec):
    return {piece.name: str(piece) for piece in load_pieces(spec)}


def names(spec):
    return " ".join(piece.name for piece in load_pieces(spec))


def with_rows(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("#", "*").replace(".", " "),
        CLEAN.replace("#", "1").replace(".", "0"),
        CLEAN.replace("#", "🟦").replace(".", "⬜"),
        CLEAN.replace("\n\n", "\n \n\n\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("L\n", "L:\n"),
        "My pieces\n\n" + CLEAN,
        "My pieces\n=========\n\n" + CLEAN,
        "My pieces\n" + CLEAN,
        with_rows(lambda line: "   " + line + "  "),
        with_rows(" ".join),
        with_rows(lambda line: ",".join(line.ljust(4, ".")).replace(".", "")),
        with_rows(lambda line: "\t".join(line.ljust(4, ".")).replace(".", "")),
        with_rows(lambda line: ";".join(f'"{mark}"' for mark in line)),
        "L\n###/#..\n\nO\n##/##\n\nX\n.#./###/.#.\n\nI\n####",
    ],
)
def test_a_form_gives_the_clean_pieces(file, text):
    assert shapes(file(text)) == SHAPES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("##\n\n###\n\n#\n", {"A": "##", "B": "###", "C": "#"}),
        ("##\n\nA\n###\n", {"B": "##", "A": "###"}),
        ("X\nXX\n\nO\nXX\nXX\n", {"A": "#.\n##", "O": "##\n##"}),
        ("1\n##\n\n10\n###\n\n0\n#\n", {"1": "##", "10": "###", "0": "#"}),
        ("1\n11\n\n2\n111\n", {"1": "##", "2": "###"}),
        ("#1\n##\n\n#2\n###\n", {"#1": "##", "#2": "###"}),
        ("X\nxx\n\nO\nxx\nxx\n", {"X": "##", "O": "##\n##"}),
        ("I\n...\n\nO\n..\n..\n", {"I": "###", "O": "##\n##"}),
        ("A\n#\n\n# the long one\nB\n###\n", {"A": "#", "B": "###"}),
        ("Long bar\n####\n", {"Long bar": "####"}),
        ("V\n##\n#.\n---\n#.\n", {"V": "##\n#.\n---\n#.\n.."}),
        ("QQ\nQ\n\nQQQ\n", {"A": "##\n#.", "B": "###"}),
        ("X\nXX\n", {"A": "#.\n##"}),
    ],
)
def test_a_line_is_a_name_unless_it_uses_the_marks_below_it(file, text, expected):
    assert shapes(file(text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A\n##\n\nA\n###\n", "line 4: two pieces are named A"),
        ("A\n##\n\nB\n\n###\n#..\n", "line 4: 'B' has no drawing"),
        ("O\n\n##\n##\n\nL\n\n###\n#..\n", "line 6: 'L' has no drawing"),
        ("L\n\n###\n#..\n", "line 1: 'L' has no drawing"),
        ("##\n##\nB\n###\n", "line 3: 'B' could be a row, or the name"),
        ("X\n.X.\nXXX\n.X.\n", "name or its first row"),
        ("I\nOOO\n\nL\nOO\nO.\n\nO\nOO\nOO\n", "line 8: O could be this piece's name"),
        ("###/#..\n##/##\n", "one piece or several"),
        ("A\n#?\n", "only a board's cells may be optional"),
        ("##3\n#..\n", "line 1: '3' is not a mark"),
        ("3##\n#..\n", "line 1: '3' is not a mark"),
        ("###\n\n#..\n\n##\n\n##\n", "a blank line follows every line"),
        ("###\n# #\n\n# #\n", "line 4: .*gaps or"),
        ("###\n#..\nThe end\n\n##\n", "line 3: 'T' is not a mark"),
        ("\n", "it is empty"),
    ],
)
def test_a_broken_piece_file_is_refused(file, text, message):
    with pytest.raises(PuzzleError, match=message):
        load_pieces(file(text))


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("pentominoes:PUV", "P U V"),
        ("Pentominoes:p+u", "P U"),
        ("hexominoes:h1+H35", "h1 h35"),
        ("one-sided-tetrominoes:Ll", "L l"),
        ("trominoes, tetrominoes:O", "I L O"),
        ("trominoes,tetrominoes:IL", "I L I4 L4"),
        ("scott:X", "X"),
        ("##/#.,domino", "A d"),
        ("^v", "A"),
        ("1x3=any,2x2", "A A4"),
    ],
)
def test_a_spec_picks_pieces(spec, expected):
    assert names(spec) == expected


def test_a_count_is_for_each_piece_picked():
    pieces = load_pieces("trominoes=2,pentominoes:Y=ANY,domino=0-2")
    assert [piece.count for piece in pieces] == [(2, 2), (2, 2), (0, None), (0, 2)]


def test_a_file_name_may_hold_the_spec_s_punctuation(file):
    assert names(file(CLEAN, "a,b=c:d.txt")) == "L O X I"
    assert names(file(CLEAN, "a=b.txt") + ":OX=2") == "O X"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("pentominos", "did you mean pentominoes"),
        ("pentominoes:Q", "no piece 'Q'; choose from F, I, L"),
        ("hexominoes:h36", "no piece 'h36'"),
        ("pentominoes:P,U", r"joined by \+"),
        ("pentominoes=lots", "a count is like"),
        ("pentominoes=3-1", "runs backwards"),
        ("pentominoes:", "SET"),
        ("", "SET"),
        ("pentominoes,pentominoes:X", "picked twice"),
    ],
)
def test_a_bad_spec_is_refused(spec, message):
    with pytest.raises(PuzzleError, match=message):
        tiling.load("6x10", pieces=spec)


def test_only_the_catalogue_s_tetrominoes_have_tetris_letters(file):
    with pytest.raises(PuzzleError, match="no piece 'J'"):
        load_pieces(file(CLEAN, "mytetrominoes") + ":J")
