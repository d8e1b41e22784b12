"""The canvas, a grid of coloured characters, and its encoding for a terminal.

The colour depth and the escape codes are worked out here and not by blessed: commands that only
print a board come through this file, and importing blessed would slow their start noticeably.
"""

import locale
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, Self, TextIO, TypeVar

from tiling.common.colors import RGB
from tiling.common.console import allow_escape_codes, is_terminal
from tiling.common.text import printable
from tiling.render import palette
from tiling.shapes.grid import Cell

Style = tuple[RGB | None, RGB | None, bool]  # colour, background, bold; None is the terminal's own
Glyph = tuple[str, Style]  # the second column of a wide character holds ""
T = TypeVar("T")

PLAIN: Style = (None, None, False)
BLANK: Glyph = (" ", PLAIN)
_ONE_COLUMN_EACH = "[ -~·×─-▟]*"  # ASCII, and the lines and blocks that we draw with


def columns_of(text: str) -> list[str]:
    """What each terminal column of one line of text holds, with control characters removed."""
    text = printable(text).replace("\n", " ")
    if text.isascii() or re.fullmatch(_ONE_COLUMN_EACH, text):
        return list(text)
    from wcwidth import wcwidth  # start-up: our own drawings have no need of its tables

    columns: list[str] = []
    for character in unicodedata.normalize("NFC", text):
        if (width := wcwidth(character)) > 0:
            columns += [character, ""][:width]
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
    """As much of the text as fits, ending in dots if something is missing."""
    return text if text_width(text) <= width else clipped(text, width - 3).rstrip() + "..."


def wrap(
    things: Iterable[T], width_of: Callable[[T], float], width: float, gap: float
) -> list[list[T]]:
    """Things broken into lines of that width, as the words of a paragraph are."""
    lines: list[list[T]] = []
    used = 0.0
    for thing in things:
        if not lines or used + width_of(thing) > width:
            lines.append([])
            used = 0
        lines[-1].append(thing)
        used += width_of(thing) + gap
    return lines


class Canvas:
    """A grid of characters with their colours. Whatever is drawn past an edge is dropped."""

    def __init__(self, rows: int, columns: int) -> None:
        self.rows, self.columns = rows, columns
        self.lines: list[list[Glyph]] = [[BLANK] * columns for _ in range(rows)]
        # For each scene drawn here: its top row, its left column and the cell at each position.
        self.scenes: list[tuple[int, int, Mapping[tuple[int, int], Cell]]] = []

    @classmethod
    def of(cls, lines: list[list[Glyph]]) -> Self:
        """A canvas from lines of equal length."""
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


TRUE_COLOR = 2**24
RESET = "\x1b[0m"

_LEVELS = (0, 95, 135, 175, 215, 255)  # of each channel in xterm's colour cube
_XTERM_256 = dict(
    enumerate(
        [(r, g, b) for r in _LEVELS for g in _LEVELS for b in _LEVELS]
        + [(grey, grey, grey) for grey in range(8, 240, 10)],
        start=16,
    )
)
_ANSI_16 = dict(
    enumerate(
        [(205 * (i & 1), 205 * (i >> 1 & 1), 205 * (i >> 2)) for i in range(7)]
        + [(200, 200, 200), (100, 100, 100)]
        + [(85 + 170 * (i & 1), 85 + 170 * (i >> 1 & 1), 85 + 170 * (i >> 2)) for i in range(1, 8)]
    )
)
# The nearest of 16 colours would be the same for several pieces.
_CHOSEN_16 = dict(zip(palette.PALETTE, (3, 9, 4, 7, 2, 15, 14, 13, 11, 5, 10, 1), strict=True)) | {
    palette.ON_TERMINAL.floor: 8,
    palette.ON_TERMINAL.optional: 8,
    palette.DIM: 7,
}


class TerminalCaps(NamedTuple):
    """A terminal's number of colours (0, 16, 256 or 2**24), and whether it goes beyond ASCII."""

    colors: int = TRUE_COLOR
    unicode: bool = True

    @classmethod
    def of(cls, stream: TextIO) -> Self:
        """A stream's abilities, by the locale, `NO_COLOR`, `COLORTERM` and `TERM`."""
        if not is_terminal(stream):
            return cls(0, _takes_unicode(stream))
        allow_escape_codes()
        return cls(_colors(), _takes_unicode(stream))

    @property
    def blocks(self) -> bool:
        """Whether cells are drawn with coloured block characters, not with letters."""
        return self.unicode and self.colors > 0

    def pick(self, fancy: str, plain: str) -> str:
        """`fancy`, or `plain` in an ASCII locale."""
        return fancy if self.unicode else plain

    def encode(self, glyphs: Iterable[Glyph]) -> str:
        """A run of glyphs, with the escape codes that leave the terminal's colours as they were."""
        parts = []
        current = PLAIN
        for character, style in glyphs:
            if self.colors and style != current:
                current = style
                parts.append(_style_code(style, self.colors))
            if not (self.unicode or (character and character.isascii())):
                character = "?"
            parts.append(character)
        return "".join(parts) + ("" if current == PLAIN else RESET)

    def text(self, canvas: Canvas) -> str:
        """The whole canvas, to be printed."""
        lines = []
        for line in canvas.lines:
            end = len(line)
            while end and line[end - 1] == BLANK:
                end -= 1
            lines.append(self.encode(line[:end]).rstrip())
        return "\n".join(lines).rstrip("\n")


def _colors() -> int:
    term = os.environ.get("TERM", "")
    if os.environ.get("NO_COLOR") or term in ("dumb", "unknown") or term.startswith("vt"):
        return 0
    if os.environ.get("COLORTERM") in ("truecolor", "24bit") or term.endswith(("direct", "kitty")):
        return TRUE_COLOR
    if sys.platform == "win32" and not term:  # its consoles have no name, and every colour
        return TRUE_COLOR
    return 256 if "256" in term else 16


def _takes_unicode(stream: TextIO) -> bool:
    # In the C locale Python writes UTF-8 and rewrites LC_CTYPE, so the stream alone misleads.
    asked = os.environ.get("LC_ALL") or (sys.flags.utf8_mode and os.environ.get("LANG"))
    if asked in ("C", "POSIX"):
        return False
    encodings = [stream.encoding or "utf-8"] + [locale.getencoding()] * (os.name == "posix")
    return all(encoding.lower().startswith("utf") for encoding in encodings)


@lru_cache(maxsize=4096)
def _style_code(style: Style, colors: int) -> str:
    color, background, bold = style
    codes = ["0;1" if bold else "0"]
    if color:
        codes.append(_color_code(color, colors, 30))
    if background:
        codes.append(_color_code(background, colors, 40))
    return f"\x1b[{';'.join(codes)}m"


@lru_cache(maxsize=4096)
def _color_code(color: RGB, colors: int, base: int) -> str:
    if colors == TRUE_COLOR:
        return f"{base + 8};2;{color[0]};{color[1]};{color[2]}"
    if colors == 256:
        return f"{base + 8};5;{_nearest(color, _XTERM_256)}"
    bright, hue = divmod(_CHOSEN_16.get(color) or _nearest(color, _ANSI_16), 8)
    return str(base + 60 * bright + hue)


def _nearest(color: RGB, choices: dict[int, RGB]) -> int:
    red, green, blue = color
    distances = {
        number: 3 * (r - red) ** 2 + 4 * (g - green) ** 2 + 2 * (b - blue) ** 2
        for number, (r, g, b) in choices.items()
    }
    return min(distances, key=distances.__getitem__)
