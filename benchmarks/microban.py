"""Solves a Sokoban collection for the fewest pushes, and replays every answer with the checker.

    python benchmarks/microban.py microban.txt

The solver is made for levels such as the 155 of David W. Skinner's Microban.
"""

import argparse
import time

from tiling.motion import sokoban


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", help="the collection")
    parser.add_argument("--seconds", type=float, default=10, help="for each level (default: 10)")
    args = parser.parse_args()
    collection = sokoban.load(args.file)
    began, times = time.monotonic(), []
    for number, answer in enumerate(sokoban.solve_all(collection, seconds=args.seconds), 1):
        if answer.solved:
            verdict = sokoban.check(collection.level(number), answer.path)
            if not verdict.solved or verdict.position.pushes != answer.pushes:
                raise SystemExit(f"level {number}: the checker rejects the answer: {verdict}")
            times.append(answer.seconds)
        if not answer.solved or answer.seconds > args.seconds / 10:
            result = f"{answer.pushes} pushes" if answer.solved else answer.verdict()
            print(f"level {number:3} {answer.seconds:5.1f} s  {result}", flush=True)
    print(f"solved and replayed {len(times)} of {len(collection)} at {args.seconds:g} s each")
    for share in (2, 10, 100):
        limit = args.seconds / share
        print(f"  {sum(taken <= limit for taken in times)} within {limit:g} s")
    print(f"{sum(times):.1f} s on those solved, {time.monotonic() - began:.1f} s in all")


if __name__ == "__main__":
    main()
