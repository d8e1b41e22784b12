"""Loading a puzzle, in three steps.

1. Resolve: find the text that a source stands for: a file, a catalogue entry, or itself.
2. Recognise: tell the format from the text, and parse it to a `ParsedFile` (`recognise.py`).
3. Build: read the board and the pieces on one grid, and apply the changes that were asked for.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date as Date
from itertools import product
from typing import Any, NamedTuple

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notes import gathered, note
from tiling.common.reading import (
    FilePath,
    is_file,
    is_folder,
    plain_newlines,
    read_text,
    source_name,
)
from tiling.common.text import find_name, quoted, suggestion, within
from tiling.formats import toml_shapes
from tiling.formats.catalogue import FOLDERS, catalogue_files, read_entry
from tiling.formats.generated import Family
from tiling.formats.pieces import read_piece_file
from tiling.formats.recognise import ParsedFile, parse_file, unless_foreign
from tiling.formats.specs import (
    SetFile,
    find_set,
    is_inline_json,
    pick,
    repeated,
    split_spec,
    with_unique_names,
)
from tiling.formats.toml import TomlTable
from tiling.model.board import Board, Cells, cells_named
from tiling.model.cover_problem import CoverProblem
from tiling.model.drawings import is_drawn, is_size, read_board_drawing
from tiling.model.grid import CUBE, SQUARE, Cell, Grid, grid_named
from tiling.model.piece import Piece
from tiling.model.puzzle import Placement, Puzzle, checked_pieces
from tiling.model.shapes import Shape
from tiling.model.solution import Solution

Pieces = FilePath | Iterable[Piece]
Given = FilePath | Solution | Iterable[Placement]
Source = FilePath | Board | Shape

_MOST_NESTED_FILES = 8  # a longer chain of files that name each other's pieces is taken for a loop
_COMMAND_FOR = {"sliding": "tiling slide", "sokoban": "tiling sokoban"}


class LoadRequest(NamedTuple):
    """The arguments of `load`: a source, and the changes to make to the puzzle in it."""

    source: Source
    pieces: Pieces | None = None
    flip: bool = True
    rotate: bool = True
    given: Given | None = None
    block: Cells | None = None
    invert: bool = False
    problem: int | None = None
    grid: str | Grid | None = None
    fit: bool = False
    date: Date | str | None = None
    matrix: bool = False

    @property
    def name(self) -> str:
        """What a message calls the source."""
        if not isinstance(self.source, str | os.PathLike):
            return "the board"
        return source_name(self.source) if is_file(self.source) else quoted(os.fspath(self.source))


def load(
    source: Source,
    *,
    pieces: Pieces | None = None,
    flip: bool = True,
    rotate: bool = True,
    given: Given | None = None,
    block: Cells | None = None,
    invert: bool = False,
    problem: int | None = None,
    grid: str | Grid | None = None,
    fit: bool = False,
    date: Date | str | None = None,
    matrix: bool = False,
) -> Puzzle | CoverProblem:
    """The puzzle in a catalogue name, a size, a file, a drawing, or `-` for standard input.

    The source may also be a `Board`, or any shape that makes one. The
    keywords are the command's options. DLX text or a `matrix` gives a problem without a board,
    which `count` and `solutions` take. Notes on how the input was read are warnings.
    """
    request = LoadRequest(
        source, pieces, flip, rotate, given, block, invert, problem, grid, fit, date, matrix
    )
    return load_request(request)


def load_request(request: LoadRequest) -> Puzzle | CoverProblem:
    """As `load`."""
    with gathered() as notes:
        loaded = _build(_open(request), request)
    if not notes:
        return loaded
    if isinstance(loaded, Puzzle):
        return loaded.replace(notes=notes)
    return replace(loaded, notes=tuple(notes))


def load_puzzle(source: FilePath, **changes: Any) -> Puzzle:
    """As `load`, for work that needs a board."""
    return require_board(load(source, **changes), source)


def require_board(loaded: Puzzle | CoverProblem, source: FilePath) -> Puzzle:
    """The puzzle as it is; DLX text is refused."""
    if isinstance(loaded, CoverProblem):
        name = LoadRequest(source).name
        raise PuzzleError(f"{name} is DLX text, with no board: count or solve it")
    return loaded


def load_any(request: LoadRequest) -> Puzzle | CoverProblem | Board | Sequence[Piece]:
    """As `load_request`; but a board alone, or a set of pieces alone, is returned as it is."""
    with gathered():
        return _build_any(_open(request), request)


def _build_any(
    parsed: ParsedFile, request: LoadRequest
) -> Puzzle | CoverProblem | Board | Sequence[Piece]:
    if parsed.cover_problem is None and request.pieces is None and request.given is None:
        if parsed.board is None and parsed.pieces:
            return _restricted(_pieces(parsed, parsed.grid), request.flip, request.rotate)
        only_board = (
            not (parsed.pieces or parsed.givens or parsed.groups) and parsed.max_open is None
        )
        if only_board or parsed.either:
            if request.date is not None:
                raise PuzzleError("--date needs a whole puzzle; name some pieces with --pieces")
            board = _board_and_pieces(parsed, request)[0]
            board = board.with_optional(board.cells) if request.fit else board
            with within("--block"):
                return board.blocking(cells_named(request.block or (), board))
    return _build(parsed, request)


def load_pieces(
    spec: Pieces, grid: str | Grid | None = None, *, flip: bool = True, rotate: bool = True
) -> tuple[Piece, ...]:
    """The pieces of a `SPEC`. Drawings that name no grid are read on `grid`."""
    if isinstance(spec, str | os.PathLike):
        with gathered():
            pieces = _read_spec(os.fspath(spec), grid_named(grid) if grid else None)
        return _restricted(pieces, flip, rotate)
    return _restricted(checked_pieces(spec), flip, rotate)


# Resolve


def _open(request: LoadRequest) -> ParsedFile:
    """The source, resolved and recognised."""
    source = request.source
    if isinstance(source, Puzzle):
        raise PuzzleError("this is a Puzzle already; change it with `replace`, or load its `board`")
    if not isinstance(source, str | os.PathLike):
        board = source if isinstance(source, Board) else Board(source, grid=request.grid)
        return ParsedFile(request.name, board, grid=None if board.grid is SQUARE else board.grid)
    text, name, path = _resolve(source)
    if request.matrix:
        from tiling.formats.dlx import read_matrix  # start-up: a rare format

        with within(name):
            return ParsedFile(name, cover_problem=read_matrix(text))
    return parse_file(text, name, () if path is None else (path,), request.problem)


def _resolve(source: FilePath) -> tuple[str, str, str | None]:
    """The text, its name in messages, and its path. A file wins over a name in the catalogue."""
    if not isinstance(source, str) or is_file(source):
        return read_text(source), source_name(source), os.fspath(source)
    puzzles = catalogue_files("puzzle")
    if found := find_name(source.strip(), puzzles):
        return read_entry(puzzles[found]), source_name(puzzles[found]), puzzles[found]
    if not source.strip():
        raise PuzzleError("the board is empty")
    if "\n" in source:
        return plain_newlines(source), "the text", None
    drawn = "#" in source or (is_drawn(source) and not is_folder(source))
    if drawn or is_size(source) or is_inline_json(source):
        return source, quoted(source), None
    raise _unknown_source(source)


def _unknown_source(name: str) -> PuzzleError:
    if is_folder(name):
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


# Build


def _build(parsed: ParsedFile, request: LoadRequest) -> Puzzle | CoverProblem:
    """The puzzle that the request makes of a file."""
    if parsed.cover_problem is not None:
        if request != LoadRequest(request.source, problem=request.problem, matrix=request.matrix):
            raise PuzzleError(f"{request.name} is DLX text, with no board or pieces to change")
        return parsed.cover_problem
    board, pieces = _board_and_pieces(parsed, request)
    if not pieces:
        numbers = isinstance(parsed.board, str) and re.search(
            r"[01][\s,;]*[01]\s*\Z", parsed.board[-99:]
        )
        raise PuzzleError(
            f"{request.name} has no pieces; name some, as in --pieces pentominoes "
            "(`tiling list` shows the sets)"
            + (", or read it as an exact cover matrix with --matrix" if numbers else "")
        )
    pieces = _restricted(pieces, request.flip, request.rotate)
    with within(parsed.name):
        groups = _groups(parsed.groups, board) if parsed.groups else None
    puzzle = Puzzle(board, pieces, max_open=parsed.max_open, title=parsed.title, groups=groups)
    puzzle = _with_open_cells(puzzle, request)
    if parsed.givens is None and request.given is None:
        return puzzle
    from tiling.formats.givens import read_givens, with_givens  # start-up: few puzzles have any

    if parsed.givens is not None:
        with within(parsed.name), parsed.givens.reading("given"):
            placements = read_givens(parsed.givens.drawing("given") or "", puzzle)
        puzzle = puzzle.replace(givens=placements)
    return puzzle if request.given is None else with_givens(puzzle, request.given)


def _board_and_pieces(parsed: ParsedFile, request: LoadRequest) -> tuple[Board, Sequence[Piece]]:
    """Both on one grid: that of the request, of the file, or else of the pieces."""
    if parsed.board is None:
        raise PuzzleError(f"{request.name} has no board; a file of pieces goes after --pieces")
    grid = grid_named(request.grid) if request.grid else parsed.grid
    if parsed.grid and grid is not parsed.grid and {grid, parsed.grid} != {SQUARE, CUBE}:
        raise PuzzleError(f"{request.name} is on the {parsed.grid.name} grid; leave out --grid")
    has_pieces = parsed.pieces is not None and not parsed.either
    if request.pieces is None:
        pieces = _pieces(parsed, grid) if has_pieces else ()
        grid = grid or _grid_of(pieces)
    else:
        pieces = load_pieces(request.pieces, grid)
        if grid is None and _grid_of(pieces):
            # Other pieces do not move a finished puzzle to another grid.
            grid = _grid_of(_pieces(parsed, None) if has_pieces else pieces)
    with within(parsed.name):
        # Square is the default, so a drawing with layers may still be read as cubes.
        board = _board(parsed.board, None if grid is SQUARE and not request.grid else grid)
        if not (request.invert or isinstance(parsed.board, Board)) and _is_framed(board):
            note("gaps surround the cells on every side; if they are the cells, say --invert")
    if request.invert:
        with within("--invert"):
            board = _inverted(board)
    return board, pieces


def _is_framed(board: Board) -> bool:
    """Whether the first and last rows and columns of its drawing are all gaps."""
    axes = zip(zip(*board.cells, strict=True), board.extent[:2], strict=False)
    return all(min(axis) > 0 and max(axis) < size - 1 for axis, size in axes)


def _grid_of(pieces: Sequence[Piece]) -> Grid | None:
    """The grid that a board must be read on to take these pieces, if it is not the usual one."""
    return next((piece.grid for piece in pieces if piece.grid not in (None, SQUARE, CUBE)), None)


def _board(part: Board | TomlTable | str, grid: Grid | None) -> Board:
    if isinstance(part, Board):
        return part.on_grid(grid or part.grid)
    if isinstance(part, TomlTable):
        return toml_shapes.read_board(part, grid)
    with unless_foreign(part):
        return Board(read_board_drawing(part, grid))


def _pieces(parsed: ParsedFile, grid: Grid | None) -> Sequence[Piece]:
    part = parsed.pieces
    with within(parsed.name):
        if isinstance(part, str):
            with unless_foreign(part):
                return read_piece_file(part, grid)
        if not isinstance(part, TomlTable):
            return part or ()
        if not isinstance(spec := part.raw("pieces"), str):
            return toml_shapes.read_pieces(part, grid)
        with part.reading("pieces"):
            return _read_spec(spec, grid, parsed.paths)


def _read_spec(spec: str, grid: Grid | None, paths: tuple[str, ...] = ()) -> list[Piece]:
    """The pieces of `SET[:NAMES][=COUNT],...`, as written in the last of `paths`, if any."""
    folder = os.path.dirname(paths[-1]) if paths else ""
    sets: dict[str, Sequence[Piece]] = {}
    picked: dict[tuple[str, str], Piece] = {}
    for name, names, copies in split_spec(spec, folder):
        file = find_set(name, folder, paths)
        origin = os.path.realpath(file.path) if isinstance(file, SetFile) else name
        if origin not in sets:
            sets[origin] = _read_set(name, file, grid, paths)
        chosen = sets[origin] if names is None else pick(names, sets[origin], name)
        times = Counter(piece.name for piece in chosen)
        for piece in {piece.name: piece for piece in chosen}.values():
            if (origin, piece.name) in picked:
                raise PuzzleError(
                    f"piece {piece.name} of {name} is picked twice; "
                    f"pick it once, with a count such as {name}:{piece.name}=2"
                )
            counted = piece if copies is None else piece.replace(count=copies)
            picked[origin, piece.name] = repeated(counted, times[piece.name])
        limits.PIECES.check(len(picked))
    return with_unique_names(list(picked.values()))


def _read_set(
    name: str, file: SetFile | Family | None, grid: Grid | None, paths: tuple[str, ...]
) -> Sequence[Piece]:
    """The pieces in a file; with no file, the name is itself their drawing."""
    if isinstance(file, Family):
        from tiling.model.polyforms import polyforms  # start-up: most sets are in files

        return polyforms(file.grid, file.size, file.one_sided)
    if file is None:
        parsed = parse_file(name, quoted(name), (), for_pieces=True)
    elif len(paths) > _MOST_NESTED_FILES or file.is_among(paths):
        raise PuzzleError(f"{source_name(file.path)} takes its pieces from itself")
    else:
        text = read_entry(file.path) if file.in_catalogue else read_text(file.path)
        parsed = parse_file(text, source_name(file.path), (*paths, file.path), for_pieces=True)
    if parsed.pieces is None:
        raise PuzzleError(f"{source_name(name)} has no pieces")
    return _pieces(parsed, parsed.grid or grid)


def _restricted(pieces: Sequence[Piece], flip: bool, rotate: bool) -> tuple[Piece, ...]:
    """The pieces, turning no more freely than `flip` and `rotate` allow."""
    if flip and rotate:
        return tuple(pieces)
    return tuple(p.replace(flip=p.flip and flip, rotate=p.rotate and rotate) for p in pieces)


def _groups(table: TomlTable, board: Board) -> dict[str, list[Cell]]:
    """The table `[groups]`: under each name, cells as `--block` names them."""
    limits.GROUPS.check(len(table.values))
    groups = {}
    for name, listed in table.values.items():
        with table.reading(name):
            if not isinstance(listed, str | list):
                raise PuzzleError(f'group {name} lists labels or cells, as in ["Jan", "B2"]')
            groups[name] = cells_named(listed, board)
    return groups


def _with_open_cells(puzzle: Puzzle, request: LoadRequest) -> Puzzle:
    """The puzzle after `date`, `block` and `fit`."""
    if request.date is not None:
        from tiling.model.calendar import on_date  # start-up: few puzzles are calendars

        with within("--date"):
            puzzle = on_date(puzzle, request.date)
    if request.block is not None:
        with within("--block"):
            puzzle = puzzle.blocking(cells_named(request.block, puzzle.board))
    return puzzle.fitting() if request.fit else puzzle


def _inverted(board: Board) -> Board:
    """The board with cells and gaps swapped, within the drawing. Optional cells stay."""
    rows, columns, layers = board.extent
    required = set(board.cells) - board.optional
    everywhere = product(range(rows), range(columns), range(layers))
    if len(required) == rows * columns * layers:
        raise PuzzleError("the board has no gaps to turn into cells")
    return Board.from_cells(
        (cell for cell in everywhere if cell not in required),
        grid=board.grid,
        optional=board.optional,
        labels={cell: text for cell, text in board.labels.items() if cell not in required},
        cell_colors={cell: c for cell, c in board.cell_colors.items() if cell not in required},
        extent=board.extent,
    )
