"""tiling beside miniexact, pyxcc and xcover: `python benchmarks/counting.py [NAME ...]`.

Needs the `bench` extra. Every figure is a raw count on one thread.
tiling's time runs from the parsed puzzle to the answer, planning included. A peer's time leaves out
building its problem. A peer that would need over a minute is timed on a random sample of the
subproblems that it meets a few levels down, and its time is marked ~ as an estimate.
"""

import argparse
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from peers import PEERS, Options

import tiling
from tiling.cover.problem import encode
from tiling.model.grid import SQUARE

REPEATED = ("lonpos", "6x10")  # where a peer takes only seconds


class Case(NamedTuple):
    name: str
    source: str
    pieces: str | None
    target: float
    sample: int = 0  # subproblems for the peers, if the whole is too long
    depth: int = 2  # placements in each


class Result(NamedTuple):
    solutions: int
    seconds: float
    megabytes: float
    nodes: int = 0


CASES = [
    Case("lonpos", "lonpos", None, 100),
    Case("6x10", "6x10", "pentominoes", 150),
    Case("kanoodle", "kanoodle", None, 400),
    Case("15x15", "15x15", "pentominoes:Y=any", 40, sample=16, depth=9),
    Case("3x4x5", "3x4x5", "pentominoes", 100, sample=100),
    Case("tetris-cube", "tetris-cube", None, 500, sample=40),
]


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def isolated(function: Callable[..., Result], *arguments: Any) -> Result:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def ours(puzzle: tiling.Puzzle, engine: str = "auto") -> Result:
    """The median of up to nine counts; fewer when they take seconds."""
    counts: list[tiling.Count] = []
    while len(counts) < 9 and sum(each.seconds for each in counts) < 6:
        counts.append(tiling.count(puzzle, threads=1, engine=engine))
    seconds = median(each.seconds for each in counts)
    return Result(counts[0].solutions, seconds, peak_megabytes(), counts[0].nodes)


def in_turn(puzzles: list[tiling.Puzzle]) -> list[Result]:
    """Nine rounds of one count each, so that a slow spell of the machine falls on all alike."""
    rounds = [[tiling.count(puzzle, threads=1) for puzzle in puzzles] for _ in range(9)]
    return [
        Result(counts[0].solutions, median(c.seconds for c in counts), 0, counts[0].nodes)
        for counts in zip(*rounds, strict=True)
    ]


def theirs(peer: str, problems: list[Options], runs: int) -> Result:
    """The total over the problems, each the median of its runs."""
    solutions, seconds = 0, 0.0
    for options in problems:
        times = []
        for _ in range(runs):
            count = PEERS[peer](sorted({item for option in options for item in option}), options)
            started = time.perf_counter()
            found = count()
            times.append(time.perf_counter() - started)
        solutions, seconds = solutions + found, seconds + median(times)
    return Result(solutions, seconds, peak_megabytes())


def subproblems(puzzle: tiling.Puzzle, depth: int) -> list[tiling.Puzzle]:
    """Every position after that many placements, each made on the item with the fewest options."""
    level = [puzzle]
    for _ in range(depth):
        following = []
        for each in level:
            problem = encode(each)
            for option in min(problem.cover.options_with, key=len):
                following.append(each.replace(givens=[*each.givens, problem.placement(option)]))
        level = following
    return level


def options_of(puzzle: tiling.Puzzle) -> Options:
    cover = encode(puzzle).cover
    assert all(bounds == (1, 1) for bounds in cover.quotas), "the peers take plain exact covers"
    return list(cover.options)


def compare(
    puzzle: tiling.Puzzle, expected: int, runs: int = 1, sample: int = 0, depth: int = 0
) -> dict[str, Result]:
    """Each peer's result, once its count has been checked."""
    problems, scale = [options_of(puzzle)], 1.0
    if sample:
        everything = subproblems(puzzle, depth)
        drawn = random.Random(0).sample(everything, sample)
        counts = [tiling.count(each) for each in drawn]
        # A peer cannot be given an item with no option; such a subproblem costs it nothing.
        problems = [options_of(p) for p, c in zip(drawn, counts, strict=True) if not c.reason]
        expected, scale = sum(each.solutions for each in counts), len(everything) / sample
        print(f"  (peers timed on {sample} of {len(everything):,} subproblems)")
    results = {peer: isolated(theirs, peer, problems, runs) for peer in PEERS}
    for peer, result in results.items():
        if result.solutions != expected:
            sys.exit(f"{peer} counts {result.solutions:,} where tiling counts {expected:,}")
    return {peer: each._replace(seconds=each.seconds * scale) for peer, each in results.items()}


