"""Estimates. benchmarks/estimates.py measures how often their intervals hold the count."""

import pytest

import tiling


@pytest.mark.compiled
def test_an_estimate_brackets_the_count():
    result = tiling.estimate(tiling.load("9x10", pieces="one-sided-pentominoes"), seed=1)
    assert not result.exact
    assert result.low < 4 * 10_440_433 < result.high < 2 * result.low
    assert 0 < result.count_seconds_low < result.count_seconds < result.count_seconds_high


def test_a_quick_estimate_is_a_count():
    result = tiling.estimate(tiling.load("4x4", pieces="domino=any"))
    assert (result.solutions, result.low, result.high, result.exact) == (36, 36, 36, True)
