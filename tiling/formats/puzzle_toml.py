"""Reads our own TOML: a puzzle, or a set of pieces."""

from collections.abc import Callable, Sequence
from functools import partial

from tiling.formats.draft import Draft
from tiling.formats.drawings import is_size, read_drawing, read_shape, read_size
from tiling.formats.layout import EMPTY, lines_of, read_layout
from tiling.formats.messages import at_line
from tiling.formats.toml_tables import Table
from tiling.model import limits
from tiling.model.board import Board
from tiling.model.errors import PuzzleError
from tiling.model.grid import Cell, Grid, grid_named
from tiling.model.notation import cell_name, extent_of
from tiling.model.piece import Copies, Piece, check_color
from tiling.model.puzzle import Placement, Puzzle

FORMAT = 1
KEYS = (
    *("format", "title", "description", "grid", "board", "pieces"),
    *("labels", "cell_colors", "max_open", "given"),
)
PIECE_KEYS = ("shape", "count", "flip", "rotate", "color", "cell_colors")

SpecReader = Callable[[str, Grid | None], Sequence[Piece]]


def check_format(table: Table) -> None:
    """Refuse a file from a later release, before its new keys are called unknown."""
    version = table.get("format", int)
    if version not in (None, FORMAT):
        raise table.error(
            "format", f"this release reads format {FORMAT}, not {version}; try a newer tiling"
        )


def read_puzzle_toml(table: Table, read_spec: SpecReader) -> Draft:
    """`read_spec` finds the pieces that the short form of `pieces` names."""
    check_format(table)
    if "slide" in table:
        raise PuzzleError("it is a sliding puzzle; use `tiling slide`")
    table.allow(KEYS)
    table.get("description", str)
    if (max_open := table.get("max_open", int)) is not None and max_open < 0:
        raise table.error("max_open", f"max_open is 0 or more, not {max_open}")
    name = table.get("grid", str)
    with table.reading("grid"):
        grid = None if name is None else grid_named(name.strip())
    return Draft(
        board=partial(_board, table) if "board" in table else None,
        pieces=partial(_pieces, table, read_spec) if table.raw("pieces") else None,
        givens=partial(_givens, table) if (table.drawing("given") or "").strip() else None,
        grid=grid,
        max_open=max_open,
        title=table.get("title", str) or "",
    )


def _board(table: Table, grid: Grid | None) -> Board:
    text = table.drawing("board") or ""
    with table.reading("board"):
        drawing = read_size(text, grid) if is_size(text) else read_drawing(text, grid)
        board = drawing.board()
    if "labels" not in table and "cell_colors" not in table:
        return board
    labels = _overlay(table, "labels", board.cells, board.grid, drawing.shift)
    colors = _overlay(table, "cell_colors", board.cells, board.grid, drawing.shift)
    return Board(
        board.cells,
        grid=board.grid,
        optional=board.optional,
        labels=labels,
        cell_colors={cell: word.casefold().split("+") for cell, word in colors.items()},
        extent=board.extent,
    )


def _overlay(
    table: Table, key: str, cells: Sequence[Cell], grid: Grid | None, shift: int
) -> dict[Cell, str]:
    """A second drawing over a shape, with a character or a word for a cell, and . for none."""
    if (text := table.drawing(key)) is None:
        return {}
    with table.reading(key):
        lines = lines_of(text)
        rows = [row for line in lines for row in line.text.replace("|", "/").split("/")]
        words = extent_of(cells)[1] - shift == 1 or any(
            len(row.replace(",", " ").replace(";", " ").split()) > 1 for row in rows
        )
        layout = read_layout(lines, grid, words=words)
        present, overlay = set(cells), {}
        for (row, column, layer), word in layout.marks.items():
            cell = row, column + shift, layer
            if word in (".", EMPTY):
                continue
            if cell not in present:
                cause = f"{key} marks {cell_name(cell)}, which is not a cell; draw gaps as dots"
                raise at_line(layout.line_of(cell), cause)
            limits.NAME_LENGTH.check(len(word))
            overlay[cell] = word
        return overlay


def _pieces(table: Table, read_spec: SpecReader, grid: Grid | None) -> Sequence[Piece]:
    if isinstance(spec := table.raw("pieces"), str):
        with table.reading("pieces"):
            return read_spec(spec, grid)
    if not isinstance(spec, dict):
        raise table.error("pieces", 'pieces is a table of names and shapes, or like "pentominoes"')
    limits.PIECES.check(len(spec))
    entries, pieces, cells = table.table("pieces"), [], 0
    for name in spec:
        pieces.append(_piece(entries, name, grid))
        limits.PIECE_CELLS.check(cells := cells + len(pieces[-1].cells))
    return pieces


def _piece(entries: Table, name: str, grid: Grid | None) -> Piece:
    if isinstance(entries.values[name], dict):
        details = entries.table(name)
        details.allow(PIECE_KEYS)
        home, key = details, "shape"
    elif name.casefold() in KEYS:
        raise entries.error(name, f"{name} stands in [pieces]; move it above that line")
    elif isinstance(entries.values[name], str | list):
        details, home, key = Table({}, ""), entries, name
    else:
        raise entries.error(name, f'piece {name} is a drawing in quotes, such as "###/#.."')
    text = home.drawing(key)
    if text is None:
        raise entries.error(name, f"piece {name} has no shape")
    with home.reading(key):
        drawing = read_size(text, grid) if is_size(text) else read_shape(lines_of(text), grid)
        cells = drawing.piece_cells(name)
    colors = _overlay(details, "cell_colors", cells, drawing.grid, drawing.shift)
    if any("+" in word for word in colors.values()):
        raise details.error(
            "cell_colors", "a piece's cell has one colour; a board's allows several"
        )
    with details.reading("count"):
        copies = Copies.parse(details.raw("count") if "count" in details else 1)
    flip, rotate = (details.get(key, bool) is not False for key in ("flip", "rotate"))
    if (color := details.get("color", str)) is not None:
        with details.reading("color"):
            check_color(name, color)
    with entries.reading(name):
        return Piece(
            name,
            cells,
            copies,
            flip=flip,
            rotate=rotate,
            color=color,
            grid=drawing.grid,
            cell_colors={cell: word.casefold() for cell, word in colors.items()},
        )


def _givens(table: Table, puzzle: Puzzle) -> list[Placement]:
    from tiling.formats.givens import read_givens

    text = table.drawing("given") or ""
    with table.reading("given"):
        return read_givens(text, puzzle)
