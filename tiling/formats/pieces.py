"""Piece files: drawings between blank lines, each perhaps under its name or in its own letter.

    file  = title? piece+
    piece = comment? name? row+  |  rows in one letter, which is its name

A line is a row if it has the marks of the rows under it. What can be read two ways is refused.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import count, dropwhile, pairwise, product
from string import ascii_uppercase
from typing import NamedTuple

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notes import note, on_line
from tiling.common.text import quoted
from tiling.geometry.piece import Piece
from tiling.shapes.drawings import (
    CELL_MARKS,
    MOST_TITLE_LINES,
    Drawing,
    drawing_lines,
    families,
    is_drawn,
    is_mistyped_row,
    is_number,
    is_size,
    marks_in,
    note_skipped,
    read_drawing,
    read_size,
)
from tiling.shapes.grid import CUBE, SQUARE, Grid
from tiling.shapes.layout import GAPS, Line, is_rule

Block = list[Line]


class DrawnPiece(NamedTuple):
    """A piece as it stands in a file. Its name is "" if it has none."""

    name: str
    rows: Block


def letters(taken: set[str]) -> Iterator[str]:
    """Names for pieces that have none: A to Z, then AA, AB and so on."""
    for length in count(1):
        names = map("".join, product(ascii_uppercase, repeat=length))
        yield from (name for name in names if name not in taken)


def read_piece_file(text: str, grid: Grid | None = None) -> list[Piece]:
    """The pieces, in the order drawn. A size is one piece."""
    if is_size(text):
        return [Piece("A", read_size(text, grid).cells(), grid=grid)]
    blocks = _blocks(drawing_lines(text))
    limits.PIECES.check(len(blocks) - MOST_TITLE_LINES)
    lettered = _lettered(blocks)
    entries: list[DrawnPiece] = []
    for index, (block, following) in enumerate(pairwise([*blocks, []])):
        entries += lettered.get(index) or _marked(block, following, first=not entries)
    if not entries:
        raise PuzzleError("it has no pieces")
    limits.PIECES.check(len(entries))
    drawn = "\n".join(row.text for _, rows in entries for row in rows)
    limits.PIECE_CELLS.check(sum(map(drawn.count, CELL_MARKS)))
    # Where spaces are the gaps of some pieces, they cannot also part the cells of others.
    blank_gaps = GAPS.isdisjoint(drawn) and re.search(r"[^\s,;/|]{2}", drawn)
    entries = _settled(entries)
    spare = letters({name for name, _ in entries})
    pieces: dict[str, Piece] = {}
    cells = 0
    for name, rows in entries:
        with on_line(rows[0].number - bool(name)):
            if name in pieces:
                raise PuzzleError(f"two pieces are named {name}")
            drawing = read_drawing(rows, grid)
            if not name and rows[0].bare.isalnum() and _starts_apart(drawing):
                raise _name_or_row(rows[0])
            if drawing.spaced and blank_gaps and grid in (None, SQUARE, CUBE):
                raise PuzzleError(
                    f"the spaces in piece {name or next(spare)} could be gaps or stand between "
                    "cells; draw the gaps as dots"
                )
            for part in _side_by_side(drawing, name):
                piece = Piece(name or next(spare), part)
                pieces[piece.name] = piece
                limits.PIECES.check(len(pieces))
                limits.PIECE_CELLS.check(cells := cells + len(piece.cells))
    if re.fullmatch(r"(N-+)\1+", "".join("N" if name else "-" for name, _ in entries)):
        note(
            "each drawing with no name is a piece of its own; "
            "for a piece with several faces, write TOML with the key `shapes`"
        )
    return list(pieces.values())


def _side_by_side(drawing: Drawing, name: str) -> list[Drawing]:
    """The pieces between a drawing's blank columns."""
    columns = sorted({column for _, column, _ in drawing.marks})
    gaps = [(left, right) for left, right in pairwise(columns) if right > left + 1]
    if not gaps or drawing.grid not in (None, SQUARE, CUBE):
        return [drawing]
    starts, ends = [columns[0], *(r for _, r in gaps)], [*(left for left, _ in gaps), columns[-1]]
    narrow = not drawing.spaced and any(right == left + 2 for left, right in gaps)
    if name or narrow or len({end - start for start, end in zip(starts, ends, strict=True)}) == 1:
        raise PuzzleError(
            "a blank column could part pieces or layers, or be a gap; put a blank line between "
            "pieces and --- between layers, and draw gaps as dots"
        )
    note(f"{len(starts):,} pieces were read side by side")
    parts = [drawing._replace(marks={}) for _ in starts]
    for (row, column, layer), mark in drawing.marks.items():
        index = bisect(starts, column) - 1
        parts[index].marks[row, column - starts[index], layer] = mark
    return parts


