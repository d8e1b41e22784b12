"""A rectangle of terminal characters, each with its colours."""

import unicodedata
from collections.abc import Mapping
from typing import Self

from tiling.common.text import printable
from tiling.model.grid import Cell
from tiling.model.piece import RGB

Style = tuple[RGB | None, RGB | None, bool]  # colour, background, bold; None is the terminal's own
Glyph = tuple[str, Style]  # the second column of a wide character holds ""

PLAIN: Style = (None, None, False)
BLANK: Glyph = (" ", PLAIN)


def columns_of(text: str) -> list[str]:
    """What each terminal column of one line of text holds, with control characters removed."""
    text = printable(text).replace("\n", " ")
    if text.isascii():
        return list(text)
    columns = []
    for character in unicodedata.normalize("NFC", text):
        if unicodedata.category(character) not in ("Mn", "Me"):
            columns.append(character)
            if unicodedata.east_asian_width(character) in "WF":
                columns.append("")
        elif columns:
            columns[-1 if columns[-1] else -2] += character
    return columns


def text_width(text: str) -> int:
    """How many columns the text takes."""
    return len(columns_of(text))


def clipped(text: str, width: int) -> str:
    """As much of the text as fits."""
    columns = columns_of(text)
    if len(columns) > width > 0 and not columns[width]:
        width -= 1
    return "".join(columns[: max(width, 0)])


def shortened(text: str, width: int) -> str:
    """As `clipped`, but it shows that something is missing."""
    return text if text_width(text) <= width else clipped(text, width - 3).rstrip() + "..."


class Canvas:
    """Whatever is drawn past an edge is dropped."""

    def __init__(self, rows: int, columns: int) -> None:
        self.rows, self.columns = rows, columns
        self.lines: list[list[Glyph]] = [[BLANK] * columns for _ in range(rows)]
        # For each scene drawn here: its top row, its left column and the cell at each position.
        self.scenes: list[tuple[int, int, Mapping[tuple[int, int], Cell]]] = []

    @classmethod
    def of(cls, lines: list[list[Glyph]]) -> Self:
        """From lines of equal length."""
        canvas = cls(0, len(lines[0]))
        canvas.rows, canvas.lines = len(lines), lines
        return canvas

    def write(
        self,
        row: int,
        column: int,
        text: str,
        color: RGB | None = None,
        background: RGB | None = None,
        bold: bool = False,
    ) -> int:
        """Put one line of text; returns the column after it."""
        style = (color, background, bold)
        glyphs = [(character, style) for character in columns_of(text)]
        self._put(row, column, glyphs)
        return column + len(glyphs)

    def centre(self, row: int, text: str, color: RGB | None = None, bold: bool = False) -> None:
        """Put one line of text in the middle of a row."""
        self.write(row, max(0, (self.columns - text_width(text)) // 2), text, color, bold=bold)

    def paste(self, row: int, column: int, other: "Canvas") -> None:
        """Copy another canvas, with its top left corner here."""
        for offset, line in enumerate(other.lines):
            self._put(row + offset, column, line)
        self.scenes += [(top + row, left + column, cells) for top, left, cells in other.scenes]

    def cell_at(self, row: int, column: int) -> Cell | None:
        """The cell of a scene that is drawn at this position."""
        for top, left, cells in reversed(self.scenes):
            if (cell := cells.get((row - top, column - left))) is not None:
                return cell
        return None

    def _put(self, row: int, column: int, glyphs: list[Glyph]) -> None:
        start, end = max(column, 0), min(column + len(glyphs), self.columns)
        if not 0 <= row < self.rows or start >= end:
            return
        line = self.lines[row]
        # Half a wide character cannot be shown, whether it is old or new.
        if start and not line[start][0]:
            line[start - 1] = BLANK
        if end < self.columns and not line[end][0]:
            line[end] = BLANK
        line[start:end] = glyphs[start - column : end - column]
        if not line[start][0]:
            line[start] = BLANK
        if end - column < len(glyphs) and not glyphs[end - column][0]:
            line[end - 1] = BLANK
