"""Write a puzzle as TOML, as a BurrTools file or as DLX text."""

import sys

from tiling.cli import options
from tiling.cli.output import DONE, print_json
from tiling.cli.parser import Arguments, Parser
from tiling.common.console import is_terminal
from tiling.common.errors import PuzzleError
from tiling.common.inputs import is_same_file, updating
from tiling.common.text import printable
from tiling.common.writing import format_of, write_file
from tiling.files.load import load_any
from tiling.files.save import FORMATS, Savable, can_update, file_bytes, update
from tiling.formats.recognise import Heading
from tiling.model.puzzle import Puzzle


def configure(parser: Parser) -> None:
    parser.example("convert soma -o soma.xmpuzzle", "convert calendar --date today -o today.toml")
    parser.output(".toml, .xmpuzzle, .dlx, or -", required=True)
    parser.choice("--format", FORMATS, "default: by the suffix")
    parser.json()
    options.add_puzzle(parser, optional=True, metavar="FILE", boardless=True)


def run(args: Arguments) -> int:
    to_stdout = args.output == "-"
    format = args.format or ("toml" if to_stdout else format_of(args.output, FORMATS))
    if to_stdout and (args.json or (format == "xmpuzzle" and is_terminal(sys.stdout))):
        raise PuzzleError(f"{'--json' if args.json else 'a BurrTools file'} needs -o FILE")
    in_place = (
        format == "toml" and is_same_file(args.puzzle, args.output) and can_update(args.puzzle)
    )
    with updating(args.puzzle if in_place else None):
        thing, heading = _read(args)
    if in_place:
        update(thing, args.output, heading)
    elif not to_stdout:
        write_file(args.output, file_bytes(thing, format, heading))
    elif is_terminal(sys.stdout):
        print(printable(file_bytes(thing, format, heading).decode()), end="")
    else:
        sys.stdout.buffer.write(file_bytes(thing, format, heading))
    if isinstance(thing, Puzzle):
        options.note_twins(thing)
    if args.json:
        print_json({"file": args.output, "format": format})
    return DONE


def _read(args: Arguments) -> tuple[Savable, Heading]:
    """The puzzle; or its board or its pieces, if that is all there is."""
    if args.puzzle is not None:
        return load_any(options.puzzle_request(args))
    if args.pieces is None:
        raise PuzzleError("name a FILE to convert, or --pieces alone to write a set of pieces")
    return options.read_pieces(args), Heading()
