"""What the marks of a drawing mean: cells and gaps, in whichever characters people use."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice, product
from typing import NamedTuple

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notes import note, on_line
from tiling.common.text import plural, quoted
from tiling.shapes import notation
from tiling.shapes.grid import CUBE, TRIANGLE, Cell, Grid
from tiling.shapes.layout import (
    DELIMITERS,
    EMPTY,
    GAPS,
    TRUTH_VALUES,
    Layout,
    Line,
    as_seen,
    is_rule,
    lines_of,
    read_layout,
)
from tiling.shapes.tables import may_be

_EMOJI = "🟥🟧🟨🟩🟦🟪🟫"
_ARROWS = {"^": "^", "▲": "^", "△": "^", "v": "v", "V": "v", "▼": "v", "▽": "v"}
# Each mark of a cell, with its family: the marks that one person would mix in one drawing.
_FAMILY = {
    mark: family
    for family in ("#", "Xx", "Oo", "1", "*", "█■", "⬛", _EMOJI, "".join(_ARROWS))
    for mark in family
}
CELL_MARKS = frozenset(_FAMILY)
MARKS = CELL_MARKS | GAPS | {"?"}
_PUNCTUATION = frozenset(DELIMITERS + ' /|"')
MOST_TITLE_LINES = 100  # above a drawing; bounds the search for where it starts
_SIZE = r"([0-9]+) ?[x×] ?([0-9]+)(?: ?[x×] ?([0-9]+))?"
_NUMBERS = r"[(\[]?-?[0-9]{1,9}(?:[ ,;\t]+-?[0-9]{1,9}){1,2}[)\]]?"
_NUMBER_ROW = r" *-?[01](?:\.0+)?(?: +-?[01](?:\.0+)?)+ *"
_AS_COORDINATES = 'those go in a JSON file, as {"cells": [[0, 0], [0, 1]]}'


class Drawing(NamedTuple):
    """A shape as it was drawn: `#`, `?` or `.` at each position."""

    marks: dict[Cell, str]
    grid: Grid | None
    shift: int = 0  # columns added on the left, so that triangles point as drawn
    spaced: bool = False  # whether a space was read as standing between cells
    listed: bool = False  # whether it came as coordinates

    def cells(self, marks: str = "#?") -> list[Cell]:
        return [cell for cell, mark in self.marks.items() if mark in marks]

    def piece_cells(self, name: str) -> list[Cell]:
        if "?" in self.marks.values():
            raise PuzzleError(f"piece {name} has a ?, but only a board's cells may be optional")
        if not (cells := self.cells()):
            raise PuzzleError(f"piece {name} has no cells")
        return cells

    def note_parts(self, name: str) -> None:
        """Point out a piece that does not hang together, which is mostly a slip."""
        if (parts := len((self.grid or CUBE).regions(self.cells()))) > 1:
            advice = "put a blank line between pieces, and --- between layers"
            if self.listed:
                advice = "its numbers were taken for coordinates"
            note(f"piece {name} was read as {parts:,} separate parts; {advice}")


def marks_in(text: str) -> set[str]:
    """The characters of a line, but for those that part marks."""
    for word, mark in TRUTH_VALUES.items():
        if word in text and any(delimiter in text for delimiter in DELIMITERS):
            text = re.sub(rf'(?<![^,;\t"]){word}(?![^,;\t"])', mark, text)
    return set(as_seen(text)) - _PUNCTUATION


def is_drawn(text: str) -> bool:
    """Whether a line holds nothing but marks."""
    return marks_in(text) <= MARKS


def families(lines: Iterable[Line]) -> set[str]:
    """The kinds of cell mark that the lines use."""
    return {_FAMILY[mark] for mark in marks_in("\t".join(t for _, t in lines)) & CELL_MARKS}


def without_decimals(text: str) -> str:
    """The text with 0 and 1 for the long numbers that `numpy.savetxt` writes."""
    return re.sub(r"\b([01])\.0+[eE]\+00\b", r"\1", text)


def drawing_lines(text: str) -> list[Line]:
    """The lines of a text, with marks for rows of numbers such as `1.0 0.0` or `1 -1`."""
    lines = lines_of(without_decimals(text))
    rows = {line: line.text.split() for line in lines if re.fullmatch(_NUMBER_ROW, line.text)}
    words = {word for row in rows.values() for word in row}
    aligned = "0" in words and len(set(map(len, rows.values()))) == 1
    if not (max(map(len, words), default=0) > 1 or (aligned and all("  " in r.bare for r in rows))):
        return lines
    if {-1, 0} <= set(map(float, words)):
        _refuse_coordinates(lines)
        raise PuzzleError(
            "0 could be a cell or a gap beside -1; write 1 for a cell and 0 for a gap"
        )
    marks = {line: ",".join("01"[float(word) > 0] for word in row) for line, row in rows.items()}
    return [line._replace(text=marks.get(line, line.text)) for line in lines]


def is_size(text: str) -> bool:
    """Whether it is like `6x10` or `3x4x5`."""
    return re.fullmatch(_SIZE, text.strip().lower()) is not None


def read_size(text: str, grid: Grid | None) -> Drawing:
    """The box of that size. Among hexagons and triangles it is a rhombus with those sides."""
    numbers = [number.lstrip("0")[:12] or "0" for number in re.findall("[0-9]+", text)]
    rows, columns, layers = (*map(int, numbers), 1)[:3]
    if not rows * columns * layers:
        raise PuzzleError("the board has no cells")
    staggered, alternating = (grid.staggered, grid.alternating) if grid else (False, False)
    width = 2 * columns if alternating else columns
    limits.CELLS.check(rows * width * layers)

    def start(row: int) -> int:
        return row // 2 if staggered else row if alternating else 0

    # Each row of triangles starts with one that points down, under the second of the row above.
    first = 1 if alternating else 0
    cells = product(range(rows), range(width), range(layers))
    return Drawing({(r, first + start(r) + c, z): "#" for r, c, z in cells}, grid)


def read_board_drawing(text: str, grid: Grid | None) -> Drawing:
    """A board's size, or its drawing, which may have a title above it."""
    if is_size(text):
        return read_size(text, grid)
    lines = _without_size(drawing_lines(text))
    _refuse_coordinates(lines)
    drawing = read_drawing(without_title(lines), grid)
    if not drawing.marks:
        raise PuzzleError("the board is empty")
    return drawing


