"""`tiling count` and `tiling solve`."""

import io
import json
import signal
import subprocess
import sys

import numpy as np
import pytest

import tiling
from tiling import core

DOMINOES = ("4x4", "--pieces", "domino=any")
HOPELESS = ("9x10", "--pieces", "one-sided-pentominoes")
TILING = (sys.executable, "-m", "tiling")


def test_count_prints_the_answer_alone(cli):
    assert cli("count", *DOMINOES)[:2] == (0, "36 solutions\n")
    assert cli("count", "6x6", "--pieces", "domino=18", "--distinct").out == (
        "6,728 solutions, 930 distinct\n"
    )
    assert cli("count", *DOMINOES, "--limit", 5).out.startswith("at least 5 solutions (incomplete")


def test_count_as_json(cli):
    answer = json.loads(cli("count", *DOMINOES, "--json", "--distinct", "--threads", 3).out)
    assert (
        answer.items() >= {"solutions": 36, "distinct": 9, "complete": True, "threads": 3}.items()
    )
    assert answer["engine"] in ("sweep", "dlx", "mask")
    assert answer["seconds"] > 0
    assert "reason" not in answer


def test_zero_is_an_answer_for_count_and_a_failure_for_solve(cli):
    status, out, _ = cli("count", "4x5", "--pieces", "tetrominoes", "--json")
    assert (status, json.loads(out)["solutions"]) == (0, 0)
    assert "chessboard" in json.loads(out)["reason"]
    status, out, err = cli("solve", "4x5", "--pieces", "tetrominoes")
    assert (status, out) == (1, "")
    assert "chessboard" in err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("count", *DOMINOES, "--threads", "0"), "1 or more"),
        (("count", *DOMINOES, "--memory", "lots"), "like 512M or 4G"),
        (("count", *DOMINOES, "--engine", "fast"), "invalid choice"),
        (("count", *DOMINOES, "--estimate", "--distinct"), "--estimate"),
        (("solve", *DOMINOES, "-o", "out.bmp"), "cannot tell the format"),
        (("solve", *DOMINOES, "-o", "/no/such/folder/out.txt"), "cannot write"),
        (("cuont", "lonpos"), "did you mean count"),
    ],
)
def test_bad_options_get_one_message(cli, arguments, words):
    status, out, err = cli(*arguments)
    assert (status, out) == (2, "")
    assert words in err.splitlines()[-1]


@pytest.mark.compiled
def test_an_instruction_set_that_is_missing_is_refused(cli, monkeypatch):
    monkeypatch.setenv("TILING_ISA", "neon")
    status, _, err = cli("count", "lonpos")
    assert status == 2
    assert "portable" in err


def test_without_the_core_mask_counts_and_one_line_says_so(cli, monkeypatch):
    monkeypatch.setattr(core, "ENABLED", False)
    _, out, err = cli("count", *DOMINOES, "--json")
    assert json.loads(out)["engine"] == "mask"
    assert len(err.splitlines()) == 1
    assert "compiler" in err
    assert cli("count", *DOMINOES, "--engine", "sweep").status == 2


def test_a_printed_solution_is_valid_as_givens(cli, tmp_path):
    for puzzle in (DOMINOES, ("soma",), ("tetrahexes-4x7",)):
        (tmp_path / "given.txt").write_text(cli("solve", *puzzle).out)
        assert cli("count", *puzzle, "--given", tmp_path / "given.txt").out == "1 solution\n"


def test_every_format_holds_the_same_solutions(cli, tmp_path):
    expected = list(tiling.solutions(tiling.load("4x4", pieces="domino=any")))
    assert cli("solve", *DOMINOES, "--all").out == "\n\n".join(map(str, expected)) + "\n"
    lines = cli("solve", *DOMINOES, "--all", "--format", "jsonl").out.splitlines()
    as_json = [solution.to_json() for solution in expected]
    assert list(map(json.loads, lines)) == as_json
    assert (
        json.loads(cli("solve", *DOMINOES, "--limit", 3, "--json").out)["solutions"] == as_json[:3]
    )
    assert cli("solve", *DOMINOES, "--all", "-o", tmp_path / "all.npy").status == 0
    assert np.array_equal(np.load(tmp_path / "all.npy"), [each.to_numpy() for each in expected])


def test_npy_goes_through_a_pipe():
    command = [*TILING, "solve", *DOMINOES, "--all", "--format", "npy"]
    piped = subprocess.run(command, capture_output=True, check=True).stdout
    assert np.load(io.BytesIO(piped)).shape == (36, 4, 4)


def test_a_random_solution_names_its_seed(cli):
    first = cli("solve", *DOMINOES, "--random", "--limit", 4)
    seed = first.err.split("seed ")[1].split()[0]
    assert cli("solve", *DOMINOES, "--random", "--limit", 4, "--seed", seed).out == first.out


def start(*arguments):
    return subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_a_closed_pipe_ends_the_listing_quietly():
    with start(*TILING, "solve", "12x12", "--pieces", "domino=any", "--all") as process:
        assert process.stdout.readline().startswith("d:1")
        process.stdout.close()
        assert process.wait(60) == 0
        assert "Error" not in process.stderr.read()


@pytest.mark.posix("way to send SIGINT to one process")
def test_ctrl_c_ends_a_listing_between_two_solutions():
    listing = ("solve", "12x12", "--pieces", "domino=any", "--all", "--format", "jsonl")
    with start(*TILING, *listing) as process:
        lines = [process.stdout.readline()]
        process.send_signal(signal.SIGINT)
        lines += process.stdout
        assert process.wait(60) == 130
    assert all(len(json.loads(line)["pieces"]) == 72 for line in lines)


@pytest.mark.slow
@pytest.mark.parametrize(
    "engine", ["mask", *(pytest.param(e, marks=pytest.mark.compiled) for e in ("dlx", "sweep"))]
)
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_gives_the_count_so_far(cli, monkeypatch, engine, threads):
    def interrupt(bar, progress):
        if progress.fraction is not None:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("tiling.cli.output.ProgressBar.__call__", interrupt)
    status, out, _ = cli("count", *HOPELESS, "--engine", engine, "--threads", threads, "--json")
    assert (status, json.loads(out)["complete"]) == (130, False)


def test_a_long_count_shows_a_bar_on_a_terminal(terminal):
    screen = terminal("count", *HOPELESS, "--threads", "1")
    screen.wait_for("%")
    screen.press("\x03")
    assert screen.finish() == 130
    assert "incomplete: interrupted" in screen.text


@pytest.mark.compiled
def test_counting_imports_nothing_heavy():
    script = (
        "import sys; from tiling.cli.main import main; main(['count', 'lonpos']);"
        "print(sorted({'numpy', 'blessed', 'shutil', 'json', 'logging'} & set(sys.modules)))"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert printed == "21,200 solutions\n[]\n"
