"""A sliding puzzle from a catalogue name, a file or a drawing."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace

from tiling.common.errors import PuzzleError
from tiling.common.reading import FilePath, is_file, read_text, source_name
from tiling.common.text import find_name, quoted, suggestion, within
from tiling.formats.catalogue import catalogue_files
from tiling.formats.layout import lines_of
from tiling.formats.toml import Table, check_format, looks_like_toml, parse_toml
from tiling.model.board import Board
from tiling.model.grid import Cell
from tiling.model.notation import extent_of
from tiling.model.puzzle import Placement
from tiling.motion.sliding.drawings import read_marks, split_title
from tiling.motion.sliding.puzzle import WALL, SlidingPuzzle, placements_of, shape_of, shifted

_SQUARE_BLOCK = ((0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0))


def load_sliding(
    source: FilePath, *, goal: FilePath | None = None, by_shape: bool | Iterable[str] = False
) -> SlidingPuzzle:
    """`goal`, a drawing or a file of one, replaces the puzzle's own.

    `by_shape` names the goal's pieces for which any piece of the same shape will do; True is all.
    """
    entries = catalogue_files("sliding")
    if isinstance(source, str) and not is_file(source):
        source = entries.get(find_name(source.strip(), entries) or "", source)
    text, name = _text_of(source)
    with within(name):
        if looks_like_toml(text) or (name.lower().endswith(".toml") and "=" in text):
            puzzle = _from_table(parse_toml(text), needs_goal=goal is None)
        else:
            title, lines = split_title(text)
            puzzle = replace(_without_goal(read_marks(lines, is_tray=True)), title=title)
            puzzle = _with_traditional_goal(puzzle) if goal is None else puzzle
    if goal is not None:
        with within("the goal"):
            marks = read_marks(split_title(_text_of(goal)[0])[1])
        puzzle = _with_goal(puzzle, marks)
    return _matched_by_shape(puzzle, by_shape) if by_shape else puzzle


def _text_of(source: FilePath) -> tuple[str, str]:
    """A file's text or the drawing itself, and what a message calls it."""
    if not isinstance(source, str | os.PathLike):
        raise PuzzleError(f"a puzzle is named by text or a path, not {type(source).__name__}")
    if not isinstance(source, str) or is_file(source):
        return read_text(source), source_name(source)
    if "\n" in source:
        return source, "the text"
    if os.path.isdir(source) and source.strip("./"):
        raise PuzzleError(f"{source} is a folder, not a puzzle")
    ragged = "/" not in source or len({len(row) for row in source.split("/")}) > 1
    if source.startswith("/") or (ragged and re.search(r"\w\.[a-z]{3,4}$", source)):
        raise PuzzleError(f"there is no file {quoted(source)}")
    if "/" in source or "." in source or not source.strip():
        return source, quoted(source)
    if find_name(source, catalogue_files("puzzle")):
        raise PuzzleError(f"{source} is a tiling puzzle, for `tiling count` or `tiling solve`")
    advice = suggestion(source, catalogue_files("sliding"))
    raise PuzzleError(f"{quoted(source)} is not a file, a drawing or a sliding puzzle; {advice}")


def _from_table(top: Table, needs_goal: bool) -> SlidingPuzzle:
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
