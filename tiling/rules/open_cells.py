"""Rules on which cells stay open."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.text import excerpt, plural
from tiling.geometry.board import Board
from tiling.geometry.naming import cells_named
from tiling.geometry.placement import Placement
from tiling.rules.rule import OpenLimit, Rule
from tiling.shapes.grid import Cell, reading_order
from tiling.shapes.notation import as_cell


@dataclass(frozen=True)
class MaxOpen(Rule):
    """At most so many cells stay open."""

    most: int

    def __post_init__(self) -> None:
        if type(self.most) is not int or self.most < 0:
            raise PuzzleError(
                f"max_open is a whole number, 0 or more, not {excerpt(repr(self.most))}"
            )

    def open_limit(self, board: Board) -> OpenLimit:
        return OpenLimit(frozenset(), 0, self.most, everywhere=True)

    def breach(self, placements: Sequence[Placement], board: Board) -> str | None:
        number = len(board.cells) - sum(len(cells) for _, cells in placements)
        return f"{number} cells are open; the limit is {self.most}" if number > self.most else None

    def stated(self, board: Board) -> dict[str, Any]:
        return {"max_open": self.most}

    def __str__(self) -> str:
        return f"At most {plural(self.most, 'cell')} may stay open"


@dataclass(frozen=True)
class OneOpen(Rule):
    """Exactly one cell of a group stays open, or is blocked."""

    name: str
    cells: tuple[Cell, ...]  # in reading order

    @classmethod
    def read(cls, name: str, listed: Any, board: Board) -> Self:
        """The rule for an entry of a file's `[groups]`: cells as `--block` names them."""
        if not isinstance(listed, str | list):
            raise PuzzleError(f'group {name} lists labels or cells, as in ["Jan", "B2"]')
        return cls.of(name, cells_named(listed, board))

    @classmethod
    def of(cls, name: str, cells: Iterable[Iterable[int]]) -> Self:
        """The rule for a group of coordinates, in any order."""
        limits.NAME_LENGTH.check(len(str(name)))
        if not (members := set(map(as_cell, cells))):
            raise PuzzleError(f"group {name} has no cells")
        return cls(str(name), tuple(sorted(members, key=reading_order)))

    def open_limit(self, board: Board) -> OpenLimit:
        return OpenLimit(frozenset(self.cells), 1, 1, f"group {self.name}")

    def breach(self, placements: Sequence[Placement], board: Board) -> str | None:
        number = len(set(self.cells).difference(*(cells for _, cells in placements)))
        return None if number == 1 else f"group {self.name} has {number} open cells, not 1"

    def moved(self, cells: Mapping[Cell, Cell], names: Mapping[str, str]) -> Self | None:
        left = [cells[cell] for cell in self.cells if cell in cells]
        return self.of(self.name, left) if left else None

    def stated(self, board: Board) -> dict[str, Any]:
        # By coordinates, since a name such as A1 could be another cell's label.
        axes = 3 if board.grid.solid else 2
        return {"groups": {self.name: [list(cell[:axes]) for cell in self.cells]}}

    def __str__(self) -> str:
        return f"One cell of the group {self.name} stays open"


def groups_as_rules(groups: Mapping[str, Iterable[Iterable[int]]]) -> list[Rule]:
    """The rules for the argument `groups` of a puzzle."""
    if not isinstance(groups, Mapping):
        raise PuzzleError(f"groups are a dict of names and cells, not {excerpt(repr(groups))}")
    limits.GROUPS.check(len(groups))
    return [OneOpen.of(name, cells) for name, cells in groups.items()]
