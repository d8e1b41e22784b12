"""The time to a first solution: `python benchmarks/first_solutions.py [SECTION ...] [--peer PATH]`.

Every time is the CPU time of a whole process, and every solution is verified.

`--peer` is the program `one_sided_hexomino` of Stephen Montgomery-Smith's polyomino-0.4. It gets
the same seeds, in turn with tiling, and is stopped at its first solution. This needs POSIX.
"""

import argparse
import json
import os
import pty
import select
import subprocess
import sys
import time
from functools import partial
from math import inf
from statistics import median

from installs import tiling_command

import tiling

PATIENCE, PEER_PATIENCE = 60, 10  # seconds


def drawing(rows: int, columns: int, holes: set[tuple[int, int]]) -> str:
    lines = ("".join(".#"[(r, c) not in holes] for c in range(columns)) for r in range(rows))
    return "/".join(lines)


HEXOMINOES = "18x20", "one-sided-hexominoes"
MANY_PIECES = {
    "108 heptominoes": (drawing(33, 23, {(5, 11), (16, 11), (27, 11)}), "heptominoes"),
    "ten sets of pentominoes": ("25x24", "pentominoes=10"),
    "66 octiamonds": ("12x22", "polyiamonds-8"),
}
# One hexahex is a ring, so its board has a hole.
LARGEST = {
    "82 hexahexes": (
        "/".join(
            " " * (r % 2) + " ".join(row)
            for r, row in enumerate(drawing(17, 29, {(8, 14)}).split("/"))
        ),
        "polyhexes-6",
    ),
    "166 hexacubes": ("10x10x10", "polycubes-6,1x2x2"),
}
# Solutions are rare here, or there are none.
COUNTABLE = [
    ("23x24", "#####/.#...=any"),
    ("15x15", "pentominoes:Y=any"),
    ("14x15", "pentominoes:Y=any"),
    ("5x5x5", "pentominoes:N=any"),
    ("5x5x5", "1x2x4=6,2x2x3=6,1x1x1=5"),
    ("3x30", "one-sided-pentominoes"),
    ("2x3x10", "pentominoes"),
    ("20x22", "tetrominoes:T=any"),
    (drawing(64, 64, {(9, 9), (50, 41), (20, 50), (33, 12)}), "domino=any"),
]


def children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def run(command: str, board: str, pieces: str, *flags: str) -> float:
    """The command's seconds; infinite if it is stopped."""
    words = [*tiling_command(), command, board, "--pieces", pieces, "--json", *flags]
    before = children_seconds()
    try:
        answer = json.loads(subprocess.run(words, capture_output=True, timeout=PATIENCE).stdout)
    except subprocess.TimeoutExpired:
        return inf
    seconds = children_seconds() - before
    for found in answer["solutions"] if command == "solve" else ():
        placements = [
            tiling.Placement(each["name"], tuple((*cell, 0)[:3] for cell in each["cells"]))
            for each in found["pieces"]
        ]
        tiling.verify(tiling.Solution(tiling.load(board, pieces=pieces), placements))
    return seconds


def run_peer(path: str, seed: int) -> float:
    """Its arguments: the eighth rectangle, 18x20; each solution on one line; the seed."""
    reader, writer = pty.openpty()  # on a pipe, its first solutions would wait in a buffer
    before = children_seconds()
    with subprocess.Popen([path, "8", "3", "0", str(seed)], stdout=writer) as child:
        printed, deadline = b"", time.monotonic() + PEER_PATIENCE
        while not (solved := any(len(line) > 360 for line in printed.splitlines())):
            if not select.select([reader], [], [], max(0, deadline - time.monotonic()))[0]:
                break
            printed += os.read(reader, 4096)
        child.kill()
    os.close(reader)
    os.close(writer)
    return children_seconds() - before if solved else inf


def summary(times: list[float]) -> str:
    return f"median {median(times):6.2f} s ({min(times):.2f} to {max(times):.2f})"


def hexominoes(peer: str | None) -> None:
    ours, theirs = [], []
    for seed in range(1, 11):
        ours.append(run("solve", *HEXOMINOES, "--random", "--seed", str(seed)))
        theirs += [run_peer(peer, seed)] if peer else []
    print(f"solve             {run('solve', *HEXOMINOES):13.2f} s")
    print(f"solve --random    {summary(ours)}")
    if peer:
        print(f"Montgomery-Smith  {summary(theirs)}  {median(theirs) / median(ours):.1f}x")


def solve_each(puzzles: dict[str, tuple[str, str]], seeds: int) -> None:
    for name, puzzle in puzzles.items():
        line = f"{name:<25} solve {run('solve', *puzzle):6.2f} s"
        drawn = [run("solve", *puzzle, "--random", "--seed", str(n + 1)) for n in range(seeds)]
        print(line, f" --random {summary(drawn)}" if drawn else "", flush=True)


def against_count() -> None:
    """Both on one thread, which is all that a listing uses. The better of two runs each."""
    for puzzle in COUNTABLE:
        pairs = [(run("solve", *puzzle), run("count", *puzzle, "--threads", "1")) for _ in range(2)]
        solve, count = map(min, zip(*pairs, strict=True))
        name = f"{puzzle[0][:8]} {puzzle[1]}"
        print(f"{name:<34} solve {solve:5.2f} s  count {count:5.2f} s  {solve / count:.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help="hexominoes, pieces, count, largest")
    parser.add_argument("--peer", metavar="PATH")
    args = parser.parse_args()
    sections = {
        "hexominoes": partial(hexominoes, args.peer),
        "pieces": partial(solve_each, MANY_PIECES, 3),
        "count": against_count,
        "largest": partial(solve_each, LARGEST, 0),
    }
    sys.set_int_max_str_digits(0)
    for section in args.sections or sections:
        print(f"\n{section}", flush=True)
        sections[section]()
