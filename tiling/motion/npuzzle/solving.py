"""Solves an n-puzzle: quickly at any size, or in the fewest moves up to 16 cells."""

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tiling.common.errors import Interrupted, PuzzleError, check_kind
from tiling.common.monitor import ProgressCallback
from tiling.common.text import plural
from tiling.motion import compiled
from tiling.motion.answer import Answer
from tiling.motion.npuzzle import plain_search
from tiling.motion.npuzzle.patterns import SMALL_BOARD, Databases, databases
from tiling.motion.npuzzle.placing import place_in_turn
from tiling.motion.npuzzle.puzzle import NPuzzle, Tiles
from tiling.motion.patience import Tally

if TYPE_CHECKING:
    from tiling.motion.game import Replay

MOST_OPTIMAL_CELLS = 16


@dataclass(frozen=True, kw_only=True)
class NPuzzleAnswer(Answer[int]):
    """`path` lists the tiles to slide into the blank."""

    puzzle: NPuzzle = field(repr=False)

    def replay(self) -> "Replay[Any]":
        from tiling.motion.npuzzle.game import NPuzzleGame

        return NPuzzleGame(self.puzzle, optimal=False).replay(self.path or ())

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"start": self.puzzle.table, "goal": self.puzzle.goal}

    def __str__(self) -> str:
        if self.path is None:
            return self.verdict()
        quality = "the fewest possible" if self.optimal else "not necessarily the fewest"
        return f"{list(self.path)}\n{plural(len(self.path), 'move')}, {quality}"


def wants_optimal(puzzle: NPuzzle, optimal: bool | None) -> bool:
    """What `optimal` comes to for this board."""
    if optimal and len(puzzle.tiles) > MOST_OPTIMAL_CELLS:
        raise PuzzleError(
            f"the fewest moves can be found for up to {MOST_OPTIMAL_CELLS} cells, such as 4x4, "
            f"but this board is {puzzle.rows}x{puzzle.columns}"
        )
    return len(puzzle.tiles) <= SMALL_BOARD if optimal is None else optimal


def solve_npuzzle(
    puzzle: NPuzzle, *, optimal: bool | None = None, progress: ProgressCallback | None = None
) -> NPuzzleAnswer:
    """The tiles to slide. `optimal` asks for the fewest, and is the default up to 9 cells.

    `progress` hears a fraction while tables are built or rows placed, and a count while searching.
    """
    check_kind(puzzle, NPuzzle, "motion.load_npuzzle")
    optimal = wants_optimal(puzzle, optimal)
    started, tally = time.perf_counter(), Tally(progress)

    def answer(**facts: Any) -> NPuzzleAnswer:
        seconds = time.perf_counter() - started
        return NPuzzleAnswer(puzzle=puzzle, positions=tally.count, seconds=seconds, **facts)

    if not puzzle.solvable:
        return answer(status="unsolvable", reason=_parity_reason(puzzle))
    # Half a turn of the board, with the tiles numbered backwards, takes the blank's home last.
    size, turned = len(puzzle.tiles), puzzle.goal == "blank-first"
    tiles = tuple(-tile % size for tile in reversed(puzzle.tiles)) if turned else puzzle.tiles
    try:
        if optimal and puzzle.tiles != puzzle.target:
            tables = databases(puzzle.rows, puzzle.columns, tally.share)
            path = _deepen(tiles, puzzle.columns, tables, tally)
        else:
            path = place_in_turn(tiles, puzzle.columns, tally.share)
    except KeyboardInterrupt:
        raise Interrupted(answer(status="undecided", reason="interrupted")) from None
    # A path that moves every tile straight towards its home cannot be beaten either.
    optimal = optimal or len(path) == _distance(tiles, puzzle.columns)
    path = [size - tile for tile in path] if turned else path
    return answer(status="solved", path=path, optimal=optimal)


def _parity_reason(puzzle: NPuzzle) -> str:
    reason = "the tiles have the wrong parity; swapping any two would make it solvable"
    other = NPuzzle(puzzle.table, goal="blank-first")
    return reason + (", as would the goal blank-first" if other.solvable else "")


def _distance(tiles: Tiles, columns: int) -> int:
    """The sum of the tiles' distances from home. Any solution's length has the same parity."""
    return sum(
        abs(cell // columns - (tile - 1) // columns) + abs(cell % columns - (tile - 1) % columns)
        for cell, tile in enumerate(tiles)
        if tile
    )


def _deepen(tiles: Tiles, columns: int, tables: Databases, tally: Tally) -> list[int]:
    """IDA*: search with a budget of moves, two more each round, until it is enough."""
    search = compiled.native.search_tiles if compiled.AVAILABLE else plain_search.search_tiles
    budget, earlier = _distance(tiles, columns), 0

    def on_nodes(nodes: int) -> None:
        tally(earlier + nodes)

    while True:
        path, nodes = search(bytes(tiles), columns, tables.tables, tables.views, budget, on_nodes)
        on_nodes(nodes)
        if path is not None:
            return list(path)
        budget, earlier = budget + 2, earlier + nodes
