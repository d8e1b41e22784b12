"""What a rule is. Each encodes, checks, moves, writes and describes itself."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from tiling.common.errors import PuzzleError
from tiling.common.text import excerpt
from tiling.geometry.board import Board
from tiling.geometry.placement import Placement
from tiling.shapes.grid import Cell
from tiling.shapes.notation import cell_name


class OpenLimit(NamedTuple):
    """Between `least` and `most` of these cells stay open."""

    cells: frozenset[Cell]
    least: int
    most: int
    name: str = ""  # for messages, such as `group left`
    everywhere: bool = False  # it is for all the board's cells, whichever they are


class Rule:
    """A condition on a puzzle's solutions. A subclass overrides what it needs.

    `allows`, `uses`, `bounds` and `open_limit` are its encoding. `str` gives its sentence, which by
    default is the first line of its docstring.
    """

    def allows(self, placement: Placement, board: Board) -> bool:
        """Whether a solution may hold this placement."""
        return True

    def uses(self, placement: Placement, board: Board) -> Iterable[Hashable]:
        """The keys that a placement uses. By default a solution uses each at most once."""
        return ()

    def bounds(self, board: Board) -> Mapping[Hashable, tuple[int, int]]:
        """The fewest and the most uses of those keys for which that is not 0 and 1."""
        return {}

    def open_limit(self, board: Board) -> OpenLimit | None:
        """The encoding of a rule on which cells stay open; None for a rule on placements."""
        return None

    def breach(self, placements: Sequence[Placement], board: Board) -> str | None:
        """How a finished position breaks the rule, if it does. An override checks the encoding."""
        for placement in placements:
            if not self.allows(placement, board):
                where = f"piece {placement.name} at {board.name_of(placement.cells[0])}"
                return f"{where} breaks the rule: {self}"
        used = Counter(key for placement in placements for key in self.uses(placement, board))
        bounds = dict.fromkeys(used, (0, 1)) | dict(self.bounds(board))
        kept = all(least <= used[key] <= most for key, (least, most) in bounds.items())
        return None if kept else f"the position breaks the rule: {self}"

    def moved(self, cells: Mapping[Cell, Cell], names: Mapping[str, str]) -> Self | None:
        """The rule after a shift or a symmetry that takes each cell and piece to another.

        A cell that is missing has left the board. The result is None if nothing is left of the
        rule. Without an override, a symmetry is kept only if it keeps the encoding.
        """
        return self

    def stated(self, board: Board) -> dict[str, Any]:
        """The keys and values that state it in a puzzle file."""
        raise PuzzleError(f"a file cannot hold a rule of your own, such as {type(self).__name__}")

    def __str__(self) -> str:
        return (self.__doc__ or type(self).__name__).strip().split("\n")[0].removesuffix(".")


def limits_in_force(
    rules: Sequence[Rule], board: Board
) -> tuple[Board, tuple[OpenLimit, ...], int | None]:
    """The board with the rules' optional cells, the limits on some open cells, and that on all.

    Where a limit needs open cells, a blocked cell counts as one. Once that has met the limit, its
    other cells must be covered. A `most` below 0 cannot be kept.
    """
    if strays := [rule for rule in rules if not isinstance(rule, Rule)]:
        raise PuzzleError(f"a puzzle's rules are a list of Rule, not of {excerpt(repr(strays[0]))}")
    stated = [limit for rule in rules if (limit := rule.open_limit(board))]
    if not stated:
        return board, (), None
    partial = [(limit, limit.cells) for limit in stated if not limit.everywhere]
    for limit, cells in partial:
        if stray := [cell for cell in cells if not (board.has(cell) or cell in board.blocked)]:
            raise PuzzleError(f"{limit.name}: {cell_name(min(stray))} is not a cell of the board")
    needed = frozenset[Cell]().union(*(cells for limit, cells in partial if limit.least))
    counted = needed.intersection(board.blocked)
    met = [cells for limit, cells in partial if len(cells & counted) == limit.most]
    optional = (board.optional | needed).difference(board.blocked, *met)
    left = (
        OpenLimit(cells & optional, max(0, limit.least - blocked), limit.most - blocked, limit.name)
        for limit, cells in partial
        if (blocked := len(cells & counted)) != limit.most
    )
    most = min((limit.most - len(counted) for limit in stated if limit.everywhere), default=None)
    return board.with_optional(optional), tuple(left), most
