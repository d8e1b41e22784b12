"""Whatever a puzzle holds comes back from a file and from the editor, or is refused by name."""

import gzip
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tiling
from tests import plain
from tiling import Board, PuzzleError
from tiling.common.reading import decode
from tiling.files.save import file_bytes
from tiling.terminal.edit.draft import Draft

WORDS = [
    "",
    "Plain",
    'a "b" \\ c',
    "<&> ]]>",
    "é 日本 👩‍🔬",
    "no\xa0break\ttab",
    "\u202ert",
    "#1 | x",
]
TEXTS = [*WORDS, "Two\n\n  lines \n", '"""\nformat = 9']


@st.composite
def whole_puzzles(draw):
    """With all that does not change a count, too."""
    puzzle = draw(plain.puzzles)
    board, cells = puzzle.board, st.sampled_from(puzzle.board.cells)
    labelled = Board.from_cells(
        board.cells,
        grid=board.grid,
        optional=board.optional,
        cell_colors=board.cell_colors,
        labels=draw(st.dictionaries(cells, st.sampled_from(WORDS[1:]), max_size=2)),
    )
    paints = st.sampled_from([None, "red", "#123456"])
    puzzle = puzzle.replace(
        board=labelled,
        pieces=[piece.replace(color=draw(paints)) for piece in puzzle.pieces],
        title=draw(st.sampled_from(WORDS)),
        description=draw(st.sampled_from(TEXTS)),
    )
    return puzzle.blocking(puzzle.free_cells()[1 : draw(st.integers(1, 2))])


def all_of(puzzle):
    return puzzle, puzzle.description, puzzle.board.blocked, puzzle.board.blocked_colors


def through(format, puzzle):
    return tiling.load(decode(file_bytes(puzzle, format)))


@settings(max_examples=80)
@given(whole_puzzles())
def test_toml_and_the_editor_keep_everything(puzzle):
    assert all_of(through("toml", puzzle)) == all_of(puzzle)
    assert all_of(through("toml", Draft.of(puzzle).puzzle)) == all_of(puzzle)
    assert file_bytes(puzzle, "toml").decode().replace("\n", "").isprintable()


@settings(max_examples=200)
@given(whole_puzzles())
def test_a_burrtools_file_keeps_everything_or_says_what_it_cannot_hold(puzzle):
    try:
        back = through("xmpuzzle", puzzle)
    except PuzzleError as error:
        assert re.search("BurrTools (file|turns|ignores)|left for BurrTools", str(error))
    else:
        assert all_of(back) == all_of(puzzle)


def test_a_change_made_in_burrtools_wins_over_the_copy_in_the_comment():
    text = gzip.decompress(file_bytes(tiling.load("calendar", date="Oct 6"), "xmpuzzle")).decode()
    assert tiling.load(text).board.labels
    with pytest.warns(UserWarning, match="changed after tiling wrote it"):
        changed = tiling.load(text.replace('count="1"', 'count="2"', 1))
    assert changed.pieces[0].count == (2, 2)


def test_a_control_character_in_a_burrtools_comment():
    puzzle = tiling.load("2x2", pieces="domino=2").replace(description="ab")
    text = gzip.decompress(file_bytes(puzzle, "xmpuzzle")).decode()
    assert tiling.load(text.replace(">ab", ">a\x01b")).description == "ab"


def test_dlx_text_keeps_the_title_and_the_description():
    problem = through("dlx", tiling.load("soma").replace(description="One\nTwo"))
    assert (problem.title, problem.description) == ("The Soma cube", "One\nTwo")
    assert through("dlx", problem) == problem


@pytest.mark.parametrize(
    ("part", "suffix"),
    [('board = "2x2"', "toml"), ('board = "2x2"', "txt"), ('pieces = "soma"', "toml")],
)
def test_a_board_or_pieces_alone_keep_their_heading(cli, file, tmp_path, part, suffix):
    source = file(f'title = "Mine"\ndescription = "How I made it"\n{part}', "a.toml")
    assert cli("convert", source, "-o", path := tmp_path / f"b.{suffix}").status == 0
    assert re.search("(?s)Mine.*How I made it", path.read_text())


def test_a_terminal_gets_no_control_character(cli, file, monkeypatch):
    monkeypatch.setattr("tiling.cli.convert.is_terminal", lambda _: True)
    out = cli(
        "convert", file("| t\x9b\na\u202e\na\u202e\n", "a.dlx"), "--format", "dlx", "-o", "-"
    ).out
    assert out == "| t\na\na\n"
