"""Tells the boards in a SOK file from the notes between them, which nothing but their look does."""

import re
from itertools import groupby
from typing import NamedTuple

_ROW = re.compile(r"[-#@+$*._WpPbB|()0-9\s]*[-#@+$*._WpPbB|)]")
_SPOILT_ROW = re.compile(r"\s*#.*#")  # a row with a slip in it must not split its board in two
_WALLS = re.compile(r"[-_\s]*[#W][-_#W\s]*")
_COMMENT_BLOCK = re.compile(r"(?i)\s*comment(?:(:)|[-_ ]?end:?)")


class Line(NamedTuple):
    number: int
    text: str


class Section(NamedTuple):
    """A board, and the lines up to the next one."""

    rows: list[Line]
    notes: list[Line]


def looks_like_row(text: str) -> bool:
    return bool(_ROW.fullmatch(text) or _SPOILT_ROW.fullmatch(text))


def sections(text: str) -> list[Section]:
    """The first has no rows: it is what stands above the first board."""
    lines = [Line(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1)]
    lines = _single_spaced(lines)
    prose = commented(lines)
    found = [Section([], [])]
    for like_rows, group in groupby(
        lines, lambda line: line.number not in prose and looks_like_row(line.text)
    ):
        block = list(group)
        first, end = _board_within([line.text for line in block]) if like_rows else (0, 0)
        found[-1].notes.extend(block[:first])
        if first < end:
            found.append(Section(block[first:end], []))
        found[-1].notes.extend(block[end:])
    return found


def commented(lines: list[Line]) -> set[int]:
    """The numbers of the lines from `Comment:` to `Comment-End:`, which may hold anything."""
    numbers: set[int] = set()
    opened = None
    for number, text in lines:
        if match := _COMMENT_BLOCK.fullmatch(text):
            if opened and not match[1]:
                numbers.update(range(opened, number + 1))
            opened = number if match[1] else None
    return numbers


def _single_spaced(lines: list[Line]) -> list[Line]:
    """Without the blank line that pasting may have put after every line."""
    written = [line for line in lines if line.text]
    doubled = len({line.number % 2 for line in written}) == 1
    if doubled and any(_WALLS.fullmatch(line.text) for line in written):
        return lines[(written[0].number - 1) % 2 :: 2]
    return lines


def _board_within(block: list[str]) -> tuple[int, int]:
    """The slice that is a board. A title such as `1.` or a rule of dashes may touch its walls."""
    walled = [i for i, text in enumerate(block) if "#" in text or "W" in text]
    first, end = 0, len(block)
    if walled and _WALLS.fullmatch(block[walled[0]]) and not _has_pieces(block[: walled[0]]):
        first = walled[0]
    if walled and _WALLS.fullmatch(block[walled[-1]]) and not _has_pieces(block[walled[-1] + 1 :]):
        end = walled[-1] + 1
    rows = block[first:end]
    clean = "".join(row for row in rows if _ROW.fullmatch(row))
    pieces = any(symbol in clean for symbol in "@+$*.pPbB")
    is_board = _has_pieces(rows) or (pieces and (walled or "|" in clean))
    return (first, end) if is_board else (0, 0)


def _has_pieces(rows: list[str]) -> bool:
    """Beyond doubt: the other symbols also serve as letters and ornaments."""
    return any("$" in row or "@" in row for row in rows)
