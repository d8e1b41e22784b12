"""Files are read and written as BurrTools and Knuth's programs take them."""

import gzip
from xml.etree.ElementTree import fromstring

import pytest

import tiling
from tiling import Board, Piece, Puzzle, PuzzleError
from tiling.files.save import file_bytes

TRAY = (
    '<?xml version="1.0"?>\n<puzzle version="2"><gridType type="0"/><colors/><shapes>'
    '<voxel x="2" y="1" z="1" type="0">##</voxel>'
    '<voxel x="3" y="2" z="1" type="0" name="board">++++++</voxel></shapes><problems>'
    '<problem state="0" maxHoles="{holes}"><shapes><shape id="0" {copies}/></shapes>'
    '<result id="1"/><bitmap/></problem></problems>{comment}</puzzle>'
)


def exported(puzzle):
    return gzip.decompress(file_bytes(puzzle, "xmpuzzle"))


def test_a_piece_with_no_copies_left_is_not_in_the_problem():
    puzzle = tiling.load("6x10", pieces="pentominoes", given="PPUUU/PPU.U/P....")
    entries = fromstring(exported(puzzle)).findall("problems/problem/shapes/shape")
    assert [entry.get("count") for entry in entries] == ["1"] * 10
    assert tiling.count(tiling.load(exported(puzzle).decode())).solutions == 12


def test_a_limit_on_holes_needs_a_range():
    with pytest.warns(UserWarning, match="ignores maxHoles=1 .* left out"):
        fixed = tiling.load(TRAY.format(holes=1, copies='count="2"', comment="<comment/>"))
    assert tiling.count(fixed, distinct=True).distinct == 5
    ranged = tiling.load(TRAY.format(holes=1, copies='min="2" max="3"', comment=""))
    assert tiling.count(ranged).solutions == 3


def test_the_first_release_meant_its_limit():
    with pytest.warns(UserWarning, match="the limit was kept"):
        puzzle = tiling.load(TRAY.format(holes=1, copies='count="2"', comment="<comment />"))
    assert tiling.count(puzzle).solutions == 0
    with pytest.raises(PuzzleError, match="BurrTools ignores"):
        exported(puzzle)


def test_a_shape_with_no_count_is_used_once():
    assert tiling.count(tiling.load(TRAY.format(holes=4, copies="", comment=""))).solutions == 7


def test_names_are_written_in_utf8():
    puzzle = Puzzle(Board("##"), [Piece("жёлтый", "##")], title="五格 é")
    assert "жёлтый".encode() in exported(puzzle) and b"&#" not in exported(puzzle)
    assert tiling.load(exported(puzzle).decode()) == puzzle


@pytest.mark.parametrize("items", ["p q |s t", "p q | s t", "p q\t|s t"])
def test_an_option_with_no_primary_item_is_skipped(items):
    with pytest.warns(UserWarning, match="line 5: this option has no primary item"):
        problem = tiling.load(f"{items}\np s:a\nq s:a\nq s:b\ns:a t:b\n")
    assert tiling.count(problem).solutions == 1
