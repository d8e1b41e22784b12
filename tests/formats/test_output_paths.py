"""Where the commands write, and when they find out that they cannot."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

import pytest

import tiling
from tiling.common.writing import atomic_write, check_writable

ENDLESS = "30x30 --pieces domino=any"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("command", "search"),
    [
        (f"poster {ENDLESS} -o no/a.svg", "export.poster.solution_matrices"),
        (f"watch {ENDLESS} --record no/a.gif", "export.recording.SearchTrace"),
        (f"challenge {ENDLESS} -o no/a.html", "cli.challenge.challenges"),
        (f"survey {ENDLESS} -o no/a.csv", "cli.survey.survey"),
        (f"hint {ENDLESS} -o no/a.txt", "cli.hint.hint"),
        ("design --pieces lonpos -o no/a.toml", "cli.design.design_board"),
        ("edit -o no/a.toml", "cli.edit.edit"),
        ("slide huarongdao -o no/a.gif", "cli.slide.slide"),
        ("npuzzle --random 4x4 -o no/a.gif", "cli.npuzzle.solve_npuzzle"),
        ("sokoban solve starter --save no/a.sok", "motion.sokoban.solve_all"),
    ],
)
def test_a_missing_folder_is_reported_before_the_search(cli, monkeypatch, command, search):
    monkeypatch.setattr(f"tiling.{search}", lambda *_, **__: pytest.fail("it searched"))
    status, out, err = cli(*command.split())
    assert (status, out) == (2, "")
    assert f"cannot write {command.split()[-1]}: No such file" in err


def test_the_check_changes_nothing(tmp_path):
    (tmp_path / "old").write_text("kept")
    for name in ("old", "new", os.devnull):
        check_writable(name)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old": "kept"}


@pytest.mark.parametrize("name", [".", ""])
def test_a_folder_is_no_file(name):
    with pytest.raises(tiling.PuzzleError, match="Is a directory"):
        check_writable(name)


def test_a_long_name_in_another_script(tmp_path):
    with atomic_write(name := "題" * 80) as stream:
        stream.write(b"x")
    assert (tmp_path / name).read_bytes() == b"x"


def test_a_file_that_is_being_polled_is_replaced(tmp_path):
    """Windows refuses most tries."""
    path, done = tmp_path / "polled", Event()

    def poll():
        while not done.wait(0.001):
            with suppress(OSError), path.open("rb"):
                done.wait(0.004)

    with ThreadPoolExecutor() as pool:
        pool.submit(poll)
        try:
            for number in range(30):
                with atomic_write(path) as stream:
                    stream.write(bytes([number]))
                done.wait(0.002)
        finally:
            done.set()
    assert path.read_bytes() == bytes([29])


def test_a_dash_is_standard_output(cli, tmp_path):
    survey = ["survey", "?#?", "--pieces", "domino", "--format", "csv"]
    assert cli(*survey, "-o", "-") == cli(*survey)
    hint = ["hint", "1x2", "--pieces", "domino", "-o", "-"]
    status, out, err = cli(*hint)
    assert (status, out, err[:7]) == (0, "dd\n", "Place d")
    assert cli(*hint, "--json").status == 2
    assert not list(tmp_path.iterdir())
