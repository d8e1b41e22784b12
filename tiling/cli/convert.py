"""Write a puzzle as TOML, as a BurrTools file or as DLX text."""

import sys

from tiling.cli import options
from tiling.cli.output import DONE, note, print_json
from tiling.cli.parser import Arguments, Parser
from tiling.common.console import is_terminal
from tiling.common.errors import PuzzleError
from tiling.common.writing import format_of
from tiling.files.load import load_any
from tiling.files.save import FORMATS, Savable, file_bytes, save
from tiling.model.puzzle import Puzzle


def configure(parser: Parser) -> None:
    parser.output(".toml, .xmpuzzle, .dlx, or -", required=True)
    parser.choice("--format", FORMATS, "default: by the suffix")
    parser.json()
    options.add_puzzle(parser, optional=True, metavar="FILE")


def run(args: Arguments) -> int:
    to_stdout = args.output == "-"
    format = args.format or ("toml" if to_stdout else format_of(args.output, FORMATS))
    if to_stdout and (args.json or (format == "xmpuzzle" and is_terminal(sys.stdout))):
        raise PuzzleError(f"{'--json' if args.json else 'a BurrTools file'} needs -o FILE")
    thing = _read(args)
    if to_stdout:
        sys.stdout.buffer.write(file_bytes(thing, format))
    else:
        save(thing, args.output, format)
    if isinstance(thing, Puzzle):
        options.note_twins(thing)
        if thing.givens and format == "xmpuzzle":
            note("note: BurrTools has no givens, so their cells and pieces are left out")
    if args.json:
        print_json({"file": args.output, "format": format})
    return DONE


def _read(args: Arguments) -> Savable:
    """The puzzle; or its board or its pieces, if that is all there is."""
    if args.puzzle is not None:
        return load_any(options.puzzle_request(args))
    if args.pieces is None:
        raise PuzzleError("name a FILE to convert, or --pieces alone to write a set of pieces")
    return options.read_pieces(args)
