"""STL and 3MF: watertight bodies that stand, true sizes, and the fit of the parts."""

from itertools import combinations, permutations
from math import sqrt

import numpy as np
import pytest
import trimesh

import tiling
from tests.export.physical.reading import CLOSE, bodies, check_fit, section, solid
from tiling import Board, Piece, Puzzle

CUBE_TURNS = [np.array(matrix) for matrix in Board.rectangle(2, 2, 2).grid.rotations]


def gaps(solids):
    return [a.min_gap(b, 1) for a, b in combinations(solids, 2)]


@pytest.mark.parametrize(
    ("name", "format"), [("calendar", "stl"), ("tetrahexes-4x7", "3mf"), ("hexiamonds-4x9", "stl")]
)
def test_flat_pieces_fit_their_tray(tmp_path, name, format):
    puzzle, path = tiling.load(name).replace(title="Ab"), tmp_path / f"a.{format}"
    tiling.make(puzzle, path, cell=12, clearance=0.4, thickness=4)
    tray, *pieces = bodies(path)
    assert [piece.extents[2] for piece in pieces] == pytest.approx([4] * len(puzzle.pieces))
    (frame,), outlines = section(tray, 3), [section(piece, 1)[0] for piece in pieces]
    check_fit(next(tiling.solutions(puzzle, limit=1)), frame, outlines, 12, 0.4)


def test_an_island_is_part_of_a_printed_tray(tmp_path):
    tiling.make(tiling.load("scott"), path := tmp_path / "a.stl", part="tray")
    (tray,) = bodies(path)
    assert min(part.area for part in section(tray, 3)) == pytest.approx(29.7**2, abs=0.01)


def test_labels_are_sunk_into_the_floor(tmp_path):
    puzzle = Puzzle(Board("###", labels={(0, 0, 0): "1", (0, 2, 0): "7"}), [Piece("m", "#", 3)])
    tiling.make(puzzle, path := tmp_path / "a.stl", part="tray")
    (tray,) = bodies(path)
    assert [len(section(tray, height)[0].interiors) for height in (1, 1.8)] == [0, 2]


def test_cubes_fit_their_box(tmp_path):
    puzzle = tiling.load("soma")
    tiling.make(puzzle, path := tmp_path / "a.3mf", cell=10, clearance=0.4)
    box, *pieces = bodies(path)
    assert box.extents == pytest.approx([35.2, 35.2, 27], abs=CLOSE)
    # The lowest cells begin half a clearance above the floor, as they do inside the walls.
    middle = np.array([*box.bounds.mean(0)[:2], 2.2 + 15])
    placed = [solid(box.vertices - middle, box.faces)]
    for _, cells in next(tiling.solutions(puzzle)).placements:
        centres = (np.array(cells) - 1) * 10
        for piece, turn in ((piece, turn) for piece in pieces for turn in CUBE_TURNS):
            points = piece.vertices @ turn.T
            points += (centres.min(0) + centres.max(0) - points.min(0) - points.max(0)) / 2
            within = np.abs(points[:, None] - centres).max(2).min(1).max() < 5.21
            if within and round(piece.volume / 930) == len(cells):
                placed.append(solid(points, piece.faces))
                pieces.remove(piece)
                break
    assert pieces == []
    assert min(gaps(placed)) == pytest.approx(0.4, abs=CLOSE)
    assert max(placed[0].min_gap(piece, 1) for piece in placed[1:]) == pytest.approx(0.4, abs=CLOSE)


@pytest.mark.parametrize(
    ("layers", "height", "widths"), [((0, 1), 9.5, [30.3]), ((1, 0), 24.5, [15.3, 30.3])]
)
def test_a_box_follows_the_layers_that_widen_upwards(tmp_path, layers, height, widths):
    wide, narrow = layers
    board = Board.from_cells([(0, 0, wide), (0, 1, wide), (0, 0, narrow)])
    tiling.make(Puzzle(board, [Piece("m", "#", 3)]), path := tmp_path / "a.stl", part="tray")
    (box,) = bodies(path)
    openings = [section(box, z)[0].interiors[0].bounds for z in range(5, int(height), 15)]
    assert box.extents[2] == pytest.approx(height)
    assert [right - left for left, _, right, _ in openings] == pytest.approx(widths, abs=CLOSE)


def test_cubes_that_touch_along_an_edge_inside_a_piece_leave_it_watertight(tmp_path):
    cells = [(0, 0, 0), (1, 1, 0), (0, 0, 1), (0, 1, 1), (1, 1, 1)]
    puzzle = Puzzle(Board.from_cells(cells), [Piece.from_cells("Q", cells)])
    tiling.make(puzzle, path := tmp_path / "a.stl", clearance=0.02, part="pieces")
    (piece,) = bodies(path)
    assert piece.volume == pytest.approx(5 * 15**3, rel=0.01)


def test_a_piece_that_overhangs_on_every_face_is_named(tmp_path):
    cells = [(0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 1), (1, 2, 1)]
    puzzle = Puzzle(Board.from_cells(cells), [Piece.from_cells("Q", cells)])
    with pytest.warns(UserWarning, match="supports .*: Q"):
        tiling.make(puzzle, path := tmp_path / "a.stl")
    assert len(bodies(path)) == 2


def ball_centres(piece, radius):
    """Of a piece whose balls all touch the bed: over the middle of each flat."""
    discs = section(piece, 0.01)
    return np.array([(*disc.centroid.coords[0], piece.bounds[1][2] - radius) for disc in discs])


def test_balls_fit_their_sockets(tmp_path):
    cells = [(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0), (0, 0, 1)]
    puzzle = Puzzle(Board.from_cells(cells, grid="sphere"), [Piece("L", "##/#."), Piece("I", "##")])
    tiling.make(puzzle, path := tmp_path / "a.stl", cell=20, clearance=0.5)
    plate, *pieces = bodies(path)
    middle = np.array([*plate.bounds.mean(0)[:2], 2 + 10.25 * 1.012])
    placed = [solid(plate.vertices - middle, plate.faces)]
    placements = sorted(next(tiling.solutions(puzzle)).placements, reverse=True)
    for piece, (_, cells) in zip(pieces, placements, strict=True):
        wanted = 20 * np.array(
            [(r + (z - 1) / 2, c + (z - 1) / 2, z / sqrt(2)) for r, c, z in cells]
        )
        fits = (
            trimesh.registration.procrustes(np.array(order), wanted, reflection=False, scale=False)
            for order in permutations(ball_centres(piece, 9.75))
        )
        matrix, _, error = min(fits, key=lambda fit: fit[2])
        assert error < 0.01
        placed.append(solid(trimesh.transform_points(piece.vertices, matrix), piece.faces))
    assert all(0.49 < gap < 0.75 for gap in gaps(placed))  # facets lie a little inside a sphere


def test_a_3mf_names_its_parts_and_its_unit(tmp_path):
    puzzle = Puzzle(Board("###"), [Piece('<"&>', "###")], title="</metadata>")
    tiling.make(puzzle, path := tmp_path / "a.3mf")
    scene = trimesh.load(path)
    assert sorted(scene.geometry) == ['piece <"&>', "tray"]
    assert scene.units == "millimeter"
