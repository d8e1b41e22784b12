"""Cells by name: by label, as on a spreadsheet, or by the English word for a day or a month."""

import re
from collections.abc import Iterable

from tiling.common.errors import PuzzleError
from tiling.common.text import find_name, quoted, suggestion
from tiling.geometry.board import Board
from tiling.shapes.grid import Cell
from tiling.shapes.notation import as_cell, cell_name, named_cell

Cells = str | Iterable[str | int | Iterable[int]]  # as `cells_named` reads them

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
WORDS = {"month": MONTHS, "day": tuple(map(str, range(1, 32))), "weekday": WEEKDAYS}


def meaning(label: str) -> tuple[str, int] | None:
    """`month`, `day` or `weekday`, and which from 0: of `Jan`, `SEPT.`, `04`, `1st`, `Thurs`."""
    word = label.strip().removesuffix(".").lower()
    if match := re.fullmatch(r"0?([1-9][0-9]?)(?:st|nd|rd|th)?", word):
        return ("day", int(match[1]) - 1) if int(match[1]) <= 31 else None
    for kind, shortest in (("month", 3), ("weekday", 2)):
        for index, name in enumerate(WORDS[kind]):
            if len(word) >= shortest and name.lower().startswith(word):
                return kind, index
    return None


def meanings(board: Board) -> dict[Cell, tuple[str, int]]:
    """The `meaning` of each label that has one. Seven initials in a week's order are weekdays."""
    labels = [(cell, board.labels[cell]) for cell in board.cells if cell in board.labels]
    found = {cell: meant for cell, label in labels if (meant := meaning(label))}
    week = {
        cell: label[0].upper()
        for cell, label in labels
        if re.fullmatch("(?i)[MTWFS]", label) or found.get(cell, "-")[0] == "weekday"
    }
    if len(week) == 7 and (first := ("MTWTFSS" * 2).find("".join(week.values()))) >= 0:
        found = {cell: ("weekday", (first + n) % 7) for n, cell in enumerate(week)} | found
    return found


def cells_named(named: Cells, board: Board) -> list[Cell]:
    """The cells that are named, by label, as on a spreadsheet or by numbers."""
    names = _names_in(named, set(board.labels.values())) if isinstance(named, str) else named
    return [cell for name in names for cell in _cells_called(name, board)]


def _names_in(text: str, labels: set[str]) -> list[str]:
    """The names between commas, semicolons and spaces. A label may hold these itself."""
    for separator in (r"\Z", "[,;]"):
        parts = [part.strip() for part in re.split(separator, text) if part.strip()]
        if all(find_name(part, labels) for part in parts):
            return parts
    return re.findall(r"[^,;\s]+", text)


def _cells_called(name: str | int | Iterable[int], board: Board) -> list[Cell]:
    """Every cell with that label, the one with that spreadsheet name, or that day or month."""
    if not isinstance(name, str | int):
        return [as_cell(name)]
    name = str(name)
    if label := find_name(name, set(board.labels.values())):
        return [cell for cell, text in board.labels.items() if text == label]
    if cell := named_cell(name):
        return [cell]
    if (meant := meaning(name)) and (
        cells := [cell for cell, each in meanings(board).items() if each == meant]
    ):
        return cells
    advice = f"name a cell by column and row, such as {cell_name(board.cells[0])}"
    if board.labels:
        advice = suggestion(name, board.labels.values())
    raise PuzzleError(f"no cell is called {quoted(name)}; {advice}")
