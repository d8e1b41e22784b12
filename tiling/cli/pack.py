"""Cover as much of a board as can be; with no board, find the least box for the pieces."""

import argparse
import sys

from tiling.cli import options
from tiling.cli.output import DONE, INTERRUPTED, ProgressBar, add_json, note, print_json
from tiling.cli.view import add_view, check_view
from tiling.common.errors import Interrupted, PuzzleError
from tiling.common.text import printable
from tiling.common.writing import atomic_write, check_writable
from tiling.export.pictures import FORMATS, draw, format_of
from tiling.files.load import LoadRequest
from tiling.formats.sets import load_pieces
from tiling.geometry.piece import Piece
from tiling.model.puzzle import Puzzle
from tiling.render.text import solution_text
from tiling.search.pack import Packing, box_grid, pack
from tiling.shapes.grid import CUBE


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--square", action="store_true", help="with no board: the least square, or cube")
    add("--count", action="store_true", help="also count the best packings")
    add(
        "--seconds",
        type=options.seconds,
        default=10,
        metavar="S",
        help="then give the best so far, with a bound (default: 10)",
    )
    add("-o", "--output", metavar="FILE", help="save the packing: .svg, .png or .txt")
    add_view(parser)
    options.add_search(parser)
    add_json(parser)
    options.add_puzzle(parser, optional=True)


def run(args: argparse.Namespace) -> int:
    form = args.output and format_of(args.output, (*FORMATS, "txt"))
    if args.output:
        check_writable(args.output)
    subject, status = _subject(args), DONE
    grid = subject.board.grid if isinstance(subject, Puzzle) else box_grid(subject)
    check_view(args, grid, form in FORMATS)
    keywords = {"square": args.square, "count": args.count, "seconds": args.seconds}
    keywords |= options.search_options(args)
    best: Packing | None
    try:
        with ProgressBar("covered cell", "packing") as bar:
            best = pack(subject, progress=bar, **keywords)
    except Interrupted as stop:
        best, status = stop.result, INTERRUPTED
    if best is None:
        return status
    if args.count and best.solutions is None and status == DONE:
        note("note: only packings that are proved best are counted; allow more --seconds")
    if form == "txt":
        with atomic_write(args.output) as stream:
            stream.write(f"{printable(str(best.solution))}\n".encode())
    elif form:
        draw(best.solution, args.output, view=args.view)
    if args.json:
        print_json({"solutions": None} | best.to_json() if args.count else best.to_json())
    else:
        print(f"{best}\n\n{solution_text(best.solution, sys.stdout)}")
    return status


def _subject(args: argparse.Namespace) -> Puzzle | list[Piece]:
    if args.puzzle is not None:
        return options.read_puzzle(args)
    if args.pieces is None:
        raise PuzzleError("name a puzzle to pack, or --pieces to find the least box for them")
    request, defaults = options.puzzle_request(args), LoadRequest("")
    for name in ("given", "block", "date", "invert", "problem"):
        if getattr(request, name) != getattr(defaults, name):
            raise PuzzleError(f"--{name} needs a board")
    pieces = load_pieces(args.pieces, args.grid, flip=args.flip, rotate=args.rotate)
    return [piece.replace(grid=CUBE) if args.grid == CUBE.name else piece for piece in pieces]
