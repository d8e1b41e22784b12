"""Sliding blocks as a game: pick a piece, and move it a cell at a time."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tiling.common.colors import RGB
from tiling.common.monitor import Monitor, Stopped
from tiling.common.settings import parse_size
from tiling.motion.game import Game, Replay, outlook_monitor
from tiling.motion.sliding.puzzle import (
    DIRECTIONS,
    Metric,
    Placements,
    Slide,
    SlidingPuzzle,
    counted,
    with_piece_at,
)
from tiling.motion.sliding.search import OUT_OF_MEMORY, Exploration, Spots, Tray, explore, packed
from tiling.render.palette import nth_color
from tiling.render.scene import Region, Scene
from tiling.shapes.grid import Cell

OUTLOOK_POSITIONS = 300_000  # searched after each key: few enough for play not to lag


class SlidingState(NamedTuple):
    layout: Placements
    selected: int
    score: int = 0
    in_hand: int | None = None  # the piece whose move may go on at no cost


class SlidingGame(Game[SlidingState]):
    keys = (("letter, tab or click", "pick a piece"), ("arrows", "slide it"))

    def __init__(self, puzzle: SlidingPuzzle, metric: Metric, memory: int | str = "1G") -> None:
        self.puzzle, self.metric, self.memory = puzzle, metric, parse_size(memory)
        self.title = puzzle.title or "Sliding blocks"
        self.tray = Tray(puzzle)
        self.index_of = {name: index for index, (name, _) in enumerate(puzzle.start)}
        self.start = SlidingState(puzzle.start, selected=self.index_of[puzzle.goal[0].name])
        # The goal's pieces come first, from red; pieces that may trade places look alike.
        kinds = dict.fromkeys(
            kind.members for kind in [*(k for k, _ in self.tray.goal), *self.tray.kinds]
        )
        self.colors = {i: nth_color(n + 1) for n, members in enumerate(kinds) for i in members}
        self.goal_marks: dict[Cell, RGB] = {}
        targets = [self._region(self.index_of[name], cells) for name, cells in puzzle.goal]
        if len(targets) == 1:
            self.goal_marks = dict.fromkeys(targets[0].cells, targets[0].color)
        else:
            self.goal_scene = Scene("square", puzzle.board.cells, targets)
        self._glance = lru_cache(maxsize=256)(self._search_briefly)

    def replay(self, path: Sequence[Slide]) -> Replay[SlidingState]:
        def apply(state: SlidingState, step: tuple[str, str]) -> SlidingState:
            moved = self.press(state._replace(selected=self.index_of[step[0]]), step[1])
            assert moved is not None
            return moved

        return Replay(self, [(piece, way) for piece, ways in path for way in ways], apply)

    def scene(self, state: SlidingState) -> Scene:
        regions = [self._region(index, cells) for index, (_, cells) in enumerate(state.layout)]
        regions[state.selected] = regions[state.selected]._replace(kind="selected")
        return Scene("square", self.puzzle.board.cells, regions, goals=self.goal_marks)

    def status(self, state: SlidingState) -> str:
        return counted(state.score, self.metric)

    def solved(self, state: SlidingState) -> bool:
        return self.puzzle.reached(state.layout)

    def focus(self, state: SlidingState) -> Cell:
        return state.layout[state.selected].cells[0]

    def is_move(self, before: SlidingState, after: SlidingState) -> bool:
        return before.layout != after.layout

    def press(self, state: SlidingState, key: str) -> SlidingState | None:
        if key in DIRECTIONS:
            routes = self.puzzle.routes(state.layout, state.selected, "steps")
            ends = [cells for cells, route in routes.items() if route == (key,)]
            return self._moved(state, state.selected, ends[0]) if ends else None
        if key in ("tab", "backtab"):
            return self._next_movable(state, 1 if key == "tab" else -1)
        index = self.index_of.get(key, self.index_of.get(key.swapcase()))
        return None if index is None else state._replace(selected=index)

    def click(self, state: SlidingState, cell: Cell) -> SlidingState | None:
        """Pick the piece on the cell, or bring the picked piece there if it is open."""
        for index, (_, cells) in enumerate(state.layout):
            if cell in cells:
                return state._replace(selected=index)
        for cells, route in self.puzzle.routes(state.layout, state.selected).items():
            if cell in cells:
                return self._moved(state, state.selected, cells, len(route))
        return None

    def outlook(self, state: SlidingState) -> str | None:
        found = self._glance(self._starts(state))
        if found and found.outcome == "found":
            return f"{len(found.path) - 1:,} to go"
        return "no solution" if found and found.outcome == "exhausted" else None

    def hint(self, state: SlidingState, monitor: Monitor) -> SlidingState | str:
        starts = self._starts(state)
        found = self._glance(starts) or self._search(starts, monitor)
        if found.outcome != "found":
            why = OUT_OF_MEMORY if found.outcome == "full" else "there is no solution"
            return f"No hint: {why}"
        here = self.tray.position(state.layout)
        following = next(position for position in found.path if position != here)
        return self._moved(state, *self.tray.change(state.layout, following))

    def _region(self, index: int, cells: tuple[Cell, ...]) -> Region:
        name = self.puzzle.start[index].name
        return Region(cells, self.colors[index], name, label=name)

    def _moved(
        self, state: SlidingState, index: int, cells: tuple[Cell, ...], steps: int = 1
    ) -> SlidingState:
        layout = with_piece_at(state.layout, index, cells)
        if self.metric == "steps":
            return SlidingState(layout, index, state.score + steps)
        return SlidingState(layout, index, state.score + (index != state.in_hand), in_hand=index)

    def _next_movable(self, state: SlidingState, way: int) -> SlidingState | None:
        pieces = len(state.layout)
        for index in ((state.selected + way * offset) % pieces for offset in range(1, pieces)):
            if len(self.puzzle.routes(state.layout, index, "steps")) > 1:
                return state._replace(selected=index)
        return None

    def _starts(self, state: SlidingState) -> tuple[Spots, ...]:
        """This position, and those that the move under way can still end in."""
        layouts = [state.layout]
        if (index := state.in_hand) is not None:
            ends = self.puzzle.routes(state.layout, index)
            layouts = [with_piece_at(state.layout, index, cells) for cells in ends]
        return tuple(map(self.tray.position, layouts))

    def _search(self, starts: tuple[Spots, ...], monitor: Monitor) -> Exploration:
        return explore(self.tray, packed(starts), self.metric, self.memory, monitor)

    def _search_briefly(self, starts: tuple[Spots, ...]) -> Exploration | None:
        try:
            return self._search(starts, outlook_monitor(OUTLOOK_POSITIONS))
        except Stopped:
            return None
