"""Anything that names a puzzle, with the options that change it."""

import os
from collections.abc import Iterable, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

from tiling.formats.catalogue import FOLDERS, catalogue_files
from tiling.formats.decoding import FilePath, is_file, plain_newlines, read_text, source_name
from tiling.formats.draft import Draft
from tiling.formats.drawings import is_drawn, is_size
from tiling.formats.messages import find_name, quoted, suggestion, within
from tiling.formats.piece_specs import read_spec, spec_reader
from tiling.formats.sources import drawn, named, read_content, read_file
from tiling.model.board import Board
from tiling.model.errors import PuzzleError
from tiling.model.grid import CUBE, SQUARE, Cell, Grid, grid_named
from tiling.model.notation import as_cell, cell_name, named_cell
from tiling.model.piece import Piece
from tiling.model.puzzle import Placement, Puzzle, checked_pieces

if TYPE_CHECKING:
    from tiling.model.cover_problem import CoverProblem
    from tiling.model.solution import Solution

Pieces = FilePath | Iterable[Piece]
Cells = str | Iterable[str | Iterable[int]]

_COMMAND_FOR = {"sliding": "tiling slide", "sokoban": "tiling sokoban"}


def load(
    source: FilePath,
    *,
    pieces: Pieces | None = None,
    flip: bool = True,
    rotate: bool = True,
    given: "FilePath | Solution | Iterable[Placement] | None" = None,
    block: Cells | None = None,
    invert: bool = False,
    problem: int | None = None,
    grid: str | Grid | None = None,
) -> "Puzzle | CoverProblem":
    """The puzzle in a catalogue name, a size, a file, a drawing, or `-` for standard input.

    The keywords are the command's options. DLX text gives a problem without a board, which
    `count` and `solutions` take.
    """
    draft = _open(source, problem)
    if not isinstance(draft, Draft):
        if pieces is not None or given or block or invert or grid or not (flip and rotate):
            raise PuzzleError(
                f"{_name(source)} is DLX text, which has no board or pieces to change"
            )
        return draft
    board, chosen = _board_and_pieces(draft, source, pieces, grid)
    board = _changed(board, invert, block)
    if not chosen:
        raise PuzzleError(
            f"{_name(source)} has no pieces; name some, as in --pieces pentominoes "
            "(`tiling list` shows the sets)"
        )
    if not (flip and rotate):
        chosen = [p.replace(flip=p.flip and flip, rotate=p.rotate and rotate) for p in chosen]
    puzzle = Puzzle(board, chosen, max_open=draft.max_open, title=draft.title)
    if draft.givens:
        puzzle = puzzle.replace(givens=draft.givens(puzzle))
    return puzzle if given is None else add_given(puzzle, given)


def load_puzzle(source: FilePath, **options: Any) -> Puzzle:
    """As `load`, for work that needs a board."""
    puzzle = load(source, **options)
    if not isinstance(puzzle, Puzzle):
        raise _no_board(source)
    return puzzle


def load_board(
    source: FilePath,
    *,
    block: Cells | None = None,
    invert: bool = False,
    problem: int | None = None,
    grid: str | Grid | None = None,
) -> Board:
    """The board alone, which may come without pieces."""
    draft = _open(source, problem)
    if not isinstance(draft, Draft):
        raise _no_board(source)
    return _changed(_board_and_pieces(draft, source, None, grid)[0], invert, block)


def load_pieces(spec: Pieces, grid: str | Grid | None = None) -> tuple[Piece, ...]:
    """The pieces of a `SPEC`. Drawings that name no grid are read on `grid`."""
    if isinstance(spec, str | os.PathLike):
        return tuple(read_spec(os.fspath(spec), grid_named(grid) if grid else None))
    return checked_pieces(spec)


def _name(source: FilePath) -> str:
    return source_name(source) if is_file(source) else quoted(os.fspath(source))


def _no_board(source: FilePath) -> PuzzleError:
    return PuzzleError(f"{_name(source)} is DLX text, with no board: count or solve it")


