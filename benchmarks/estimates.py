"""How often an estimate holds the known count: `python benchmarks/estimates.py [SECTION ...]`.

The puzzles come in two sets. The rule for the interval was fitted on the first alone, and the
second was kept back to test it. A user's estimate of a quick count is the count itself; here that
shortcut is off, so every figure comes from samples. A lower bound holds if the count is no lower.

The counts are published ones (Polyform Puzzler, OEIS and docs/counting.md), or were made by
`tiling count`.

`--seeds N` sets the estimates of each puzzle, and `--burrs FILE ...` times some files of your own.
"""

import argparse
import time
from math import inf
from statistics import median
from typing import NamedTuple
from unittest import mock

import tiling
from tiling.search import estimate as estimating


class Known(NamedTuple):
    board: str
    pieces: str | None
    solutions: int
    engine: str = "auto"


SQUARES = ",".join(f"{side}x{side}={side}" for side in range(1, 9))
MONOMERS_AND_DIMERS = (
    4936561518919171576332306965521451471291029456080054027522386066586025632720633111766477463
)
FITTED = [
    Known("36x36", SQUARES, 18_656),
    Known("3x4x5", "pentominoes", 31_520),
    Known("9x10", "one-sided-pentominoes", 41_761_732),
    Known("bedlam", None, 460_464),
    Known("23x24", "#####/.#...=any", 16),
    Known("iq-puzzler-pro", None, 4_331_140),
    Known("5x5x5", "pentominoes:Y=any", 60_672),
    Known("8x10", "pentominoes=any", 75_996_685_446_347),
    Known("18x21", "trominoes:L=any", 9537018742088833259044736748397003624),
    Known("4x4x4", "tetrominoes:L=any", 236_374_140),
    Known("12x12", "polyhexes-3=any", 201843821716276957768735604161),
    Known("15x15", "pentominoes:Y=any", 1696),
    Known("2x3x10", "pentominoes", 96),
    Known("lonpos-triangle", None, 32_288),
    Known("24x24", "tetrominoes:T=any", 8840889502844537044800),
    Known("6x10", "pentominoes", 9356, "dlx"),
    Known("8x8", "tetrominoes=any", 19_077_209_438, "dlx"),
    Known("hexiamonds-6x6", None, 624, "mask"),
    Known("4x4x8", "domino=any", 175220727982196365632, "bitset"),
    Known("lonpos-pyramid", None, 2448, "sweep"),
]
KEPT_BACK = [
    Known("tetris-cube", None, 236_136),
    Known("8x10", "pentominoes,tetrominoes", 13_544_006_752),
    Known("7x7", "heptominoes=any", 158_753_814),
    Known("5x5x5", "pentominoes:N=any", 192),
    Known("15x20", "pentominoes:Y=any", 289_209_162),
    Known("2x5x6", "pentominoes", 2112),
    Known("kanoodle", None, 371_020),
    Known("3x30", "one-sided-pentominoes", 184),
    Known("8x8", "pentominoes,tetrominoes:O", 129_168),
    Known("3x4x6", "trominoes=any", 1_799_498_471_094_986),
    Known("10x10", "pentominoes:LPY=any", 1_172_470_233_548),
    Known("lonpos", None, 21_200, "dlx"),
    Known("6x10", "polyhexes-4=any", 397_845_777_654, "bitset"),
    Known("scott", None, 520, "mask"),
    Known("6x15", "one-sided-pentominoes", 10_268_732),
    Known("5x18", "one-sided-pentominoes", 2_746_512),
    Known("2x4x5", "polycubes-4=1-2", 4_578_936),
    Known("18x18", "domino=any,monomino=any", MONOMERS_AND_DIMERS),
    Known("7x9", "pentominoes,trominoes:L", 386_632),
    Known("5x5x5", "1x2x4=6,2x2x3=6,1x1x1=5", 8),
]


def coverage(puzzles: list[Known], seeds: int) -> None:
    held, widths, seconds = [], [], []
    for known in puzzles:
        puzzle = tiling.load(known.board, pieces=known.pieces)
        for seed in range(1, seeds + 1):
            started = time.process_time()
            with mock.patch.multiple(estimating, WORTH_A_TRIAL=-inf, WORTH_A_MERGING_TRIAL=-inf):
                guess = tiling.estimate(puzzle, seed=seed, engine=known.engine, threads=1)
            seconds.append(time.process_time() - started)
            held.append(guess.low <= known.solutions <= (guess.high or inf))
            if guess.high:
                widths.append((guess.high / guess.low, held[-1]))
            low, high = (n / known.solutions for n in (guess.low, guess.high or inf))
            name = f"{known.board} {known.pieces or ''}"[:36]
            verdict = "" if held[-1] else "does not hold"
            print(f"{name:<37}{guess.engine:<7}{low:9.3g} to {high:<9.3g} of the count", verdict)
    print(
        f"held {sum(held)} of {len(held)} ({sum(held) / len(held):.0%}); with both ends, "
        f"{sum(holds for _, holds in widths)} of {len(widths)}, and high / low has a median of "
        f"{median(width for width, _ in widths):.2f}\n"
        f"CPU seconds: median {median(seconds):.2f}, most {max(seconds):.2f}"
    )


def burrs(paths: list[str]) -> None:
    for path in paths:
        guess = tiling.estimate(tiling.load(path), seed=1)
        print(f"{path:<60}{guess.seconds:6.2f} s  {guess.low} to {guess.high}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help="fitted, kept-back, burrs")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--burrs", nargs="+", default=[], metavar="FILE")
    args = parser.parse_args()
    sections = {
        "fitted": lambda: coverage(FITTED, args.seeds),
        "kept-back": lambda: coverage(KEPT_BACK, args.seeds),
        "burrs": lambda: burrs(args.burrs),
    }
    for section in args.sections or sections:
        print(f"\n{section}", flush=True)
        sections[section]()
