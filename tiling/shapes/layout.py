"""The layout of a drawing: the row, column and layer of each mark, whatever it means.

Boards, pieces, givens, labels and cell colours all pass through here, so all of them may be
indented, ragged, spaced, double-spaced or saved from a spreadsheet. What can be read two ways is
refused.
"""

import csv
import re
from collections.abc import Iterable
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notes import on_line
from tiling.common.reading import plain_newlines
from tiling.common.text import quoted
from tiling.shapes import notation
from tiling.shapes.grid import SPHERE, Cell, Grid

GAPS = frozenset(".0-_·□⬜")
DELIMITERS = ",;\t"
TRUTH_VALUES = {"TRUE": "1", "True": "1", "FALSE": "0", "False": "0"}  # a sheet's checkboxes
EMPTY = ""  # the mark of a sheet's empty field

_GAPS_OR_INDENTATION = (
    "the spaces that start this row could be gaps or indentation; "
    "indent every row alike, and draw every gap with the same mark"
)
# How a spreadsheet or a data frame respells 1 and 0.
_RESPELLED = {
    **dict.fromkeys(["1.0", "1,0", "1.00", "1,00"], "1"),
    **dict.fromkeys(["0.0", "0,0", "0.00", "0,00"], "0"),
    **TRUTH_VALUES,
}

# What editors and emoji keyboards slip in unseen.
_UNSEEN = str.maketrans(
    {"\xa0": " ", "\u3000": " ", "\f": " ", "…": "..."} | dict.fromkeys("\ufe0e\ufe0f\u200b\ufeff")
)


class Line(NamedTuple):
    """A line of a file, or a row of a drawing, with the number that an editor shows."""

    number: int
    text: str

    @property
    def blank(self) -> bool:
        return not self.text.strip()

    @property
    def bare(self) -> str:
        """Without the padding of a sheet."""
        return self.text.strip(DELIMITERS + ' "')

    @property
    def empty(self) -> bool:
        """Blank, or a spreadsheet's row with nothing in it."""
        return not self.bare


Layers = list[list[Line]]


class Layout(NamedTuple):
    """The marks by position, and the line of each (row, layer)."""

    marks: dict[Cell, str]
    line_numbers: dict[tuple[int, int], int]
    indent: int = 0  # how many cells would fit in the indentation that was taken off
    pitch: int = 1  # how many text columns a cell takes

    def line_of(self, cell: Cell) -> int:
        return self.line_numbers[cell[0], cell[2]]


def as_seen(text: str) -> str:
    """Without the characters that do not show, and with every space a plain one."""
    return text.translate(_UNSEEN)


def lines_of(text: str) -> list[Line]:
    """The lines of a text, numbered."""
    limits.TEXT_LENGTH.check(len(text))
    text = as_seen(plain_newlines(text))
    limits.ROWS.check(1 + sum(map((text := text.removesuffix("\n")).count, "\n/|")))
    return [Line(*pair) for pair in enumerate(text.split("\n"), 1)]


