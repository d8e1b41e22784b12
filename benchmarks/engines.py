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

from tiling.engines.compiled import native

PUZZLES = {
    "lonpos": "lonpos",
    "6x10": "6x10 --pieces pentominoes",
    "kanoodle": "kanoodle",
    "15x15": "15x15 --pieces pentominoes:Y=any",
    "3x4x5": "3x4x5 --pieces pentominoes",
    "tetris-cube": "tetris-cube",
}


def run(command: str, timeout: float | None = None, **environment: str) -> dict[str, Any]:
    """The command's JSON answer, with its wall time and peak memory."""
    started = time.perf_counter()
    words = [sys.executable, "-m", "tiling", *command.split(), "--json"]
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
    for puzzle in (PUZZLES["3x4x5"], "tetris-cube", "24x24 --pieces domino=any"):
        one, two = in_turn([counter(f"{puzzle} --threads {n}") for n in (1, 2)], 3)
        print(f"{puzzle:<36} one {one:6.2f} s  two {two:6.2f} s  {one / two:.2f}x")


def instructions() -> None:
    for name, puzzle in PUZZLES.items():
        calls = [counter(f"{puzzle} --threads 1", TILING_ISA=isa) for isa in native.kernels()]
        times = in_turn(calls, 1 if name in ("3x4x5", "tetris-cube") else 5)
        pairs = zip(native.kernels(), times, strict=True)
        print(f"{name:<12}", *(f"{isa} {t:7.3f} s {t / times[0]:.2f}x " for isa, t in pairs))


def auto() -> None:
    """dlx and mask are stopped once they have taken a second more than auto."""
    for name, puzzle in PUZZLES.items():
        command = f"{puzzle} --threads 1 --engine"
        rounds = 1 if name in ("3x4x5", "tetris-cube") else 5
        chosen, sweep = in_turn([counter(f"{command} {e}") for e in ("auto", "sweep")], rounds)
        others = [run(f"count {command} {e}", 1 + chosen)["seconds"] for e in ("dlx", "mask")]
        print(f"{name:<12} auto {chosen:7.3f} s  {chosen / min(sweep, *others):.2f}x the best")


def large() -> None:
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
        print(f"{puzzle:<36}{in_turn([counter(f'{puzzle} --threads 1')], 3)[0]:8.3f} s")


def memory() -> None:
    print(f"a trivial count {run('count 2x2 --pieces domino=2')['megabytes']:.0f} MB")
    for ceiling in ("1G", "128M", "16M"):
        answer = run(f"count tetris-cube --memory {ceiling}")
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


SECTIONS = {f.__name__: f for f in (threads, instructions, auto, large, memory, commands)}

if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    for section in sys.argv[1:] or SECTIONS:
        print(f"\n{section}", flush=True)
        SECTIONS[section]()
