"""A moving puzzle as something to play: keys make new states, so undo is a list of them."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Generic, TypeVar

from tiling.model.grid import Cell
from tiling.model.progress import ProgressCallback

if TYPE_CHECKING:
    from tiling.render.scene import Scene

State = TypeVar("State")


class Game(ABC, Generic[State]):
    """The rules and the picture of one puzzle. States are immutable, and know their own score."""

    title: str
    keys: str  # the game's own keys, for the help line
    start: State

    @abstractmethod
    def scene(self, state: State) -> "Scene":
        """The picture of a state."""

    @abstractmethod
    def status(self, state: State) -> str:
        """The score, such as `12 moves`, and the moves left if they are known."""

    @abstractmethod
    def solved(self, state: State) -> bool:
        """Whether the goal is reached."""

    @abstractmethod
    def press(self, state: State, key: str) -> State | None:
        """The state after a key (`up`, `tab`, a character...), or None if nothing moves."""

    @abstractmethod
    def hint(self, state: State, progress: ProgressCallback) -> State | str:
        """The next state on the way to the goal, or why none can be given."""

    def click(self, state: State, cell: Cell) -> State | None:
        """The state after a click on a cell, or None if nothing moves."""
        return None

    def warning(self, state: State) -> str | None:
        """What has gone wrong, such as a box that is stuck."""
        return None


class History(Generic[State]):
    """The states played so far, and those undone since the last move."""

    def __init__(self, start: State) -> None:
        self.played = [start]
        self._undone: list[State] = []

    @property
    def current(self) -> State:
        return self.played[-1]

    def add(self, state: State) -> None:
        self.played.append(state)
        self._undone.clear()

    def undo(self) -> None:
        if len(self.played) > 1:
            self._undone.append(self.played.pop())

    def redo(self) -> None:
        if self._undone:
            self.played.append(self._undone.pop())

    def restart(self) -> None:
        """Undo everything; redo brings it back."""
        while len(self.played) > 1:
            self.undo()
