"""The meet engine: its shortcuts, passes, limits and choice. test_agreement.py also runs it."""

import gc
import random
from contextlib import suppress
from importlib import import_module
from itertools import islice, repeat
from math import comb

import pytest

import tiling
from tests import plain
from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.cover.cover import Cover
from tiling.cover.division import Part
from tiling.cover.problem import encode
from tiling.engines import meet
from tiling.engines.engine import Declined, Goal, Plan
from tiling.engines.meet import graph, layout, search
from tiling.engines.planner import plan
from tiling.engines.registry import engine_named
from tiling.jobs import checkpoint

pytestmark = pytest.mark.compiled


def counted(cover, weights, order, engine=meet.ENGINE, **arguments):
    return Plan(engine, cover, weights, order, 0).start(Settings(**arguments)).run(Monitor())


def load(source, pieces):
    return tiling.load(source, pieces=pieces)


@pytest.mark.parametrize("seed", range(60))
def test_any_order_weights_digits_threads_and_memory_give_the_plain_count(seed):
    chance = random.Random(seed)
    puzzle = next(filter(plain.is_listable, map(plain.random_puzzle, repeat(chance))))
    problem = encode(puzzle)
    cover = problem.cover
    order = chance.choice([*problem.orders, chance.sample(range(cover.cells), cover.cells)])
    weights = bytes(chance.choice([0, 1, 1, 1, 1, 1, 2, 255]) for _ in cover.options)
    limits = Settings(
        threads=chance.choice([1, 3]), memory=chance.choice([12_000, 16_000, 24_000, 2**30])
    )

    def by_links(part):
        return counted(cover, part, order, engine_named("dlx")).solutions

    def by_meeting(whole):
        """Wherever it is stopped, its parts must hold the rest of the count."""
        begun = Plan(meet.ENGINE, cover, whole, order, 0).start(limits)
        with suppress(Declined):
            list(islice(begun.slices(Monitor()), chance.choice([5, 50])))
        return begun.settled + sum(by_links(part.weights) for part in begun.parts)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layout, "MOST_DIGIT_BITS", chance.choice([1, 3, 14]))
        patch.setattr(graph, "SLICE_WORK", chance.choice([5000, 10**7]))
        patch.setenv("TILING_ISA", chance.choice(["", "portable"]))
        assert by_meeting(cover.all_options) == len(plain.all_solutions(puzzle))
        assert by_meeting(weights) == by_links(weights)


def medium_puzzle(seed):
    """Large enough for several chunks in a layer, threads, tables that grow, and passes."""
    chance = random.Random(seed)
    source, grid, pieces = [
        ("6x7", "square", "tetrominoes=0-3,trominoes=0-1"),
        ("5x6", "square", "pentominoes=0-1,trominoes=1,domino=0-3"),
        ("5x6", "hex", "polyhexes-4=0-1,polyhexes-3=1-2,polyhexes-2=any"),
        (
            "3x6",
            "triangle",
            "polyiamonds-5=0-1,polyiamonds-4=0-1,polyiamonds-3=1-3",
        ),
        ("4x8", "square", "pentominoes:FLNPTUY=0-1,tetrominoes,monomino"),
    ][seed % 5]
    puzzle = tiling.load(source, pieces=pieces, grid=grid)
    cells = chance.sample(puzzle.board.cells, 3)
    board = puzzle.board.without(cells) if seed % 5 < 3 else puzzle.board.with_optional(cells)
    return puzzle.replace(board=board)


@pytest.mark.parametrize("seed", range(5))
def test_threads_kernels_and_tight_memory_change_nothing(seed, monkeypatch):
    puzzle = medium_puzzle(seed)
    expected = tiling.count(puzzle, engine="sweep", threads=1).solutions
    assert expected
    for kernel, threads, memory in (("", 4, "1G"), ("portable", 2, "3M")):
        monkeypatch.setenv("TILING_ISA", kernel)
        found = tiling.count(puzzle, engine="meet", threads=threads, memory=memory)
        assert (found.solutions, found.engine) == (expected, "meet")


def test_passes_keep_to_the_memory(monkeypatch):
    peaks, real_count = [], graph.ProfileGraph.count

    def count(self, weights, ceiling):
        yield from real_count(self, weights, ceiling)
        peaks.append(self.peak_memory)

    monkeypatch.setattr(graph.ProfileGraph, "count", count)
    problem = encode(load("5x12", "pentominoes"))
    chosen = plan(problem, Goal.COUNT, Settings("meet"), Monitor())
    done = chosen._replace(weights=problem.weights).start(Settings(memory=450_000)).run(Monitor())
    assert done.solutions == 4040
    assert len(peaks) > 1
    assert max(peaks) <= 450_000


@pytest.mark.parametrize("distinct", [False, True])
def test_another_engine_finishes_what_does_not_fit(distinct, monkeypatch):
    monkeypatch.setattr(search, "GRAPH_SHARE", 1e-5)
    reports = []
    found = tiling.count(
        load("5x12", "pentominoes"), engine="meet", distinct=distinct, progress=reports.append
    )
    assert (found.solutions, found.distinct, found.engine) == (
        4040,
        1010 if distinct else None,
        "sweep",
    )
    assert "another engine takes over: the meet engine has too little memory" in reports[-1].warning


