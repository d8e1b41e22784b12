"""Put every solution in one picture, with similar solutions side by side."""

from dataclasses import asdict

from tiling.cli import options
from tiling.cli.output import DONE, ProgressBar, print_json, say
from tiling.cli.parser import Arguments, Parser, positive
from tiling.common.text import plural
from tiling.export.poster import poster


def configure(parser: Parser) -> None:
    parser.example("poster 6x10 --pieces pentominoes -o poster.png")
    parser.section("the picture")
    parser.value("--aspect W:H", "such as 16:9 or 1.414 (default: 1:1)", default="1:1")
    parser.value("--cell PIXELS", "default: smaller for more solutions", positive)
    parser.value("--limit N", "only the first N solutions found")
    parser.output("a .png or .svg file", required=True)
    parser.json()
    options.add_puzzle(parser)
    options.add_search(parser)


def run(args: Arguments) -> int:
    puzzle, search = options.read_puzzle(args), options.search_options(args, threads=False)
    keywords = {"aspect": args.aspect, "cell": args.cell, "limit": args.limit} | search
    with ProgressBar() as bar:
        drawn = poster(puzzle, args.output, progress=bar, **keywords)
    if args.json:
        print_json({key: value for key, value in asdict(drawn).items() if value is not None})
    elif drawn.solutions:
        size = f"{drawn.width:,} x {drawn.height:,} pixels"
        say(f"{plural(drawn.solutions, 'solution')} in {args.output} ({size})")
    else:
        say("0 solutions, so no poster" + f": {drawn.reason}" * bool(drawn.reason))
    return DONE
