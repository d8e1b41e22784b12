"""The TOML files of James Zingel's gyndlf/lonpos, in whose boards `0` is a cell and `1` a wall."""

import re

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.text import quoted
from tiling.formats.pieces import letters
from tiling.formats.toml import TomlTable
from tiling.geometry.board import Board
from tiling.geometry.piece import Piece
from tiling.shapes.layout import Line, lines_of

KEYS = ("name", "desc", "version", "board", "pieces")


def read_gyndlf(table: TomlTable) -> tuple[Board | None, list[Piece], str]:
    """The board, the pieces and the title. Each entry of `pieces` is a piece: A, B and so on."""
    entries = table.raw("pieces")
    if not all(isinstance(entry, str) and re.fullmatch(r"[0-9;\s]*", entry) for entry in entries):
        raise table.error(
            "pieces",
            'a list of pieces is gyndlf/lonpos\'s form, drawn as "111;01"; '
            'otherwise write a [pieces] table, with lines such as T = "###/.#."',
        )
    if not entries:
        raise table.error("pieces", "the list of pieces is empty")
    table.allow(KEYS)
    limits.PIECES.check(len(entries))
    limits.PIECE_CELLS.check(sum(entry.count("1") for entry in entries))
    with table.reading("pieces"):
        pieces = [_piece(name, entry) for entry, name in zip(entries, letters(set()), strict=False)]
    text = table.get("board", str)
    with table.reading("board"):
        board = None if text is None else _board(text)
    return board, pieces, table.get("name", str) or ""


def _rows(text: str, marks: str) -> list[str]:
    """The rows, padded with 0 to one length."""
    limits.ROWS.check(text.count(";"))
    rows = [
        Line(number, row.strip())
        for number, line in lines_of(text)
        for row in line.strip().removesuffix(";").split(";")
    ]
    filled = [index for index, row in enumerate(rows) if not row.blank]
    rows = rows[filled[0] : filled[-1] + 1] if filled else []
    for number, row in rows:
        if not row:
            raise PuzzleError(
                "an empty row could be a row of 0 or nothing; write 0, or delete it", number
            )
        if stray := row.lstrip(marks)[:1]:
            raise PuzzleError(f"{quoted(stray)} is not one of {', '.join(marks)}", number)
    width = max((len(row.text) for row in rows), default=0)
    limits.POSITIONS.check(width * len(rows))
    return [row.text.ljust(width, "0") for row in rows]


def _board(text: str) -> Board:
    return Board("/".join(_rows(text, "01?")).translate(str.maketrans("01", "#.")))


def _piece(name: str, text: str) -> Piece:
    try:
        rows = _rows(text, "01")
    except PuzzleError as error:
        raise PuzzleError(f"piece {quoted(text)}: {error.remark.cause}") from None
    return Piece.from_cells(
        name, [(r, m.start()) for r, row in enumerate(rows) for m in re.finditer("1", row)]
    )
