import errno
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import tiling
from tiling import PuzzleError
from tiling.common.writing import _draft_of
from tiling.engines import costs, sweep
from tiling.jobs import parts
from tiling.jobs.checkpoint import Checkpoint

FIXTURES = Path(__file__).parents[1] / "release" / "format-1" / "checkpoints"
DOMINOES_16 = 2_444_888_770_250_892_795_802_079_170_816

# The real command, with the settings of the `small_steps` fixture.
HURRIED = """
import sys
from tiling.cli.main import main
from tiling.jobs import checkpoint
from tiling.jobs import parts
from tiling.engines import costs, frontier
costs.LOG_WORTH_THREADED_PARTS = checkpoint.INTERVAL = 0
parts.PART_SECONDS = parts.SHORTEST_PART = 0.02
checkpoint.TIME_SHARE, frontier.SLICE_NODES = 1000, 20_000
sys.exit(main(sys.argv[1:]))
"""


class Stop(Exception):
    pass


def stop_early(puzzle, path, past=0.3, **options):
    def progress(report):
        if (report.fraction or 0) > past:
            raise Stop

    with pytest.raises(Stop):
        tiling.count(puzzle, checkpoint=path, progress=progress, **options)


def stamp(path):
    return path.stat().st_mtime_ns if path.exists() and path.stat().st_size else None


@pytest.mark.slow
@pytest.mark.compiled
@pytest.mark.parametrize(
    ("puzzle", "answer"),
    [
        (["lonpos-pyramid", "--distinct"], "2,448 solutions, 306 distinct\n"),
        (["16x16", "--pieces=domino=any", "--engine=sweep"], f"{DOMINOES_16:,} solutions\n"),
    ],
)
def test_a_process_killed_at_random_moments_loses_nothing(tmp_path, puzzle, answer):
    path, chance = tmp_path / "count.checkpoint", random.Random(7)
    kills = 0
    while True:
        options = ["--checkpoint", path, "--threads", str(chance.randint(1, 3))]
        before = stamp(path)
        command = [sys.executable, "-c", HURRIED, "count", *puzzle, *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            while kills < 4 and process.poll() is None and stamp(path) == before:
                time.sleep(0.001)
            if kills < 4:
                time.sleep(chance.uniform(0, 0.03))
                process.kill()
            printed = process.communicate(timeout=120)[0]
        if process.returncode == 0:
            break
        assert process.returncode == (1 if os.name == "nt" else -9)
        kills += 1
    assert printed == answer
    assert kills
    assert os.listdir(tmp_path) == [path.name]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        pytest.param("mask", "mask", marks=pytest.mark.slow),
        pytest.param("dlx", "sweep", marks=pytest.mark.compiled),
        pytest.param("dlx", "mask", marks=pytest.mark.compiled),
    ],
)
def test_a_count_resumes_with_other_settings(tmp_path, small_steps, first, second):
    puzzle, path = tiling.load("soma"), tmp_path / "c"
    stop_early(puzzle, path, engine=first, threads=1)
    result = tiling.count(puzzle, checkpoint=path, engine=second, threads=3, distinct=True)
    assert (result.solutions, result.distinct) == (11_520, 240)


@pytest.mark.compiled
def test_a_table_of_states_is_resumed_not_recounted(tmp_path, small_steps):
    puzzle, path = tiling.load("16x16", pieces="domino=any"), tmp_path / "c"
    whole = tiling.count(puzzle, engine="sweep")
    stop_early(puzzle, path, past=0.6, threads=2, engine="sweep")
    resumed = tiling.count(puzzle, checkpoint=path, threads=1, memory="64M", engine="sweep")
    assert resumed.solutions == whole.solutions == DOMINOES_16
    assert resumed.nodes < 0.6 * whole.nodes


@pytest.mark.slow
@pytest.mark.compiled
def test_a_table_keeps_the_options_that_it_was_begun_with(tmp_path, small_steps, monkeypatch):
    puzzle, path = tiling.load("16x16", pieces="domino=128"), tmp_path / "c"
    stop_early(puzzle, path, engine="sweep")
    monkeypatch.setattr(sweep, "pruned_weights", lambda problem: bytes(len(problem.weights)))
    assert tiling.count(puzzle, checkpoint=path, engine="sweep").solutions == DOMINOES_16


@pytest.mark.parametrize("name", ["c[1]", "c" * 49, "c" * 50, "c" * 51, "é" * 60])
def test_its_own_drafts_are_cleared_and_no_others(tmp_path, name):
    _draft_of(tmp_path / name).touch()
    others = {_draft_of(tmp_path / other) for other in (name + "d", name[:-1], name[:-1] + "d")}
    for draft in others:
        draft.touch()
    tiling.count(tiling.load("2x2", pieces="domino=2"), checkpoint=tmp_path / name)
    assert set(tmp_path.iterdir()) == {tmp_path / name, *others}


@pytest.mark.compiled
def test_a_loaded_table_outlasts_the_replacing_of_its_file(tmp_path, small_steps):
    puzzle, path = tiling.load("16x16", pieces="domino=any"), tmp_path / "c"
    stop_early(puzzle, path, engine="sweep")
    with Checkpoint(path, puzzle) as saved:
        state = saved.load()
        levels = list(state.terms[0].table.levels())
        state.engine = "a longer name, which moves the table"
        saved.save(state)
        assert list(state.terms[0].table.levels()) == levels != []


