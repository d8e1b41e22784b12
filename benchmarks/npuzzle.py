"""Times the n-puzzle: large shuffles, and Korf's 100 positions in the fewest moves.

    python benchmarks/npuzzle.py [korf100.txt]

A line of the file holds a number, 16 tiles and the optimal length; the blank's home is first.
The tables are built in an empty cache, inside the time. The exit status is 1 on a wrong answer.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tiling import motion


def replays(puzzle, path):
    """Whether every tile touches the blank when it slides, and the goal is reached."""
    place = {tile: divmod(cell, puzzle.columns) for cell, tile in enumerate(puzzle.tiles)}
    for tile in path:
        if abs(place[tile][0] - place[0][0]) + abs(place[tile][1] - place[0][1]) != 1:
            return False
        place[tile], place[0] = place[0], place[tile]
    return tuple(sorted(place, key=place.get)) == puzzle.target


def shuffles():
    right = True
    for side in (5, 10, 30):
        puzzles = [motion.NPuzzle.shuffled(side, side, seed=seed) for seed in range(5)]
        answers = [motion.solve_npuzzle(puzzle) for puzzle in puzzles]
        right &= all(replays(answer.puzzle, answer.path) for answer in answers)
        moves = statistics.median(answer.moves for answer in answers)
        seconds = statistics.median(answer.seconds for answer in answers)
        print(f"{side}x{side}: {moves:,} moves in {seconds * 1000:.0f} ms (medians of 5 shuffles)")
    return right


def korf(path):
    lines = [line for line in Path(path).read_text().splitlines() if line[:1] not in ("", "#")]
    started = time.perf_counter()
    motion.solve_npuzzle(motion.NPuzzle(rows([*range(1, 15), 0, 15])), optimal=True)
    building = time.perf_counter() - started
    answers, matched = [], 0
    for number, *tiles, length in (map(int, line.split()) for line in lines):
        puzzle = motion.NPuzzle(rows(tiles), goal="blank-first")
        answers.append(answer := motion.solve_npuzzle(puzzle, optimal=True))
        if answer.moves == length and replays(puzzle, answer.path):
            matched += 1
        else:
            print(f"position {number}: {answer.moves} moves, expected {length}")
    total = time.perf_counter() - started
    print(
        f"Korf: {matched} of {len(lines)} lengths match in {total:.1f} s, "
        f"of which {building:.1f} s build the tables; "
        f"{sum(answer.positions for answer in answers):,} positions; "
        f"the slowest takes {max(answer.seconds for answer in answers):.2f} s"
    )
    return matched == len(lines)


def rows(tiles):
    return [tiles[first : first + 4] for first in range(0, 16, 4)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["TILING_CACHE"]:
        sys.exit(0 if all([shuffles(), *map(korf, sys.argv[1:])]) else 1)
