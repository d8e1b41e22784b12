import gzip

import pytest

import tiling
from tiling import Board, PuzzleError

SAMPLE = """\
<?xml version="1.0"?>
<puzzle version="2">
  <gridType type="0"/>
  <colors><color red="255" green="0" blue="0"/><color red="0" green="0" blue="255"/></colors>
  <shapes>
    <voxel x="3" y="2" z="1" type="0" name="tray">##+##_</voxel>
    <voxel x="2" y="1" z="1" type="0" name="Stäbchen">##</voxel>
    <voxel x="2" y="2" z="2" type="0">########</voxel>
    <voxel x="2" y="2" z="1" type="0">#1#2#2#2</voxel>
    <voxel x="3" y="1" z="1" type="0">_#1#</voxel>
    <voxel x="1" y="1" z="1" type="0">#</voxel>
  </shapes>
  <problems>
    <problem name="flat"><shapes><shape id="1" count="2"/></shapes><result id="0"/></problem>
    <problem><shapes><shape id="1" count="4"/></shapes><result id="2"/>
      <solutions><solution><assembly>0 0 0 0</assembly></solution></solutions></problem>
    <problem maxHoles="0">
      <shapes><shape id="1" min="1" max="2"/><shape id="5" min="0" max="1"/></shapes>
      <result id="0"/>
    </problem>
    <problem>
      <shapes><shape id="4" count="1"/><shape id="5" count="2"/></shapes><result id="3"/>
      <bitmap><pair piece="0" result="0"/></bitmap>
    </problem>
    <problem>
      <shapes><shape id="4" count="1"/><shape id="5" count="2"/></shapes><result id="3"/>
      <bitmap><pair piece="0" result="1"/></bitmap>
    </problem>
  </problems>
</puzzle>
"""

SPHERES = """\
<puzzle version="2"><gridType type="2"/>
  <shapes>
    <voxel x="2" y="2" z="2">#__#_##_</voxel>
    <voxel x="2" y="2" z="1">#__#</voxel>
  </shapes>
  <problems><problem><shapes><shape id="1" count="2"/></shapes><result id="0"/></problem></problems>
</puzzle>
"""


@pytest.mark.parametrize(("problem", "solutions"), [(1, 2), (2, 9), (3, 4), (4, 2), (5, 4)])
def test_each_problem_is_counted(file, problem, solutions):
    path = file(gzip.compress(SAMPLE.encode("latin-1")), "sample")
    assert tiling.count(tiling.load(path, problem=problem)).solutions == solutions


def test_the_first_problem_is_the_default_and_the_command_says_so(file, cli):
    puzzle = tiling.load(file(SAMPLE.encode("latin-1")))
    assert (puzzle.title, puzzle.board) == ("flat", Board("##?/##."))
    assert [piece.name for piece in puzzle.pieces] == ["Stäbchen"]
    assert "problem 1 of 5" in cli("count", file(SAMPLE)).err
    assert cli("count", file(SAMPLE), "--problem", "1").err == ""


def test_a_tetrahedron_of_spheres_splits_into_pairs_in_three_ways():
    count = tiling.count(tiling.load(SPHERES), distinct=True)
    assert (count.solutions, count.distinct) == (3, 1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('gridType type="0"', 'gridType type="1"', "triangular prism grid"),
        ('gridType type="0"', 'gridType type="3"', "rhombic"),
        ('gridType type="0"', 'gridType type="4"', "octahedra"),
        ('gridType type="0"', 'gridType type="2"', "no sphere at x=1"),
        ('version="2"', 'version="3"', "version 1 and 2"),
        ("##+##_", "##+##", "shape S1: it is 3x2x1, but has 5 voxels"),
        ("##+##_", "##+##_x", "'x' is not a voxel"),
        ("##+##_", "##+##64_", "at most 63"),
        ("##+##_", "______", "it is empty"),
        (">##<", ">#+<", "only a result may have variable voxels"),
        ('id="1" count="2"', 'id="9" count="2"', "id 9, which is not there"),
        ('id="1" count="2"', 'id="1" count="two"', "whole number as its count"),
        ('<shape id="1" count="2"/>', "", "no pieces"),
        ('<result id="0"/>', "", "no result"),
        ("</shapes>\n  <problems>", "\n  <problems>", "line 30: not valid XML"),
    ],
)
def test_a_broken_file_is_refused(old, new, message):
    with pytest.raises(PuzzleError, match=message):
        tiling.load(SAMPLE.replace(old, new))


def test_a_problem_that_is_not_there_is_refused():
    with pytest.raises(PuzzleError, match="holds 5 problems, so no problem 6"):
        tiling.load(SAMPLE, problem=6)
