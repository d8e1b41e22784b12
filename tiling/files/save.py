"""Saving a puzzle, in the format that a file's name asks for."""

from collections.abc import Sequence

from tiling.common.errors import PuzzleError
from tiling.common.reading import FilePath
from tiling.common.writing import format_of, write_file
from tiling.files import toml_writing
from tiling.files.dlx_writing import as_cover_problem, dlx_text
from tiling.formats.cover_problem import CoverProblem
from tiling.geometry.board import Board
from tiling.geometry.piece import Piece, checked_pieces
from tiling.model.puzzle import Puzzle

PUZZLE_FORMATS = ("toml", "xmpuzzle", "dlx")
FORMATS = (*PUZZLE_FORMATS, "txt")

Savable = Puzzle | Board | Sequence[Piece] | CoverProblem


def save(puzzle: Savable, path: FilePath, format: str | None = None) -> None:
    """Write `.toml`, `.xmpuzzle` (BurrTools) or `.dlx` (Knuth's text), whole or not at all.

    A board alone may be written as `.toml` or `.txt`, and a list of pieces as `.toml`.
    """
    write_file(path, file_bytes(puzzle, format or format_of(path, FORMATS)))


def file_bytes(thing: Savable, format: str) -> bytes:
    """The content of a file in that format."""
    if format not in FORMATS:
        raise PuzzleError(f"unknown format {format!r}; the formats are {', '.join(FORMATS)}")
    if isinstance(thing, Puzzle) and format == "xmpuzzle":
        from tiling.files import burrtools_writing  # start-up: it loads an XML parser

        return burrtools_writing.burrtools_bytes(thing)
    return _text(thing, format).encode()


def _text(thing: Savable, format: str) -> str:
    match thing, format:
        case Puzzle() as puzzle, "toml":
            return toml_writing.puzzle_toml(puzzle)
        case Puzzle() as puzzle, "dlx":
            return dlx_text(as_cover_problem(puzzle))
        case Puzzle(), _:
            raise PuzzleError("plain text has no room for pieces; write .toml, .xmpuzzle or .dlx")
        case CoverProblem() as problem, "dlx":
            return dlx_text(problem)
        case CoverProblem(), _:
            raise PuzzleError("DLX text has no board, so it can be written only as .dlx")
        case Board() as board, "toml":
            return toml_writing.board_toml(board)
        case Board() as board, "txt":
            if board.labels or board.cell_colors:
                raise PuzzleError("plain text has no room for labels or colours; write .toml")
            return toml_writing.board_drawing(board) + "\n"
        case Board(), _:
            raise PuzzleError(f"a .{format} file needs pieces; name some with --pieces")
    assert not isinstance(thing, Puzzle | Board | CoverProblem)
    if format != "toml":
        raise PuzzleError("pieces without a board can be written only as .toml")
    return toml_writing.pieces_toml(checked_pieces(thing))