def show(name: str, own: Result, peer_seconds: float, target: float, mark: str = "") -> None:
    ratio = peer_seconds / own.seconds
    verdict = f"target {target:g}x {'met' if ratio >= target else 'MISSED'}" if target else ""
    work = f"{own.seconds:9.4f} s {own.nodes:>13,} nodes {own.megabytes:5.0f} MB"
    print(f"{name:<22}{work}{mark + format(ratio, ',.1f'):>10}x  {verdict}")


def run_case(case: Case, runs: int) -> None:
    puzzle = tiling.load(case.source, pieces=case.pieces)
    own = isolated(ours, puzzle)
    peers = compare(
        puzzle, own.solutions, runs if case.name in REPEATED else 1, case.sample, case.depth
    )
    mark = "~" if case.sample else ""
    fastest = min(result.seconds for result in peers.values())
    show(case.name, own, fastest, case.target, mark)
    for peer, result in peers.items():
        print(
            f"  {peer:<20}{mark + format(result.seconds, '.2f'):>9} s {result.megabytes:25.0f} MB"
        )
    if case.name == "lonpos":
        lonpos_extras(puzzle, own.solutions, fastest, peers["miniexact"].seconds)


def lonpos_extras(puzzle: tiling.Puzzle, solutions: int, fastest: float, miniexact: float) -> None:
    from tiling.model.grid import transform
    from tiling.model.notation import in_corner

    boards = (in_corner(transform(m, puzzle.board.cells), SQUARE) for m in SQUARE.isometries)
    turned = in_turn([puzzle.replace(board=tiling.Board(cells)) for cells in boards])
    links, masks = (isolated(ours, puzzle, engine) for engine in ("dlx", "mask"))
    if any(result.solutions != solutions for result in (*turned, links, masks)):
        sys.exit("the engines or the orientations disagree")
    show("  worst orientation", max(turned, key=lambda result: result.seconds), fastest, 100)
    show("  --engine dlx", links, fastest, 1)
    show("  --engine mask", masks, miniexact, round(1 / 3, 2))
    times = []
    for _ in range(15):
        started = time.perf_counter()
        command = [Path(sys.executable).with_name("tiling"), "count", "lonpos", "--threads", "1"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - started)
    show("  whole process", Result(solutions, median(times), 0), fastest, 30)


def ragged_board(chance: random.Random, area: int = 55) -> tiling.Board:
    """Grown from one cell, by adding a random neighbour of a random cell."""
    cells = {(area, area, 0)}
    while len(cells) < area:
        cells.add(chance.choice(SQUARE.neighbours(chance.choice(sorted(cells)))))
    return tiling.Board(cells)


def run_ragged(boards: int = 20) -> None:
    chance, lonpos = random.Random(0), tiling.load("lonpos")
    rows = []
    while len(rows) < boards:
        puzzle = lonpos.replace(board=ragged_board(chance))
        if not tiling.count(puzzle, limit=1).reason:  # a board refused unsearched proves nothing
            own = isolated(ours, puzzle)
            peers = compare(puzzle, own.solutions)
            rows.append((own, min(result.seconds for result in peers.values())))
    rows.sort(key=lambda row: row[1] / row[0].seconds)
    show("ragged, median", *rows[(boards - 1) // 2], 30)
    show("  worst", *rows[0], 0)
    show("  best", *rows[-1], 0)


def main() -> None:
    names = [*(case.name for case in CASES), "ragged"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(names)}")
    parser.add_argument("--runs", type=int, default=3, help="of each peer on the quick puzzles")
    args = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    for case in CASES:
        if case.name in (args.names or names):
            run_case(case, args.runs)
    if "ragged" in (args.names or names):
        run_ragged()


if __name__ == "__main__":
    main()
