"""XSB, the notation for boards: a character for each cell.

A hexagon takes two columns of text, so its marks lie like the black squares of a chessboard.
"""

from collections.abc import Mapping
from typing import NamedTuple

from tiling.common.errors import PuzzleError
from tiling.motion.sokoban.board import LONGEST_SIDE, Board
from tiling.motion.sokoban.run_lengths import compress, expand
from tiling.motion.sokoban.tessellations import Cell, place, tessellation_named

LONGEST = (2 * LONGEST_SIDE + 1) * LONGEST_SIDE  # the largest board of hexagons, as text
SPELLINGS = str.maketrans("WpPbB_\N{NO-BREAK SPACE}", "#@+$*- ")


class Contents(NamedTuple):
    """What is on one cell."""

    wall: bool = False
    box: bool = False
    goal: bool = False
    pusher: bool = False


CONTENTS = {
    "#": Contents(wall=True),
    "@": Contents(pusher=True),
    "+": Contents(pusher=True, goal=True),
    "$": Contents(box=True),
    "*": Contents(box=True, goal=True),
    ".": Contents(goal=True),
}
SYMBOLS = {contents: symbol for symbol, contents in CONTENTS.items()} | {Contents(): " "}


def read_xsb(text: str, grid: str) -> tuple[Board, dict[Cell, Contents]]:
    """The board, and its cells that are not bare floor, in reading order."""
    tessellation = tessellation_named(grid)
    rows = _rows(text)
    indent = min(len(row) - len(row.lstrip(" ")) for row in rows if row)
    if tessellation.checkered:
        indent -= indent % 2  # an odd shift would change the shape of every cell
    marks = {}
    for row, line in enumerate(rows):
        for column, symbol in enumerate(line[indent:]):
            if symbol in CONTENTS:
                marks[row, column] = CONTENTS[symbol]
            elif symbol not in " -":
                raise PuzzleError(f"{symbol!r} at {place((row, column))} is none of # @ + $ * . -")
    columns = max(map(len, rows)) - indent
    if tessellation.name == "hex":
        marks, columns = _hexagons(marks, columns)
    walls = [cell for cell, contents in marks.items() if contents.wall]
    return Board(len(rows), columns, walls, grid), marks


def _rows(text: str) -> list[str]:
    """The rows, with run lengths written out and one spelling for each symbol."""
    lines = [line.rstrip().removesuffix("|") for line in text.splitlines()]
    text = expand("|".join(lines).strip("|"), LONGEST).translate(SPELLINGS)
    if not text.strip("| "):
        raise PuzzleError("the board is empty")
    return [row.rstrip(" ") for row in text.removesuffix("|").split("|")]


def _hexagons(marks: dict[Cell, Contents], width: int) -> tuple[dict[Cell, Contents], int]:
    """From columns of text to cells. A board with its even rows indented gains a column."""
    shift = sum(next(iter(marks), (0, 0))) % 2
    for row, column in marks:
        if (row + column + shift) % 2:
            raise PuzzleError(
                f"the mark at {place((row, column))} lies between two hexagons: "
                "each takes two columns, and every second row is indented by one"
            )
    cells = {(row, (column + shift) // 2): contents for (row, column), contents in marks.items()}
    return cells, (width + shift + 1) // 2


def write_xsb(board: Board, marks: Mapping[Cell, Contents], *, run_lengths: bool) -> str:
    """The inverse of `read_xsb`. Floor is `-` where spaces would get lost."""
    rows = [
        "".join(SYMBOLS[marks.get((row, column), Contents())] for column in range(board.columns))
        for row in range(board.rows)
    ]
    framed = all("#" in row for row in rows) and all(
        any(row[edge] != " " for row in rows) for edge in (0, -1)
    )
    if board.grid == "hex":
        rows = [(" " * (i % 2) + " ".join(row)).ljust(2 * len(row)) for i, row in enumerate(rows)]
    if framed:
        rows = [row.rstrip() for row in rows]
    if run_lengths:
        return "|".join(compress(row.replace(" ", "-")) for row in rows)
    return "\n".join(row if framed else row.replace(" ", "-") for row in rows)
