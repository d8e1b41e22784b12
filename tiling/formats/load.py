"""Anything that names a puzzle, with the options that change it."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from tiling.common.errors import PuzzleError
from tiling.common.reading import FilePath, is_file, plain_newlines, source_name
from tiling.common.text import find_name, quoted, suggestion, within
from tiling.formats.board_changes import Cells, blocked, inverted
from tiling.formats.catalogue import FOLDERS, catalogue_files
from tiling.formats.draft import Draft
from tiling.formats.drawings import is_drawn, is_size
from tiling.formats.piece_specs import read_spec, spec_reader
from tiling.formats.sources import read_content, read_file
from tiling.model.board import Board
from tiling.model.grid import CUBE, SQUARE, Grid, grid_named
from tiling.model.piece import Piece
from tiling.model.puzzle import Puzzle, checked_pieces

if TYPE_CHECKING:
    from tiling.formats.givens import Given
    from tiling.model.cover_problem import CoverProblem

T = TypeVar("T", Puzzle, Draft)
Pieces = FilePath | Iterable[Piece]


class Options(NamedTuple):
    """The changes to make to a puzzle as it was written."""

    pieces: Pieces | None = None
    flip: bool = True
    rotate: bool = True
    given: "Given | None" = None
    block: Cells | None = None
    invert: bool = False
    grid: str | Grid | None = None


def load(
    source: FilePath,
    *,
    pieces: Pieces | None = None,
    flip: bool = True,
    rotate: bool = True,
    given: "Given | None" = None,
    block: Cells | None = None,
    invert: bool = False,
    problem: int | None = None,
    grid: str | Grid | None = None,
) -> "Puzzle | CoverProblem":
    """The puzzle in a catalogue name, a size, a file, a drawing, or `-` for standard input.

    The keywords are the command's options. DLX text gives a problem without a board, which
    `count` and `solutions` take.
    """
    options = Options(pieces, flip, rotate, given, block, invert, grid)
    return finish(open_source(source, problem), source, options)


def load_puzzle(source: FilePath, **options: Any) -> Puzzle:
    """As `load`, for work that needs a board."""
    return with_board(load(source, **options), source)


def load_board(
    source: FilePath,
    *,
    block: Cells | None = None,
    invert: bool = False,
    problem: int | None = None,
    grid: str | Grid | None = None,
) -> Board:
    """The board alone, which may come without pieces."""
    draft = with_board(open_source(source, problem), source)
    return board_of(draft, source, Options(block=block, invert=invert, grid=grid))


def load_pieces(
    spec: Pieces, grid: str | Grid | None = None, *, flip: bool = True, rotate: bool = True
) -> tuple[Piece, ...]:
    """The pieces of a `SPEC`. Drawings that name no grid are read on `grid`."""
    if isinstance(spec, str | os.PathLike):
        pieces = tuple(read_spec(os.fspath(spec), grid_named(grid) if grid else None))
    else:
        pieces = checked_pieces(spec)
    return tuple(restricted(pieces, Options(flip=flip, rotate=rotate)))


def with_board(content: "T | CoverProblem", source: FilePath) -> T:
    """A puzzle or its draft as it is; DLX text is refused."""
    if not isinstance(content, Puzzle | Draft):
        raise PuzzleError(f"{_name(source)} is DLX text, with no board: count or solve it")
    return content


def finish(
    draft: "Draft | CoverProblem", source: FilePath, options: Options
) -> "Puzzle | CoverProblem":
    """The puzzle that the options make of what `open_source` found."""
    if not isinstance(draft, Draft):
        if options != Options():
            raise PuzzleError(f"{_name(source)} is DLX text, with no board or pieces to change")
        return draft
    board, pieces = _board_and_pieces(draft, source, options)
    if not pieces:
        raise PuzzleError(
            f"{_name(source)} has no pieces; name some, as in --pieces pentominoes "
            "(`tiling list` shows the sets)"
        )
    puzzle = Puzzle(board, restricted(pieces, options), max_open=draft.max_open, title=draft.title)
    if draft.givens:
        puzzle = puzzle.replace(givens=draft.givens(puzzle))
    return puzzle if options.given is None else add_given(puzzle, options.given)


def board_of(draft: Draft, source: FilePath, options: Options) -> Board:
    """The board that the options make of a draft."""
    return _board_and_pieces(draft, source, options)[0]


def restricted(pieces: Sequence[Piece], options: Options) -> Sequence[Piece]:
    """The pieces, turning no more freely than the options allow."""
    if options.flip and options.rotate:
        return pieces
    return [
        piece.replace(flip=piece.flip and options.flip, rotate=piece.rotate and options.rotate)
        for piece in pieces
    ]


def add_given(puzzle: Puzzle, given: "Given") -> Puzzle:
    """The puzzle with these pieces placed too, after those that it has placed already."""
    from tiling.formats.givens import with_givens

    return with_givens(puzzle, given)


def _name(source: FilePath) -> str:
    return source_name(source) if is_file(source) else quoted(os.fspath(source))


def _board_and_pieces(
    draft: Draft, source: FilePath, options: Options
) -> tuple[Board, Sequence[Piece]]:
    if draft.board is None:
        raise PuzzleError(f"{_name(source)} has no board; a file of pieces goes after --pieces")
    grid = grid_named(options.grid) if options.grid else draft.grid
    if draft.grid and grid is not draft.grid and {grid, draft.grid} != {SQUARE, CUBE}:
        raise PuzzleError(f"{_name(source)} is on the {draft.grid.name} grid; leave out --grid")
    own = None if draft.plain else draft.pieces
    if options.pieces is None:
        pieces = own(grid) if own else ()
        grid = grid or _grid_of(pieces)
    else:
        pieces = load_pieces(options.pieces, grid)
        if grid is None and _grid_of(pieces):
            # Other pieces do not move a finished puzzle to another grid.
            grid = _grid_of(own(None) if own else pieces)
    # Square is the default, so a drawing with layers may still be read as cubes.
    board = draft.board(None if grid is SQUARE and not options.grid else grid)
    if options.invert:
        with within("--invert"):
            board = inverted(board)
    if options.block is not None:
        with within("--block"):
            board = blocked(board, options.block)
    return board, pieces


def _grid_of(pieces: Sequence[Piece]) -> Grid | None:
    """The grid that a board must be read on to take these pieces, if it is not the usual one."""
    return next((piece.grid for piece in pieces if piece.grid not in (None, SQUARE, CUBE)), None)


# Finds what PUZZLE names: a file, an entry of the catalogue, a size or a drawing.

if TYPE_CHECKING:
    from tiling.model.cover_problem import CoverProblem

_COMMAND_FOR = {"sliding": "tiling slide", "sokoban": "tiling sokoban"}


def open_source(source: FilePath, problem: int | None = None) -> "Draft | CoverProblem":
    """A file wins over a name in the catalogue. Text of several lines is a file's content."""
    if not isinstance(source, str | os.PathLike):
        raise PuzzleError(f"a puzzle is named by text or a path, not {type(source).__name__}")
    if not isinstance(source, str) or is_file(source):
        return read_file(source, spec_reader(source), problem)
    puzzles = catalogue_files("puzzle")
    if found := find_name(source.strip(), puzzles):
        return read_file(puzzles[found], spec_reader(puzzles[found]), problem)
    if not source.strip():
        raise PuzzleError("the board is empty")
    if "\n" in source:
        return read_content(plain_newlines(source), "the text", read_spec, problem)
    if is_size(source) or "#" in source or (is_drawn(source) and not os.path.isdir(source)):
        return read_content(source, quoted(source), read_spec, problem)
    raise _unknown(source)


def _unknown(name: str) -> PuzzleError:
    if os.path.isdir(name):
        return PuzzleError(f"{name} is a folder, not a puzzle")
    for kind in FOLDERS:
        if found := find_name(name, catalogue_files(kind)):
            if kind == "pieces":
                return PuzzleError(
                    f"{found} is a set of pieces; name a board, and --pieces {found}"
                )
            return PuzzleError(f"{found} is a puzzle for `{_COMMAND_FOR[kind]}`")
    if "." in name or os.sep in name:
        return PuzzleError(f"there is no file {quoted(name)}")
    advice = suggestion(name, catalogue_files("puzzle"), "`tiling list` shows the catalogue")
    return PuzzleError(f"{quoted(name)} is not a file, a size, a drawing or a puzzle; {advice}")