def test_counts_are_exact_far_past_64_bits():
    """A row of 100 dominoes and 100 monominoes, in any order."""
    row = tiling.Puzzle(
        tiling.Board.rectangle(1, 300), [tiling.Piece("d", "##", 100), tiling.Piece("o", "#", 100)]
    )
    assert tiling.count(row, engine="meet").solutions == comb(200, 100) > 2**190


@pytest.mark.parametrize("span", [62, 63])
def test_the_widest_window(span):
    options = [(0, span - 1), tuple(range(1, span - 1)), tuple(range(span))]
    cover = Cover(span, (), options)
    assert counted(cover, cover.all_options, range(span)).solutions == 2


@pytest.mark.parametrize(
    ("source", "pieces", "memory", "cause"),
    [
        ("6x10", "hexominoes=0-1", "1G", "35 bits, and the limit is 24"),
        ("40x40", "pentominoes:I=any", "1G", "cells of the scan, and its limit is 63"),
        ("6x15", "one-sided-pentominoes", "1M", "--memory of 4M or more"),
    ],
)
def test_what_it_cannot_hold_is_refused(source, pieces, memory, cause):
    with pytest.raises(tiling.PuzzleError, match=f"^the meet engine cannot count this: .*{cause}"):
        tiling.count(load(source, pieces), engine="meet", memory=memory)


@pytest.mark.parametrize(
    ("source", "pieces", "engine"),
    [
        ("6x15", "one-sided-pentominoes", "meet"),
        ("6x10", "pentominoes", "sweep"),
        ("3x4x5", "pentominoes", "sweep"),
    ],
)
def test_auto_picks_it_for_many_pieces_on_a_flat_board(source, pieces, engine):
    chosen = plan(encode(load(source, pieces)), Goal.COUNT, Settings(), Monitor(), budget=1e7)
    assert (chosen.engine is meet.ENGINE) == (engine == "meet")


def test_auto_says_when_more_memory_would_let_it_count():
    problem, monitor = encode(load("9x10", "one-sided-pentominoes")), Monitor()
    assert (
        plan(problem, Goal.COUNT, Settings(memory=2**25), monitor, budget=1e7).engine
        is not meet.ENGINE
    )
    assert "--memory" in monitor.warning


def test_an_estimate_names_it(monkeypatch):
    monkeypatch.setattr(import_module("tiling.search.estimate"), "SAMPLING_BUDGET", 1e8)
    guess = tiling.estimate(load("9x10", "one-sided-pentominoes"), seed=1)
    assert guess.engine == "meet"
    assert guess.low <= 41_761_732 <= guess.high


def test_an_abandoned_search_frees_its_graph_at_once():
    gc.collect()
    gc.disable()
    try:
        chosen = plan(
            encode(load("6x15", "one-sided-pentominoes")), Goal.COUNT, Settings("meet"), Monitor()
        )
        chosen.start(Settings()).advance()
        assert not any(isinstance(each, graph.ProfileGraph) for each in gc.get_objects())
    finally:
        gc.enable()


@pytest.mark.parametrize("resuming", ["meet", "auto", "sweep"])
def test_passes_are_parts_of_a_checkpoint(resuming, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "INTERVAL", 0)
    puzzle, path = load("4x16", "pentominoes,tetrominoes:O"), tmp_path / "count"
    expected = tiling.count(puzzle, engine="sweep", distinct=True)

    def stop_once_a_pass_is_saved(progress):
        if progress.found and progress.fraction < 1:
            raise KeyboardInterrupt

    ceilings, real_count = iter([0, 0]), graph.ProfileGraph.count

    def with_no_room_at_first(self, weights, memory):
        return real_count(self, weights, next(ceilings, memory))

    monkeypatch.setattr(graph.ProfileGraph, "count", with_no_room_at_first)
    with pytest.raises(tiling.Interrupted):
        tiling.count(puzzle, engine="meet", checkpoint=path, progress=stop_once_a_pass_is_saved)
    with checkpoint.Checkpoint(path, puzzle) as saved:
        term = saved.load().terms[0]
    assert 0 < term.total < expected.solutions
    assert term.parts
    resumed = tiling.count(puzzle, engine=resuming, distinct=True, checkpoint=path)
    assert (resumed.solutions, resumed.distinct) == (expected.solutions, expected.distinct)


def test_there_is_a_pass_for_each_worker_and_they_add_up():
    chosen = plan(encode(load("5x12", "pentominoes")), Goal.COUNT, Settings("meet"), Monitor())
    parts = meet.ENGINE.passes(chosen._replace(parts=[Part(chosen.weights, 99.0)]), 5)
    assert len(parts) == 5
    assert sum(counted(chosen.cover, p.weights, chosen.order).solutions for p in parts) == 4040


@pytest.mark.slow
def test_a_cluster_counts_the_passes():
    distributed = pytest.importorskip("distributed")
    in_process = {
        "processes": False,
        "protocol": "tcp://",
        "n_workers": 3,
        "dashboard_address": None,
    }
    quiet = {"scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False}}
    with distributed.Client(host="127.0.0.1", **in_process, **quiet) as client:
        found = tiling.count(
            load("5x12", "pentominoes"), engine="meet", distinct=True, client=client
        )
    assert (found.solutions, found.distinct, found.engine, found.note) == (4040, 1010, "meet", None)
