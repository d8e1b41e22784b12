"""Proofs by colouring: none is false, and every kind of search meets them."""

import random
import re
import subprocess
import sys
from itertools import product

import pytest

import tiling
from tests import plain
from tests import plain_geometry as geometry
from tiling import Board, Piece, Puzzle
from tiling.common.monitor import Monitor
from tiling.cover.colouring import attempts
from tiling.cover.colouring.certificate import Certificate
from tiling.cover.cover import Cover
from tiling.cover.problem import encode
from tiling.engines.engine import Goal
from tiling.engines.registry import usable_engines
from tiling.search import refuting

BOXES = {
    "square": (5, 5, 1),
    "hex": (4, 5, 1),
    "triangle": (3, 7, 1),
    "cube": (3, 3, 2),
    "sphere": (3, 3, 2),
}


def doubtful_puzzle(chance):
    """Many copies of a few shapes, on a board that they may or may not fill."""
    grid = chance.choice(list(BOXES))
    box = list(product(*(range(chance.randint(max(1, n - 1), n)) for n in BOXES[grid])))
    size, shapes = chance.randint(2, 4), []
    for _ in range(chance.randint(1, 2)):
        shape = [(2, 2, 2 * (BOXES[grid][2] > 1))]
        while len(shape) < size:
            near = {n for cell in shape for n in geometry.neighbours(grid, cell)} - set(shape)
            shape.append(chance.choice(sorted(near)))
        shapes.append(shape)
    copies, spare = len(box) // size - chance.randint(0, 1), chance.choice([0, 0, 1, 2])
    cells = chance.sample(box, min(len(box), max(1, copies * size + spare)))
    counts = [
        chance.choice(["any", "1-any", copies, f"0-{copies}"]),
        chance.choice([1, "0-1", "any"]),
    ]
    rotate = chance.random() < 0.8
    pieces = [Piece(n, s, c, rotate=rotate) for n, s, c in zip("AB", shapes, counts, strict=False)]
    optional = chance.sample(cells, min(len(cells), spare * chance.randint(0, 3)))
    if spare and not optional:
        pieces.append(Piece("o", cells[:1], chance.choice([spare, f"0-{spare}"])))
    groups = {"g": optional[:2]} if optional and chance.random() < 0.3 else None
    board = Board.from_cells(cells, grid=grid, optional=optional)
    return Puzzle(board, pieces, max_open=chance.choice([None, max(1, spare)]), groups=groups)


def proof(puzzle, effort):
    """The reason from colourings alone, without the quick tests that usually come first."""
    problem = encode(puzzle)
    for step in attempts(problem.remainder, problem.cover, problem.names, problem.rule_quotas):
        if isinstance(step, str):
            return step
        if (effort := effort - step) < 0:
            break
    return None


def test_no_puzzle_with_a_solution_is_refuted():
    refuted = solvable = 0
    for seed in range(50):
        puzzle = doubtful_puzzle(random.Random(seed))
        reason, solutions = proof(puzzle, 2e7), plain.all_solutions(puzzle)
        assert not (reason and solutions), seed
        refuted, solvable = refuted + bool(reason), solvable + bool(solutions)
    assert min(refuted, solvable) >= 10


def test_a_certificate_must_hold_for_every_option_and_every_count():
    triangle = Cover(3, [], [(0, 1), (1, 2), (0, 2)])
    assert Certificate([1, 1, 1], 2).refutes(triangle)
    assert not Certificate([1, 1, 1], 2).refutes(Cover(3, [], [*triangle.options, (2,)]))
    assert not Certificate([-1, -1, -1], 0).refutes(triangle)
    for bounds, is_zero in [((0, 1), True), ((0, 2), False), ((2, 9), False)]:
        singles = Cover(2, [bounds], [(0, 2), (1, 2)])
        assert Certificate([-1, -1, 1], 0).refutes(singles) == is_zero
        assert Certificate([-1, -1, 1], 5).refutes(singles) == is_zero


@pytest.mark.parametrize(
    ("board", "pieces", "words"),
    [
        ("30x30", "1x4=any", "modulo"),
        ("10x10x10", "1x1x4=any", "modulo"),
        ("14x14", "tetrominoes:L=49", "no allowed number"),
        ("11x11", "2x2=any,monomino=0-20", "at least"),
    ],
)
def test_known_zeros_are_proved(board, pieces, words):
    assert words in proof(tiling.load(board, pieces=pieces), 1e8)


def test_the_reason_can_be_checked_from_its_words():
    puzzle = tiling.load("14x14", pieces="tetrominoes:L=any")
    stated = r"by row mod 2 \(counting from 0\) as \[(\d) (\d)\]; then every piece covers 0 modulo"
    *values, modulus = map(int, re.search(rf"{stated} (\d+)", proof(puzzle, 1e8)).groups())
    for _, cells in plain.placements(puzzle.pieces[0], puzzle.board):
        assert sum(values[row % 2] for row, _, _ in cells) % modulus == 0
    assert 14 * 7 * sum(values) % modulus


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["auto", *usable_engines(Goal.LIST)])
@pytest.mark.parametrize(
    "command", ["count", "count --limit 1", "count --estimate", "solve", "survey", "hint"]
)
def test_every_search_gives_the_reason(cli, monkeypatch, command, engine):
    monkeypatch.setattr(refuting, "PATIENCE", 0)
    monkeypatch.setattr("tiling.cover.problem._proofs", {})  # none from an earlier test
    _, out, err = cli(*command.split(), "14x14", "--pieces=tetrominoes:L=49", "--engine", engine)
    assert "a colouring rules it out: value each cell by" in out + err


def test_a_search_for_a_proof_goes_on_where_it_stopped():
    problem = encode(tiling.load("6x6x6", pieces="1x2x4=any"))
    assert not problem.refute(0, Monitor())
    assert problem.refute(1e8, Monitor())


@pytest.mark.compiled
def test_an_ordinary_count_does_not_import_them():
    code = "import sys, tiling; print(tiling.count(tiling.load('soma')).solutions, *sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "11520" in loaded
    assert not [name for name in loaded if re.search("colouring|determinant|meet", name)]