def _open(source: FilePath, problem: int | None) -> "Draft | CoverProblem":
    if not isinstance(source, str | os.PathLike):
        raise PuzzleError(f"a puzzle is named by text or a path, not {type(source).__name__}")
    text = os.fspath(source)
    if is_file(source) or not isinstance(source, str):
        return read_file(source, spec_reader(source), problem)
    puzzles = catalogue_files("puzzle")
    if found := find_name(text.strip(), puzzles):
        return read_file(puzzles[found], spec_reader(puzzles[found]), problem)
    if not text.strip():
        raise PuzzleError("the board is empty")
    if "\n" in text:
        with within("the text"):
            content = read_content(plain_newlines(text), "", read_spec, problem)
        return named(content, "the text") if isinstance(content, Draft) else content
    if (
        is_size(text)
        or (is_drawn(text) and ("#" in text or not os.path.isdir(text)))
        or "#" in text
    ):
        if problem not in (None, 1):
            raise PuzzleError("--problem picks a problem of a BurrTools file")
        return named(drawn(text), quoted(text))
    raise _unknown(text)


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


def _board_and_pieces(
    draft: Draft, source: FilePath, pieces: Pieces | None, asked: str | Grid | None
) -> tuple[Board, Sequence[Piece]]:
    if draft.board is None:
        raise PuzzleError(f"{_name(source)} has no board; a file of pieces goes after --pieces")
    grid = grid_named(asked) if asked else draft.grid
    if draft.grid and grid is not draft.grid and {grid, draft.grid} != {SQUARE, CUBE}:
        raise PuzzleError(f"{_name(source)} is on the {draft.grid.name} grid; leave out --grid")
    if pieces is not None:
        chosen: Sequence[Piece] = load_pieces(pieces, grid)
    else:
        chosen = draft.pieces(grid) if draft.pieces and not draft.plain else ()
    if grid is None:
        grid = next((p.grid for p in chosen if p.grid not in (None, SQUARE, CUBE)), None)
    return draft.board(None if grid is SQUARE and not asked else grid), chosen


def _changed(board: Board, invert: bool, block: Cells | None) -> Board:
    if invert:
        with within("--invert"):
            board = _inverted(board)
    if block is not None:
        with within("--block"):
            names = (
                block.replace(";", ",").replace(",", " ").split()
                if isinstance(block, str)
                else block
            )
            board = board.without([cell for name in names for cell in _cells_named(name, board)])
    return board


def _inverted(board: Board) -> Board:
    rows, columns, layers = board.extent
    required = set(board.cells) - board.optional
    everywhere = product(range(rows), range(columns), range(layers))
    if len(required) == rows * columns * layers:
        raise PuzzleError("the board has no gaps to turn into cells")
    return Board(
        (cell for cell in everywhere if cell not in required),
        grid=board.grid,
        optional=board.optional,
        labels={cell: text for cell, text in board.labels.items() if cell not in required},
        cell_colors={cell: c for cell, c in board.cell_colors.items() if cell not in required},
        extent=board.extent,
    )


def _cells_named(name: str | int | Iterable[int], board: Board) -> list[Cell]:
    """Every cell with that label, or else the one with that spreadsheet name."""
    if not isinstance(name, str | int):
        return [as_cell(name)]
    name = str(name)
    if label := find_name(name, set(board.labels.values())):
        return [cell for cell, text in board.labels.items() if text == label]
    if cell := named_cell(name):
        return [cell]
    advice = f"name a cell by column and row, such as {cell_name(board.cells[0])}"
    if board.labels:
        advice = suggestion(name, board.labels.values())
    raise PuzzleError(f"no cell is called {quoted(name)}; {advice}")


def add_given(puzzle: Puzzle, given: "FilePath | Solution | Iterable[Placement]") -> Puzzle:
    """The puzzle with these pieces placed too, after those that it has placed already."""
    from tiling.formats.givens import read_givens, with_givens

    if not isinstance(given, str | os.PathLike):
        return with_givens(puzzle, getattr(given, "placements", given))
    if isinstance(given, str) and not is_file(given) and _is_position(given, puzzle):
        text, name = given, "--given"
    else:
        text, name = read_text(given), source_name(given)
    with within(name):
        return with_givens(puzzle, read_givens(text, puzzle))


def _is_position(text: str, puzzle: Puzzle) -> bool:
    """Whether text that names no file is a drawing of givens, rather than a mistyped path."""
    known = set("".join(piece.name for piece in puzzle.pieces).casefold())
    strays = "".join(c for c in text if c.casefold() not in known and c not in ":23456789")
    has_suffix = os.path.splitext(text)[1].lower() in (".txt", ".csv", ".tsv")
    return "\n" in text or (not has_suffix and (is_drawn(strays) or ".." in text.lstrip("./")))
