"""The three-quarter view, numbered layers and steps."""

import pytest

import tiling
from tiling.render.palette import PALETTE, PEG, hex_code
from tiling.render.raster import figure_image
from tiling.render.scene import Region, Scene, SceneBuilder, solution_scene
from tiling.render.solid import Camera, all_in_sight, posed
from tiling.render.solid_painting import solid_figure
from tiling.render.steps import bottom_up, steps
from tiling.render.svg import figure_svg
from tiling.shapes.grid import CUBE, transform


def solved(name):
    return next(tiling.solutions(tiling.load(name), engine="dlx"))


def test_the_view_is_from_above_and_is_no_mirror_image():
    (rx, ry), (cx, cy), (_, up) = Camera.of("cube", 1).axes
    assert cx * ry - cy * rx > 0  # rows follow columns clockwise, as in a drawing
    assert up < 0


@pytest.mark.parametrize(
    ("grid", "far", "near"), [("cube", (0, 0, 0), (2, 1, 1)), ("sphere", (0, 0, 0), (1, 0, 1))]
)
def test_a_nearer_cell_hides_a_farther_one(grid, far, near):
    def share_of_red(*regions):
        image = figure_image(solid_figure(Scene(grid, (), regions), 30))
        return sum(n for n, (r, g, _) in image.getcolors(2**24) if r > g + 60)

    red, blue = Region((far,), (255, 0, 0), "r"), Region((near,), (0, 0, 255), "b")
    flat = Region(((9, 9, 3),), (0, 0, 255), "b")  # out of the way, and in another layer
    assert share_of_red(blue, red) == share_of_red(red, blue) < share_of_red(red, flat) / 2


@pytest.mark.parametrize("name", ["soma", "bedlam", "tetris-cube"])
def test_a_piece_is_turned_to_show_every_cube_and_never_mirrored(name):
    puzzle = tiling.load(name)
    for piece in puzzle.pieces:
        scene = posed(SceneBuilder(puzzle).piece(piece))
        assert all_in_sight(scene)
        shape = sorted(CUBE.to_origin(list(scene.regions[0].cells)))
        turned = (transform(turn, piece.cells) for turn in CUBE.rotations)
        assert shape in [sorted(CUBE.to_origin(cells)) for cells in turned]


def test_blocked_cells_and_cell_colours_are_on_the_solid():
    top = (0, 0, 1)
    region = Region((top,), PALETTE[0], "a")
    scene = Scene("cube", [top], [region], blocked={(0, 0, 0): ""}, tints={top: (1, 2, 3)})
    svg = figure_svg(solid_figure(scene, 30))
    assert hex_code(PEG) in svg
    assert svg.count('fill="#010203"') == 3


@pytest.mark.parametrize("name", ["soma", "lonpos-pyramid", "lonpos"])
def test_steps_add_each_piece_once_and_end_on_the_solution(name):
    scene = solution_scene(solved(name))
    frames = list(steps(scene))
    assert [len(frame.regions) for frame in frames] == list(range(1, len(scene.regions) + 1))
    assert {r.cells for r in frames[-1].regions} == {r.cells for r in scene.regions}
    assert all(sum(bool(r.label) for r in frame.regions) == 1 for frame in frames)


def test_a_piece_comes_after_the_one_that_it_rests_on():
    arch = Region(((0, 0, 0), (0, 0, 1), (0, 1, 1)), PALETTE[0])
    under, over = Region(((0, 1, 0),), PALETTE[1]), Region(((0, 0, 2),), PALETTE[2])
    assert bottom_up(Scene("cube", (), [over, arch, under])) == [under, arch, over]
