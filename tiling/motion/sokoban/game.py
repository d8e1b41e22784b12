"""Sokoban as a game: what keys and clicks do, hints, and the picture of a position."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TextIO

from tiling.common.colors import RGB
from tiling.common.errors import PuzzleError
from tiling.common.monitor import Monitor
from tiling.common.settings import DEFAULT_MEMORY
from tiling.export import pictures
from tiling.motion.answer import verdict
from tiling.motion.game import Game
from tiling.motion.sokoban.board import TESSELLATIONS, Cell, place
from tiling.motion.sokoban.levels import Level, score, start_of
from tiling.motion.sokoban.position import Position, require_playable, tagged, why_unplayable
from tiling.motion.sokoban.push_graph import PushGraph, lost_boxes
from tiling.motion.sokoban.search import fewest_pushes
from tiling.motion.sokoban.sok import tag_lines
from tiling.render.canvas import TerminalCaps
from tiling.render.palette import BLUE, DIM, GOLD, GREEN, RED, WALL
from tiling.render.scene import Region, Scene
from tiling.render.text import scene_text
from tiling.shapes import grid

HINT_SECONDS = 20  # about as long as a player will wait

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


class SokobanGame(Game[Position]):
    """One level, for the play screen."""

    def __init__(self, start: Position, title: str = "Sokoban") -> None:
        require_playable(start)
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

    def hint(self, state: Position, monitor: Monitor) -> Position | str:
        """The next push of a shortest solution, with the walk to it."""
        if len(state.pushers) > 1:
            return "Hints are for levels with one pusher"
        if state not in self._hints:
            found = fewest_pushes(state, HINT_SECONDS, DEFAULT_MEMORY, monitor)
            if not found.path:
                return verdict(found.status, found.reason)
            position = state
            for moves in re.findall("[a-z]*[A-Z]", found.path):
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


def scene_of(position: Position, floor: Collection[Cell], stuck: Collection[Cell] = ()) -> Scene:
    """`floor` is the cells to draw as floor, the playable area as a rule."""
    goals, grid = dict(tagged(position, "goals")), position.board.grid
    walls = tuple((*cell, 0) for cell in sorted(position.board.walls))
    regions = [Region(walls, WALL, "#", kind="wall")] if walls else []
    for cell, tag in tagged(position, "boxes"):
        color: RGB = RED if cell in stuck else GREEN if goals.get(cell) == tag else GOLD
        regions.append(Region(((*cell, 0),), color, "*" if cell in goals else "$", str(tag or "")))
    for number, cell in enumerate(position.pushers):
        color = BLUE if number == position.active else DIM
        regions.append(Region(((*cell, 0),), color, "+" if cell in goals else "@", kind="ball"))
    cells = sorted({*floor, *goals, *position.boxes})
    return Scene(
        "triangle-down" if grid == "triangle" else grid,
        [(*cell, 0) for cell in cells],
        regions,
        labels={(*cell, 0): str(tag) for cell, tag in goals.items() if tag},
        letters={(*cell, 0): "." if cell in goals else " " for cell in cells},
        goals={(*cell, 0): GREEN for cell in goals},
    )


def draw(level: Level | Position, path: str | os.PathLike[str]) -> None:
    """Save a picture, as `.svg` or `.png`."""
    position = start_of(level)
    pictures.draw(scene_of(position, position.playable_area()), path)


def level_text(level: Level, stream: TextIO) -> str:
    """A level in colour on a terminal; elsewhere text that reads back as the same level."""
    start = level.start
    if TerminalCaps.of(stream).colors:
        lines = [scene_text(scene_of(start, start.playable_area()), stream)]
    else:
        lines = [str(start), *(tag_lines(start) if any(start.box_tags) else ())]
    if start.board.grid != "square":
        lines.append(f"Variant: {TESSELLATIONS[start.board.grid].game}")
    if fault := why_unplayable(start):
        lines.append(f"Not playable: {fault}")
    return "\n".join(lines)
