"""Count the solutions for every way of leaving optional cells open, in one search."""

import json
import os
from dataclasses import replace

from tiling.cli import options
from tiling.cli.output import DONE, ProgressBar, note
from tiling.cli.parser import Arguments, Parser
from tiling.common.errors import PuzzleError
from tiling.common.writing import check_writable, write_file
from tiling.cover.problem import encode
from tiling.model.calendar import is_calendar
from tiling.search.survey import Survey, survey

FORMATS = ("table", "csv", "json")


def configure(parser: Parser) -> None:
    parser.example("survey calendar --dates --sort solutions")
    parser.section("which cases")
    parser.flag("--dates", "a calendar's real dates, with the impossible ones")
    parser.choice("--sort", ["cells", "solutions"], "in reading order (default), or fewest first")
    parser.section("output")
    parser.choice("--format", FORMATS, "default: from -o's name, else table")
    parser.output("write to this file")
    parser.json()
    options.add_puzzle(parser)
    options.add_search(parser)


def run(args: Arguments) -> int:
    path = None if args.output == "-" else args.output
    format = _format(args, path)
    if path is not None:
        check_writable(path)
    puzzle = options.read_puzzle(args)
    if not (puzzle.board.optional or args.dates):
        note("note: the board has no optional cells; draw each cell that may stay open as ?")
    search = options.search_options(args)
    with ProgressBar(doing="counting") as bar:
        result = survey(puzzle, dates=args.dates, progress=bar, **search)
    if not result.cases and (reason := encode(puzzle).reason):
        note(f"note: {reason}")
    if result.impossible is None and is_calendar(puzzle.board):
        note("note: --dates keeps to real dates, and lists those that have no solution")
    if args.sort == "solutions":
        result = replace(result, cases=tuple(sorted(result.cases, key=lambda c: c.solutions)))
    if path is not None:
        text = _text(result, format)
        # Without the mark, Excel reads labels beyond ASCII in the wrong encoding.
        write_file(path, text if text.isascii() or format != "csv" else "\ufeff" + text)
    if args.json or path is None:
        print(_text(result, "json" if args.json else format), end="")
    return DONE


def _format(args: Arguments, path: str | None) -> str:
    if args.json and args.format not in (None, "json") and path is None:
        raise PuzzleError(f"--json and --format {args.format} both want standard output; add -o")
    suffix = os.path.splitext(path or "")[1].lower().removeprefix(".")
    return str(args.format or (suffix if suffix in FORMATS else "json" if args.json else "table"))


def _text(result: Survey, format: str) -> str:
    if format == "csv":
        return result.to_csv()
    return f"{json.dumps(result.to_json()) if format == 'json' else result}\n"
