"""`--invert` and `--block`."""

import re
from collections.abc import Iterable
from itertools import product

from tiling.common.errors import PuzzleError
from tiling.common.text import find_name, quoted, suggestion
from tiling.model.board import Board
from tiling.model.grid import Cell
from tiling.model.notation import as_cell, cell_name, named_cell

Cells = str | Iterable[str | int | Iterable[int]]


def blocked(board: Board, cells: Cells) -> Board:
    """The board without the cells that are named, by label, as on a spreadsheet or by numbers."""
    names = re.findall(r"[^,;\s]+", cells) if isinstance(cells, str) else cells
    return board.without([cell for name in names for cell in _cells_named(name, board)])


def inverted(board: Board) -> Board:
    """Gaps become cells and cells gaps, within the drawing. Optional cells stay."""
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
