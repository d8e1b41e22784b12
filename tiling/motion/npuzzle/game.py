"""The n-puzzle as a game: an arrow slides a tile into the blank."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tiling.common.monitor import Monitor, ProgressCallback, Stopped
from tiling.common.text import plural
from tiling.motion.game import Game, Replay, outlook_monitor
from tiling.motion.npuzzle.patterns import databases
from tiling.motion.npuzzle.puzzle import NPuzzle, Tiles, after_sliding
from tiling.motion.npuzzle.search import find_path, wants_optimal
from tiling.motion.sliding.puzzle import DIRECTIONS
from tiling.render.palette import nth_color
from tiling.render.scene import Region, Scene
from tiling.shapes.grid import Cell

OUTLOOK_POSITIONS = 3_000_000  # searched after each key: few enough for play not to lag


class TilesState(NamedTuple):
    tiles: Tiles
    moves: int = 0
    # A solution that is being followed, and how far. Planning anew for each hint could go in
    # circles, because placing rows in turn has to undo some of its own work.
    plan: Sequence[int] = ()
    followed: int = 0


class NPuzzleGame(Game[TilesState]):
    keys = (("arrows or click", "slide a tile"),)

    def __init__(
        self, puzzle: NPuzzle, optimal: bool | None = None, progress: ProgressCallback | None = None
    ) -> None:
        self.puzzle, self.optimal = puzzle, wants_optimal(puzzle, optimal)
        self.title = f"{len(puzzle.tiles) - 1}-puzzle"
        self.start = TilesState(puzzle.tiles)
        self.target, self.solvable = puzzle.target, puzzle.solvable
        self.cells = [(r, c, 0) for r in range(puzzle.rows) for c in range(puzzle.columns)]
        # A colour for each row of the goal, so that order shows even where numbers are too small.
        self.colors = {t: nth_color(i // puzzle.columns) for i, t in enumerate(self.target)}
        if self.optimal and self.solvable:  # any building is done before the screen opens
            databases(puzzle.rows, puzzle.columns, Monitor(progress))

    def replay(self, path: Sequence[int]) -> Replay[TilesState]:
        return Replay(self, path, _slid)

    def scene(self, state: TilesState) -> Scene:
        regions = [
            Region((cell,), self.colors[tile], str(tile), str(tile))
            for cell, tile in zip(self.cells, state.tiles, strict=True)
            if tile
        ]
        return Scene("square", self.cells, regions)

    def status(self, state: TilesState) -> str:
        return plural(state.moves, "move")

    def solved(self, state: TilesState) -> bool:
        return state.tiles == self.target

    def focus(self, state: TilesState) -> Cell:
        return self.cells[state.tiles.index(0)]

    def press(self, state: TilesState, key: str) -> TilesState | None:
        if key not in DIRECTIONS:
            return None
        (row, column, _), (down, right) = self.focus(state), DIRECTIONS[key]
        return self.click(state, (row - down, column - right, 0))

    def click(self, state: TilesState, cell: Cell) -> TilesState | None:
        """Slide the tile on the cell, and any between it and the blank."""
        row, column, _ = self.focus(state)
        if cell not in self.cells or (cell[0] == row) == (cell[1] == column):
            return None
        blank, end = state.tiles.index(0), self.cells.index(cell)
        step = (1 if cell[0] == row else self.puzzle.columns) * (1 if end > blank else -1)
        for place in range(blank + step, end + step, step):
            state = _slid(state, state.tiles[place])
        return state

    def outlook(self, state: TilesState) -> str | None:
        if not self.solvable:
            return "no solution"
        if state.plan:
            return f"{'' if self.optimal else 'at most '}{len(state.plan) - state.followed:,} to go"
        if self.optimal:
            with suppress(Stopped):
                return f"{len(self._plan(state, outlook_monitor(OUTLOOK_POSITIONS)))} to go"
        return None

    def hint(self, state: TilesState, monitor: Monitor) -> TilesState | str:
        if not self.solvable:
            return "No hint: there is no solution"
        if not state.plan:
            state = state._replace(plan=self._plan(state, monitor))
        return _slid(state, state.plan[state.followed])

    def _plan(self, state: TilesState, monitor: Monitor) -> Sequence[int]:
        return find_path(self.puzzle.with_tiles(state.tiles), self.optimal, monitor)[0]


def _slid(state: TilesState, tile: int) -> TilesState:
    moved = TilesState(after_sliding(state.tiles, tile), state.moves + 1)
    if state.followed < len(state.plan) and state.plan[state.followed] == tile:
        return moved._replace(plan=state.plan, followed=state.followed + 1)
    return moved
