"""A sliding puzzle from a catalogue name, a file or a drawing.

A drawing has a name on each cell of a piece, `.` on an open cell and `#` on a wall.
"""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import product

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notes import within
from tiling.common.reading import FilePath, is_folder
from tiling.common.text import find_name, quoted, suggestion
from tiling.formats.catalogue import catalogue_files
from tiling.formats.toml import TomlTable, check_format, looks_like_toml, parse_toml
from tiling.geometry.board import Board
from tiling.geometry.placement import Placement
from tiling.motion.sliding.puzzle import (
    OPEN,
    WALL,
    SlidingPuzzle,
    check_extent,
    placements_of,
    shape_of,
    shifted,
)
from tiling.motion.sources import resolve
from tiling.shapes.grid import Cell
from tiling.shapes.layout import EMPTY, GAPS, Layout, Line, lines_of, read_layout
from tiling.shapes.notation import extent_of

_LEGEND = "a letter or digit is a piece, . an open cell and # a wall"
_SQUARE_BLOCK = ((0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0))


def load_sliding(
    source: FilePath, *, goal: FilePath | None = None, by_shape: bool | Iterable[str] = False
) -> SlidingPuzzle:
    """`goal`, a drawing or a file of one, replaces the puzzle's own.

    `by_shape` names the goal's pieces for which any piece of the same shape will do; True is all.
    """
    text, name = _text_of(source, catalogue_files("sliding"))
    with within(name):
        if looks_like_toml(text) or (name.lower().endswith(".toml") and "=" in text):
            puzzle = _from_table(parse_toml(text), needs_goal=goal is None)
        else:
            title, lines = split_title(text)
            puzzle = replace(_without_goal(read_marks(lines, is_tray=True)), title=title)
            puzzle = _with_traditional_goal(puzzle) if goal is None else puzzle
    if goal is not None:
        with within("the goal"):
            marks = read_marks(split_title(_text_of(goal, {})[0])[1])
        puzzle = _with_goal(puzzle, marks)
    return _matched_by_shape(puzzle, by_shape) if by_shape else puzzle


def _text_of(source: FilePath, catalogue: dict[str, str]) -> tuple[str, str]:
    """The puzzle's text, and what a message calls it."""
    if not isinstance(source, str | os.PathLike):
        raise PuzzleError(f"a puzzle is named by text or a path, not {type(source).__name__}")
    text, name, literal = resolve(source, catalogue)
    if literal and "\n" not in text:
        _check_is_drawing(text)
    return text, name


def _check_is_drawing(source: str) -> None:
    """Refuse a line that was more likely meant as a path or a name."""
    if is_folder(source) and source.strip("./"):
        raise PuzzleError(f"{source} is a folder, not a puzzle")
    ragged = "/" not in source or len({len(row) for row in source.split("/")}) > 1
    if source.startswith("/") or (ragged and re.search(r"\w\.[a-z]{3,4}$", source)):
        raise PuzzleError(f"there is no file {quoted(source)}")
    if "/" in source or "." in source or not source.strip():
        return
    if find_name(source, catalogue_files("puzzle")):
        raise PuzzleError(f"{source} is a tiling puzzle, for `tiling count` or `tiling solve`")
    advice = suggestion(source, catalogue_files("sliding"))
    raise PuzzleError(f"{quoted(source)} is not a file, a drawing or a sliding puzzle; {advice}")


