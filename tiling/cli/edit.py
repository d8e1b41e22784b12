"""Draw a board and choose its pieces, while the number of solutions is counted."""

from dataclasses import replace

from tiling.cli import options
from tiling.cli.output import DONE, INTERRUPTED, note
from tiling.cli.parser import Arguments, Parser, refuse
from tiling.common.errors import Interrupted
from tiling.common.inputs import updating
from tiling.common.text import printable
from tiling.common.writing import checked_format
from tiling.engines.registry import checked_settings
from tiling.files.load import load_puzzle
from tiling.files.save import PUZZLE_FORMATS, can_update
from tiling.files.toml_writing import puzzle_toml
from tiling.terminal.edit.draft import Draft
from tiling.terminal.edit.screen import edit
from tiling.terminal.edit.state import Editor

USUAL_PIECES = {"hex": "tetrahexes", "triangle": "hexiamonds", "cube": "soma"}


def configure(parser: Parser) -> None:
    parser.example("edit --pieces pentominoes", "edit lonpos -o mine.toml")
    parser.output("where to save (default: ask)")
    options.add_puzzle(parser, optional=True)
    options.add_search(parser)


def run(args: Arguments) -> int:
    checked_format(args.output, PUZZLE_FORMATS)
    own_file = args.puzzle if can_update(args.puzzle or "") else ""
    with updating(own_file):
        draft = _blank(args) if args.puzzle is None else Draft.of(options.read_puzzle(args))
    editor = Editor.start(draft, args.output or own_file, path_agreed=args.output is not None)
    editor = replace(editor, source=own_file)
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


def _blank(args: Arguments) -> Draft:
    """No cells yet. The grid follows the pieces, as it does for a size."""
    refuse(args, "given block invert problem", "needs a PUZZLE")
    pieces = args.pieces or USUAL_PIECES.get(args.grid, "lonpos")
    puzzle = load_puzzle("1x1", **options.puzzle_options(args) | {"pieces": pieces})
    return replace(Draft.of(puzzle), cells=frozenset())
