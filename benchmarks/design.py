"""Designs a puzzle for each of several seeds, and reports how good the results are, and how soon.

    python benchmarks/design.py [SECTION ...] [--seeds 10] [--seconds 10] [--threads 2]

    lonpos, pentominoes   a board for those pieces: its perimeter
    smooth                a Lonpos board with no spikes: its perimeter
    cut                   a heart of 60 cells and 6x10 in turn, cut into 10 pieces: the hardness
    dates                 pentominoes and hexominoes for every date: the solutions over the year

Each section takes seeds x seconds. A time is from the call to a proved design. Each best design is
counted again, by the mask engine or, date by date, by Dancing Links. The exit status is 1 if a
recount differs or a seed finds nothing.
"""

import argparse
import math
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import tiling
from tiling.design.results import Design, DesignProgress, Designs
from tiling.formats.sets import load_pieces
from tiling.model.calendar import calendar_of

HEART = (
    ".###...###./#####.#####/###########/###########/.#########./"
    "..#######../...#####.../....###..../.....#....."
)


class Section(NamedTuple):
    """A search, the figure of its designs, and a second check of one."""

    search: Callable[..., Designs]
    figure: str
    recount: Callable[[Design], bool]
    best: Callable[..., float] = min


def board(pieces: str, **options: Any) -> Designs:
    return tiling.design_board(load_pieces(pieces), **options)


def cut(seed: int, **options: Any) -> Designs:
    shape = tiling.Board(HEART) if seed % 2 else tiling.Board.rectangle(6, 10)
    return tiling.cut_board(shape, 10, seed=seed, **options)


def dates(**options: Any) -> Designs:
    pool = tiling.load("calendar", pieces="pentominoes,hexominoes")
    return tiling.choose_pieces(pool, dates=True, **options)


def is_unique(design: Design) -> bool:
    return tiling.count(design.puzzle, distinct=True, engine="mask").distinct == 1


def solves_the_year(design: Design) -> bool:
    days = map(design.puzzle.blocking, calendar_of(design.puzzle.board).dates())
    counts = [tiling.count(day, engine="dlx", threads=1).solutions for day in days]
    return all(counts) and sum(counts) == design.solutions


SECTIONS = {
    "lonpos": Section(partial(board, "lonpos"), "perimeter", is_unique),
    "pentominoes": Section(partial(board, "pentominoes"), "perimeter", is_unique),
    "smooth": Section(partial(board, "lonpos", smooth=True), "perimeter", is_unique),
    "cut": Section(cut, "hardness", is_unique, max),
    "dates": Section(dates, "solutions", solves_the_year),
}


def trial(
    section: Section, seed: int, args: argparse.Namespace
) -> tuple[Design | None, dict[float, float]]:
    """The best design, and when each figure was first reached."""
    started, reached = time.perf_counter(), dict[float, float]()

    def watch(progress: DesignProgress) -> None:
        for design in progress.boards:
            reached.setdefault(getattr(design, section.figure), time.perf_counter() - started)

    found = section.search(seed=seed, seconds=args.seconds, threads=args.threads, progress=watch)
    return found.best, reached


def measure(name: str, args: argparse.Namespace) -> bool:
    section, firsts, figures, right = SECTIONS[name], [], [], True
    for seed in range(1, args.seeds + 1):
        best, reached = trial(section, seed, args)
        firsts.append(min(reached.values(), default=math.inf))
        if best is None:
            print(f"{name}, seed {seed}: nothing found", flush=True)
            right = False
            continue
        figures.append(getattr(best, section.figure))
        right &= (agrees := section.recount(best))
        steps = ", ".join(f"{figure:g} at {when:.1f} s" for figure, when in [*reached.items()][-3:])
        print(
            f"{name}, seed {seed}: first at {firsts[-1]:.2f} s; {steps} (--work {best.work}); "
            f"the recount {'agrees' if agrees else 'DIFFERS'}",
            flush=True,
        )
    usual, slowest = statistics.median(firsts), max(firsts)
    print(f"{name}: first design: median {usual:.2f} s, at most {slowest:.2f} s")
    if figures:
        median, best_figure = statistics.median(figures), section.best(figures)
        print(f"{name}: {section.figure}: median {median:g}, best {best_figure:g}\n")
    return right


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    if unknown := set(args.sections) - SECTIONS.keys():
        parser.error(f"there is no section {min(unknown)}")
    results = [measure(name, args) for name in args.sections or SECTIONS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
