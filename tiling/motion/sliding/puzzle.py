"""A tray, the pieces in it, and where some of them must go."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tiling.common.errors import PuzzleError
from tiling.common.text import plural
from tiling.geometry.board import Board
from tiling.geometry.placement import Placement
from tiling.shapes import notation
from tiling.shapes.grid import SQUARE, Cell
from tiling.shapes.notation import Extent, cell_name

Placements = tuple[Placement, ...]  # every piece; a piece keeps its place in the tuple as it moves
Metric = Literal["moves", "steps"]

DIRECTIONS = {"up": (-1, 0), "left": (0, -1), "right": (0, 1), "down": (1, 0)}
MEANINGS = {"moves": "a move takes one piece any distance", "steps": "a step is one cell"}
WALL, OPEN = "#", "."
LONGEST_SIDE = 250  # keeps a cell's number within 16 bits


class Slide(NamedTuple):
    """One move: a piece's name, and the direction of each of its steps."""

    piece: str
    directions: tuple[str, ...]


def check_extent(extent: Extent) -> None:
    if max(extent) > LONGEST_SIDE:
        raise PuzzleError(f"a tray has at most {LONGEST_SIDE} rows and as many columns")


def shifted(cells: Iterable[Cell], down: int, right: int) -> tuple[Cell, ...]:
    return tuple((row + down, column + right, 0) for row, column, _ in cells)


def shape_of(cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """The cells as seen from the first of them."""
    return shifted(cells, -cells[0][0], -cells[0][1])


def with_piece_at(layout: Placements, index: int, cells: tuple[Cell, ...]) -> Placements:
    return (*layout[:index], Placement(layout[index].name, cells), *layout[index + 1 :])


@dataclass(frozen=True)
class SlidingPuzzle:
    """Sliding blocks in a tray. `goal` places some or all of the pieces of `start`.

    A goal piece named in `by_shape` stands for any piece of its shape that the goal does not
    otherwise name.
    """

    board: Board
    start: Placements
    goal: tuple[Placement, ...]
    by_shape: frozenset[str] = frozenset()
    title: str = ""

    def __post_init__(self) -> None:
        if self.board.grid is not SQUARE:
            raise PuzzleError(f"pieces slide on the square grid, not on {self.board.grid.name}")
        check_extent(self.board.extent)
        self._check_placements(self.start, "layout")
        self._check_placements(self.goal, "goal")
        shapes = {name: shape_of(cells) for name, cells in self.start}
        for name, cells in self.goal:
            if name not in shapes:
                raise PuzzleError(f"the goal places {name}, but the pieces are {' '.join(shapes)}")
            if shape_of(cells) != shapes[name]:
                raise PuzzleError(f"piece {name} has another shape in the goal; pieces do not turn")
        if strays := self.by_shape.difference(name for name, _ in self.goal):
            raise PuzzleError(f"{min(strays)} is to be matched by shape, but is not in the goal")

    def _check_placements(self, placements: Placements, what: str) -> None:
        if not placements:
            raise PuzzleError(f"the {what} has no pieces")
        free, names = set(self.board.cells), set()
        for name, cells in placements:
            if name in names or not cells or list(cells) != sorted(cells):
                raise PuzzleError(f"the {what} must list {name} once, its cells in reading order")
            if len(parts := SQUARE.regions(cells)) > 1:
                raise PuzzleError(
                    f"piece {name} of the {what} is in {len(parts)} parts, at "
                    f"{cell_name(parts[0][0])} and {cell_name(parts[1][0])}; "
                    "each piece needs a name of its own"
                )
            if clashes := set(cells) - free:
                where = cell_name(min(clashes))
                raise PuzzleError(f"piece {name} of the {what} has no room at {where}")
            free.difference_update(cells)
            names.add(name)

    @property
    def named(self) -> frozenset[str]:
        """The pieces that the goal tells apart from others of their shape."""
        return frozenset(name for name, _ in self.goal) - self.by_shape

    def reached(self, layout: Placements) -> bool:
        """Whether a layout meets the goal."""
        name_at = {cells: name for name, cells in layout}
        # A named piece has a place of its own in the goal, so it cannot be filling another's.
        return all(
            cells in name_at if name in self.by_shape else name_at.get(cells) == name
            for name, cells in self.goal
        )

    def routes(
        self, layout: Placements, index: int, metric: Metric = "moves"
    ) -> dict[tuple[Cell, ...], tuple[str, ...]]:
        """Where a piece is and can go in one move or step, each with a shortest way there."""
        here = layout[index].cells
        free = set(self.board.cells).difference(*(cells for _, cells in layout)).union(here)
        routes: dict[tuple[Cell, ...], tuple[str, ...]] = {here: ()}
        queue = [here]
        for cells in queue if metric == "moves" else [here]:
            for direction, step in DIRECTIONS.items():
                if (there := shifted(cells, *step)) not in routes and free.issuperset(there):
                    routes[there] = (*routes[cells], direction)
                    queue.append(there)
        return routes

    def picture(self, placements: Iterable[Placement]) -> str:
        """Pieces in the tray, as a drawing that can be read back."""
        rows, columns, _ = self.board.extent
        marks = {(row, column, 0): WALL for row in range(rows) for column in range(columns)}
        marks |= dict.fromkeys(self.board.cells, OPEN)
        marks |= {cell: name for name, cells in placements for cell in cells}
        return notation.picture(marks, self.board.extent)

    def __str__(self) -> str:
        return self.picture(self.start)


def placements_of(marks: Mapping[Cell, str]) -> Placements:
    """The pieces of a drawing, in the order of their first cells."""
    cells_of: dict[str, list[Cell]] = {}
    for cell, mark in sorted(marks.items()):
        if mark not in (WALL, OPEN):
            cells_of.setdefault(mark, []).append(cell)
    return tuple(Placement(name, tuple(cells)) for name, cells in cells_of.items())


def check_metric(metric: str) -> None:
    if metric not in MEANINGS:
        raise PuzzleError(f"the metric is moves or steps, not {metric!r}")


def counted(number: int, metric: Metric) -> str:
    """`81 moves`, `1 step`."""
    return plural(number, metric.removesuffix("s"))
