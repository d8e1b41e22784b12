"""Draw a board and choose its pieces, while the number of solutions is counted."""

import argparse
import os
from dataclasses import replace

from tiling.cli import options
from tiling.cli.options import add_puzzle, puzzle_options, read_puzzle
from tiling.cli.output import DONE, INTERRUPTED, note
from tiling.common.errors import Interrupted, PuzzleError
from tiling.common.text import printable
from tiling.common.writing import check_writable
from tiling.engines.registry import checked_settings
from tiling.export.pictures import format_of
from tiling.files.load import load_puzzle
from tiling.files.save import FORMATS
from tiling.files.toml_writing import puzzle_toml
from tiling.terminal.edit.draft import Draft
from tiling.terminal.edit.screen import edit
from tiling.terminal.edit.state import Editor

USUAL_PIECES = {"hex": "tetrahexes", "triangle": "hexiamonds", "cube": "soma"}


def configure(parser: argparse.ArgumentParser) -> None:
    add_puzzle(parser, optional=True)
    parser.add_argument("-o", "--output", metavar="FILE", help="where to save (default: ask)")
    options.add_search(parser)


def run(args: argparse.Namespace) -> int:
    if args.output is not None:
        format_of(args.output, [format for format in FORMATS if format != "txt"])
        check_writable(args.output)
    draft = _blank(args) if args.puzzle is None else Draft.of(read_puzzle(args))
    source = args.puzzle or ""
    own_file = source if os.path.isfile(source) and source.lower().endswith(".toml") else ""
    editor = Editor.start(draft, args.output or own_file, path_agreed=args.output is not None)
    status = DONE
    try:
        editor = edit(editor, checked_settings(**options.search_options(args)))
    except Interrupted as stop:
        editor, status = stop.result, INTERRUPTED
        if editor.unsaved and editor.draft.cells:
            note("interrupted; this is the puzzle that was not saved:")
            print(printable(puzzle_toml(editor.draft.puzzle)), end="")
    if editor.written:
        note(f"saved {editor.written}" + (", without the last changes" if editor.unsaved else ""))
    return status


def _blank(args: argparse.Namespace) -> Draft:
    """No cells yet. The grid follows the pieces, as it does for a size."""
    if args.given or args.block or args.invert or args.problem:
        raise PuzzleError("--given, --block, --invert and --problem need a PUZZLE")
    pieces = args.pieces or USUAL_PIECES.get(args.grid, "lonpos")
    puzzle = load_puzzle("1x1", **puzzle_options(args) | {"pieces": pieces})
    return replace(Draft.of(puzzle), cells=frozenset())
