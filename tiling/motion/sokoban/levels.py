"""Levels and their collections, and the check of a level's solution."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tiling.common.errors import PuzzleError
from tiling.common.text import plural
from tiling.motion.sokoban.position import Position, play_until_illegal, require_playable, tagged


class SavedGame(NamedTuple):
    """Some moves in a file, a solution or not, with the title above them and the notes below."""

    title: str
    moves: str
    is_solution: bool = True
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Level:
    """A start and its title. `notes` are lines such as `Author: ...`; `solutions` are in LURD."""

    start: Position
    title: str = ""
    notes: tuple[str, ...] = ()
    solutions: tuple[str, ...] = ()
    games: tuple[SavedGame, ...] = field(default=(), compare=False, repr=False)  # to write back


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


def level_json(level: Level) -> dict[str, Any]:
    """The object that `show --json` prints."""
    start = level.start
    return {
        "title": level.title,
        "grid": start.board.grid,
        "board": str(start).split("\n"),
        "playable": start.playable,
        **{key: getattr(start, key) for key in ("boxes", "goals", "pushers")},
        "box_tags": start.box_tags,
        "goal_tags": start.goal_tags,
        "notes": level.notes,
        "solutions": level.solutions,
    }


def score(moves: int, pushes: int, reverse: bool = False) -> str:
    """`33 moves, 8 pushes`."""
    shifts = plural(pushes, "pull") if reverse else f"{pushes:,} push{'' if pushes == 1 else 'es'}"
    return f"{plural(moves, 'move')}, {shifts}"


@dataclass(frozen=True)
class Verdict:
    """What `check` found."""

    solved: bool
    position: Position  # after the last legal move
    illegal: int | None = None  # the number of the first illegal move, from 1
    reason: str | None = None  # why the moves are no solution

    def __str__(self) -> str:
        if self.illegal:
            return str(self.reason)
        played = score(self.position.moves, self.position.pushes, self.position.reverse)
        return f"solved in {played}" if self.solved else f"not solved after {played}: {self.reason}"

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "solved": self.solved,
            "legal": self.illegal is None,
            "illegal": self.illegal,
            "moves": self.position.moves,
            "pushes": self.position.pushes,
            "reason": self.reason,
            "board": str(self.position).split("\n"),
        }


def check(level: Level | Position, moves: str) -> Verdict:
    """Play `moves`, up to the first illegal one. Text that is not LURD raises PuzzleError.

    It shares nothing with the solver but the board.
    """
    start = start_of(level)
    require_playable(start)
    position, illegal, reason = play_until_illegal(start, moves)
    reason = reason or _unfinished(start, position)
    return Verdict(reason is None, position, illegal, reason)


def _unfinished(start: Position, end: Position) -> str | None:
    if unfilled := set(tagged(end, "goals")) - set(tagged(end, "boxes")):
        return f"{plural(len(unfilled), 'goal')} still to fill"
    if end.reverse != start.reverse:
        # Otherwise the moves could not be turned into a solution that runs forwards.
        area = end.board.region(end.pushers, avoid=end.boxes)
        if not area.issuperset(start.pushers):
            return "the pusher cannot walk back to where the level starts"
    return None
