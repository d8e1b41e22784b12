"""Piece files: drawings between blank lines, each perhaps under its name or in its own letter."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count, dropwhile, groupby, pairwise, product
from string import ascii_uppercase

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notes import note
from tiling.common.text import at_line, on_line, quoted
from tiling.geometry.piece import Piece
from tiling.shapes.drawings import (
    CELL_MARKS,
    MOST_TITLE_LINES,
    Drawing,
    families,
    is_drawn,
    is_mistyped_row,
    is_number,
    is_size,
    marks_in,
    note_skipped,
    read_drawing,
    read_size,
    without_title,
)
from tiling.shapes.grid import CUBE, SQUARE, Grid
from tiling.shapes.layout import GAPS, Line, is_rule, lines_of

Block = list[Line]


def letters(taken: set[str]) -> Iterator[str]:
    """Names for pieces that have none: A to Z, then AA, AB and so on."""
    for length in count(1):
        names = map("".join, product(ascii_uppercase, repeat=length))
        yield from (name for name in names if name not in taken)


def read_piece_file(text: str, grid: Grid | None = None) -> list[Piece]:
    """The pieces, in the order drawn. A size is one piece."""
    if is_size(text):
        return [Piece("A", read_size(text, grid).cells(), grid=grid)]
    lines = lines_of(text)
    own_letters = _own_letters(lines)
    blocks = _blocks([_as_marks(line, own_letters) for line in lines])
    if not blocks:
        raise PuzzleError("it has no pieces")
    limits.PIECES.check(len(blocks) - MOST_TITLE_LINES)
    while len(blocks) > 1 and _is_title(blocks[0], blocks[1]):
        note_skipped(blocks.pop(0))
    blocks = [part for block in blocks for part in _parted(block, own_letters)]
    limits.PIECES.check(len(blocks))
    usual = families(block[-1] for block in blocks if len(block) > 1)
    named = [_split_name(block, usual, first=block is blocks[0]) for block in blocks]
    spare = letters({name for name, _ in named})
    # Where spaces are the gaps of some pieces, they cannot also part the cells of others.
    drawn = "\n".join(row.text for _, rows in named for row in rows)
    limits.PIECE_CELLS.check(sum(map(drawn.count, CELL_MARKS)))
    blank_gaps = grid in (None, SQUARE, CUBE) and _has_blank_gaps(drawn)
    pieces: dict[str, Piece] = {}
    cells, unnamed = 0, sum(not name for name, _ in named)
    for block, (name, rows) in zip(blocks, named, strict=True):
        with on_line(block[0].number):
            if name in pieces:
                raise PuzzleError(f"two pieces are named {name}")
            name, drawing = name or next(spare), read_drawing(rows, grid)
            if rows is block:
                _refuse_two_readings(block, drawing, others_named=unnamed == 1 < len(blocks) - 1)
            if drawing.spaced and blank_gaps:
                raise PuzzleError(
                    f"the spaces in piece {name} could be gaps or stand between cells; "
                    "draw the gaps as dots"
                )
            pieces[name] = Piece(name, drawing)
            limits.PIECE_CELLS.check(cells := cells + len(pieces[name].cells))
    return list(pieces.values())


def _letter_of(line: Line) -> str | None:
    """The one letter that a row is drawn in; "" for a row of gaps, and None for any other line."""
    marks = marks_in(line.text) - GAPS
    letter = "".join(marks)
    return letter if not marks or (len(marks) == 1 and letter.isalpha()) else None


def _own_letters(lines: list[Line]) -> dict[int, str]:
    """The letter of each line that draws a piece in the piece's own letter, by line number.

    X, O and V are also marks, and a lone letter may be a name. So some other letter must fill more
    than one cell, and where X or O draws several pieces it names none.
    """
    if not any(map(str.isalpha, set("".join(text for _, text in lines)) - CELL_MARKS)):
        return {}
    runs: list[list[Line]] = []
    for empty, block in groupby(lines, lambda line: line.empty):
        rows = [] if empty else list(dropwhile(lambda line: not _letter_of(line), block))
        if all(_letter_of(row) is not None for row in rows):
            drawn = [row for row in rows if _letter_of(row)]
            runs += [list(run) for _, run in groupby(drawn, _letter_of)]
    found = [(_letter_of(run[0]) or "", run) for run in runs]
    marks = Counter(letter for letter, _ in found if letter in CELL_MARKS)
    starts_of_marks = {run[0].number for letter, run in found if letter in CELL_MARKS}
    telling = [
        run[0]
        for letter, run in found
        if letter not in CELL_MARKS and sum(row.text.count(letter) for row in run) > 1
    ]
    names = [row for row in telling if row.bare.isalpha() and row.number + 1 in starts_of_marks]
    if max(marks.values(), default=0) > 1 or not telling:
        return {}
    if names == telling:
        note(f"line {names[0].number}: {quoted(names[0].bare)} was read as a name, not as a piece")
        return {}
    return {row.number: letter for letter, run in found for row in run}


def _as_marks(line: Line, own_letters: dict[int, str]) -> Line:
    letter = own_letters.get(line.number)
    return Line(line.number, line.text.replace(letter, "#")) if letter else line


def _parted(block: Block, own_letters: dict[int, str]) -> list[Block]:
    """A block's pieces: a change of letter or a further name starts one."""
    if first := next((line for line in block if line.number in own_letters), None):
        above = block[: block.index(first)]
        if all(is_drawn(line.text) for line in above) and families(above):
            raise at_line(first.number, "put a blank line above a piece in its own letter")
        note_skipped([line for line in above if not is_drawn(line.text)])
        parts: list[Block] = []
        for line in block[len(above) :]:
            letter = own_letters.get(line.number)
            if letter and not (parts and parts[-1][0].text == f"{letter}:"):
                parts.append([Line(line.number, f"{letter}:")])
            parts[-1].append(line)
        return parts
    starts = [0]
    for index in range(1, len(block) - 1):
        line, around = block[index], [block[index - 1], block[index + 1]]
        if index - starts[-1] > 1 and _is_inner_name(line, around):
            if not any(_is_name(head, around) for head in block[: min(index, 3)]):
                raise at_line(
                    line.number,
                    f"{quoted(line.bare)} could be a row, or the name of another piece; "
                    "put blank lines between pieces",
                )
            note(f"line {line.number}: {quoted(line.bare)} was read as the next piece's name")
            starts.append(index)
    return [block[start:end] for start, end in pairwise([*starts, len(block)])]


