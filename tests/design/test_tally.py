"""The designer's own counter and estimate, against their twins and the general engines."""

import math
import random

import pytest

import tiling
from tiling.design.bitboard import BitBox
from tiling.design.quick_count import Candidate, PythonCounter
from tiling.geometry import board as measures
from tiling.shapes.grid import GRIDS


def blob(rng, grid, size, places):
    cells = [rng.choice(places)]
    while len(cells) < size:
        cell = rng.choice(grid.neighbours(rng.choice(cells)))
        if cell in places and cell not in cells:
            cells.append(cell)
    return cells


def places_of(grid):
    sides = (3, 3, 3) if grid.solid else (5, 6, 1)
    return list(tiling.Board.rectangle(*sides).cells)


def random_question(seed):
    rng = random.Random(seed)
    grid = list(GRIDS.values())[seed % len(GRIDS)]
    places = [cell for cell in places_of(grid) if grid.name != "triangle" or 0 < cell[1] < 5]
    pieces = [
        tiling.Piece(
            name,
            blob(rng, grid, size, places),
            rng.choice([1, 1, "0-1", "0-2", "1-2", "0-3"]),
            flip=rng.random() < 0.7,
            grid=grid,
        )
        for name, size in zip("abcd", (rng.randint(1, 2), 2, 3, rng.randint(3, 4)), strict=True)
    ]
    box = BitBox(tiling.Puzzle(tiling.Board(places, grid=grid), pieces))
    cells = blob(rng, grid, rng.randint(7, 10), places)
    least, most = zip(*(piece.count for piece in pieces), (0, 0), strict=True)
    puzzle = tiling.Puzzle(tiling.Board(cells, grid=grid), pieces)
    return box, Candidate(box.mask(cells), least, most), puzzle


def test_counts_agree_with_the_mask_engine():
    solvable = 0
    for seed in range(30):
        box, candidate, puzzle = random_question(seed)
        counted = box.counter.count(candidate, 10**9, 10**9, keep=3)
        assert counted.found == tiling.count(puzzle, engine="mask", threads=1).solutions, seed
        assert len(counted.solutions) == min(counted.found, 3)
        for numbers in counted.solutions:
            assert sum(box.options[number].mask for number in numbers) == candidate.free
        assert math.isfinite(box.counter.estimate(candidate)[0]) or not counted.found
        solvable += counted.found > 0
    assert solvable > 10


@pytest.mark.compiled
def test_the_twin_takes_the_same_steps():
    for seed in range(30):
        box, candidate, _ = random_question(seed)
        plain = PythonCounter(box.options)
        for bounds in [(200, 500, 2), (2, 500, 5), (200, 7, 1), (1, 1, 1)]:
            assert plain.count(candidate, *bounds) == box.counter.count(candidate, *bounds)
        assert plain.estimate(candidate) == pytest.approx(box.counter.estimate(candidate))


def test_the_estimate_ranks_the_pentomino_rectangles_as_their_counts_do():
    def estimate(size):
        box = BitBox(tiling.load(size, pieces="pentominoes"))
        copies = (*[1] * 12, 0)
        return box.counter.estimate(Candidate(box.inside, copies, copies))[0]

    assert estimate("3x20") < estimate("4x15") < estimate("5x12") < estimate("6x10")


@pytest.mark.parametrize(
    ("drawing", "grid", "perimeter", "holes"),
    [
        ("#", "square", 4, 0),
        ("###/#.#/###", "square", 16, 1),
        (".##/#.#/###", "square", 16, 1),  # a corner does not let the outside in
        ("####/#.##/##.#/####", "square", 24, 2),
        ("###/#.#/###|###/#.#/###", "cube", 48, 0),
        ("###/###/###|###/#.#/###|###/###/###", "cube", 60, 1),
        (".##/#.#/.##", "hex", 24, 1),
        ("###/###", "triangle", 6, 0),
        ("##/##|#", "sphere", 44, 0),
    ],
)
def test_known_measures(drawing, grid, perimeter, holes):
    board = tiling.Board(tiling.Board(drawing).cells, grid=grid)
    assert (measures.perimeter(board), measures.holes(board)) == (perimeter, holes)


def test_the_lonpos_board_has_perimeter_40_and_a_hole():
    board = tiling.load("lonpos").board
    assert (measures.perimeter(board), measures.holes(board)) == (40, 1)


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_masks_measure_as_boards_do(grid):
    rng = random.Random(1)
    places = tiling.Board.rectangle(*((4, 4, 4) if grid.solid else (6, 7, 1))).cells
    box = BitBox(tiling.Puzzle(tiling.Board(places, grid=grid), [tiling.Piece("a", "#")]))
    with_holes = 0
    for _ in range(20):
        cells = rng.sample(places, len(places) - rng.choice([4, 10, 25]))
        board, mask = tiling.Board(cells, grid=grid), box.mask(cells)
        assert box.perimeter(mask) == measures.perimeter(board)
        assert box.holes(mask) == measures.holes(board)
        assert box.parts(mask) == len(grid.regions(cells))
        with_holes += box.holes(mask) > 0
    assert with_holes
