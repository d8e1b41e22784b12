"""A drawing made in a spreadsheet and saved with commas, semicolons or tabs."""

import csv

from tiling.common import limits
from tiling.common.text import at_line, quoted
from tiling.formats.layout import DELIMITERS, GAPS, TRUTH_VALUES, Layers, Line, fields_by_cell
from tiling.model.grid import Cell

# How a spreadsheet or a data frame respells 1 and 0.
_RESPELLED = {
    **dict.fromkeys(["1.0", "1,0", "1.00", "1,00"], "1"),
    **dict.fromkeys(["0.0", "0,0", "0.00", "0,00"], "0"),
    **TRUTH_VALUES,
}


def read_sheet(layers: Layers, words: bool) -> dict[Cell, str] | Layers:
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
        if not words and len(wide := max(fields, key=len)) > 1:
            raise at_line(
                row.number,
                f"{quoted(wide)} is more than one mark; "
                f"{delimiter!r} stands between cells, and / or a new line ends a row",
            )
    for layer in layers:
        _refuse_stray_empty_rows(layer, marks)
    return fields_by_cell([marks[row] for row in layer] for layer in layers)


def _delimiter(rows: list[Line]) -> str:
    """A comma may be a decimal mark where the fields are parted by something else."""
    text = "\n".join(row.text.strip() for row in rows)
    for delimiter in ";,\t":
        if delimiter in text:
            return delimiter
    return DELIMITERS[-1]


def _fields(row: Line, delimiter: str) -> list[str]:
    text = row.text.strip() if delimiter != "\t" and delimiter in row.text else row.text
    if '"' not in text:
        return text.split(delimiter)
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise at_line(row.number, f"this is not a row of a sheet: {error}") from None


def _mark(field: str) -> str:
    field = field.strip()
    return _RESPELLED.get(field, field)


def _refuse_stray_empty_rows(rows: list[Line], marks: dict[Line, list[str]]) -> None:
    """An empty row is a row of gaps, unless the sheet shows that it may be mere spacing."""
    filled = [index for index, row in enumerate(rows) if any(marks[row])]
    inner = [row for row in rows[filled[0] : filled[-1]] if not any(marks[row])] if filled else []
    if not inner:
        return
    alternating = len(filled) > 2 and filled == list(range(filled[0], filled[-1] + 1, 2))
    used = {mark for row in rows for mark in marks[row] if mark}
    if alternating or (used & GAPS and len(used) > 1):
        raise at_line(
            inner[0].number,
            "an empty row inside this sheet could be a row of gaps or nothing; "
            "put a dot in it, or delete it",
        )
