"""Blocked cells stay in sight, and a board has rulers where a cell is named."""

import io

import pytest
from hypothesis import given, settings

import tiling
from tests import plain
from tiling import Board, Piece, Puzzle, Solution
from tiling.common.colors import NAMED_COLORS
from tiling.render.canvas import TerminalCaps
from tiling.render.palette import PEG, hex_code
from tiling.render.scene import solution_scene
from tiling.render.text import scene_canvas, solution_text
from tiling.shapes.rulers import with_rulers, without_rulers

CAPS = [TerminalCaps(), TerminalCaps(colors=0)]


def lines_of(canvas):
    return ["".join(text for text, _ in line) for line in canvas.lines]


@pytest.mark.parametrize("caps", CAPS)
def test_a_date_shows_in_its_windows_and_a_die_as_a_peg(caps):
    dated = next(tiling.solutions(tiling.load("calendar", date="2026-12-25")))
    text = "\n".join(lines_of(scene_canvas(solution_scene(dated), caps, 24, 80)))
    assert ("Dec" in text, "25" in text, "Nov" in text) == (True, True, False)
    assert ">Dec<" in dated._repr_svg_()
    assert tiling.count(tiling.load("calendar", date="2026-12-25", given=str(dated))).solutions == 1

    rolled = next(tiling.solutions(tiling.load("genius-square", block="A1,B1,C3,E1,A4,E4,F1")))
    text = "".join(lines_of(scene_canvas(solution_scene(rolled), caps, 24, 80)))
    assert text.count("●") + text.count("@") == rolled._repr_svg_().count(hex_code(PEG)) == 7


@pytest.mark.parametrize("caps", CAPS)
@pytest.mark.parametrize("grid", ["square", "hex"])
def test_rulers_line_up_with_the_cells(caps, grid):
    position = Solution(tiling.load("3x4", pieces="##=any", grid=grid), [])
    canvas = scene_canvas(solution_scene(position, rulers=True), caps, 14, 40)
    lines = lines_of(canvas)
    for column, letter in enumerate("ABCD"):
        below = (canvas.cell_at(row, lines[0].index(letter)) for row in range(len(lines)))
        assert next(filter(None, below)) == (0, column, 0)
    for row in range(3):
        line = next(n for n, text in enumerate(lines) if text.lstrip().startswith(str(row + 1)))
        assert next(filter(None, (canvas.cell_at(line, x) for x in range(40))))[0] == row


def test_a_hint_has_rulers_and_can_still_be_given(cli, tmp_path):
    out = cli("hint", "lonpos", "-o", tmp_path / "h.svg").out
    assert "\n   ABCDEFGHI\n1  " in out
    assert len(tiling.load("lonpos", given=out).givens) == 1
    assert ">9<" in (tmp_path / "h.svg").read_text("utf-8")


@settings(max_examples=40)
@given(plain.puzzles)
def test_rulers_come_off_again(puzzle):
    position = Solution(puzzle, puzzle.givens)
    ruled = with_rulers(str(position), *puzzle.board.extent[:2], 2)
    assert without_rulers(ruled) == f"\n{position}"
    assert without_rulers(str(position)) == str(position)


def test_rulers_past_column_z():
    position = Solution(tiling.load("11x28", pieces="monomino"), [])
    ruled = solution_text(position, io.StringIO(), rulers=True)
    assert [line[-4:] for line in ruled.split("\n")[:2]] == ["  AA", "YZAB"]
    assert without_rulers(ruled) == f"\n\n{position}"


def test_pictures_show_every_alternative(cli):
    text = 'board = "3x3"\npieces.A.shapes = ["###", "##/#."]\n'
    assert ">or<" in tiling.load(text)._repr_svg_()
    assert "or" in cli("show", text).out.split()


@pytest.mark.parametrize(("name", "color"), [("orange", "orange"), ("Light_Blue", "lightblue")])
def test_a_piece_that_is_named_after_a_colour_has_it(name, color):
    picture = Puzzle(
        Board("###"), [Piece("a", "#"), Piece("b", "#"), Piece(name, "#")]
    )._repr_svg_()
    assert NAMED_COLORS[color] in picture
