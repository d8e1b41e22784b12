"""Times the classic Huarongdao layout and the census of all six piece sets, search only.

    python benchmarks/sliding.py

The expected figures are Kaili Cao's. The exit status is 1 if any differs.
"""

import statistics
import sys
import time

from tiling import core, motion

# Lying + standing dominoes: a layout of that piece set, layouts, solvable, most moves.
PIECE_SETS = {
    "0 + 5": ("ABCD/EB.D/EFGG/HFGG/HIJ.", 15_660, 7_462, 19),
    "1 + 4": (".AAB/CAAB/DEEF/DG.F/HGIJ", 65_880, 53_954, 93),
    "2 + 3": ("ABCD/AEFF/GEFF/GHHI/..JJ", 109_260, 83_972, 138),
    "3 + 2": ("AABC/AA.C/.DEE/FDGG/HIJJ", 106_800, 82_835, 135),
    "4 + 1": ("ABCC/DDCC/.EFF/GGHI/JJH.", 51_660, 30_778, 97),
    "5 + 0": ("AABC/AADD/EEFF/GHH./IIJ.", 14_220, 8_114, 56),
}


def timed(function, *arguments, **options):
    started = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - started


def classic():
    puzzle, right = motion.load_sliding("huarongdao"), True
    for metric, expected in (("moves", 81), ("steps", 116)):
        runs = [timed(motion.slide, puzzle, metric=metric) for _ in range(11)]
        answer, seconds = runs[0][0], statistics.median(seconds for _, seconds in runs)
        core.ENABLED = False
        plain, plain_seconds = timed(motion.slide, puzzle, metric=metric)
        core.ENABLED = True
        right &= answer.moves == plain.moves == expected
        print(
            f"classic: {answer.moves} {metric}, {answer.positions:,} positions, "
            f"{seconds * 1000:.1f} ms (median of 11), "
            f"{plain_seconds / seconds:.0f} times as fast as the Python search"
        )
    return right


def censuses():
    census, total, right = motion.census, 0, True
    print("\ndominoes   layouts  solvable  most moves  seconds")
    for name, (layout, *expected) in PIECE_SETS.items():
        row, seconds = timed(census, motion.load_sliding(layout))
        matches = [row.layouts, row.solvable, row.most_moves] == expected
        total, right = total + seconds, right and matches
        print(
            f"{name:8} {row.layouts:9,} {row.solvable:9,} {row.most_moves:11} {seconds:8.2f}"
            + ("" if matches else f"  expected {expected}")
        )
    print(f"all six: {total:.2f} s")
    return right


if __name__ == "__main__":
    sys.exit(0 if all([classic(), censuses()]) else 1)
