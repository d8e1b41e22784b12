"""tiling against itself: `python benchmarks/engines.py [SECTION ...]`.

Each comparison takes its runs in turn, so that a slow spell of the machine falls on all alike.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from statistics import median
from typing import Any

from installs import tiling_command

import tiling
from tiling import core
from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.cover.problem import encode
from tiling.engines.engine import Goal
from tiling.engines.planner import plan

PUZZLES = {
    "lonpos": "lonpos",
    "6x10": "6x10 --pieces pentominoes",
    "kanoodle": "kanoodle",
    "15x15": "15x15 --pieces pentominoes:Y=any",
    "3x4x5": "3x4x5 --pieces pentominoes",
    "tetris-cube": "tetris-cube",
}
# `auto` would count dominoes by a determinant.
DOMINOES = "--pieces domino=any --engine sweep"


def run(command: str, timeout: float | None = None, **environment: str) -> dict[str, Any]:
    """The command's JSON answer, with its wall time and peak memory."""
    started = time.perf_counter()
    words = [*tiling_command(), *command.split(), "--json"]
    if timeout:
        words = ["timeout", str(timeout), *words]
    env = {**os.environ, **environment}
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=env
    ) as child:
        printed = child.stdout.read() if child.stdout else b""
        usage = os.wait4(child.pid, 0)[2]
    answer = json.loads(printed) if printed or not timeout else {"seconds": float("inf")}
    return {**answer, "wall": time.perf_counter() - started, "megabytes": usage.ru_maxrss / 1024}


def in_turn(calls: list[Callable[[], dict[str, Any]]], rounds: int) -> list[float]:
    """The median seconds of each call. All must give one count."""
    answers = [[call() for call in calls] for _ in range(rounds)]
    if len({a["solutions"] for row in answers for a in row if "solutions" in a}) != 1:
        sys.exit("the counts differ")
    return [median(a["seconds"] for a in column) for column in zip(*answers, strict=True)]


def counter(command: str, **options: Any) -> Callable[[], dict[str, Any]]:
    return lambda: run(f"count {command}", **options)


def threads() -> None:
    """Two threads over one, for the bitset engine and then for the sweep."""
    for puzzle in (
        "tetris-cube",
        "bedlam",
        f"{PUZZLES['3x4x5']} --engine sweep",
        f"24x24 {DOMINOES}",
    ):
        one, two = in_turn([counter(f"{puzzle} --threads {n}") for n in (1, 2)], 3)
        print(f"{puzzle:<44} one {one:6.2f} s  two {two:6.2f} s  {one / two:.2f}x")


def solids() -> None:
    """The sweep against the bitset engine and auto, on boards that did not tune the latter."""
    for puzzle in (
        "lonpos-pyramid",
        "3x4x4 --pieces pentominoes:FLNPTUVY,tetrominoes:LT",
        "4x5x5 --pieces pentominoes:N=any",
        "3x4x4 --pieces tetrominoes:LT=6",
        "3x3x4 --pieces tetrominoes=any",
    ):
        calls = [counter(f"{puzzle} --threads 1 --engine {e}") for e in ("sweep", "bitset", "auto")]
        sweep, bitset, chosen = in_turn(calls, 3)
        print(
            f"{puzzle:<52} sweep {sweep:6.2f} s  bitset {sweep / bitset:5.2f}x as quick"
            f"  auto {chosen / min(sweep, bitset):.2f}x the better"
        )


def spill() -> None:
    """A table that does not fit, against one that does. The system may keep the file in memory."""
    with tempfile.TemporaryDirectory() as folder:

        def saving(command: str) -> Callable[[], dict[str, Any]]:
            return lambda: run(f"count {command} --checkpoint {folder}/{time.time_ns()}")

        for puzzle, ceiling, count in (
            (f"20x20 {DOMINOES} --threads 1", "8M", counter),
            (f"20x20 {DOMINOES} --threads 2", "8M", counter),
            (f"20x20 {DOMINOES} --threads 2", "8M", saving),
            (f"20x20 {DOMINOES} --threads 1", "1M", counter),
            (f"22x22 {DOMINOES} --threads 2", "16M", counter),
            ("10x10 --pieces tetrominoes=any --engine sweep --threads 1", "4M", counter),
        ):
            roomy, tight = in_turn([count(f"{puzzle} --memory {m}") for m in ("1G", ceiling)], 3)
            name = puzzle + (" --checkpoint" if count is saving else "")
            print(f"{name:<68} {roomy:5.2f} s  in {ceiling:<4}{tight / roomy:5.2f}x the time")


