"""XSB, the notation for boards, and LURD, the notation for moves.

XSB has a character for each cell. A hexagon takes two columns of text, so its marks lie like the
black squares of a chessboard.

In LURD a lower-case letter walks and a capital pushes. `[ur]` is a jump in reverse play, `{ur}`
leads from one pusher to another, and `*` marks where the player stopped. A *move* is one token.

Both may have run lengths: `3#2(-$)` stands for `###-$-$`.
"""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from tiling.common.errors import PuzzleError
from tiling.motion.sokoban.board import LONGEST_SIDE, Board, Cell, place, tessellation_named

LONGEST_XSB = (2 * LONGEST_SIDE + 1) * LONGEST_SIDE  # the largest board of hexagons, as text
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
    text = expand("|".join(lines).strip("|"), LONGEST_XSB).translate(SPELLINGS)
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


LONGEST_LURD = 1_000_000  # letters, with run lengths written out
MARK = "*"

_MOVE = re.compile(r"\[[a-z]*\]|\{[a-z]*\}|.")


def read_moves(text: str, grid: str = "square") -> list[str]:
    """The moves, with run lengths written out: `[u]2rU` gives `[u]`, `r`, `r`, `U`."""
    tessellation = tessellation_named(grid)
    letters = expand("".join(text.split()), LONGEST_LURD)
    for letter in dict.fromkeys(letters):
        if letter not in "[]{}*":
            tessellation.direction(letter)
    moves: list[str] = _MOVE.findall(letters)
    if stray := next((move for move in moves if move in ("[", "]", "{", "}")), None):
        raise PuzzleError(f"a `{stray}` has no partner; only lower-case directions go in brackets")
    if moves.count(MARK) > 1:
        raise PuzzleError(f"only one `{MARK}` can mark the current position")
    return moves


def write_moves(moves: Iterable[str], *, run_lengths: bool = False) -> str:
    """The inverse of `read_moves`."""
    text = "".join(moves)
    return compress(text) if run_lengths else text


DEEPEST_NESTING = 100  # groups within groups; each copies its contents once more

_TOKEN = re.compile(r"([0-9]*)([^0-9]|\Z)")


def expand(text: str, limit: int) -> str:
    """The text written out. It is refused before it grows beyond `limit` characters."""
    groups: list[tuple[int, list[str]]] = [(1, [])]  # each open group's count and contents
    length = 0
    for token in _TOKEN.finditer(text):
        digits, symbol = token.groups()
        if digits and symbol in ("", ")"):
            raise PuzzleError(f"the run length {digits[:20]} has nothing to repeat")
        count = _count(digits, limit)
        if symbol == "(":
            if len(groups) > DEEPEST_NESTING:
                raise PuzzleError(f"groups are nested more than {DEEPEST_NESTING} deep")
            groups.append((count, []))
            continue
        if symbol == ")":
            if len(groups) == 1:
                raise PuzzleError("a `)` closes no group")
            count, parts = groups.pop()
            symbol = "".join(parts)
            length -= len(symbol)
        length += count * len(symbol)
        if length > limit:
            raise _too_long(limit)
        groups[-1][1].append(symbol * count)
    if len(groups) > 1:
        raise PuzzleError("a `(` is never closed")
    return "".join(groups[0][1])


def _count(digits: str, limit: int) -> int:
    if not digits:
        return 1
    if not (significant := digits.lstrip("0")):
        raise PuzzleError("a run length is 1 or more, not 0")
    if len(significant) > len(str(limit)):
        raise _too_long(limit)
    return int(significant)


def _too_long(limit: int) -> PuzzleError:
    return PuzzleError(f"written out, this is longer than the limit of {limit:,} characters")


def compress(text: str) -> str:
    """The text with a count before each run of like characters."""
    runs = ((symbol, len(list(run))) for symbol, run in groupby(text))
    return "".join(symbol if length == 1 else f"{length}{symbol}" for symbol, length in runs)