def test_a_missing_folder_is_one_message_and_is_not_made(tmp_path):
    with pytest.raises(PuzzleError, match="cannot write"):
        tiling.count(tiling.load("2x2", pieces="domino=2"), checkpoint=tmp_path / "no" / "c")
    assert not any(tmp_path.iterdir())


def test_a_finished_file_just_gives_its_answer(tmp_path):
    puzzle, path = tiling.load("6x6", pieces="domino=any"), tmp_path / "c"
    tiling.count(puzzle, checkpoint=path, distinct=True)
    before = path.stat()
    again = tiling.count(puzzle.replace(title="renamed"), checkpoint=path, distinct=True)
    assert (again.solutions, again.distinct, again.nodes) == (6728, 930, 0)
    assert os.path.samestat(before, path.stat())


def test_a_part_that_runs_long_is_divided_again(monkeypatch, tmp_path):
    monkeypatch.setattr(costs, "LOG_WORTH_PARTS", 0)
    outcomes, real_work = [], parts.work

    def work(assignment, report):
        late = assignment._replace(overdue_seconds=0, log_allowance=float("inf"))
        outcomes.append(real_work(assignment if outcomes else late, report))
        return outcomes[-1]

    monkeypatch.setattr(parts, "work", work)
    result = tiling.count(tiling.load("soma"), engine="mask", checkpoint=tmp_path / "c")
    assert result.solutions == 11_520
    assert outcomes[0].gave_up


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: data[:-1], "is damaged"),
        (lambda data: data[:40], "is damaged"),
        (lambda data: data.replace(b'"total": "0x24"', b'"total": "0x25"'), "is damaged"),
        (lambda data: data.replace(b"checkpoint 1", b"checkpoint 3"), "needs a newer release"),
        (lambda data: b"my thesis", "is not a checkpoint"),
    ],
)
def test_a_bad_file_is_refused_and_left_alone(tmp_path, change, words):
    puzzle, path = tiling.load("4x4", pieces="domino=any"), tmp_path / "c"
    tiling.count(puzzle, checkpoint=path)
    path.write_bytes(changed := change(path.read_bytes()))
    with pytest.raises(PuzzleError, match=words):
        tiling.count(puzzle, checkpoint=path)
    assert path.read_bytes() == changed


@pytest.mark.parametrize(
    "other", [{"block": "A1,B1"}, {"rotate": False}, {"pieces": "domino=0-9"}, {"block": "A1"}]
)
def test_another_puzzle_is_refused(tmp_path, other):
    path = tmp_path / "c"
    tiling.count(tiling.load("4x4", pieces="domino=any"), checkpoint=path)
    before = path.read_bytes()
    with pytest.raises(PuzzleError, match="another puzzle"):
        tiling.count(tiling.load("4x4", **{"pieces": "domino=any", **other}), checkpoint=path)
    assert path.read_bytes() == before


def test_a_second_count_is_refused_even_after_the_file_was_replaced(tmp_path, small_steps):
    puzzle, path = tiling.load("3x20", pieces="pentominoes"), tmp_path / "c"
    versions = set()

    def intrude(_):
        versions.add(path.exists() and path.read_bytes())
        with pytest.raises(PuzzleError, match="in use by another count"):
            Checkpoint(path, puzzle)

    assert tiling.count(puzzle, checkpoint=path, progress=intrude).solutions == 8
    assert len(versions - {False}) > 1


def test_a_full_disk_keeps_the_last_good_file(tmp_path, small_steps, monkeypatch):
    puzzle, path = tiling.load("4x15", pieces="pentominoes"), tmp_path / "c"
    stop_early(puzzle, path, engine="mask")
    before = path.read_bytes()

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(PuzzleError, match="No space left"):
            tiling.count(puzzle, checkpoint=path)
    assert (path.read_bytes(), os.listdir(tmp_path)) == (before, ["c"])
    assert tiling.count(puzzle, checkpoint=path).solutions == 1472


@pytest.mark.parametrize(
    ("name", "source", "pieces", "solutions", "distinct"),
    [
        ("parts", "6x10", "pentominoes", 9356, 2339),
        ("finished", "6x6", "domino=any", 6728, 930),
        pytest.param(
            "table", "12x12", "domino=72", 53_060_477_521_960_000, None, marks=pytest.mark.compiled
        ),
    ],
)
def test_format_1_still_opens(tmp_path, name, source, pieces, solutions, distinct):
    """These files were written by the first release. Never regenerate them."""
    path = shutil.copy(FIXTURES / f"{name}.checkpoint", tmp_path)
    puzzle = tiling.load(source, pieces=pieces)
    with Checkpoint(path, puzzle) as saved:
        term = saved.load().terms[0]
        assert (bool(term.table), bool(term.parts)) == (name == "table", name != "finished")
        assert term.table or term.total
    engine = "sweep" if name == "table" else "auto"  # a determinant would drop the table
    result = tiling.count(puzzle, checkpoint=path, distinct=bool(distinct), engine=engine)
    assert (result.solutions, result.distinct) == (solutions, distinct)
