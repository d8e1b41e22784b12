"""Put every solution in one picture, with similar solutions side by side."""

import argparse
from dataclasses import asdict

from tiling.cli.options import (
    add_puzzle,
    add_search,
    positive,
    read_puzzle,
    search_options,
)
from tiling.cli.output import DONE, ProgressBar, add_json, print_json
from tiling.common.text import plural, printable
from tiling.export.poster import poster


def configure(parser: argparse.ArgumentParser) -> None:
    add_puzzle(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", required=True, help="a .png or .svg file")
    add("--aspect", default="1:1", metavar="W:H", help="such as 16:9 or 1.414 (default: 1:1)")
    add("--cell", type=positive, metavar="PIXELS", help="default: smaller for more solutions")
    add("--limit", type=positive, metavar="N", help="only the first N solutions found")
    add_search(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    puzzle, options = read_puzzle(args), search_options(args)
    del options["threads"]  # solutions are listed on one
    with ProgressBar() as bar:
        drawn = poster(
            puzzle,
            args.output,
            aspect=args.aspect,
            cell=args.cell,
            limit=args.limit,
            progress=bar,
            **options,
        )
    if args.json:
        print_json({key: value for key, value in asdict(drawn).items() if value is not None})
    elif drawn.solutions:
        size = f"{drawn.width:,} x {drawn.height:,} pixels"
        print(printable(f"{plural(drawn.solutions, 'solution')} in {args.output} ({size})"))
    else:
        print(printable("0 solutions, so no poster" + f": {drawn.reason}" * bool(drawn.reason)))
    return DONE
