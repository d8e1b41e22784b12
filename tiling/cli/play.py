"""Tile a board by hand: in the terminal, or on a page that plays in any browser."""

import argparse
import os

from tiling.cli import options
from tiling.cli.options import add_puzzle, read_puzzle
from tiling.cli.output import DONE, INTERRUPTED, note
from tiling.common.errors import Interrupted
from tiling.common.text import printable
from tiling.common.writing import atomic_write, check_writable
from tiling.engines.registry import checked_settings
from tiling.export.page.document import FORMATS, play_page
from tiling.export.pictures import format_of
from tiling.files.givens import with_givens
from tiling.model.solution import Solution
from tiling.terminal.play.screen import play
from tiling.terminal.play.state import Game


def configure(parser: argparse.ArgumentParser) -> None:
    add_puzzle(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="keep the position on exit (.txt), or write a page to send (.html)",
    )
    options.add_search(parser)


def run(args: argparse.Namespace) -> int:
    if args.output is not None:
        format = format_of(args.output, ["txt", *FORMATS])
        check_writable(args.output)
        if format in FORMATS:
            play_page(read_puzzle(args), args.output)
            note(f"wrote {args.output}")
            return DONE
    settings = checked_settings(**options.search_options(args))
    options.puzzle_options(args)  # refuses a second standard input
    # The givens of the puzzle's own file are no moves of the player's.
    puzzle = read_puzzle(argparse.Namespace(**vars(args) | {"given": None}))
    start = puzzle if args.given is None else with_givens(puzzle, args.given)
    status = DONE
    try:
        game = play(Game.start(puzzle, start.givens), settings)
    except Interrupted as stop:
        game, status = stop.result, INTERRUPTED
    position = Solution(puzzle, game.position)
    try:  # the file comes first, as the terminal may have gone
        if args.output and game.position == puzzle.givens and os.path.isfile(args.output):
            note(f"no piece is placed, so {args.output} is left as it was")
        elif args.output:
            with atomic_write(args.output) as stream:
                stream.write(f"{position}\n".encode())
            note(f"saved {args.output}")
    finally:
        print(printable(str(position)))
    return status
