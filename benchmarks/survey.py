"""Times `survey` on the calendar, against one count for each of the 366 dates."""

import subprocess
import sys
import time
from datetime import date, timedelta
from statistics import median

import tiling

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
DAYS = [date(2024, 1, 1) + timedelta(number) for number in range(366)]
DATES = [(MONTHS[day.month - 1], str(day.day)) for day in DAYS]
RUNS = 5


def timed(work, runs=RUNS):
    """The median time in seconds, and the last result."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return median(times), result


def main():
    calendar = tiling.load("calendar")
    dated = [tiling.load("calendar", block=names) for names in DATES]
    command = [sys.executable, "-m", "tiling", "survey", "calendar", "--json"]

    whole, _ = timed(lambda: subprocess.run(command, check=True, capture_output=True))
    together, survey = timed(lambda: tiling.survey(calendar))
    apart, counts = timed(lambda: [tiling.count(puzzle).solutions for puzzle in dated], runs=1)

    surveyed = {case.names: case.solutions for case in survey.cases}
    if [surveyed[names] for names in DATES] != counts:
        sys.exit("the survey and the separate counts disagree")
    print(f"{len(surveyed)} cases, {survey.solutions:,} solutions, {sum(counts):,} of them dates")
    print(f"tiling survey calendar, with start-up {whole:7.3f} s")
    print(f"tiling.survey, every case             {together:7.3f} s")
    print(f"tiling.count, date by date            {apart:7.3f} s  ({apart / together:.1f}x)")


if __name__ == "__main__":
    main()
