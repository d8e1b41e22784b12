"""Reveal one more piece, or say that the position is dead and which pieces to lift."""

import argparse
import os
import sys

from tiling.challenge.hints import hint
from tiling.cli import options
from tiling.cli.options import add_puzzle, note_twins, puzzle_options
from tiling.cli.output import DONE, NOT_FOUND, ProgressBar, add_json, note, print_json
from tiling.cli.view import add_view, check_view
from tiling.common.errors import PuzzleError
from tiling.common.text import printable
from tiling.common.writing import atomic_write, check_writable
from tiling.files.givens import with_givens
from tiling.files.load import load_puzzle
from tiling.render.scene import solution_scene
from tiling.render.text import solution_text

# Suffixes that promise something other than a drawing in text.
_NOT_WRITTEN = (".gif", ".jpg", ".jpeg", ".pdf", ".html", ".json", ".npy", ".toml", ".xmpuzzle")


def configure(parser: argparse.ArgumentParser) -> None:
    add_puzzle(parser)
    add = parser.add_argument
    add("--keep", metavar="FILE", help="the starting position, whose pieces are never lifted")
    add(
        "-o",
        "--output",
        metavar="FILE",
        help="write the position after the hint: text for --given, or a .svg or .png picture",
    )
    add_view(parser)
    options.add_search(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.keep == "-" and "-" in (args.puzzle, args.pieces, args.given):
        raise PuzzleError("only one of PUZZLE, --pieces, --given and --keep can be standard input")
    if args.output == "-" and args.json:
        raise PuzzleError("--json and -o - both want standard output")
    if args.output not in (None, "-"):
        check_writable(args.output)
    suffix = os.path.splitext(args.output or "")[1].lower()
    if suffix in _NOT_WRITTEN:
        raise PuzzleError(f"hint writes text, .svg or .png, not {suffix}")
    # The givens of the puzzle's own file are no moves of the player's.
    start = load_puzzle(args.puzzle, **puzzle_options(args) | {"given": None})
    check_view(args, start.board.grid, suffix in (".svg", ".png"))
    note_twins(start)
    if args.keep is not None:
        start = with_givens(start, args.keep)
    puzzle = start if args.given is None else with_givens(start, args.given)
    search = options.search_options(args)
    del search["threads"]  # the searches are too short to share out
    with ProgressBar() as bar:
        advice = hint(puzzle, keep=start.givens, progress=bar, **search)
    if suffix in (".svg", ".png"):
        from tiling.export.pictures import draw  # start-up: most hints are text

        draw(solution_scene(advice.position, rulers=True), args.output, view=args.view)
    elif args.output not in (None, "-"):
        with atomic_write(args.output) as stream:
            stream.write(f"{advice.position}\n".encode())
    if args.json:
        print_json(advice.to_json())
    elif args.output == "-":
        note(str(advice))
        print(printable(str(advice.position)))
    else:
        print(printable(str(advice)))
        if advice.status != "unsolvable":
            print(f"\n{solution_text(advice.position, sys.stdout, rulers=True)}")
    return DONE if advice.status in ("place", "solved") else NOT_FOUND