def _blocks(lines: list[Line]) -> list[Block]:
    """The runs of lines between blank ones. In a double-spaced file, between longer gaps."""
    filled = [line for line in lines if not line.empty]
    steps = [after.number - before.number for before, after in pairwise(filled)]
    step = min(steps, default=1)
    if step > 1 and any(part := [line for line in filled[1:] if not _may_be_piece(line)]):
        if max(steps) == step:
            raise PuzzleError(
                "a blank line follows every line, so this could be a piece or a part of one; "
                "leave blank lines only between pieces",
                part[0].number,
            )
    else:
        step = 1
    starts = [0, *(index for index, each in enumerate(steps, 1) if each > step), len(filled)]
    return [filled[start:end] for start, end in pairwise(starts) if end]


def _may_be_piece(line: Line) -> bool:
    """Whether a line can be a whole piece, which has no reason to start or end with a gap."""
    text = line.bare
    ends = GAPS.isdisjoint(text[0] + text[-1])
    return "/" in text or (is_drawn(text) and (len(marks_in(text)) == 1 or ends))


def _letter(line: Line) -> str | None:
    """The one letter that a row is drawn in; "" for a row of gaps, and None for any other line."""
    letter = "".join(marks_in(line.text) - GAPS)
    return letter if not letter or (len(letter) == 1 and letter.isalpha()) else None


def _lettered(blocks: list[Block]) -> dict[int, list[DrawnPiece]]:
    """The pieces of each block that is drawn in the pieces' own letters, by the block's index.

    A lone letter may be a name, and X, O and V are marks. So some other letter must fill several
    cells, and not as a word over such marks. A letter that draws every piece names none.
    """
    found: dict[int, list[DrawnPiece]] = {}
    for index, block in enumerate(blocks):
        rows = list(
            dropwhile(lambda line: _letter(line) is None and not is_drawn(line.text), block)
        )
        if rows and _letter(rows[0]) and None not in map(_letter, rows):
            runs = found[index] = []
            for row in rows:
                if (letter := _letter(row)) and not (runs and runs[-1].name == letter):
                    runs.append(DrawnPiece(letter, []))
                runs[-1].rows.append(row)
    entries = [entry for each in found.values() for entry in each]
    uses = Counter(name for name, _ in entries)
    starts = {rows[0].number for name, rows in entries if name in CELL_MARKS}
    if any(uses[mark] > 1 for mark in CELL_MARKS) or not any(
        name not in CELL_MARKS
        and sum(row.text.count(name) for row in rows) > 1
        and not (rows[0].bare.isalpha() and rows[0].number + 1 in starts)
        for name, rows in entries
    ):
        return {}
    for index, each in found.items():
        note_skipped([line for line in blocks[index] if line.number < each[0].rows[0].number])
        each[:] = [
            DrawnPiece(
                "" if uses[name] == len(entries) > 1 else name,
                [Line(number, text.replace(name, "#")) for number, text in rows],
            )
            for name, rows in each
        ]
    return found