def _from_table(top: TomlTable, needs_goal: bool) -> SlidingPuzzle:
    check_format(top)
    if "slide" not in top:
        raise PuzzleError("it has no [slide] table, so it is not a sliding puzzle")
    top.allow(("format", "title", "description", "slide"))
    top.get("description", str)
    table = top.table("slide")
    table.allow(("start", "goal", "by_shape"))
    start, goal, by_shape = table.drawing("start"), table.drawing("goal"), table.raw("by_shape")
    if start is None:
        raise top.error("slide", "[slide] needs start, a drawing of the pieces")
    with table.reading("start"):
        puzzle = _without_goal(read_marks(lines_of(start), is_tray=True))
        if goal is None and needs_goal:
            puzzle = _with_traditional_goal(puzzle)
    if goal is not None:
        with table.reading("goal"):
            puzzle = _with_goal(puzzle, read_marks(lines_of(goal)))
    if by_shape is not None:
        with table.reading("by_shape"):
            puzzle = _matched_by_shape(puzzle, by_shape)
    return replace(puzzle, title=top.get("title", str) or "")


def _without_goal(marks: dict[Cell, str]) -> SlidingPuzzle:
    """Until it is given a goal, the puzzle's goal is its start."""
    start = placements_of(marks)
    if not start:
        raise PuzzleError("the layout has no pieces; draw each with a letter, and # is a wall")
    cells = [cell for cell, mark in marks.items() if mark != WALL]
    return SlidingPuzzle(Board(cells, extent=extent_of(marks)), start, goal=start)


def _with_traditional_goal(puzzle: SlidingPuzzle) -> SlidingPuzzle:
    blocks = [name for name, cells in puzzle.start if shape_of(cells) == _SQUARE_BLOCK]
    if puzzle.board.extent != (5, 4, 1) or len(blocks) != 1:
        rows, columns, _ = puzzle.board.extent
        raise PuzzleError(
            f"this {rows}x{columns} layout needs a goal, as only 5x4 with one 2x2 block "
            "has one by default; "
            "draw where one piece or more must go, for --goal or a file's goal key"
        )
    return replace(puzzle, goal=(Placement(blocks[0], shifted(_SQUARE_BLOCK, 3, 1)),))


def _with_goal(puzzle: SlidingPuzzle, marks: dict[Cell, str]) -> SlidingPuzzle:
    drawn, tray = extent_of(marks), puzzle.board.extent
    if drawn != tray:
        raise PuzzleError(
            f"the goal is {drawn[0]}x{drawn[1]}, but the layout is {tray[0]}x{tray[1]}; "
            "draw the whole tray, with . where any piece or none may be"
        )
    if any(marks[cell] == WALL for cell in puzzle.board.cells):
        raise PuzzleError("the goal has a wall where the layout has none")
    names = {name for name, _ in puzzle.start}
    goal = placements_of({cell: find_name(mark, names) or mark for cell, mark in marks.items()})
    return replace(puzzle, goal=goal, by_shape=frozenset())


def _matched_by_shape(puzzle: SlidingPuzzle, which: object) -> SlidingPuzzle:
    names = [name for name, _ in puzzle.goal]
    if isinstance(which, bool):
        return replace(puzzle, by_shape=frozenset(names if which else ()))
    if isinstance(which, str | dict) or not isinstance(which, Iterable):
        raise PuzzleError('by_shape is true, false or a list of names such as ["A", "B"]')
    chosen = frozenset(find_name(name, names) or name for name in map(str, which))
    return replace(puzzle, by_shape=chosen)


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
        raise PuzzleError("a sliding puzzle has one layer", layout.line_numbers[0, 1])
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
            raise PuzzleError(f"{quoted(mark)} means nothing here: {_LEGEND}", layout.line_of(cell))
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
        raise PuzzleError(
            "the sheet's empty outer rows or columns could be open cells or a margin; "
            "put a dot in every open cell",
            layout.line_numbers[top, 0],
        )
    return Layout(inner, {(row - top, 0): line for (row, _), line in layout.line_numbers.items()})


def _refuse_blank(layout: Layout, cell: Cell, columns: int) -> None:
    """Where open cells have a mark, a blank could be one more, a wall or a slip."""
    drawn = sum(row == cell[0] for row, _, _ in layout.marks)
    raise PuzzleError(
        f"row {cell[0] + 1} has {drawn} of {columns} cells; draw every cell: {_LEGEND}",
        layout.line_of(cell),
    )
