"""A moving puzzle as something to play: keys make new states, so undo is a list of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from tiling import core
from tiling.common.monitor import Monitor
from tiling.render.scene import Scene
from tiling.shapes.grid import Cell

State = TypeVar("State")


class Game(ABC, Generic[State]):
    """The rules and the picture of one puzzle. States are immutable, and know their own score."""

    title: str
    keys: Sequence[tuple[str, str]]  # for the help line, such as ("arrows", "slide")
    start: State
    goal_scene: Scene | None = None  # shown beside the board, for a goal that marks cannot show

    @abstractmethod
    def scene(self, state: State) -> Scene:
        """The picture of a state."""

    @abstractmethod
    def status(self, state: State) -> str:
        """The score, such as `12 moves`."""

    @abstractmethod
    def solved(self, state: State) -> bool:
        """Whether the goal is reached."""

    @abstractmethod
    def press(self, state: State, key: str) -> State | None:
        """The state after a key (`up`, `tab`, a character...), or None if nothing moves."""

    @abstractmethod
    def hint(self, state: State, monitor: Monitor) -> State | str:
        """The next state on the way to the goal, or why none can be given."""

    def click(self, state: State, cell: Cell) -> State | None:
        """The state after a click on a cell, or None if nothing moves."""
        return None

    def warning(self, state: State) -> str | None:
        """What has gone wrong, such as a box that is stuck."""
        return None

    def outlook(self, state: State) -> str | None:
        """The moves left, if a short search can tell."""
        return None

    def focus(self, state: State) -> Cell | None:
        """The cell to keep in view when the board is larger than the screen."""
        return None

    def summary(self, played: Sequence[State]) -> str:
        """What to print when the player leaves."""
        last = played[-1]
        return f"{'Solved in' if self.solved(last) else 'Stopped after'} {self.status(last)}"

    def is_move(self, before: State, after: State) -> bool:
        """False for a change that undo should skip, such as picking another piece."""
        return True


def outlook_monitor(positions: int) -> Monitor:
    """Stops a search after this many positions, or a tenth as many in the slower Python."""
    return Monitor(limit=1 + (positions if core.available() else positions // 10))


class Replay(Generic[State]):
    """The states along a path, the start first. Only a few are kept, as paths can be very long."""

    _STRETCH = 256  # moves from one kept state to the next

    def __init__(
        self, game: Game[State], moves: Sequence[Any], apply: Callable[[State, Any], State]
    ) -> None:
        self.game = game
        self._moves, self._apply = moves, apply
        self._kept = [game.start]
        self._latest = 0, game.start

    @property
    def speed(self) -> float:
        """States a second: slow enough to follow, unless that would take over a minute."""
        return max(6, len(self) / 60)

    def __len__(self) -> int:
        return len(self._moves) + 1

    def __getitem__(self, index: int) -> State:
        index = range(len(self))[index]
        stretch = min(index // self._STRETCH, len(self._kept) - 1)
        done, state = self._latest
        if not stretch * self._STRETCH <= done <= index:
            done, state = stretch * self._STRETCH, self._kept[stretch]
        while done < index:
            state = self._apply(state, self._moves[done])
            done += 1
            if done == len(self._kept) * self._STRETCH:
                self._kept.append(state)
        self._latest = done, state
        return state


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

    def amend(self, state: State) -> None:
        """Change the current state without making a move."""
        self.played[-1] = state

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
