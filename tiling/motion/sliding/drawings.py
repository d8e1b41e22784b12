"""Lettered drawings: a name on each cell of a piece, `.` on an open cell and `#` on a wall."""

import re
from itertools import product

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.text import at_line, quoted
from tiling.formats.layout import EMPTY, GAPS, Layout, Line, lines_of, read_layout
from tiling.model.grid import Cell
from tiling.model.notation import extent_of
from tiling.motion.sliding.puzzle import OPEN, WALL, check_extent

_LEGEND = "a letter or digit is a piece, . an open cell and # a wall"


def split_title(text: str) -> tuple[str, list[Line]]:
    """A first line with a word in small letters is a title, if the drawing under it has none."""
    lines = lines_of(text)
    filled = [line for line in lines if not line.empty]
    titled = len(filled) > 1 and re.search("[a-z]{2}", filled[0].text)
    if titled and not any(re.search("[a-z]", line.text) for line in filled[1:]):
        title = filled[0].text.strip(' \t,;"#')
        if len(set(title)) > 2 and len(title) != len(filled[1].text.strip()):
            return title, [line for line in lines if line.number >= filled[1].number]
    return "", lines


def read_marks(lines: list[Line], is_tray: bool = False) -> dict[Cell, str]:
    """A name, `OPEN` or `WALL` for every cell of the drawing's rectangle."""
    texts = [text for line in lines for text in line.text.split("/") if text.strip()]
    layout = read_layout(lines, words=all(re.search(r"[,;]|\S\s+\S", text) for text in texts))
    if not layout.marks:
        raise PuzzleError("the drawing is empty")
    if (0, 1) in layout.line_numbers:
        raise at_line(layout.line_numbers[0, 1], "a sliding puzzle has one layer")
    layout = _without_margins(layout) if is_tray else layout
    rows, columns, _ = extent = extent_of(layout.marks)
    check_extent(extent)
    marks = dict.fromkeys(product(range(rows), range(columns), [0]), OPEN)
    if len(layout.marks) < len(marks) and not GAPS.isdisjoint(layout.marks.values()):
        _refuse_blank(layout, min(marks.keys() - layout.marks.keys()), columns)
    for cell, mark in layout.marks.items():
        limits.NAME_LENGTH.check(len(mark))
        if mark == EMPTY or mark in GAPS:
            continue
        if mark != WALL and not mark.isalnum():
            raise at_line(layout.line_of(cell), f"{quoted(mark)} means nothing here: {_LEGEND}")
        marks[cell] = mark
    return marks


def _without_margins(layout: Layout) -> Layout:
    """A sheet's empty outer rows and columns are a margin, if its open cells have a mark."""
    filled = {cell: mark for cell, mark in layout.marks.items() if mark != EMPTY} or layout.marks
    top, left, _ = map(min, zip(*filled, strict=True))
    bottom, right, _ = extent_of(filled)
    inner = {
        (row - top, column - left, 0): mark
        for (row, column, _), mark in layout.marks.items()
        if top <= row < bottom and left <= column < right
    }
    if len(inner) < len(layout.marks) and GAPS.isdisjoint(inner.values()):
        raise at_line(
            layout.line_numbers[top, 0],
            "the sheet's empty outer rows or columns could be open cells or a margin; "
            "put a dot in every open cell",
        )
    return Layout(inner, {(row - top, 0): line for (row, _), line in layout.line_numbers.items()})


def _refuse_blank(layout: Layout, cell: Cell, columns: int) -> None:
    """Where open cells have a mark, a blank could be one more, a wall or a slip."""
    drawn = sum(row == cell[0] for row, _, _ in layout.marks)
    raise at_line(
        layout.line_of(cell),
        f"row {cell[0] + 1} has {drawn} of {columns} cells; draw every cell: {_LEGEND}",
    )