def read_layout(lines: list[Line], grid: Grid | None = None, *, words: bool = False) -> Layout:
    """Where each character lies, or each word. A sheet's fields count as either."""
    layers = _split_layers(lines, words)
    rows = [row for layer in layers for row in layer]
    if not rows:
        return Layout({}, {})
    numbers = {(r, z): row.number for z, layer in enumerate(layers) for r, row in enumerate(layer)}
    if any(_has_fields(row.text) for row in rows) or _is_indented_by_fields(rows):
        sheet = _read_sheet(layers, words)
        if isinstance(sheet, dict):
            return Layout(sheet, numbers)
        layers = sheet
    layers, indent = _dedented(layers)
    with on_line(rows[0].number):
        marks, pitch = _place_words(layers, grid) if words else _place_characters(layers, grid)
    return Layout(marks, numbers, indent // pitch, pitch)


def _split_layers(lines: list[Line], words: bool) -> Layers:
    """The rows of each layer, without the blank lines that mean nothing."""
    _refuse_doubtful_separators(lines)
    parts = (part for line in lines for part in re.split("[/|]", line.text))
    drawn = [part for part in parts if part.strip() and not is_rule(part)]
    dash = r"(?<![^\s,;])-(?![^\s,;])" if words else "-"
    dash_is_gap = not drawn or any(re.search(dash, text) for text in drawn)
    layers: Layers = [[]]
    for line in lines:
        for index, text in enumerate(_split(line.text, "|")):
            if index:
                layers.append([])
            for row in _split(text, "/") if text.strip() or "|" not in line.text else []:
                if is_rule(row) and not dash_is_gap:
                    layers.append([])
                else:
                    layers[-1].append(Line(line.number, row))
    layers = [_without_blank_lines(layer) for layer in layers]
    filled = [index for index, layer in enumerate(layers) if layer]
    for lower, upper in pairwise(filled):
        if upper > lower + 1:
            raise PuzzleError(
                "the layer before this is empty; draw it as .", layers[upper][0].number
            )
    return [layers[index] for index in filled]


def with_layers(lines: list[Line], cells: Iterable[Cell], rows: int) -> list[Line]:
    """The lines, with `---` for each blank line that parts two layers of these cells.

    Each layer but the last one drawn must reach its last cell, and none has more than `rows`.
    """
    needed = {layer: row + 1 for row, _, layer in sorted(cells)}
    filled = [index for index, line in enumerate(lines) if not line.blank]
    if len(needed) < 2 or any(is_rule(t) or "|" in t or "/" in t for _, t in lines):
        return lines
    ends = [n for n, (a, b) in enumerate(pairwise(filled), 1) if b > a + 1]
    heights = [end - start for start, end in pairwise([0, *ends, len(filled)])]
    if max(heights) > rows or any(h < needed.get(z, 1) for z, h in enumerate(heights[:-1])):
        return lines
    parting = {filled[n - 1] + 1 for n in ends}
    return [line._replace(text="---") if i in parting else line for i, line in enumerate(lines)]


def is_rule(text: str) -> bool:
    """Whether it is three or more dashes."""
    bare = text.strip(DELIMITERS + ' "')
    return len(bare) >= 3 and not bare.strip("-")


def _split(text: str, separator: str) -> list[str]:
    """The text between separators. Spaces on both sides of every separator belong to it."""
    if separator not in text:
        return [text]
    padded = f" {separator} "
    parts = text.split(padded if text.count(padded) == text.count(separator) else separator)
    return parts[:-1] if separator == "/" and not parts[-1].strip() else parts


def _refuse_doubtful_separators(lines: list[Line]) -> None:
    drawn = [line for line in lines if not line.blank]
    for number, text in drawn:
        if re.fullmatch(r" +[^\s/]+(?: / [^\s/]+)+ *", text):
            raise PuzzleError(_GAPS_OR_INDENTATION, number)
    if len(drawn) > 1 and all(
        "/" not in line.text and ("|" in line.text.strip()[1:-1] or line.text.count("|") > 1)
        for line in drawn
    ):
        raise PuzzleError(
            "| on every line could be a table's border or layers side by side; "
            "draw no border, and put --- between layers",
            drawn[0].number,
        )


def _without_blank_lines(rows: list[Line]) -> list[Line]:
    filled = [index for index, row in enumerate(rows) if not row.blank]
    steps = {after - before for before, after in pairwise(filled)}
    # Two rows with a blank line between them are double-spaced only if one follows them too.
    regular = len(steps) == 1 and (len(filled) > 2 or rows[-1].blank)
    if steps - {1} and not regular:
        stray = next(rows[before + 1] for before, after in pairwise(filled) if after > before + 1)
        raise PuzzleError(
            "a blank line inside a drawing could be a row of gaps, a new layer or nothing; "
            "write a row of dots, write ---, or delete it",
            stray.number,
        )
    return [rows[index] for index in filled]


def _has_fields(text: str) -> bool:
    return "," in text or ";" in text or '"' in text or "\t" in text.strip()


def _is_indented_by_fields(rows: list[Line]) -> bool:
    """Whether this is a tab-separated sheet with one mark in each row."""
    return any("\t" in row.text for row in rows) and all(len(r.text.strip()) == 1 for r in rows)


def _indentation(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def _dedented(layers: Layers) -> tuple[Layers, int]:
    rows = [row for layer in layers for row in layer]
    # In a program, a drawing may start right after its quotes, far to the left of its other rows.
    common = min((_indentation(row.text) for row in rows[1:]), key=len, default="")
    if rows[0].number == 1 and len(common) > len(rows[0].text):
        layers[0][0] = rows[0] = Line(1, common + rows[0].text)
    common = min((_indentation(row.text) for row in rows), key=len)
    for row in rows:
        if not row.text.startswith(common) or "\t" in row.text[len(common) :].rstrip():
            raise PuzzleError("tabs indent the rows unevenly; draw the gaps as dots", row.number)
    cut = [[Line(n, text[len(common) :].rstrip()) for n, text in layer] for layer in layers]
    return cut, len(common)


def _found(layers: Layers, pattern: str) -> dict[Cell, str]:
    """Each match, by row, text column and layer."""
    return {
        (r, match.start(), z): match[0]
        for z, layer in enumerate(layers)
        for r, row in enumerate(layer)
        for match in re.finditer(pattern, row.text)
    }


def _place_characters(layers: Layers, grid: Grid | None) -> tuple[dict[Cell, str], int]:
    """The marks, and how many text columns a cell takes."""
    rows = [row for layer in layers for row in layer]
    limits.POSITIONS.check(sum(len(row.text) - row.text.count(" ") for row in rows))
    marks = _found(layers, r"\S")
    has_spaces = any(" " in row.text for row in rows)
    if grid and grid.staggered and has_spaces:
        return notation.unstaggered(marks), 2
    if grid is SPHERE and has_spaces and all(x >= z and (x - z) % 2 == 0 for _, x, z in marks):
        return {(r, (x - z) // 2, z): mark for (r, x, z), mark in marks.items()}, 2
    _refuse_uneven_indentation(rows)
    if has_spaces and all(x % 2 == 0 for _, x, _ in marks):
        return {(r, x // 2, z): mark for (r, x, z), mark in marks.items()}, 2
    return marks, 1


def _refuse_uneven_indentation(rows: list[Line]) -> None:
    """Refuse leading spaces where gaps have a mark of their own: they may be gaps or a slip."""
    indented = [row for row in rows if row.text.startswith(" ")]
    bare = [row.text.lstrip() for row in rows]
    used = set("".join(bare)) - {" "}
    if not indented or not used & GAPS or len(used) == 1:
        return
    if len(set(map(len, bare))) == 1 or any(row.text.lstrip()[0] in GAPS for row in indented):
        raise PuzzleError(_GAPS_OR_INDENTATION, indented[0].number)


def _place_words(layers: Layers, grid: Grid | None) -> tuple[dict[Cell, str], int]:
    """The words, and the text columns to a cell. Only words in columns may have blanks for gaps."""
    words = _found(layers, r"\S+")
    longest = max(map(len, words.values()))
    pitch = gcd(*(x for _, x, _ in words))
    if longest == 1:
        # Single characters may still be padded for longer words that have been rubbed out.
        steps = {b[1] - a[1] for a, b in pairwise(words) if (a[0], a[2]) == (b[0], b[2])}
        if len(steps) != 1 or min(steps) < 3:
            return _place_characters(layers, grid)
        longest = min(steps) - 1
    if pitch > longest and not (grid and grid.staggered):
        return {(r, x // pitch, z): word for (r, x, z), word in words.items()}, pitch
    for row in (row for layer in layers for row in layer):
        if len(_indentation(row.text)) > longest:
            raise PuzzleError(
                "the words do not stand in columns; draw each gap as a dot", row.number
            )
    return _fields_by_cell([row.text.split() for row in layer] for layer in layers), longest + 1


def _fields_by_cell(layers: Iterable[Iterable[Iterable[str]]]) -> dict[Cell, str]:
    """Nested lists of marks, by position."""
    return {
        (r, c, z): field
        for z, layer in enumerate(layers)
        for r, row in enumerate(layer)
        for c, field in enumerate(row)
    }


# Sheets: drawings made in a spreadsheet, and saved with commas, semicolons or tabs


def _read_sheet(layers: Layers, words: bool) -> dict[Cell, str] | Layers:
    """The mark in each field; or, if whole rows were typed in the first column, those rows."""
    rows = [row for layer in layers for row in layer]
    delimiter = _delimiter(rows)
    limits.POSITIONS.check(sum(row.text.count(delimiter) + 1 for row in rows))
    table = {row: _fields(row, delimiter) for row in rows}
    typed_whole = any(len(fields[0].split()) > 1 for fields in table.values()) or not (
        words or all(len(_mark(fields[0])) <= 1 for fields in table.values())
    )
    if typed_whole and not any(_mark(field) for fields in table.values() for field in fields[1:]):
        return [[Line(row.number, table[row][0].rstrip() or ".") for row in ls] for ls in layers]
    marks = {row: [_mark(field) for field in fields] for row, fields in table.items()}
    for row, fields in marks.items():
        spaced = any(" " in field for field in fields) and '"' not in row.text
        if words and spaced and (len(fields) == 1 or re.search(r"\d,\d{3}\b", row.text)):
            raise PuzzleError(
                f"either spaces or {delimiter!r} could stand between these cells; "
                'put words that hold either in a list for each row, as in [["1,000", "b"]]',
                row.number,
            )
        if not words and len(wide := max(fields, key=len)) > 1:
            raise PuzzleError(
                f"{quoted(wide)} is more than one mark; "
                f"{delimiter!r} stands between cells, and / or a new line ends a row",
                row.number,
            )
    for layer in layers:
        _refuse_stray_empty_rows(layer, marks)
    return _fields_by_cell([marks[row] for row in layer] for layer in layers)


def _delimiter(rows: list[Line]) -> str:
    """What parts the fields. A semicolon wins, since a comma beside it may be a decimal mark."""
    text = "\n".join(row.text.strip() for row in rows)
    for delimiter in ";,\t":
        if delimiter in text:
            return delimiter
    return DELIMITERS[-1]


def _fields(row: Line, delimiter: str) -> list[str]:
    text = row.text.strip() if delimiter != "\t" and delimiter in row.text else row.text
    # Spaces before a quote are padding. Elsewhere they may be gaps, in a row typed in one field.
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace='"' in text))
    except csv.Error as error:
        raise PuzzleError(f"this is not a row of a sheet: {error}", row.number) from None


def _mark(field: str) -> str:
    field = field.strip()
    return _RESPELLED.get(field, field)


def _refuse_stray_empty_rows(rows: list[Line], marks: dict[Line, list[str]]) -> None:
    """Refuse an empty row that may be mere spacing. Any other is a row of gaps."""
    filled = [index for index, row in enumerate(rows) if any(marks[row])]
    inner = [row for row in rows[filled[0] : filled[-1]] if not any(marks[row])] if filled else []
    if not inner:
        return
    alternating = len(filled) > 2 and filled == list(range(filled[0], filled[-1] + 1, 2))
    used = {mark for row in rows for mark in marks[row] if mark}
    if alternating or (used & GAPS and len(used) > 1):
        raise PuzzleError(
            "an empty row inside this sheet could be a row of gaps or nothing; "
            "put a dot in it, or delete it",
            inner[0].number,
        )
