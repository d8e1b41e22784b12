"""Whatever happens to a file, reading it gives a puzzle or a PuzzleError, and nothing else."""

import gzip
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tiling
from tiling import PuzzleError
from tiling.common.reading import decode
from tiling.files.save import file_bytes
from tiling.formats.pieces import read_piece_file

TOML = '''\
format = 1
title = "All keys"
grid = "square"
max_open = 1
board = """
###?
##.#
"""
labels = "a b c dd/e f . g"
cell_colors = "r r+g . ./g . . r"
given = """
d:1 d:1 . .
.   .   . .
"""
[pieces]
L = { shape = "##/#.", count = "0-1", color = "blue", flip = false, cell_colors = "r./g" }
d = { shape = ["##"], count = 2, rotate = true }
m = "#"
'''
SPHERES = tiling.load("##/##|#", pieces="domino=any", grid="sphere")


def as_puzzle(text):
    return tiling.load(text + "\n")


def as_board(text):
    return tiling.load(text + "\n", pieces=[tiling.Piece("m", "#")])


def as_pieces(text):
    return tiling.Puzzle(tiling.Board("##"), read_piece_file(text))


def as_givens(board, pieces):
    return lambda text: tiling.load(board, pieces=pieces, given=text + "\n")


SAMPLES = {
    "toml": (as_puzzle, TOML),
    "hex toml": (
        as_puzzle,
        'grid = "hex"\nboard = "# #/ # ?"\nlabels = "a b/ c d"\npieces = "#=3"',
    ),
    "gyndlf": (as_puzzle, 'name = "x"\nboard = "1;0?;001"\npieces = ["1;11", "11"]'),
    "burrtools": (
        as_puzzle,
        decode(file_bytes(as_puzzle(TOML.replace("false", "true")), "xmpuzzle")),
    ),
    "spheres": (as_puzzle, decode(file_bytes(SPHERES, "xmpuzzle"))),
    "dlx": (as_puzzle, "| note\na 1:2|b | s t\na s:x\nb s:x t\nb"),
    "drawing": (as_board, "Title\n\n ##.\n .#?\n---\n #../ .#.| ##"),
    "sheet": (as_board, 'Title,,\n"1",1,\n,1,1.0'),
    "triangles": (as_board, " ^\n^v?"),
    "size": (as_board, "2x3x4"),
    "pieces": (as_pieces, "Set\n\nL\n###\n#..\n\n##/##\n\nX\n1,1\n1,"),
    "double-spaced pieces": (as_pieces, "L\n\n###\n\n#..\n\n\n\nI\n\n##"),
    "givens": (as_givens("3x4", "domino=any,trominoes"), "LLdd\nL..d\nIIId"),
    "numbered givens": (as_givens("2x3", "domino=3"), "d:1 d:1 d:2\n.   .   d:2"),
    "hex givens": (as_givens("2x4", "tetrahexes"), "A A A A\n . . . ."),
    "spec": (lambda text: tiling.load("2x2", pieces=text + " "), "trominoes:I+L=0-2,domino=any"),
    "block": (lambda text: tiling.load("2x2x2", pieces="domino", block=text), "A1,b2:2"),
}

SCRAPS = [
    *"#.?/|-,;:\t\n\r \"'=[]{}<>&+^v01X_\\\0\x1b\xa0\u2003\u0663²🟥\ufeff\ud800",
    *("---\n", "\n\n", '"""', "true", "-1", "0", "99999999999999999999", "1.5", "[]", "{}", '""'),
    *("any", "1979-05-27", "[[1]]", "hex", "triangle", "sphere", "cube", "x0"),
]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 999), st.integers(0, 3), st.sampled_from(SCRAPS) | st.integers(0, 999)
    ),
    min_size=1,
    max_size=4,
)


def mutated(text, edits):
    """Each edit puts a scrap, or another of the text's tokens, in place of up to three tokens."""
    tokens = re.findall(r'"[^"\n]+"|\w+|\W' if edits[0][0] % 2 else r"(?s).", text)
    for place, length, scrap in edits:
        start = place % (len(tokens) + 1)
        new = scrap if isinstance(scrap, str) else tokens[scrap % len(tokens)]
        tokens[start : start + length] = [new]
    return "".join(tokens)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_valid(name):
    read, text = SAMPLES[name]
    assert type(read(text)).__name__ in ("Puzzle", "CoverProblem")


@settings(max_examples=100)
@given(EDITS)
def test_mutated_text(edits):
    for read, text in SAMPLES.values():
        with suppress(PuzzleError):
            assert type(read(mutated(text, edits))).__name__ in ("Puzzle", "CoverProblem")


@settings(max_examples=100)
@given(
    st.sampled_from([gzip.compress(TOML.encode(), mtime=0), TOML.encode("utf-16"), TOML.encode()]),
    st.integers(0, 200),
    st.integers(0, 1000),
    st.binary(max_size=3),
)
def test_mutated_bytes(data, start, length, scrap):
    with suppress(PuzzleError):
        assert isinstance(
            as_puzzle(decode(data[:start] + scrap + data[start + length :])), tiling.Puzzle
        )
