"""Pieces for every case, checked by counting the cases one by one."""

from itertools import combinations, product

import pytest

import tiling
from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.design.cases import CasesTask
from tiling.design.request import Target
from tiling.design.task import HIT

GROUPS = {"top": [(0, 0), (0, 1)], "bottom": [(3, 0), (3, 3)]}


def grouped(pieces, **changes):
    return tiling.load("4x4", pieces=pieces).replace(groups=GROUPS, **changes)


def counts(puzzle):
    cases = map(puzzle.blocking, product(*GROUPS.values()))
    return [tiling.count(case, engine="dlx", threads=1).solutions for case in cases]


def test_the_fewest_solutions_of_a_small_pool_are_found():
    pool = grouped("trominoes,tetrominoes")
    sets = [s for s in combinations(pool.pieces, 4) if sum(len(p.cells) for p in s) == 14]
    tallies = [counts(pool.replace(pieces=pieces)) for pieces in sets]
    assert not all(map(all, tallies))
    found = tiling.choose_pieces(pool, all_cases=True, count=2, seed=1, work=4, threads=1).boards
    assert [each.solutions for each in found] == sorted(map(sum, filter(all, tallies)))[:2]
    assert (found[0].cases, found[0].impossible) == (4, 0)
    assert sum(counts(found[0].puzzle)) == found[0].solutions


def test_a_pool_that_cannot_solve_every_case_gives_its_nearest_miss():
    found = tiling.choose_pieces(grouped("domino=any"), all_cases=True, seed=1, work=1, threads=1)
    assert found.best is None
    assert found.nearest.impossible == counts(found.nearest.puzzle).count(0) == 2


@pytest.mark.compiled
def test_a_year_has_its_real_dates_alone():
    task = CasesTask(tiling.load("calendar"), True, Target(1, True, 1, 0), Settings(threads=1))
    (find,) = task.run(0, 1).advance(1, Monitor())
    design = task.prove(find, task.settings, float("inf"), Monitor())
    assert (find.miss, find.rank[0], design.solutions, design.cases) == (HIT, 24_405, 24_405, 366)


def test_a_given_on_a_case_is_refused():
    pool = grouped([tiling.Piece("D", "##", "any")], givens=[("D", [(0, 1), (0, 2)])])
    with pytest.raises(tiling.PuzzleError, match="covers B1"):
        tiling.choose_pieces(pool, all_cases=True)
