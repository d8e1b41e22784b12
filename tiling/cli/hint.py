"""Reveal one more piece, or say that the position is dead and which pieces to lift."""

import os
import sys

from tiling.challenge.hints import hint
from tiling.cli import options
from tiling.cli.output import DONE, NOT_FOUND, ProgressBar, note, print_json, say
from tiling.cli.parser import Arguments, Parser
from tiling.common.errors import PuzzleError
from tiling.common.inputs import updating
from tiling.common.writing import check_writable, write_file
from tiling.export.pictures import draw
from tiling.files.givens import with_givens
from tiling.files.load import load_puzzle
from tiling.render.scene import solution_scene
from tiling.render.text import solution_text

# Suffixes that promise something other than a drawing in text.
_NOT_WRITTEN = (".gif", ".jpg", ".jpeg", ".pdf", ".html", ".json", ".npy", ".toml", ".xmpuzzle")


def configure(parser: Parser) -> None:
    parser.example("hint lonpos --given position.txt -o position.txt")
    parser.section("the position")
    parser.value("--keep FILE", "the starting position, whose pieces are never lifted")
    parser.output("write the position after the hint: text for --given, .svg or .png")
    options.add_view(parser)
    parser.json()
    options.add_puzzle(parser)
    options.add_search(parser)


def run(args: Arguments) -> int:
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
    start = load_puzzle(args.puzzle, **options.puzzle_options(args) | {"given": None})
    options.check_view(args, start.board.grid, suffix in (".svg", ".png"))
    options.note_twins(start)
    if args.keep is not None:
        start = with_givens(start, args.keep)
    with updating(None if suffix in (".svg", ".png") else args.given):
        puzzle = start if args.given is None else with_givens(start, args.given)
    search = options.search_options(args, threads=False)  # too short to share out
    with ProgressBar() as bar:
        advice = hint(puzzle, keep=start.givens, progress=bar, **search)
    if suffix in (".svg", ".png"):
        draw(solution_scene(advice.position, rulers=True), args.output, view=args.view)
    elif args.output not in (None, "-"):
        write_file(args.output, f"{advice.position}\n")
    if args.json:
        print_json(advice.to_json())
    elif args.output == "-":
        note(str(advice))
        say(advice.position)
    else:
        say(advice)
        if advice.status != "unsolvable":
            print(f"\n{solution_text(advice.position, sys.stdout, rulers=True)}")
    return DONE if advice.status in ("place", "solved") else NOT_FOUND
