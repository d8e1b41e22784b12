"""Each method of finding a first solution against the plain solver, and on large puzzles."""

import random
from collections import Counter
from itertools import combinations, islice, repeat
from unittest import mock

import pytest
from hypothesis import given, settings

import tiling
from tests import plain
from tiling.common.monitor import Monitor
from tiling.common.settings import DEFAULT_MEMORY, Settings
from tiling.cover.cover import Cover
from tiling.cover.problem import encode
from tiling.engines.beam import BeamSearch
from tiling.engines.engine import Goal, Step
from tiling.engines.matching import matching_steps
from tiling.engines.planner import attempts, plan
from tiling.engines.registry import usable_engines
from tiling.search import first
from tiling.search.first import Turns

compiled = pytest.mark.compiled


def outcome(steps, most=10**6):
    """The first solution's options; None for a proof that there is none; else "undecided"."""
    ends = (step.found for step in islice(steps, most) if step.final or step.found is not None)
    return next(ends, "undecided")


def check_methods(problem, expected, as_known):
    """The exact methods must decide; the others may not, but on so small a cover they solve it."""
    if problem.reason or not problem.cover.cells:
        return
    methods = [attempts(problem, Goal.FIRST, Settings("sweep"), Monitor(), 0)[0].steps]
    for engine in usable_engines(Goal.LIST):
        chosen = plan(problem, Goal.COUNT, Settings(engine), Monitor())
        methods.append(first.planned_steps(chosen, Settings(engine)))
    for steps in methods:
        found = outcome(steps)
        assert as_known(problem.solution(found)) in expected if expected else found is None
    found = outcome(BeamSearch(problem.cover, 0, DEFAULT_MEMORY), 2000 if expected else 50)
    assert as_known(problem.solution(found)) in expected if expected else found == "undecided"


def with_dancing_links_held_back():
    return mock.patch.multiple(
        first, FIRST_TURN=-(10**9), DEPTH_FIRST_STEP=1, DEPTH_FIRST_SHARE=1e-3, OPENING=1e5
    )


@compiled
@pytest.mark.slow
@settings(max_examples=60)
@given(plain.puzzles)
def test_each_method_agrees_with_the_plain_solver(puzzle):
    expected = plain.all_solutions(puzzle)
    check_methods(encode(puzzle), expected, plain.as_set)
    with with_dancing_links_held_back():
        assert Counter(map(plain.as_set, tiling.solutions(puzzle))) == Counter(expected)
        assert len(set(tiling.solutions(puzzle, limit=3))) == min(3, len(expected))
        assert tiling.count(puzzle, limit=3).solutions == min(3, len(expected))


@compiled
@settings(max_examples=40)
@given(plain.problems)
def test_each_method_keeps_multiplicities_and_colours(problem):
    expected = plain.all_covers(problem)
    check_methods(encode(problem), expected, lambda solution: solution.options)
    with with_dancing_links_held_back():
        assert sorted(each.options for each in tiling.solutions(problem)) == sorted(expected)


def has_matching(cells, edges):
    return not cells or any(
        has_matching(cells - {a, b}, edges) for a, b in edges if a == min(cells) and b in cells
    )


def check_matching(seed):
    chance = random.Random(seed)
    cells, density = chance.randrange(2, 19, 2), chance.uniform(1.5, 4.5)
    edges = [pair for pair in combinations(range(cells), 2) if chance.random() < density / cells]
    found = outcome(matching_steps(Cover(cells, (), edges), seed))
    if has_matching(set(range(cells)), edges):
        assert sorted(cell for option in found for cell in edges[option]) == list(range(cells))
    else:
        assert found is None


def test_a_matching_is_found_in_just_the_graphs_that_have_one():
    for seed in range(1000):
        check_matching(seed)


def test_a_matching_that_breaks_a_quota_decides_nothing():
    assert outcome(matching_steps(Cover(4, [(0, 1)], [(0, 1, 4), (2, 3, 4)]), 0)) == "undecided"
    assert not Cover(2, [(0, 1)], [(0, 1), (0, 2)]).is_graph


def test_turns_follow_the_shares_and_the_starts():
    turns = Turns()
    turns.add(iter([Step(1e6, [1])] * 100), share=1)
    turns.add(iter([Step(1e6, [2])] * 100), share=4, start=1e7)
    taken = [step.found for step in turns]
    assert (taken[:10].count([1]), taken[10:60].count([1]), len(taken)) == (10, 10, 200)


def test_a_method_that_reports_no_work_does_not_keep_the_turn():
    turns = Turns()
    turns.add(repeat(Step(0)), share=1)
    turns.add(iter([Step(1e4), Step(0, [1])]), share=1)
    assert outcome(turns, 100) == [1]


@compiled
@pytest.mark.parametrize(
    ("board", "pieces"),
    [
        ("18x20", "one-sided-hexominoes"),
        ("25x24", "pentominoes=10"),
        ("10x11", "polyhexes-5"),
        ("30x30", "pentominoes:Y=any"),
    ],
)
def test_puzzles_that_cannot_be_counted_are_solved(board, pieces):
    one, other = tiling.solutions(tiling.load(board, pieces=pieces), limit=2)
    assert one != other
    tiling.verify(one)
    tiling.verify(other)


@compiled
def test_seeds_give_different_solutions_with_dozens_of_pieces():
    puzzle = tiling.load("/".join("#" * length for length in range(1, 21)), pieces="hexominoes")
    drawn = [next(tiling.random_solutions(puzzle, seed=seed)) for seed in (1, 3, 1)]
    assert drawn[0] == drawn[2] != drawn[1]
    tiling.verify(drawn[1])


@compiled
def test_the_beam_finds_the_same_solution_on_every_machine():
    cover = encode(tiling.load("6x10", pieces="pentominoes")).cover
    pinned = [238, 258, 444, 656, 851, 1167, 1280, 1416, 1569, 1674, 1836, 2004]
    assert sorted(outcome(BeamSearch(cover, 7, DEFAULT_MEMORY))) == pinned


@compiled
def test_a_piece_with_few_places_goes_first():
    board = "/".join(["#" * 13] * 6 + ["#" * 6 + "." + "#" * 6] + ["#" * 13] * 6)
    cover = encode(tiling.load(board, pieces="###/#.#/###,pentominoes:LP=any")).cover
    *_, placed_first = outcome(BeamSearch(cover, 0, DEFAULT_MEMORY))
    assert len(cover.options[placed_first]) == 8 + 1  # the ring's cells, and its quota


@compiled
def test_dominoes_on_a_large_board_with_holes():
    chance = random.Random(1)
    rows = [["#"] * 40 for _ in range(40)]
    for _ in range(60):
        row, column = chance.randrange(40), chance.randrange(0, 40, 2)
        rows[row][column : column + 2] = ".."
    rows[3][4] = rows[36][36] = "."
    puzzle = tiling.load("/".join(map("".join, rows)), pieces="domino=any")
    search = first.FirstSolutionSearch(encode(puzzle), Monitor(), DEFAULT_MEMORY)
    tiling.verify(encode(puzzle).solution(next(iter(search))))


@compiled
def test_the_search_of_a_count_finds_a_rare_solution():
    problem = encode(tiling.load("15x15", pieces="pentominoes:Y=any"))
    chosen = plan(problem, Goal.COUNT, Settings("sweep"), Monitor())
    tiling.verify(problem.solution(outcome(first.planned_steps(chosen, Settings()))))


@compiled
def test_no_solution_is_proved():
    assert list(tiling.solutions(tiling.load("11x15", pieces="pentominoes:Y=any"))) == []
