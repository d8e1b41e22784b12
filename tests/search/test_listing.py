"""Listings, random draws and the steppable search."""

import random
from collections import Counter
from itertools import islice, pairwise

import pytest

import tiling
from tiling.common.monitor import Monitor
from tiling.cover.problem import encode
from tiling.engines.registry import checked_settings
from tiling.search import sample as sampling
from tiling.search.arrays import in_hash_order
from tiling.search.listing import solution_rows
from tiling.search.sample import retile
from tiling.search.trace import SearchTrace

STEPPABLE = ["mask", pytest.param("dlx", marks=pytest.mark.compiled)]


def test_a_board_of_ten_thousand_cells_needs_no_recursion():
    tiling.verify(next(tiling.solutions(tiling.load("100x100", pieces="domino=any"))))


@pytest.mark.compiled
def test_listing_with_symmetry_gives_each_solution_once():
    puzzle = tiling.load("6x10", pieces="pentominoes")
    arrays = [array.tobytes() for batch in tiling.solution_arrays(puzzle) for array in batch]
    assert len(arrays) == len(set(arrays)) == 9356


def assert_even(draws, kinds):
    """A chi-squared test that a fair draw fails less than once in 10,000 seeds."""
    tally, expected = Counter(draws), len(draws) / kinds
    assert len(tally) == kinds
    statistic = sum((seen - expected) ** 2 / expected for seen in tally.values())
    assert statistic < kinds + 5 * (2 * kinds) ** 0.5


def test_shuffled_draws_are_uniform():
    puzzle = tiling.load("3x4", pieces="domino=any")
    assert_even([next(tiling.random_solutions(puzzle, seed=seed)) for seed in range(250)], 11)


@pytest.mark.slow
@pytest.mark.compiled
@pytest.mark.parametrize(
    ("size", "pieces", "kinds"), [("4x4", "domino=any", 36), ("3x3", "domino=4,monomino", 18)]
)
def test_swept_draws_are_uniform(size, pieces, kinds, monkeypatch):
    monkeypatch.setattr("tiling.engines.costs.LISTED_SOLUTION", 1e9)
    monkeypatch.setattr(sampling.RandomSolutions, "_shuffled", None)
    puzzle = tiling.load(size, pieces=pieces)
    draws = [next(tiling.random_solutions(puzzle, seed=n, engine="sweep")) for n in range(700)]
    assert_even(draws, kinds)


@pytest.mark.compiled
def test_a_seed_repeats_a_draw_from_too_many_to_list(monkeypatch):
    puzzle = tiling.load("12x12", pieces="domino=any")
    draws = tiling.random_solutions(puzzle, seed=5)
    first = list(islice(draws, 3))
    assert draws.uniform
    assert len(set(first)) == 3
    monkeypatch.setenv("TILING_ISA", "portable")
    assert list(islice(tiling.random_solutions(puzzle, seed=5), 3)) == first


def test_a_draw_says_when_it_is_not_uniform(monkeypatch):
    monkeypatch.setattr(sampling.RandomSolutions, "_can_count", lambda self, plan: False)
    draws = tiling.random_solutions(tiling.load("4x4", pieces="domino=any"), seed=1)
    assert len(set(draws)) == 36
    assert not draws.uniform


def test_retiling_keeps_the_quotas():
    problem = encode(tiling.load("8x8", pieces="domino=10,trominoes=2-9,monomino=any"))
    start = list(
        memoryview(next(solution_rows(problem, checked_settings(), Monitor(), 1))).cast("i")
    )
    changed = retile(problem.cover, start, random.Random(0), Monitor())
    assert set(changed) != set(start) - {-1}
    tiling.verify(problem.solution(changed))


def test_a_shuffle_in_several_passes_is_the_same_shuffle():
    problem = encode(tiling.load("4x6", pieces="domino=any"))

    def listing():
        return solution_rows(problem, checked_settings(), Monitor())

    whole, cramped = (list(in_hash_order(listing, problem.cover, 3, m)) for m in (2**30, 20_000))
    assert whole == cramped
    assert len(whole) == 281


@pytest.mark.parametrize("engine", STEPPABLE)
def test_a_trace_moves_one_piece_at_a_time(engine):
    trace = SearchTrace(tiling.load("3x4", pieces="domino=any"), engine)
    views = [trace.view()]
    while not views[-1].finished:
        trace.advance(1)
        views.append(trace.view())
    assert all(len(set(b.placements) - set(a.placements)) <= 1 for a, b in pairwise(views))
    assert [view.fraction for view in views] == sorted(view.fraction for view in views)
    assert views[-1].solutions == trace.kept == 11
    assert len({trace.solution(index) for index in range(11)}) == 11
