"""This install's times over another's: `python benchmarks/release.py OTHER_PYTHON`.

The two take turns, each run in a new process. A ratio is the median over those pairs of runs, and
under 1 means that this install is the faster. Install both from wheels: an editable install starts
more slowly.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median, quantiles

from installs import tiling_command

# Commands with next to nothing to do, timed as whole processes.
START_UPS = [
    "--version",
    "list",
    "count 2x3 --pieces domino=3",
    "count lonpos",
    "solve lonpos",
    "show lonpos",
]
# Counts on one thread, timed by the command itself from the parsed puzzle to the answer.
SEARCHES = [
    "lonpos",
    "kanoodle",
    "6x10 --pieces pentominoes --distinct",
    "3x4x5 --pieces pentominoes",
    "16x16 --pieces domino=any --engine sweep",
    "soma --engine dlx",
    "calendar --block Oct,6 --engine mask",
]


def run(python: str, arguments: str) -> str:
    command = [*tiling_command(python), *arguments.split()]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def start_up(python: str, arguments: str) -> tuple[float, None]:
    started = time.perf_counter()
    run(python, arguments)
    return time.perf_counter() - started, None


def search(python: str, puzzle: str) -> tuple[float, int]:
    answer = json.loads(run(python, f"count {puzzle} --threads 1 --json"))
    return answer["seconds"], answer["solutions"]


def compare(
    measure: Callable[[str, str], tuple[float, int | None]], case: str, other: str, runs: int
) -> None:
    # These first runs also fill the caches.
    if measure(sys.executable, case)[1] != measure(other, case)[1]:
        sys.exit(f"the two installs disagree on {case}")
    ours: list[float] = []
    theirs: list[float] = []
    turns = [(sys.executable, ours), (other, theirs)]
    for _ in range(runs):
        for python, times in turns:
            times.append(measure(python, case)[0])
        turns.reverse()
    ratios = [our / their for our, their in zip(ours, theirs, strict=True)]
    low, middle, high = quantiles(ratios, method="inclusive")
    print(
        f"  {case:<38} {median(ours) * 1000:7.1f} ms {median(theirs) * 1000:7.1f} ms"
        f"  {middle:.2f} ({low:.2f} to {high:.2f})",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", metavar="OTHER_PYTHON", help="the other install's interpreter")
    parser.add_argument("--runs", type=int, default=9, help="pairs of runs (default: 9)")
    args = parser.parse_args()
    if args.runs < 2:
        parser.error("--runs is 2 or more")
    for title, measure, cases in ("Start-up", start_up, START_UPS), ("Search", search, SEARCHES):
        print(f"{title:<40} {'this':>10} {'other':>10}  ratio (quartiles)")
        for case in cases:
            compare(measure, case, args.other, args.runs)


if __name__ == "__main__":
    main()
