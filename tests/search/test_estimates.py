"""Estimates. benchmarks/estimates.py measures how often their intervals hold the count."""

from math import inf, log2

import pytest

import tiling
from tiling.search.estimate import _interval


@pytest.mark.compiled
def test_an_estimate_brackets_the_count():
    result = tiling.estimate(tiling.load("9x10", pieces="one-sided-pentominoes"), seed=1)
    assert not result.exact
    assert result.low < 4 * 10_440_433 < result.high < 2 * result.low
    assert 0 < result.count_seconds_low < result.count_seconds < result.count_seconds_high


def test_a_quick_estimate_is_a_count():
    result = tiling.estimate(tiling.load("4x4", pieces="domino=any"))
    assert (result.solutions, result.low, result.high, result.exact) == (36, 36, 36, True)


def test_even_samples_give_a_narrow_interval():
    assert _interval([10.0] * 4) == (1024, 1024, 1024)
    likely, low, high = _interval([log2(value) for value in range(900, 1101, 10)])
    assert 950 < low < likely == 1000 < high < 1060


def test_a_few_samples_that_carry_the_mean_give_only_a_lower_bound():
    assert _interval([log2(20_000)] * 3 + [0.0] * 3 + [-inf] * 24) == (2000, 100, None)
    assert _interval([-inf] * 9) == (0, 0, None)


@pytest.mark.compiled
@pytest.mark.parametrize("seed", [1, 2])
def test_rare_solutions_give_no_confident_wrong_estimate(seed):
    squares = ",".join(f"{side}x{side}={side}" for side in range(1, 9))
    result = tiling.estimate(tiling.load("36x36", pieces=squares), seed=seed)
    assert (result.high, result.exact) == (None, False)
    assert result.low <= 18_656
