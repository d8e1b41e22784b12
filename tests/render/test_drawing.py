"""Scenes on a terminal, and the geometry under every picture."""

import io
import itertools
import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tiling
from tiling.common.colors import parse_color
from tiling.render.blocks import QUADRANTS
from tiling.render.canvas import Canvas, TerminalCaps
from tiling.render.geometry import TESSELLATIONS, outline
from tiling.render.palette import PALETTE
from tiling.render.scene import Mark, Region, Scene, SceneBuilder
from tiling.render.text import scene_canvas, solution_text
from tiling.shapes.grid import GRIDS

PLAIN = TerminalCaps(0, unicode=False)
PLACES = list(itertools.product(range(4), range(5), [0]))

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISION = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
# Ottosson's Oklab, in which about 0.02 is just noticeable.
TO_CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
TO_OKLAB = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]


@pytest.mark.parametrize("vision", VISION)
def test_colour_blind_readers_can_tell_the_palette_apart(vision):
    colors = np.array(PALETTE) / 255
    linear = np.where(colors < 0.04045, colors / 12.92, ((colors + 0.055) / 1.055) ** 2.4)
    seen = np.clip(linear @ np.transpose(VISION[vision]), 0, 1)
    oklab = np.cbrt(seen @ np.transpose(TO_CONES)) @ np.transpose(TO_OKLAB)
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(oklab, 2)) > 0.1


def test_colours_are_names_or_codes():
    assert parse_color("#f80") == parse_color("#FF8800") == (255, 136, 0)
    assert parse_color("Light Blue") == parse_color("lightblue")
    with pytest.raises(tiling.PuzzleError, match="unknown colour"):
        parse_color('red" onload="x')


@pytest.mark.parametrize("grid", GRIDS)
def test_cells_share_an_edge_in_the_drawing_exactly_when_they_are_neighbours(grid):
    tile = TESSELLATIONS[grid].tile
    for one, other in itertools.combinations(PLACES, 2):
        _, joints = outline([tile(one), tile(other)])
        assert bool(joints) == (other in GRIDS[grid].neighbours(one))


def doubled_area(ring):
    return sum(ring[i - 1][0] * y - x * ring[i - 1][1] for i, (x, y) in enumerate(ring))


@settings(max_examples=60)
@given(st.sampled_from(sorted(TESSELLATIONS)), st.sets(st.sampled_from(PLACES), min_size=1))
def test_an_outline_encloses_exactly_its_tiles(grid, cells):
    tiles = [TESSELLATIONS[grid].tile(cell) for cell in cells]
    rings, _ = outline(tiles)
    assert sum(map(doubled_area, rings)) == sum(doubled_area(tile.corners) for tile in tiles)


def pixels(canvas):
    """The colours of a drawing in blocks, four to a character."""
    rows = []
    for line in canvas.lines:
        for bits in ((1, 2), (4, 8)):
            rows.append([style[not QUADRANTS.index(c) & bit] for c, style in line for bit in bits])
    return rows


