"""Sokoban for the play screen: what keys and clicks do, hints, and the warning of a stuck box."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from tiling.common.errors import PuzzleError
from tiling.common.monitor import ProgressCallback
from tiling.model import grid
from tiling.motion.game import Game
from tiling.motion.sokoban.checker import score
from tiling.motion.sokoban.position import Position
from tiling.motion.sokoban.pruning import lost_boxes
from tiling.motion.sokoban.push_graph import PushGraph
from tiling.motion.sokoban.solver import solve
from tiling.motion.sokoban.staging import scene_of
from tiling.motion.sokoban.tessellations import Cell, place
from tiling.render.scene import Scene

HINT_SECONDS = 20

# On the keyboard, w e z x lie around s as the four slanted directions do. So do 7 9 1 3 around 5.
_SAME_KEYS = dict(
    zip("ad46827913", ["left", "right", "left", "right", "up", "down", *"wezx"], strict=True)
)
_ARROWS = {"left": "l", "right": "r", "up": "u", "down": "d"}
_SLANTED = {"w": "u", "e": "n", "z": "s", "x": "d"}
_DIRECTIONS = {
    "square": _ARROWS | {"w": "u", "s": "d"},
    "hex": {"left": "l", "right": "r"} | _SLANTED,
    "triangle": _ARROWS | _SLANTED,
    "octagon": _ARROWS | _SLANTED | {"w": "w", "x": "e"},
}


class Sokoban(Game[Position]):
    """One level."""

    def __init__(self, start: Position, title: str = "Sokoban") -> None:
        start._require_playable()
        self.start, self.title = start, title
        self.keys = [("arrows", "move")]
        if start.board.grid != "square":
            self.keys = [*self.keys, ("w e z x", "move slantwise")]
        if len(start.pushers) > 1:
            self.keys = [*self.keys, ("tab", "next pusher")]
        self._hints: dict[Position, str] = {}  # the moves up to and including the next push

    @cached_property
    def _graph(self) -> PushGraph:
        return PushGraph(self.start)

    def scene(self, state: Position) -> Scene:
        return scene_of(state, self._graph.area, lost_boxes(self._graph, state))

    def status(self, state: Position) -> str:
        return score(state.moves, state.pushes)

    def solved(self, state: Position) -> bool:
        return state.solved

    def focus(self, state: Position) -> grid.Cell:
        return *state.pushers[state.active], 0

    def warning(self, state: Position) -> str | None:
        lost = lost_boxes(self._graph, state)
        return f"The box at {place(lost[0])} is stuck: u to undo" if lost else None

    def summary(self, played: Sequence[Position]) -> str:
        return f"{super().summary(played)}\n{played[-1].lurd}".strip()

    def press(self, state: Position, key: str) -> Position | None:
        if key in ("tab", "backtab") and len(state.pushers) > 1:
            following = (state.active + (1 if key == "tab" else -1)) % len(state.pushers)
            return _changed_pusher(state, state.pushers[following])
        key = _SAME_KEYS.get(key.lower(), key.lower())
        if (direction := _DIRECTIONS[state.board.grid].get(key)) is None:
            return None
        pusher = state.pushers[state.active]
        ahead = state.board.neighbour(pusher, direction)
        if key in ("up", "down") and ahead and ahead[0] == pusher[0]:
            return None  # a triangle has no side there
        return _step(state, direction)

    def click(self, state: Position, cell: grid.Cell) -> Position | None:
        """Walk to a cell, push a box that is next to the pusher, or change to another pusher."""
        board, pusher, target = state.board, state.pushers[state.active], cell[:2]
        if target == pusher or target not in board:
            return None
        if target in state.pushers:
            return _changed_pusher(state, target)
        if target in state.boxes:
            ways = [way for way, other in board.neighbours(pusher).items() if other == target]
            return next(filter(None, (_step(state, way) for way in ways)), None)
        walk = board.shortest_path(pusher, target, avoid=state.boxes + state.pushers)
        return state.play(board.directions(walk)) if walk else None

    def hint(self, state: Position, progress: ProgressCallback) -> Position | str:
        """The next push of a shortest solution, with the walk to it."""
        if len(state.pushers) > 1:
            return "Hints are for levels with one pusher"
        if state not in self._hints:
            answer = solve(state, seconds=HINT_SECONDS, progress=progress)
            if not answer.path:
                return answer.verdict()
            position = state
            for moves in re.findall("[a-z]*[A-Z]", answer.path):
                self._hints[position] = moves
                position = position.play(moves)
        return state.play(self._hints[state])


def _step(state: Position, direction: str) -> Position | None:
    """A walk or a push, whichever is legal."""
    for move in (direction, direction.upper()):
        with suppress(PuzzleError):
            return state.play(move)
    return None


def _changed_pusher(state: Position, cell: Cell) -> Position | None:
    path = state.board.shortest_path(state.pushers[state.active], cell, through_walls=True)
    return state.play(f"{{{state.board.directions(path)}}}") if path else None