def _without_size(lines: list[Line]) -> list[Line]:
    """Without a line or two near the top that give the drawing's size, as `10 12` does."""
    filled = [line for line in lines if not line.empty]
    start = next((i for i, line in enumerate(filled[:5]) if line.bare[0].isdigit()), None)
    if start is None or any(is_drawn(line.text) for line in filled[:start]):
        return lines
    for end in (start + 1, start + 2):
        header, rows = " ".join(line.bare for line in filled[start:end]), filled[end:]
        if not rows or not re.fullmatch(r"[0-9]{1,6}(?:[ ,;\t]+[0-9]{1,6}){0,2}", header):
            break
        numbers = list(map(int, re.findall("[0-9]+", header)))
        width = max(len(re.sub(r'[\s,;"]', "", row.text)) for row in rows)
        if sorted((numbers * 2)[:2]) == sorted([len(rows), width]) and max(numbers) > 1:
            if len(numbers) == 1 and end < len(filled) and rows[0].bare == header:
                continue  # the other side, on a line of its own
            note(f"{quoted(header)} was skipped as the board's size", filled[start].number)
            return [line for line in lines if line not in filled[start:end]]
        spaced_words = any(re.search(r"\S\S +\S|\S +\S\S", row.text) for row in rows)
        if end == start + 1 and len(numbers) > 1 and max(numbers) > 9 and not spaced_words:
            note(f"{quoted(header)} is not the size of the rows below", filled[start].number)
    return lines


def _number_rows(lines: list[Line]) -> list[list[int]]:
    """The rows, if each is two or three numbers."""
    filled = [line.bare for line in lines if not line.empty]
    if len(filled) < 2 or not all(re.fullmatch(_NUMBERS, text) for text in filled):
        return []
    return [list(map(int, re.findall("-?[0-9]+", text))) for text in filled]


