"""Levels and collections: positions with the words that go with them."""

from collections.abc import Iterator
from dataclasses import dataclass

from tiling.common.errors import PuzzleError
from tiling.common.text import plural
from tiling.motion.sokoban.position import Position


@dataclass(frozen=True)
class Level:
    """`notes` are lines such as `Author: ...`, as written; `solutions` are in LURD."""

    start: Position
    title: str = ""
    notes: tuple[str, ...] = ()
    solutions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Collection:
    """The levels of one file."""

    levels: tuple[Level, ...]
    title: str = ""
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.levels)

    def __iter__(self) -> Iterator[Level]:
        return iter(self.levels)

    def level(self, number: int) -> Level:
        """Counting from 1, as the commands do."""
        if not isinstance(number, int) or not 1 <= number <= len(self):
            raise PuzzleError(f"there is no level {number!r}, only {plural(len(self), 'level')}")
        return self.levels[number - 1]


def start_of(level: Level | Position) -> Position:
    """The position that a call is about."""
    if isinstance(level, Level):
        return level.start
    if not isinstance(level, Position):
        raise PuzzleError(
            f"expected a Level or a Position, not a {type(level).__name__}; "
            "`load(FILE).level(1)` gives one"
        )
    return level
