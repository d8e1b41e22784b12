"""Boards, pieces and puzzles as the Python interface builds them."""

import pickle

import numpy as np
import pytest

from tiling import Board, Piece, Placement, Puzzle, PuzzleError, Solution
from tiling.shapes.grid import GRIDS, transform
from tiling.shapes.notation import cell_name, named_cell

DOMINO = Piece("d", "##", count=2)


@pytest.mark.parametrize(
    ("name", "rotations", "neighbours"),
    [("square", 4, 4), ("cube", 24, 6), ("hex", 6, 6), ("triangle", 6, 3), ("sphere", 24, 12)],
)
def test_a_grid_turns_and_touches_as_it_should(name, rotations, neighbours):
    grid = GRIDS[name]
    assert (len(grid.rotations), len(set(grid.isometries))) == (rotations, 2 * rotations)
    for cell in [(0, 0, 0), (0, 1, 0), (3, 2, 0), (-1, -3, 0)]:
        assert grid.to_cell(grid.to_point(cell)) == cell
        assert sum(cell in grid.neighbours(other) for other in grid.neighbours(cell)) == neighbours


def test_drawings_arrays_and_coordinates_agree():
    array = np.array([[1, 1, 0], [0, 1, 1]])
    assert Board("##./.##") == Board(array) == Board([(0, 0), (0, 1), (1, 1), (1, 2)])
    assert Piece("S", "\n  ##.\n  .##\n") == Piece("S", array.astype(bool))
    assert Board("##\n---\n#.") == Board("##|#") == Board(np.array([[[1, 1], [1, 0]]]))


@pytest.mark.parametrize(
    ("changes", "orientations"),
    [({}, 8), ({"flip": False}, 4), ({"rotate": False}, 2), ({"flip": False, "rotate": False}, 1)],
)
def test_orientations(changes, orientations):
    assert len(Piece("L", "###/#..", **changes).orientations(GRIDS["square"])) == orientations


@pytest.mark.parametrize(("shape", "orientations"), [("###|#", 48), ("###/#", 24), ("#|#", 6)])
def test_a_flat_piece_of_spheres_lies_every_way_that_its_mirror_image_does(shape, orientations):
    grid = GRIDS["sphere"]
    piece = Piece("p", shape)
    mirrored = map(grid.to_cell, transform(grid.mirror, map(grid.to_point, piece.cells)))
    assert len(piece.orientations(grid)) == orientations
    assert set(piece.orientations(grid)) == set(Piece("q", mirrored).orientations(grid))


@pytest.mark.parametrize(
    ("cell", "name"), [((0, 0, 0), "A1"), ((3, 26, 0), "AA4"), ((9, 701, 2), "ZZ10:3")]
)
def test_cells_are_named_as_on_a_spreadsheet(cell, name):
    assert (cell_name(cell), named_cell(name.lower())) == (name, cell)


def test_a_solution_is_spaced_if_any_piece_could_need_it():
    placed = [Placement("m", ((0, 0, 0),))]
    board, single = Board("#?"), Piece("m", "#")
    assert str(Solution(Puzzle(board, [single]), placed)) == "m."
    assert str(Solution(Puzzle(board, [single, Piece("big", "##", "0-1")]), placed)) == "m ."
    assert str(Solution(Puzzle(board, [single.replace(count="any")]), placed)) == "m:1 ."


def test_givens_use_up_cells_and_copies():
    puzzle = Puzzle(
        Board("#####"), [DOMINO, Piece("m", "#", "any")], givens=[("d", [(0, 1), (0, 0)])]
    )
    assert puzzle.free_cells() == [(0, 2, 0), (0, 3, 0), (0, 4, 0)]
    assert puzzle.copies_left() == {"d": (1, 1), "m": (0, 3)}
    assert pickle.loads(pickle.dumps(puzzle)) == puzzle


def given(name, cells, piece=DOMINO, **board):
    return Puzzle(Board("##/##", **board), [piece], givens=[(name, cells)])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Board(""), "is empty"),
        (lambda: Board.rectangle(2, -3), "no cells"),
        (lambda: Board("#q"), "'q' is not a mark"),
        (lambda: Board([[1, 2], [1, 2]]), "listed twice"),
        (lambda: Board([(0, -1)], optional=[(0, 0)]), "not a cell"),
        (lambda: Board([(0.5, 1)]), "whole numbers"),
        (lambda: Board(np.array([["#", "."]])), "numbers or booleans"),
        (lambda: Board(np.ones(3)), "2 or 3 dimensions"),
        (lambda: Board(7), "a shape is"),
        (lambda: Board("#.", optional=[(0, 1)]), "B1 is not a cell"),
        (lambda: Board("#|#", grid="hex"), "one layer"),
        (lambda: Piece("", "#"), "name"),
        (lambda: Piece("p", "#?"), "optional"),
        (lambda: Piece("p", "#", -1), "a count is like"),
        (lambda: Piece("p", "#", color="bleu"), "unknown colour"),
        (lambda: Puzzle("##", [DOMINO]), "is a Board"),
        (lambda: Puzzle(Board("##"), ["domino"]), "list of Piece"),
        (lambda: Puzzle(Board("##"), []), "no pieces"),
        (lambda: Puzzle(Board("##"), [DOMINO, DOMINO]), "2 pieces are named d"),
        (lambda: given("x", [(0, 0)]), "no piece x"),
        (lambda: given("d", [(0, 0), (0, 0)]), "shape"),
        (lambda: given("d", [(0, 0), (1, 1)]), "shape"),
        (lambda: given("d", [(0, 1), (0, 2)]), "off the board at C1"),
        (lambda: given("d", [(0, 0), (1, 0)], DOMINO.replace(rotate=False)), "forbids"),
        (
            lambda: given(
                "m", [(0, 0)], Piece("m", "#", cell_colors={(0, 0): "r"}), cell_colors={(0, 0): "g"}
            ),
            "colours",
        ),
    ],
)
def test_bad_values_are_refused(build, message):
    with pytest.raises(PuzzleError, match=message):
        build()