def _refuse_coordinates(lines: list[Line]) -> None:
    """Refuse rows of numbers that are not all marks. They may have a heading, such as `x,y`."""
    filled = [line for line in lines if not line.empty]
    rows = filled[1:] if filled and re.search("[A-Za-z]", filled[0].text) else filled
    numbers = _number_rows(rows)
    distinct = len(set(map(tuple, numbers))) == len(numbers) > 0
    if distinct and not all(is_drawn(row.text) for row in rows):
        raise PuzzleError(f"these rows look like coordinates; {_AS_COORDINATES}", rows[0].number)


def note_skipped(lines: list[Line]) -> None:
    """Say that these lines were taken for a title."""
    if filled := [line for line in lines if not line.empty]:
        more = f", with {plural(len(filled) - 1, 'more line')}" if len(filled) > 1 else ""
        note(f"{quoted(filled[0].bare)} was skipped as a title{more}", filled[0].number)


def without_title(lines: list[Line]) -> list[Line]:
    """The drawing, without the lines of text above it."""
    top = list(islice((i for i, line in enumerate(lines) if not line.empty), MOST_TITLE_LINES))
    start = next((index for index in top if is_drawn(lines[index].text)), 0)
    drawn = [index for index in top if index >= start]
    if len(drawn) > 1:
        first, *below = (lines[index] for index in drawn)
        underline = start > top[0] and is_rule(first.text) and len(first.bare) != len(below[0].bare)
        if underline or _is_title_of_marks(first, below):
            start = drawn[1]
    above = [line for line in lines[:start] if not line.empty]
    if not above:
        return lines
    for line in above:
        if is_mistyped_row(line, lines[start : start + 20]):
            raise _foreign_mark(line)
    note_skipped(above)
    return lines[start:]


def _is_title_of_marks(line: Line, below: list[Line]) -> bool:
    """Whether a line of marks is a title, such as `10x10`, `#1` or `X` over other marks."""
    text, own, theirs = line.bare, families([line]), families(below)
    if is_size(text) or is_number(text):
        return not own <= theirs
    if not (own and len(theirs) == 1 and own.isdisjoint(theirs) and text.isascii()):
        return False
    if len(text) == len(below[0].bare) or not text.isalnum():
        raise PuzzleError(f"{quoted(text)} could be a title, or a row in other marks", line.number)
    return True


def is_number(text: str) -> bool:
    """Whether it is like `#12`."""
    return re.fullmatch("#[0-9]+", text) is not None


def is_mistyped_row(line: Line, below: list[Line]) -> bool:
    """Whether a line that is not all marks is more like a row of the drawing than like a title."""
    if is_drawn(line.text) or is_size(line.bare) or is_number(line.bare):
        return False
    used = marks_in("\t".join(text for _, text in below[:20])[:2000]) & MARKS | set("#.?")
    if len(line.text) > 100_000 or _is_mistyped_sheet_row(line.text, used):
        return True
    row, *remark = re.split(r"\s+(?:#|//|<-|--)?\s*(?=[^\W\d_]{2})", line.text.strip(), maxsplit=1)
    if remark and len(row) > 1 and marks_in(row) <= used:
        commented = not line.text.strip()[len(row) :].lstrip()[0].isalpha()
        if commented or set(row) & GAPS or any(len(row) == len(other.bare) for other in below):
            return True  # a row with a remark after it
    characters = [c for c in line.text if c not in _PUNCTUATION]
    foreign = "".join(" " if c in used or c in _PUNCTUATION else c for c in line.text)
    if any(len(set(word)) > 1 for word in re.findall(r"[^\W\d_]{3,}", foreign)):
        return False
    strays = set(foreign) - {" "}
    if len(strays) == 1 and len(characters) > 2 and strays.isdisjoint("=~`-_*"):
        return True  # a row in a mark of the user's own; but a line of = is a rule
    return 2 * sum(c in used for c in characters) >= len(characters)


