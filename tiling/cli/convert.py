"""Write a puzzle as TOML, as a BurrTools file or as DLX text."""

import argparse
import sys

from tiling.cli.options import add_puzzle, note_twins, puzzle_request
from tiling.cli.output import DONE, add_json, note, print_json
from tiling.common.console import is_terminal
from tiling.common.errors import PuzzleError
from tiling.files.load import load_any
from tiling.files.save import FORMATS, Savable, file_bytes, format_of, save
from tiling.formats.sets import load_pieces
from tiling.model.puzzle import Puzzle


def configure(parser: argparse.ArgumentParser) -> None:
    add_puzzle(parser, optional=True, metavar="FILE")
    parser.add_argument(
        "-o", "--output", metavar="FILE", required=True, help=".toml, .xmpuzzle, .dlx, or -"
    )
    parser.add_argument("--format", type=str.lower, choices=FORMATS, help="default: by the suffix")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    to_stdout = args.output == "-"
    format = args.format or ("toml" if to_stdout else format_of(args.output))
    if to_stdout and (args.json or (format == "xmpuzzle" and is_terminal(sys.stdout))):
        raise PuzzleError(f"{'--json' if args.json else 'a BurrTools file'} needs -o FILE")
    thing = _read(args)
    if to_stdout:
        sys.stdout.buffer.write(file_bytes(thing, format))
    else:
        save(thing, args.output, format)
    if isinstance(thing, Puzzle):
        note_twins(thing)
        if thing.givens and format == "xmpuzzle":
            note("note: BurrTools has no givens, so their cells and pieces are left out")
    if args.json:
        print_json({"file": args.output, "format": format})
    return DONE


def _read(args: argparse.Namespace) -> Savable:
    """The puzzle; or its board or its pieces, if that is all there is."""
    if args.puzzle is not None:
        return load_any(puzzle_request(args))
    if args.pieces is None:
        raise PuzzleError("name a FILE to convert, or --pieces alone to write a set of pieces")
    return load_pieces(args.pieces, args.grid, flip=args.flip, rotate=args.rotate)