@pytest.mark.parametrize("largest", [4, 6, 8])
@pytest.mark.parametrize("grid", TESSELLATIONS)
def test_pieces_never_touch_in_blocks(grid, largest):
    regions = [Region(tuple(PLACES[i : i + 2]), PALETTE[i // 2]) for i in range(0, 20, 2)]
    rows = pixels(scene_canvas(Scene(grid, PLACES, regions), TerminalCaps(16), 99, 99, largest))
    assert {color for row in rows for color in row} == {None, *PALETTE[:10]}
    for line in [*rows, *zip(*rows, strict=True)]:
        assert not any(a and b and a != b for a, b in itertools.pairwise(line))


@pytest.mark.parametrize("largest", [2, 4, 6])
@pytest.mark.parametrize("grid", ["hex", "triangle"])
def test_a_piece_shows_its_hexagons_or_triangles(grid, largest):
    scene = Scene(grid, PLACES, [Region(tuple(PLACES), PALETTE[0])])
    rows = pixels(scene_canvas(scene, TerminalCaps(), 99, 99, largest))
    assert {color for row in rows for color in row} > {None, PALETTE[0]}


@pytest.mark.parametrize("caps", [TerminalCaps(), PLAIN])
@pytest.mark.parametrize("largest", [2, 4, 6, 10])
@pytest.mark.parametrize("grid", TESSELLATIONS)
def test_a_mark_is_drawn_where_a_click_finds_its_cell(grid, largest, caps):
    cells = PLACES + [(0, 0, 1), (1, 0, 1)] * (grid in ("cube", "sphere"))
    for cell in cells[::3]:
        scene = Scene(grid, cells, marks={cell: Mark("@", PALETTE[0])})
        page = Canvas(60, 150)
        page.paste(2, 3, scene_canvas(scene, caps, 58, 140, largest))
        (spot,) = [
            (row, line.index("@"))
            for row, line in enumerate(PLAIN.text(page).split("\n"))
            if "@" in line
        ]
        assert page.cell_at(*spot) == cell


def test_letters_outline_pieces_and_show_givens_labels_and_optional_cells():
    board = tiling.Board("###/#??", labels={(1, 1, 0): "Oct"})
    pieces = [tiling.Piece("d", "##"), tiling.Piece("e", "#")]
    puzzle = tiling.Puzzle(board, pieces, givens=[("d", [(0, 0), (0, 1)])])
    assert PLAIN.text(scene_canvas(SceneBuilder(puzzle).position(puzzle.givens), PLAIN, 9, 20)) == (
        "+-------+---+\n|(d) (d)| . |\n+-------+   |\n| .  Oct  ? |\n+-----------+"
    )


def test_a_number_is_not_cut_while_there_is_room_for_it():
    tiles = [Region((cell,), PALETTE[0], label=str(100 + n)) for n, cell in enumerate(PLACES)]
    text = PLAIN.text(scene_canvas(Scene("square", PLACES, tiles), TerminalCaps(), 5, 80))
    assert text.split() == [str(number) for number in range(100, 120)]


def test_touching_copies_differ_in_colour():
    for pieces in ("domino=any", "trominoes=any"):
        puzzle = tiling.load("4x6", pieces=pieces)
        for solution in tiling.solutions(puzzle, limit=20):
            owners = SceneBuilder(puzzle).position(solution.placements).owners()
            for cell, region in owners.items():
                others = filter(None, map(owners.get, puzzle.board.grid.neighbours(cell)))
                assert all(other is region or other.color != region.color for other in others)


def test_text_loses_control_characters_and_half_of_a_wide_character():
    canvas = Canvas(2, 7)
    canvas.write(0, 0, "a\x1b[2J\x07\nb")
    canvas.write(1, 0, "日本語版")
    canvas.write(1, 1, "x")
    assert TerminalCaps(0).text(canvas) == "a[2J b\n x本語"


def test_a_solution_is_coloured_only_on_a_terminal(terminal):
    solution = next(tiling.solutions(tiling.load("2x3", pieces="trominoes:L=2")))
    assert solution_text(solution, io.StringIO()) == str(solution)
    session = terminal(
        script="import sys, tiling; from tiling.render.text import solution_text as text;"
        "print(text(next(tiling.solutions(tiling.load('soma'))), sys.stdout))"
    )
    assert session.finish() == 0
    assert session.backgrounds() >= {bytes(color).hex() for color in PALETTE[:7]}


def test_show_prints_the_board_and_the_pieces(cli):
    out = cli("show", "calendar", "--block", "Oct").out
    assert "42 cells on the square grid" in out
    assert "Sep" in out
    assert re.search(r"Sep[│|]Oct[│|]Nov", out)  # a blocked cell is ruled off
    assert out.count("#") == 41
    assert json.loads(cli("show", "2x2", "--pieces", "domino=2", "--json").out)["pieces"][0][
        "shape"
    ] == ["##"]