def _is_mistyped_sheet_row(text: str, used: set[str]) -> bool:
    """Whether most of its fields are marks, as beside a `NaN`, or it numbers the columns."""
    if any(delimiter in text.strip() for delimiter in DELIMITERS):
        fields = [field.strip(' "') for field in re.split(f"[{DELIMITERS}]", text)]
        if not fields[0] and all(len(field) <= 2 for field in fields):
            return True
        filled = list(filter(None, fields))
        return 2 * sum(field in used for field in filled) >= len(filled)
    words = text.split()
    return 2 * sum(word in used for word in words) > len(words)


def _foreign_mark(line: Line) -> PuzzleError:
    strays = marks_in(line.text) - MARKS
    mark = next((c for c in line.text if c in strays), line.text)
    return PuzzleError(
        f"{quoted(mark)} is not a mark of a drawing: # is a cell, . is not, and ? may stay open",
        line.number,
    )


def read_drawing(lines: list[Line], grid: Grid | None = None) -> Drawing:
    """A drawing with nothing above it."""
    _refuse_coordinates(lines)
    for line in lines:
        if not is_drawn(line.text):
            raise _foreign_mark(line)
    counts = Counter("".join(line.text for line in lines))
    cell_marks = sum(counts[mark] for mark in CELL_MARKS | {"?"})
    limits.CELLS.check(cell_marks or sum(counts[mark] for mark in GAPS) // 2)
    layout = read_layout(lines, grid)
    if not layout.marks:
        return Drawing({}, grid)
    with on_line(min(layout.line_numbers.values())):
        numbers = _number_rows(lines)
        if all(0 <= n <= 1 for row in numbers for n in row) and may_be("cells", numbers, grid):
            note(f"these rows were read as a mask, but look like coordinates; {_AS_COORDINATES}")
        return _interpreted(layout, grid)


def _interpreted(layout: Layout, grid: Grid | None) -> Drawing:
    marks = layout.marks
    used = set(marks.values()) - {EMPTY}
    if strays := used - MARKS:
        cell = next(cell for cell, mark in marks.items() if mark in strays)
        raise _foreign_mark(Line(layout.line_of(cell), marks[cell]))
    if {"0", "1"} <= used and (
        slips := [cell for cell, mark in marks.items() if mark in ("O", "o")]
    ):
        cause = (
            f"the letter {marks[slips[0]]} at {notation.cell_name(slips[0])} could be a cell or a 0"
        )
        raise PuzzleError(f"{cause}; write 1 or 0", layout.line_of(slips[0]))
    _check_rival_marks(used)
    meaning = {mark: "#" if mark in CELL_MARKS else "?" if mark == "?" else "." for mark in used}
    if len(used) == 1 and used <= GAPS:
        meaning = dict.fromkeys(used, "#")
    meaning[EMPTY] = "."
    shift = 0
    if not used.isdisjoint(_ARROWS):
        if grid not in (None, TRIANGLE):
            raise PuzzleError(f"^ and v draw triangles, but the grid is {grid.name}")
        grid = TRIANGLE
        shift = notation.arrow_shift({cell: _ARROWS.get(m, ".") for cell, m in marks.items()})
    if grid is None and len(marks) > 5 and not used & GAPS and _looks_like_hexagons(marks):
        raise PuzzleError(
            "this could be hexagons, or squares that touch only at their corners; "
            "say --grid hex, or draw the gaps as dots"
        )
    shifted = {(r, c + shift, z): meaning[mark] for (r, c, z), mark in marks.items()}
    return Drawing(shifted, grid, shift, layout.pitch > 1)


def _looks_like_hexagons(marks: dict[Cell, str]) -> bool:
    return notation.is_staggered(marks) and any((r, c + 2, z) in marks for r, c, z in marks)


def _check_rival_marks(used: set[str]) -> None:
    """Refuse two kinds of cell and no gap, as in `XO`: one may have been meant as the gap."""
    kinds = {_FAMILY[mark]: mark for mark in sorted(used & CELL_MARKS)}
    if len(kinds) == 2 and not used & GAPS:
        first, second = kinds.values()
        raise PuzzleError(
            f"{first} and {second} could both be cells, or one of them a gap; "
            "draw every cell as # and every gap as ."
        )
    if len(kinds) > 1:
        note(f"the marks {' and '.join(kinds.values())} were all read as cells")
