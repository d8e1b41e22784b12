"""Calendar puzzles: boards whose cells are labelled, in English, with months, days and weekdays."""

import datetime
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from tiling.common.errors import PuzzleError
from tiling.common.text import quoted
from tiling.geometry.board import Board
from tiling.geometry.naming import WORDS, meaning, meanings
from tiling.model.puzzle import Puzzle
from tiling.shapes.grid import Cell

_LEAP_YEAR = 2000


class Calendar(NamedTuple):
    """The cells of a board's months, days and weekdays, each in order. Weekdays may be missing."""

    months: tuple[Cell, ...]
    days: tuple[Cell, ...]
    weekdays: tuple[Cell, ...]

    def cells_of(self, date: datetime.date) -> tuple[Cell, ...]:
        """The cells that stay open on that date."""
        weekday = self.weekdays[date.weekday() : date.weekday() + 1]
        return self.months[date.month - 1], self.days[date.day - 1], *weekday

    def dates(self) -> Iterator[tuple[Cell, ...]]:
        """The open cells of each of the 366 real dates, on each weekday."""
        first = datetime.date(_LEAP_YEAR, 1, 1)
        year = (self.cells_of(first + datetime.timedelta(days))[:2] for days in range(366))
        weekdays: list[tuple[Cell, ...]] = [(cell,) for cell in self.weekdays] or [()]
        return (date + weekday for date, weekday in product(year, weekdays))


def calendar_of(board: Board) -> Calendar:
    """The calendar on a board, which must have every month and day exactly once."""
    found: dict[tuple[str, int], Cell] = {}
    for cell, key in meanings(board).items():
        if found.setdefault(key, cell) != cell:
            raise PuzzleError(f"the board has two cells for {WORDS[key[0]][key[1]]}")
    kinds = {kind for kind, _ in found}
    if "month" not in kinds:
        raise PuzzleError("dates need a board with labels such as Jan and 1, as `calendar` has")
    cells = []
    for kind, words in WORDS.items():
        wanted = words if kind in kinds or kind != "weekday" else ()
        if missing := [word for index, word in enumerate(wanted) if (kind, index) not in found]:
            raise PuzzleError(f"the board has no cell for the {kind} {missing[0]}")
        cells.append(tuple(found[kind, index] for index in range(len(wanted))))
    return Calendar(*cells)


def is_calendar(board: Board) -> bool:
    """Whether `calendar_of` takes the board."""
    try:
        return bool(calendar_of(board))
    except PuzzleError:
        return False


def on_real_dates(cases: Iterable[frozenset[Cell]], board: Board) -> list[frozenset[Cell]]:
    """Those of the sets of open cells whose month and day make a date."""
    calendar = calendar_of(board)
    real, on_calendar = set(map(frozenset, calendar.dates())), frozenset().union(*calendar)
    return [cells for cells in cases if cells & on_calendar in real]


def with_date_groups(puzzle: Puzzle) -> Puzzle:
    """The puzzle in which exactly one month, one day and one weekday stay open."""
    groups = puzzle.groups
    for name, cells in calendar_of(puzzle.board)._asdict().items():
        if cells and set(cells) not in map(set, groups.values()):
            groups[name if name not in groups else f"the calendar's {name}"] = cells
    return puzzle.replace(groups=groups)


def _read_date(text: str, calendar: Calendar) -> datetime.date:
    """`today`, or a date like `2026-12-25`, `Dec 25` or `25 December 2026`."""
    if text.strip().lower() == "today":
        return datetime.date.today()
    with suppress(ValueError):
        return datetime.datetime.strptime(text.strip(), "%Y-%m-%d").date()
    words = text.replace(",", " ").split()
    year = int(words.pop()) if words and re.fullmatch("[0-9]{4}", words[-1]) else None
    parts = dict(filter(None, map(meaning, words)))
    if len(words) == 2 and parts.keys() == {"month", "day"}:
        if calendar.weekdays and year is None:
            raise PuzzleError(f"the board has weekdays, so {quoted(text)} needs its year")
        with suppress(ValueError):
            return datetime.date(year or _LEAP_YEAR, parts["month"] + 1, parts["day"] + 1)
    raise PuzzleError(f"{quoted(text)} is not a date; write one as 2026-12-25, Dec 25 or today")


def check_weekday(board: Board) -> None:
    """Refuse a dated board that seems to have weekdays which were not read, and so stay free."""
    whole = board.unblocked()
    known = meanings(whole)
    unread = [cell for cell in whole.labels if cell not in known]
    free = [whole.labels[cell] for cell in unread if cell in board.optional]
    if (
        len(free) >= 7
        and board.blocked.keys().isdisjoint(unread)
        and not calendar_of(whole).weekdays
    ):
        raise PuzzleError(
            f"the labels {quoted(' '.join(free))} may be weekdays, which a date would ignore; "
            "label them Mon to Sun, or --block one of them"
        )


def on_date(puzzle: Puzzle, date: datetime.date | str) -> Puzzle:
    """The puzzle with that date's cells blocked."""
    board = puzzle.board.unblocked()
    calendar = calendar_of(board)
    date = date if isinstance(date, datetime.date) else _read_date(str(date), calendar)
    # The new date replaces any other that is blocked already.
    board = board.blocking(set(puzzle.board.blocked).difference(*calendar))
    puzzle = puzzle.replace(board=board)
    if puzzle.open_limits or puzzle.most_open is not None:  # then the date's cells count as open
        return with_date_groups(puzzle).blocking(calendar.cells_of(date))
    board = board.with_optional(board.optional.difference(*calendar))
    return puzzle.replace(board=board.blocking(calendar.cells_of(date)))
