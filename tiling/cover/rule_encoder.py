"""A puzzle's rules as bans and quotas. It knows them only through `Rule`."""

from collections import Counter
from collections.abc import Hashable, Iterator

from tiling.cover.cover import Bounds, Option
from tiling.cover.placements import Remainder
from tiling.geometry.placement import Placement
from tiling.rules.rule import Rule
from tiling.shapes.grid import Cell


class RuleEncoder:
    """Numbers the rules' quotas from `first_item`, as options come to use them.

    What the givens and the blocked cells have broken becomes a quota that nothing can meet.
    """

    def __init__(self, remainder: Remainder, first_item: int) -> None:
        puzzle, self._cells, self._first = remainder.puzzle, remainder.cells, first_item
        self._board, self._rules = puzzle.board, puzzle.piece_rules
        self.bounds: list[Bounds] = []
        self.names: dict[int, str] = {}  # by item
        self._items: dict[tuple[int, Hashable], int] = {}  # by a rule's place and its key
        limits = {limit[:3]: limit for limit in reversed(puzzle.open_limits)}
        self._open = [
            (self._add(each[1:3], each.name), each.cells)
            for each in puzzle.open_limits
            if limits[each[:3]] is each
        ]
        if puzzle.most_open is not None and puzzle.most_open < 0:
            self._add((0, -1), "the limit on open cells")
        for place, rule in enumerate(self._rules):
            if not all(rule.allows(given, self._board) for given in puzzle.givens):
                self._add((0, -1), _called(rule))
            used = Counter(key for given in puzzle.givens for key in rule.uses(given, self._board))
            for key, (least, most) in {
                **dict.fromkeys(used, (0, 1)),
                **rule.bounds(self._board),
            }.items():
                self._items[place, key] = self._add(
                    (max(0, least - used[key]), most - used[key]), _called(rule)
                )

    def _add(self, bounds: Bounds, name: str) -> int:
        self.names[item := self._first + len(self.bounds)] = name
        self.bounds.append((0, 0) if (is_broken := bounds[0] > bounds[1]) else bounds)
        if is_broken:
            self._add((1, 1), name)
        return item

    def opening(self, cell: Cell) -> Iterator[int]:
        """The quotas of the option that leaves a cell open."""
        return (item for item, cells in self._open if cell in cells)

    def options(self, name: str, placed: list[Option], quota: Option) -> list[Option]:
        """A piece's allowed placements as options: cells, its own `quota`, and the rules'."""
        if not self._rules:
            return [cells + quota for cells in placed] if quota else placed
        options, board = [], self._board
        for cells in placed:
            placement = Placement(name, tuple(map(self._cells.__getitem__, sorted(cells))))
            if all(rule.allows(placement, board) for rule in self._rules):
                keys = (
                    (n, key)
                    for n, rule in enumerate(self._rules)
                    for key in rule.uses(placement, board)
                )
                options.append((*cells, *quota, *sorted(map(self._item, keys))))
        return options

    def _item(self, key: tuple[int, Hashable]) -> int:
        if key not in self._items:
            self._items[key] = self._add((0, 1), _called(self._rules[key[0]]))
        return self._items[key]


def _called(rule: Rule) -> str:
    return f'the rule "{rule}"'
