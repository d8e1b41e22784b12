"""Count the solutions for every way of leaving optional cells open, in one search."""

import argparse
import json
import os
from contextlib import suppress
from dataclasses import replace

from tiling.cli import options
from tiling.cli.options import add_puzzle, read_puzzle
from tiling.cli.output import DONE, ProgressBar, add_json, note
from tiling.common.errors import PuzzleError
from tiling.common.writing import atomic_write, check_writable
from tiling.cover.problem import encode
from tiling.model.calendar import calendar_of
from tiling.model.puzzle import Puzzle
from tiling.search.survey import Survey, survey

FORMATS = ("table", "csv", "json")


def configure(parser: argparse.ArgumentParser) -> None:
    add_puzzle(parser)
    add = parser.add_argument
    add("--dates", action="store_true", help="a calendar's real dates, with the impossible ones")
    add("--format", type=str.lower, choices=FORMATS, help="default: from -o's name, else table")
    add(
        "--sort",
        type=str.lower,
        choices=["cells", "solutions"],
        default="cells",
        help="in reading order (the default), or the fewest solutions first",
    )
    add("-o", "--output", metavar="FILE", help="write to this file")
    options.add_search(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    path = None if args.output == "-" else args.output
    format = _format(args, path)
    if path is not None:
        check_writable(path)
    puzzle = read_puzzle(args)
    if not (puzzle.board.optional or args.dates):
        note("note: the board has no optional cells; draw each cell that may stay open as ?")
    search = options.search_options(args)
    with ProgressBar(doing="counting") as bar:
        result = survey(puzzle, dates=args.dates, progress=bar, **search)
    if not result.cases and (reason := encode(puzzle).reason):
        note(f"note: {reason}")
    if result.impossible is None and _is_calendar(puzzle):
        note("note: --dates keeps to real dates, and lists those that have no solution")
    if args.sort == "solutions":
        result = replace(result, cases=tuple(sorted(result.cases, key=lambda c: c.solutions)))
    if path is not None:
        with atomic_write(path) as stream:
            text = _text(result, format)
            # Without the mark, Excel reads labels beyond ASCII in the wrong encoding.
            stream.write(text.encode("utf-8" if text.isascii() or format != "csv" else "utf-8-sig"))
    if args.json or path is None:
        print(_text(result, "json" if args.json else format), end="")
    return DONE


def _format(args: argparse.Namespace, path: str | None) -> str:
    if args.json and args.format not in (None, "json") and path is None:
        raise PuzzleError(f"--json and --format {args.format} both want standard output; add -o")
    suffix = os.path.splitext(path or "")[1].lower().removeprefix(".")
    return str(args.format or (suffix if suffix in FORMATS else "json" if args.json else "table"))


def _text(result: Survey, format: str) -> str:
    if format == "csv":
        return result.to_csv()
    return f"{json.dumps(result.to_json()) if format == 'json' else result}\n"


def _is_calendar(puzzle: Puzzle) -> bool:
    with suppress(PuzzleError):
        return bool(calendar_of(puzzle.board))
    return False
