"""Surveys and packings: `python benchmarks/questions.py [surveys] [packings]`, on every core."""

import subprocess
import sys
import time
from statistics import median

from installs import tiling_command

import tiling

SURVEYS = ["calendar", "calendar --dates", "calendar-weekday --dates", "genius-square"]
SMALL_PIECES = ["domino", "trominoes", "tetrominoes", "pentominoes"]


def surveys() -> None:
    """The whole process, as a median of three runs; then against a count for each date."""
    for arguments in SURVEYS:
        command = [*tiling_command(), "survey", *arguments.split(), "--json"]
        times = []
        for _ in range(3):
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            times.append(time.perf_counter() - started)
        print(f"survey {arguments:<26} {median(times):6.2f} s")
    calendar = tiling.load("calendar")
    started = time.perf_counter()
    cases = tiling.survey(calendar, dates=True).cases
    together = time.perf_counter() - started
    counts = [tiling.count(calendar.blocking(case.cells)).solutions for case in cases]
    apart = time.perf_counter() - started - together
    assert counts == [case.solutions for case in cases]
    print(f"a count for each of {len(cases)} dates takes {apart / together:.1f} times one survey")


def packings() -> None:
    """10x10 with any number of one piece, for every piece of two to five cells."""
    for name in SMALL_PIECES:
        for piece in tiling.load("10x10", pieces=name).pieces:
            puzzle = tiling.load("10x10", pieces=f"{name}:{piece.name}=any")
            started = time.perf_counter()
            best = tiling.pack(puzzle)
            print(f"{name}:{piece.name:<3} {time.perf_counter() - started:6.2f} s  {best}")


SECTIONS = {function.__name__: function for function in (surveys, packings)}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