def _marked(block: Block, following: Block, first: bool) -> list[DrawnPiece]:
    """The pieces of a block that is drawn in marks, found from its last line upwards."""
    entries: list[DrawnPiece] = []
    lines, below = list(block), following or block
    while lines and is_drawn(lines[-1].text) and not (is_rule(lines[-1].text) and not entries):
        rows = [lines.pop()]
        kinds, marks = families(rows), marks_in(rows[0].text)
        while lines and _is_row(lines[-1], rows, kinds, marks):
            rows.append(lines.pop())
            kinds, marks = kinds | families(rows[-1:]), marks | marks_in(rows[-1].text)
        if entries and not lines:
            raise PuzzleError(
                f"{quoted(entries[-1].name)} could be a row, or the name of another piece; "
                "put blank lines between pieces",
                rows[0].number + 1,
            )
        if entries:
            note(
                f"{quoted(entries[-1].name)} was read as the next piece's name", rows[0].number + 1
            )
        entries.append(DrawnPiece(_name_in(lines.pop()) if lines else "", below := rows[::-1]))
    for index, line in enumerate(lines):
        has_cells = is_drawn(line.text) and not (entries or is_rule(line.text))
        if has_cells or is_mistyped_row(line, below):
            read_drawing(lines[index:])  # names the stray mark
    for line in lines:
        if not (first or line.text.startswith("# ")) or (len(line.bare) < 3 and not entries):
            raise PuzzleError(
                f"{quoted(lines[-1].bare)} has no drawing right under it", lines[-1].number
            )
    note_skipped(lines)
    return entries[::-1]


def _is_row(line: Line, below: Block, kinds: set[str], marks: set[str]) -> bool:
    """Whether a line is a row of the drawing under it, which has these kinds of cell and marks."""
    name = _name_in(line)
    if not is_drawn(line.text):  # a row with a slip, which is reported later
        word = name.isalnum() and (len(name) < 3 or name[0] not in marks)
        return not word and is_mistyped_row(line, below[-20:])
    if not (name.isalnum() or is_number(name)):
        return True
    if not kinds:  # the drawing is all dots or all zeros
        return len(name) > 1 or not families([line])
    return families([line]) <= kinds and not marks.isdisjoint(line.text)


def _name_in(line: Line) -> str:
    return line.bare.removesuffix(":").removeprefix("# ").strip()


def _settled(entries: list[DrawnPiece]) -> list[DrawnPiece]:
    """The entries, after a look at each unnamed one beside the others."""
    unnamed = [index for index, (name, _) in enumerate(entries) if not name]
    usual = families(rows[-1] for name, rows in entries if name or len(rows) > 1)
    for index in unnamed:
        head, *rows = entries[index].rows
        lone = len(head.bare) == 1 and head.bare.isalnum()
        with on_line(head.number):
            if rows and all(
                "/" in t[:-1] and "|" not in t for t in (r.bare for r in (head, *rows))
            ):
                raise PuzzleError(
                    "these lines could be one piece or several; put blank lines between pieces"
                )
            if not rows and usual and not families([head]) <= usual:
                raise PuzzleError(f"{quoted(head.bare)} has no drawing right under it")
            if rows and lone and len(unnamed) == 1 < len(entries):
                if all((name or head.bare).isdigit() for name, _ in entries):
                    entries[index] = DrawnPiece(head.bare, rows)
                elif len(entries) > 2:
                    raise _name_or_row(head)
    return entries


def _name_or_row(line: Line) -> PuzzleError:
    return PuzzleError(f"{line.bare} could be this piece's name or its first row; draw it with #")


def _starts_apart(drawing: Drawing) -> bool:
    """Whether its first row is one square that does not touch the rest."""
    cells = drawing.cells()
    (row, column, _), *rest = cells or [(0, 0, 0)]
    alone = rest and rest[0][0] > row and rest[0][2] == 0
    return bool(alone) and drawing.grid in (None, SQUARE) and (row + 1, column, 0) not in rest
