"""The seams of the route from a puzzle to its count."""

import signal
import sys
from types import SimpleNamespace
from unittest import mock

import pytest

import tiling
from tiling import Board
from tiling.engines import dlx, frontier, sweep
from tiling.engines.engine import Engine, Goal, Plan, Search
from tiling.engines.registry import REGISTRY, EngineEntry


class Enumeration(Search):
    def __init__(self, plan):
        self.plan = plan

    def advance(self):
        cover, weights = self.plan.cover, self.plan.weights

        def ways(empty):
            fitting = (o for o in cover.options_with[min(empty)] if empty >= set(cover.options[o]))
            rests = ((weights[o], empty.difference(cover.options[o])) for o in fitting)
            return sum(weight * (ways(rest) if rest else 1) for weight, rest in rests)

        self.solutions, self.finished = ways(set(range(cover.cells))), True
        return b""


class Toy(Engine):
    name = "toy"

    def plan(self, planning):
        problem = planning.problem
        return Plan(self, problem.cover, problem.weights, problem.orders[0], 0)

    def start(self, plan, settings):
        return Enumeration(plan)


def test_a_new_engine_is_one_module_and_one_line(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "tiling.engines.toy", SimpleNamespace(ENGINE=Toy()))
    monkeypatch.setitem(REGISTRY, "toy", EngineEntry(Goal.COUNT, compiled=False))
    arguments = ("3x4", "--pieces", "domino=any", "--engine", "toy")
    assert cli("count", *arguments).out == "11 solutions\n"
    status, _, err = cli("solve", *arguments)
    assert status == 2
    assert "invalid choice: 'toy'" in err


@pytest.mark.compiled
def test_a_trial_that_finishes_is_not_searched_again():
    with mock.patch.object(dlx, "DlxSearch", wraps=dlx.DlxSearch) as searches:
        result = tiling.count(tiling.load("2x3", pieces="domino=any"))
    assert (result.solutions, result.engine, searches.call_count) == (3, "dlx", 1)
    assert result.nodes


def test_neighbours_are_found_once():
    puzzle = tiling.load("4x6", pieces="tetrominoes=0-2")
    with mock.patch.object(Board, "neighbours", autospec=True, side_effect=Board.neighbours) as spy:
        assert tiling.count(puzzle).solutions
    assert spy.call_count == 24


@pytest.mark.compiled
def test_ctrl_c_in_the_middle_of_a_slice_is_saved(tmp_path, monkeypatch):
    puzzle, path = tiling.load("16x16", pieces="domino=any"), tmp_path / "c"
    monkeypatch.setattr(frontier, "SLICE_NODES", 20_000)
    whole, advance = tiling.count(puzzle, engine="sweep"), sweep.SweepCount.advance

    def interrupted(search):
        if search.fraction > 0.5:
            signal.raise_signal(signal.SIGINT)
        return advance(search)

    with mock.patch.object(sweep.SweepCount, "advance", interrupted):
        with pytest.raises(tiling.Interrupted):
            tiling.count(puzzle, engine="sweep", checkpoint=path)
        assert path.stat().st_size
    resumed = tiling.count(puzzle, checkpoint=path, engine="sweep")
    assert resumed.solutions == whole.solutions
    assert resumed.nodes < 0.7 * whole.nodes
