"""Puts the page together: its markup, style, script and data, with no link outside it."""

import hashlib
import json
import os
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template

from tiling.challenge.generate import Challenge
from tiling.common.errors import PuzzleError
from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.common.text import printable
from tiling.common.writing import format_of, write_file
from tiling.cover.problem import BoardProblem, encode
from tiling.export.page.data import CELL, CELLS, PLACEMENTS, puzzle_data
from tiling.model.puzzle import Puzzle
from tiling.model.solution import Solution
from tiling.search.listing import solution_options

FORMATS = ("html", "htm")
SEARCH_SECONDS = 10.0  # to prove that there is just one solution; after that, no hints


def play_page(
    puzzles: Puzzle | Challenge | Iterable[Puzzle | Challenge],
    path: str | os.PathLike[str],
    *,
    title: str | None = None,
) -> None:
    """Write one `.html` file in which flat puzzles or challenges are played, offline.

    A puzzle's givens stay where they are. One with a single solution offers hints.
    """
    format_of(path, FORMATS)
    listed = list(puzzles) if isinstance(puzzles, Iterable) else [puzzles]
    if not listed or not all(isinstance(each, Puzzle | Challenge) for each in listed):
        raise PuzzleError("a page needs a puzzle, a challenge, or a list of them")
    problems, rounds, placements = [], [], 0
    for each in listed:
        problems.append(problem := _playable(each if isinstance(each, Puzzle) else each.puzzle))
        PLACEMENTS.check(placements := placements + len(problem.cover.options))
    for each, problem in zip(listed, problems, strict=True):
        if isinstance(each, Challenge):
            rounds.append(puzzle_data(problem, each.answer) | {"level": each.difficulty})
        else:
            rounds.append(puzzle_data(problem, _only_solution(problem)))
    # With no `<` in it, no name can end the element that holds the data.
    data = json.dumps({"cell": CELL, "puzzles": rounds}, separators=(",", ":")).replace(
        "<", "\\u003c"
    )
    page = Template(_source("page.html")).substitute(
        title=escape(printable(title or problems[0].puzzle.title or "A tiling puzzle")),
        key=hashlib.sha256(data.encode()).hexdigest()[:20],
        data=data,
        style=_source("page.css"),
        script=_source("page.js"),
    )
    write_file(path, page)


def check_playable(puzzle: Puzzle) -> None:
    """Refuse, before any search, a board that a page cannot show."""
    if puzzle.board.grid.solid:
        raise PuzzleError("a page plays flat puzzles only; `tiling play` plays solid ones too")
    CELLS.check(len(puzzle.board.cells))


def _playable(puzzle: Puzzle) -> BoardProblem:
    check_playable(puzzle)
    if (problem := encode(puzzle)).reason:
        raise PuzzleError(f"the puzzle has no solution: {problem.reason}")
    return problem


def _only_solution(problem: BoardProblem) -> Solution | None:
    monitor = Monitor()
    with monitor.within(SEARCH_SECONDS):
        found = [problem.solution(o) for o in solution_options(problem, Settings(), monitor, 2)]
        if not found:
            raise PuzzleError("the puzzle has no solution")
        return found[0] if len(found) == 1 else None
    return None


def _source(name: str) -> str:
    return files("tiling.export.page").joinpath(name).read_text("utf-8")