def instructions() -> None:
    for name, puzzle in PUZZLES.items():
        calls = [
            counter(f"{puzzle} --threads 1", TILING_ISA=isa)
            for isa in core.instruction_sets()[::-1]
        ]
        times = in_turn(calls, 1 if name in ("3x4x5", "tetris-cube") else 5)
        pairs = zip(core.instruction_sets()[::-1], times, strict=True)
        print(f"{name:<12}", *(f"{isa} {t:7.3f} s {t / times[0]:.2f}x " for isa, t in pairs))


def auto() -> None:
    """The other engines are stopped once they have taken a second more than auto."""
    for name, puzzle in PUZZLES.items():
        command = f"{puzzle} --threads 1 --engine"
        rounds = 1 if name in ("3x4x5", "tetris-cube") else 5
        chosen, sweep = in_turn([counter(f"{command} {e}") for e in ("auto", "sweep")], rounds)
        rivals = ("bitset", "dlx", "mask")
        others = [run(f"count {command} {e}", 1 + chosen)["seconds"] for e in rivals]
        print(f"{name:<12} auto {chosen:7.3f} s  {chosen / min(sweep, *others):.2f}x the best")


def large() -> None:
    """Counts that the sweep reaches only by merging."""
    strips = [
        f"{w}x{n} --pieces {p}=any"
        for w, p in ((12, "domino"), (4, "tetrominoes"))
        for n in (80, 800)
    ]
    for puzzle in (
        "20x20 --pieces domino=any",
        "8x8 --pieces tetrominoes=any",
        "8x8 --pieces domino=any --distinct",
        *strips,
    ):
        print(
            f"{puzzle:<36}{in_turn([counter(f'{puzzle} --threads 1 --engine sweep')], 3)[0]:8.3f} s"
        )


def memory() -> None:
    """The peak of a sweep that merges little, and so goes depth first when its table is full."""
    print(f"a trivial count {run('count 2x2 --pieces domino=2')['megabytes']:.0f} MB")
    for ceiling in ("1G", "128M", "16M"):
        answer = run(f"count tetris-cube --engine sweep --memory {ceiling}")
        print(
            f"tetris-cube in {ceiling:<5}{answer['seconds']:6.2f} s {answer['megabytes']:5.0f} MB"
        )


def commands() -> None:
    """Wall time of the whole process."""
    triangle = "/".join("#" * length for length in range(1, 21))
    with tempfile.TemporaryDirectory() as folder:
        for name, command in {
            "Kanoodle's solutions as npy": f"solve kanoodle --all -o {folder}/all.npy",
            "a first solution, 35 hexominoes": f"solve {triangle} --pieces hexominoes",
            "a first solution, 100x100 dominoes": "solve 100x100 --pieces domino=any",
            "an estimate, tetris-cube": "count tetris-cube --estimate",
        }.items():
            print(f"{name:<36}{median(run(command)['wall'] for _ in range(3)):8.2f} s")


def costs() -> None:
    """The time of a search over its plan's cost. The bids are fair if these are alike."""
    flat = ["lonpos", "kanoodle", "iq-puzzler-pro", "6x10 pentominoes", "4x15 pentominoes"]
    flat += ["15x15 pentominoes:Y=any", "hexiamonds-6x6", "10x10 tetrominoes=any"]
    solid = [
        "soma",
        "lonpos-pyramid",
        "2x5x6 pentominoes",
        "2x3x10 pentominoes",
        "3x4x5 pentominoes",
    ]
    solid += ["bedlam", "tetris-cube", "3x3x4 trominoes=any", "5x5x5 pentominoes:N=any"]
    for name in flat + solid:
        source, _, pieces = name.partition(" ")
        problem, row = encode(tiling.load(source, pieces=pieces or None)), f"{name:<26}"
        for engine in ("sweep", "bitset"):
            chosen = plan(problem, Goal.COUNT, Settings(engine), Monitor())
            if (expected := 2**chosen.log_cost / 1e9) < 20:
                started = time.perf_counter()
                chosen.start(Settings(engine)).run(Monitor())
                taken = time.perf_counter() - started
                row += f"  {engine} {taken:7.3f} s, {taken / expected:5.2f}"
        print(row, flush=True)


SECTIONS = {
    f.__name__: f
    for f in (threads, solids, spill, instructions, auto, large, memory, commands, costs)
}

if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    for section in sys.argv[1:] or SECTIONS:
        print(f"\n{section}", flush=True)
        SECTIONS[section]()
