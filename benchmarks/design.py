"""Designs a board for each of several seeds, and reports the perimeters against their targets.

    python benchmarks/design.py [--seeds 10] [--seconds 60] [--threads 2] [--pieces lonpos]

It takes seeds x seconds for each piece set: 20 minutes by default. A time is from the call to the
first proved board. Each best board is counted again, by the mask engine. The exit status is 1 if
a recount differs or a seed finds nothing.
"""

import argparse
import math
import statistics
import sys
import time

import tiling
from tiling.formats.load import load_pieces

FIRST_SECONDS, MEDIAN_PERIMETER = 2, 44
BEST_PERIMETER = {"lonpos": 42, "pentominoes": None}


def trial(pieces, seed, args):
    """The best design, and when each perimeter was first reached."""
    started, reached = time.perf_counter(), {}

    def watch(progress):
        if progress.boards:
            reached.setdefault(progress.boards[0].perimeter, time.perf_counter() - started)

    found = tiling.design_board(
        pieces, seed=seed, seconds=args.seconds, threads=args.threads, progress=watch
    )
    return found.best, reached


def against(value, target):
    if target is None:
        return f"{value:.3g}"
    return f"{value:.3g} (target {target}: {'met' if value <= target else 'MISSED'})"


def measure(name, args):
    pieces, firsts, perimeters, right = load_pieces(name), [], [], True
    for seed in range(1, args.seeds + 1):
        best, reached = trial(pieces, seed, args)
        firsts.append(min(reached.values(), default=math.inf))
        perimeters.append(best.perimeter if best else math.inf)
        if best is None:
            print(f"{name}, seed {seed}: nothing found", flush=True)
            right = False
            continue
        recount = tiling.count(best.puzzle, engine="mask").solutions
        right &= recount == 1
        print(
            f"{name}, seed {seed}: first board at {firsts[-1]:.2f} s, perimeter {best.perimeter} "
            f"at {reached.get(best.perimeter, args.seconds):.1f} s (--work {best.work}), "
            f"recount {recount}  {'/'.join(best.to_json()['board'])}",
            flush=True,
        )
    print(f"{name}: slowest first board, in seconds: {against(max(firsts), FIRST_SECONDS)}")
    print(f"{name}: median perimeter: {against(statistics.median(perimeters), MEDIAN_PERIMETER)}")
    print(f"{name}: best perimeter: {against(min(perimeters), BEST_PERIMETER[name])}\n")
    return right


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--pieces", choices=BEST_PERIMETER, help="default: both sets")
    args = parser.parse_args()
    results = [measure(name, args) for name in ([args.pieces] if args.pieces else BEST_PERIMETER)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