def _is_inner_name(line: Line, around: Block) -> bool:
    name = _name_in(line)
    if not (name.isalnum() and name != "0" and families(around) and _is_name(line, around)):
        return False
    if not all(is_drawn(row.text) and not is_rule(row.text) for row in around):
        return False
    return len(name) == 1 or not is_mistyped_row(line, around)


def _refuse_two_readings(block: Block, drawing: Drawing, others_named: bool) -> None:
    """Refuse an unnamed piece that may be several, or whose first row may be its name."""
    if len(block) > 1 and all("/" in line.bare[:-1] and "|" not in line.text for line in block):
        raise PuzzleError(
            "these lines could be one piece or several; put blank lines between pieces"
        )
    head = block[0].bare
    if len(block) > 1 and len(head) == 1 and head.isalnum() and drawing.grid in (None, SQUARE):
        cells = drawing.cells()
        below = [cell for cell in cells if cell[0]]
        if others_named or len(SQUARE.regions(cells)) > len(SQUARE.regions(below)) == 1:
            raise PuzzleError(f"{head} could be this piece's name or its first row; draw it with #")


def _has_blank_gaps(drawn: str) -> bool:
    """Whether some marks touch, and none is a gap."""
    return GAPS.isdisjoint(drawn) and re.search(r"[^\s,;/|]{2}", drawn) is not None


def _blocks(lines: list[Line]) -> list[Block]:
    blocks = [list(run) for empty, run in groupby(lines, lambda line: line.empty) if not empty]
    if len(blocks) > 1 and all(len(block) == 1 for block in blocks):
        return _single_spaced([line for (line,) in blocks])
    return blocks


def _single_spaced(lines: list[Line]) -> list[Block]:
    """The blocks, where a blank follows every line: each is a piece, or all is double-spaced."""
    steps = [after.number - before.number for before, after in pairwise(lines)]
    usual = min(steps)
    rows = [line for line in lines[1:] if not _is_whole_piece(line)]
    if any("/" in line.text for line in lines) or (not rows and max(steps[1:] or [0]) <= usual):
        return [[line] for line in lines]
    if not rows or max(steps) == usual:
        raise at_line(
            (rows or lines)[0].number,
            "a blank line follows every line, so this could be a piece or a part of one; "
            "leave blank lines only between pieces",
        )
    blocks = [[lines[0]]]
    for step, line in zip(steps, lines[1:], strict=True):
        if step > usual:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _is_whole_piece(line: Line) -> bool:
    """Whether a row may be a piece, which has no reason to start or end with a gap."""
    text = line.bare
    return is_drawn(text) and (len(marks_in(text)) == 1 or GAPS.isdisjoint(text[0] + text[-1]))


def _is_title(block: Block, below: Block) -> bool:
    if len(block) == 1 and len(block[0].bare) < 3:
        return False  # more likely a name, astray from its drawing
    text = [line for line in block if not is_rule(line.text)]
    return bool(text) and not any(is_drawn(t.text) or is_mistyped_row(t, below) for t in text)


def _split_name(block: Block, usual: set[str], first: bool) -> tuple[str, Block]:
    """The name, if any, and the rows. A line is a name unless it has the marks of those below."""
    if first or block[0].text.startswith("# "):  # a title or a comment may stand above the name
        for _ in range(MOST_TITLE_LINES):
            if len(block) < 3 or is_drawn(block[0].text) or not _is_name(block[1], block[2:]):
                break
            without_title([block[0], *block[2:]])  # refuses a mistyped row, and notes a title
            block = block[1:]
    head, *rows = block
    if not rows:
        if not is_drawn(head.text) or (usual and not families(block) <= usual):
            raise at_line(head.number, f"{quoted(_name_in(head))} has no drawing right under it")
        return "", block
    if not _is_name(head, rows):
        return "", block
    name = _name_in(head)
    plausible = name.isalnum() and (len(name) < 3 or name[0] not in rows[0].text)
    if is_mistyped_row(head, rows) and not plausible:
        return "", block  # and its stray mark is reported
    return name, rows


def _is_name(line: Line, rows: Block) -> bool:
    if not is_drawn(line.text):
        return True
    own, theirs = families([line]), families(rows)
    if not theirs:  # the drawing is all dots or all zeros
        return bool(own) and _name_in(line).isalnum() and len(_name_in(line)) == 1
    if own <= theirs:
        unused = marks_in(line.text).isdisjoint("".join(text for _, text in rows))
        return unused and _name_in(line).isalnum()
    return _name_in(line).isalnum() or is_number(line.bare)


def _name_in(line: Line) -> str:
    return line.bare.removesuffix(":").removeprefix("# ").strip()
