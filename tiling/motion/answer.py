"""What a search for a path returns, whatever the puzzle."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

if TYPE_CHECKING:
    from tiling.motion.game import Replay

Move = TypeVar("Move")
Status = Literal["solved", "unsolvable", "undecided"]


@dataclass(frozen=True, kw_only=True)
class Answer(ABC, Generic[Move]):
    """A path to the goal, a proof that there is none, or neither ("undecided")."""

    status: Status
    path: Sequence[Move] | None = None  # None unless solved; empty if the start is the goal
    optimal: bool = False  # the path is known to be a shortest one
    reason: str | None = None  # why there is no path
    positions: int = 0  # how many the search reached
    seconds: float = 0.0

    @property
    def solved(self) -> bool:
        return self.status == "solved"

    @property
    def moves(self) -> int | None:
        """The length of the path, if there is one."""
        return None if self.path is None else len(self.path)

    def verdict(self) -> str:
        """The line to print when there is no path."""
        return f"{'No solution' if self.status == 'unsolvable' else 'Undecided'}: {self.reason}"

    @abstractmethod
    def replay(self) -> "Replay[Any]":
        """The states along the path, to be drawn."""

    @abstractmethod
    def __str__(self) -> str:
        """What the command prints."""

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "solved": self.solved,
            "status": self.status,
            "moves": self.moves,
            "optimal": self.optimal,
            "path": self.path,
            "positions": self.positions,
            "seconds": self.seconds,
        } | ({"reason": self.reason} if self.reason else {})
