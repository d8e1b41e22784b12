"""Where the four panels of the watch screen go.

Boards come in every shape, so a few arrangements are tried with every size of every panel, and
the best that fits wins.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

COLUMN_GAP, ROW_GAP = 3, 1


class Choice(NamedTuple):
    """One size at which a panel can be drawn. `worth` is what it adds to a layout's score."""

    rows: int
    columns: int
    scale: int
    worth: float


class Box(NamedTuple):
    """Panels that have been put together, each with its top row and left column."""

    rows: int
    columns: int
    corners: tuple[tuple[str, int, int], ...]


class Slot(NamedTuple):
    """Where a panel goes, and at which size."""

    row: int
    column: int
    choice: Choice


NOTHING = Choice(0, 0, 0, 0)


def _beside(*boxes: Box) -> Box:
    corners: list[tuple[str, int, int]] = []
    left = 0
    for box in boxes:
        corners += [(name, row, left + column) for name, row, column in box.corners]
        left += box.columns + COLUMN_GAP if box.corners else 0
    return Box(max(box.rows for box in boxes), left - COLUMN_GAP, tuple(corners))


def _above(*boxes: Box) -> Box:
    corners: list[tuple[str, int, int]] = []
    top = 0
    for box in boxes:
        corners += [(name, top + row, column) for name, row, column in box.corners]
        top += box.rows + ROW_GAP if box.corners else 0
    return Box(top - ROW_GAP, max(box.columns for box in boxes), tuple(corners))


# Of the board, the latest solution, the figures and the tray; the earlier are preferred.
_ARRANGEMENTS: tuple[Callable[[Box, Box, Box, Box], Box], ...] = (
    lambda b, s, f, t: _beside(b, _above(_beside(s, f), t)),
    lambda b, s, f, t: _beside(_above(b, t), _above(s, f)),
    lambda b, s, f, t: _above(_beside(b, s), _beside(t, f)),
    lambda b, s, f, t: _above(b, _beside(_above(s, t), f)),
    lambda b, s, f, t: _above(_beside(b, f), _beside(s, t)),
    lambda b, s, f, t: _beside(b, _above(f, s, t)),
    lambda b, s, f, t: _above(b, _beside(s, t, f)),
    lambda b, s, f, t: _beside(_above(b, s, t), f),
    lambda b, s, f, t: _above(b, s, _beside(t, f)),
)
_PREFERENCE = 1.5  # what each place down that list costs
PANELS = ("board", "latest", "figures", "tray")


def arrange(
    choices: Mapping[str, Sequence[Choice]], rows: int, columns: int
) -> tuple[Box, dict[str, Slot]] | None:
    """The best layout within that size. A panel that may be left out has NOTHING as a choice."""
    best, best_score = None, float("-inf")
    for chosen in sorted(_combinations(choices), key=_worth, reverse=True):
        if _worth(chosen) <= best_score:
            break
        if sum(choice.rows * choice.columns for choice in chosen) > rows * columns:
            continue
        by_name = dict(zip(PANELS, chosen, strict=True))
        boxes = [
            Box(c.rows, c.columns, ((name, 0, 0),) * bool(c.rows)) for name, c in by_name.items()
        ]
        for place, arrangement in enumerate(_ARRANGEMENTS):
            score, whole = _worth(chosen) - _PREFERENCE * place, arrangement(*boxes)
            if whole.rows <= rows and whole.columns <= columns and score > best_score:
                slots = {
                    name: Slot(row, column, by_name[name]) for name, row, column in whole.corners
                }
                best, best_score = (whole, slots), score
    return best


def _worth(chosen: Sequence[Choice]) -> float:
    return sum(choice.worth for choice in chosen)


def _combinations(choices: Mapping[str, Sequence[Choice]]) -> Iterator[tuple[Choice, ...]]:
    """Those in which the board is the largest thing on the screen."""
    for board, latest, figures, tray in product(*(choices[name] for name in PANELS)):
        if max(latest.scale, tray.scale) <= max(board.scale * 0.7, min(board.scale, 2)):
            yield board, latest, figures, tray
