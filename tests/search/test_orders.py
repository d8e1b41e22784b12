"""Scan orders that follow a cover's structure, judged by the widest front that they open."""

import random
from itertools import accumulate, product

import pytest

import tiling
from tests.boards import corridors, dlx_problem, torus
from tiling.cover.orders import narrowest
from tiling.cover.problem import encode
from tiling.cover.structure import structure_orders


def narrowest_front(puzzle):
    """The most cells that are ever reached and not yet filled, in the best order that is probed."""
    problem = encode(puzzle)
    cover, widths = problem.cover, []
    for order in narrowest(cover, problem.orders):
        position = {cell: index for index, cell in enumerate(order)}
        changes = [-1] * cover.cells
        for cell in order:
            options = (cover.options[option] for option in cover.options_with[cell])
            changes[min(position[item] for option in options for item in option)] += 1
        widths.append(max(accumulate(changes)))
    return min(widths)


def shuffled(items, options):
    chance = random.Random(0)
    return dlx_problem(chance.sample(items, len(items)), chance.sample(options, len(options)))


@pytest.mark.parametrize(("grid", "width"), [("square", 6), ("hex", 7), ("triangle", 4)])
def test_a_shuffled_strip_is_scanned_along_its_length(grid, width):
    board = tiling.Board(product(range(40), range(6), [0]), grid=grid)
    cover = encode(tiling.Puzzle(board, [tiling.Piece("d", "##", "any")])).cover
    assert narrowest_front(shuffled(range(cover.cells), cover.options)) <= width


@pytest.mark.parametrize(
    ("drawing", "fronts"),
    [(["#####", "....#", "###.#", "#...#", "#####"], 1), (["#.#.#.#.#"] * 3 + ["#" * 9], 2)],
)
def test_bends_and_branches_open_no_more_fronts_than_they_must(drawing, fronts):
    puzzle = tiling.Puzzle(corridors(drawing, 4), "domino=any")
    assert narrowest_front(puzzle) <= 4 * fronts + 1


@pytest.mark.compiled
def test_a_torus_is_counted_however_it_is_listed():
    listings = dlx_problem(*torus(50, 3)), dlx_problem(*torus(3, 50)), shuffled(*torus(3, 50))
    counts = [tiling.count(listing, engine="sweep", memory="8M") for listing in listings]
    assert len({count.solutions for count in counts}) == 1
    assert max(count.nodes for count in counts) < 3 * counts[0].nodes


def test_every_order_has_every_cell_once():
    chance = random.Random(0)
    for size in range(40):
        edges = {frozenset(chance.choices(range(size), k=2)) for _ in range(size + size // 4)}
        graph = [[b for b in range(size) if a != b and {a, b} in edges] for a in range(size)]
        assert {tuple(sorted(order)) for order in structure_orders(graph)} == {tuple(range(size))}
