"""What takes several platforms to show. `.ci/platforms` makes their Pythons, and runs this."""

import json
import os
import subprocess
from pathlib import Path

import pyte
import pytest

import tiling
from tests.pty_screen import Session
from tiling.jobs.checkpoint import Checkpoint

PYTHONS = {
    name: Path(os.environ["TILING_TOOLS"], "bin", name) for name in ("linux", "windows", "arm")
}

BOARD = b"####\n" * 4
SEEDED = [
    "design --pieces hexiamonds --seed 7599465 --work 5 --threads 1 --json",
    "challenge lonpos --count 1 --seed 1",
    "solve lonpos --random --seed 1",
    "solve 12x12 --pieces domino=any --random --seed 1",
    "solve 3x4x5 --pieces pentominoes --random --seed 1",
    "npuzzle --random 6x6 --seed 1",
]

# Counts a further fraction of the whole, with the settings of the `small_steps` fixture.
ADVANCE = """
import json, sys, tiling
from tiling.engines import costs, frontier
from tiling.jobs import checkpoint, parts
costs.LOG_WORTH_THREADED_PARTS = costs.LOG_WORTH_PARTS = checkpoint.INTERVAL = 0
parts.PART_SECONDS = parts.SHORTEST_PART = 0.02
checkpoint.TIME_SHARE, frontier.SLICE_NODES = 1000, 20_000
puzzle = tiling.load(sys.argv[1], pieces=sys.argv[2])

def saved():
    with checkpoint.Checkpoint("count", puzzle) as file:
        if not file.is_begun:
            return None
        term = file.load().terms[0]
        table = term.table and [[n, records.hex()] for n, records in term.table.levels()]
        return [term.total, table, [part.weights.hex() for part in term.parts]]

def progress(report):
    if report.fraction is not None:
        fractions.append(report.fraction)
    if fractions and fractions[-1] > fractions[0] + float(sys.argv[3]):
        raise KeyboardInterrupt

before, fractions = saved(), []
try:
    tiling.count(puzzle, checkpoint="count", engine="sweep", threads=2, progress=progress)
except tiling.Interrupted:
    pass
print(json.dumps([before, saved()]))
"""

# Wine's console takes keys, but prints escape codes as text. So what is sent to it is also kept.
RECORDED = """
import sys
from tiling.cli.main import main
from tiling.terminal.screen import Screen
record, send = open("sent", "ab", buffering=0), Screen._send
Screen._send = lambda screen, text: (record.write(text.encode()), send(screen, text))
sys.exit(main(sys.argv[1:]))
"""


def run(platform, folder, *arguments):
    command = [PYTHONS[platform], *arguments]
    done = subprocess.run(command, cwd=folder, input=b"", capture_output=True, timeout=900)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.replace(b"\r\n", b"\n")


@pytest.mark.parametrize("command", SEEDED)
def test_a_seed_means_the_same(tmp_path, command):
    linux, windows, arm = (run(p, tmp_path, "-m", "tiling", *command.split()) for p in PYTHONS)
    assert linux == windows == arm != b""


@pytest.mark.parametrize(
    ("board", "pieces", "solutions", "has_table"),
    [
        ("16x16", "domino=any", 2_444_888_770_250_892_795_802_079_170_816, True),
        ("3x4x5", "pentominoes", 31_520, False),
    ],
)
def test_each_platform_goes_on_with_the_count_of_the_last(
    tmp_path, board, pieces, solutions, has_table
):
    left = None
    for platform, stop in (("linux", 0.1), ("windows", 0.1), ("arm", 0.1), ("linux", 2)):
        found, after = json.loads(run(platform, tmp_path, "-c", ADVANCE, board, pieces, str(stop)))
        assert found == left
        assert after != found
        assert stop > 1 or (after[2] and bool(after[1]) == has_table)
        left = after
    assert left == [solutions, None, []]


class Console(Session):
    """A Windows program in Wine's console."""

    def __init__(self, folder, *arguments):
        self._record = folder / "sent"
        self._record.touch()
        unset = dict.fromkeys(["TERM", "COLORTERM", "PYTHONPATH"])
        super().__init__([PYTHONS["windows"], *arguments], 24, 80, unset, folder, None)

    def wait_to_draw(self, text):
        def is_drawn(_):
            pyte.ByteStream(screen := pyte.Screen(80, 24)).feed(self._record.read_bytes())
            return text in "\n".join(screen.display)

        self.wait_for(is_drawn)


@pytest.fixture
def console(tmp_path):
    sessions = []

    def start(*arguments):
        sessions.append(Console(tmp_path, *arguments))
        return sessions[-1]

    yield start
    for session in sessions:
        session.close()


def test_watch_draws_and_takes_keys_on_windows(console):
    session = console("-c", RECORDED, "watch", "lonpos", "--speed", "1")
    session.wait_to_draw("1 step/s")
    session.press("+")
    session.wait_to_draw("2 steps/s")
    session.press("q")
    assert session.finish() == 0


def test_keys_come_from_the_console_after_a_piped_puzzle(console):
    command = ["-c", RECORDED, "watch", "-", "--pieces", "domino=any", "--speed", "max"]
    piping = f"import subprocess as s, sys; s.run([sys.executable, *{command}], input={BOARD})"
    session = console("-c", piping)
    session.wait_to_draw("Finished: 36 solutions")
    session.press("x")
    assert session.finish() == 0


def test_ctrl_c_saves_a_count_on_windows(console, tmp_path):
    path, puzzle = tmp_path / "count", tiling.load("26x26", pieces="domino=any")
    command = "count 26x26 --pieces domino=any --engine sweep --threads 1 --checkpoint count"
    session = console("-m", "tiling", *command.split())
    session.wait_for("%")
    session.press("ctrl-c")
    assert session.finish() == 130
    with Checkpoint(path, puzzle) as saved:
        assert any(saved.load().terms[0].table.levels())


def test_ctrl_c_ends_a_design_and_its_workers_quietly_on_windows(console):
    arguments = ("design", "--pieces", "lonpos", "--seconds", "600", "--threads", "2", "--json")
    session = console("-m", "tiling", *arguments)
    session.wait_for("1 design")
    session.press("ctrl-c")
    session.finish()
    assert b"perimeter" in session.output
    assert b"Traceback" not in session.output


def test_nul_is_not_taken_for_a_terminal(tmp_path):
    script = """
import subprocess, sys
for command in ("solve lonpos", "watch lonpos --speed max", "count 3x4x5 --pieces pentominoes"):
    nul = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
    print(subprocess.call([sys.executable, "-m", "tiling", *command.split()], **nul))
"""
    assert run("windows", tmp_path, "-c", script).split() == [b"0"] * 3
