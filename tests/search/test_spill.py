"""A sweep whose table does not fit in its memory."""

import os
import shutil
import tempfile
from math import inf
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tiling
from tests import plain
from tests.boards import whole_plan
from tiling import core
from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.cover.problem import encode
from tiling.engines.sweep import SweepCount

pytestmark = pytest.mark.compiled

DOMINOES = tiling.load("18x18", pieces="domino=any")
DOMINOES_18 = 548_943_583_215_388_338_077_567_813_208_427_340_288  # OEIS A004003


@pytest.fixture
def files(monkeypatch, tmp_path):
    """The scratch files that have been opened, in a folder that holds nothing else."""
    opened, temporary_file = [], tempfile.TemporaryFile
    (tmp_path / "scratch").mkdir()

    def spy(**arguments):
        opened.append(temporary_file(**arguments))
        return opened[-1]

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    monkeypatch.setattr(tempfile, "TemporaryFile", spy)
    yield opened
    assert not list((tmp_path / "scratch").iterdir())


def spilling(cover, **arguments):
    return SweepCount(whole_plan(cover, beam=4, log_unmerged_cost=inf), Settings(**arguments))


@settings(max_examples=30)
@given(plain.puzzles, st.integers(1, 3), st.sampled_from([1, 3000]))
def test_with_no_memory_at_all_it_counts_what_the_plain_solver_finds(puzzle, threads, memory):
    search = spilling(encode(puzzle).cover, threads=threads, memory=memory).run(Monitor())
    assert search.solutions == len(plain.all_solutions(puzzle))


@pytest.mark.parametrize(("size", "pieces"), [("14x14", "domino=any"), ("7x8", "tetrominoes=any")])
def test_buckets_larger_than_the_table_miss_no_merge(size, pieces, files, monkeypatch):
    cover = encode(tiling.load(size, pieces=pieces)).cover
    roomy = spilling(cover).run(Monitor())
    assert not files and not roomy.warning
    for kernel, threads in zip(core.instruction_sets()[::-1] * 2, (1, 2), strict=False):
        monkeypatch.setenv("TILING_ISA", kernel)
        tight = spilling(cover, threads=threads, memory=60_000).run(Monitor())
        assert tight.solutions == roomy.solutions
        assert tight.nodes < 1.1 * roomy.nodes
        assert "scratch file" in tight.warning
    assert len(files) == 2 and all(file.closed for file in files)


def test_a_spilled_table_is_saved_and_resumed(files, tmp_path, small_steps, monkeypatch):
    monkeypatch.setattr("tiling.jobs.checkpoint.INTERVAL", 60)
    arguments = {"engine": "sweep", "memory": "1M", "checkpoint": tmp_path / "count"}

    def stop(progress):
        if files and progress.fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(tiling.Interrupted):
        tiling.count(DOMINOES, threads=2, progress=stop, **arguments)
    assert (tmp_path / "count").stat().st_size > 2**20
    assert tiling.count(DOMINOES, threads=1, **arguments).solutions == DOMINOES_18
    assert len(files) == 2


def test_a_file_that_takes_no_writes_is_a_clear_error_and_nothing_is_saved(monkeypatch, tmp_path):
    (path := tmp_path / "full").touch()
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: path.open("rb"))
    search = spilling(encode(DOMINOES).cover, memory=2**18)
    with pytest.raises(tiling.PuzzleError, match=r"scratch file in .* failed: .*raise --memory"):
        search.run(Monitor())
    with pytest.raises(tiling.PuzzleError, match="scratch file"):
        list(search.saved_table().levels())


def test_a_count_stops_while_the_disk_has_room(files, tmp_path, small_steps, monkeypatch):
    disk, sizes = 2**20, [0]

    def usage(folder):
        sizes.extend(os.fstat(file.fileno()).st_size for file in files if not file.closed)
        return SimpleNamespace(free=disk - sizes[-1] if "scratch" in str(folder) else 2**40)

    monkeypatch.setattr(shutil, "disk_usage", usage)
    arguments = {"engine": "sweep", "memory": "1M", "checkpoint": tmp_path / "count"}
    with pytest.raises(tiling.PuzzleError, match=r"needs a scratch file of over 768K.* TMPDIR"):
        tiling.count(DOMINOES, threads=2, **arguments)
    assert disk / 2 < max(sizes) <= 0.75 * disk
    assert (tmp_path / "count").exists()
    disk = 2**30
    monkeypatch.setattr("tiling.jobs.checkpoint.INTERVAL", 60)
    assert tiling.count(DOMINOES, threads=1, **arguments).solutions == DOMINOES_18


def test_a_checkpoint_does_not_fill_its_disk(tmp_path, small_steps, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(tiling.PuzzleError, match=r"to be saved, and its disk can spare 0.7K"):
        tiling.count(DOMINOES, engine="sweep", checkpoint=tmp_path / "count")
