"""Replays moves by the rules. It shares nothing with the solver but the board."""

from dataclasses import dataclass
from typing import Any

from tiling.common.errors import PuzzleError
from tiling.common.text import plural
from tiling.motion.sokoban.levels import Level, start_of
from tiling.motion.sokoban.lurd import MARK, read_moves
from tiling.motion.sokoban.position import Position
from tiling.motion.sokoban.rules import after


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
    """Play `moves`, up to the first illegal one. Text that is not LURD raises PuzzleError."""
    start = start_of(level)
    start._require_playable()
    legal = [move for move in read_moves(moves, start.board.grid) if move != MARK]
    position, illegal, reason = start, None, None
    for number, move in enumerate(legal, 1):
        try:
            position = after(position, move)
        except PuzzleError as error:
            illegal, reason = number, f"move {number} ({move[:20]}) is illegal: {error}"
            del legal[number - 1 :]
            break
    position = position._with(_previous=start, _played="".join(legal))
    reason = reason or _unfinished(start, position)
    return Verdict(reason is None, position, illegal, reason)


def _unfinished(start: Position, end: Position) -> str | None:
    if unfilled := set(end._tagged("goals")) - set(end._tagged("boxes")):
        return f"{plural(len(unfilled), 'goal')} still to fill"
    if end.reverse != start.reverse:
        # Otherwise the moves could not be turned into a solution that runs forwards.
        area = end.board.region(end.pushers, avoid=end.boxes)
        if not area.issuperset(start.pushers):
            return "the pusher cannot walk back to where the level starts"
    return None
