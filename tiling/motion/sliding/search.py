"""Breadth-first search over the positions of sliding blocks, compiled if possible.

Like pieces are interchangeable, which leaves far fewer positions. A *spot* is a cell's number in
the tray with a wall all round, so that a step is an addition. A position is kept as `Spots`: the
spot of each piece's first cell, kind by kind, and ascending within a kind.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Literal, NamedTuple

from tiling import core
from tiling.common.monitor import Monitor
from tiling.core import ffi, lib
from tiling.geometry.placement import Placement
from tiling.motion.sliding.puzzle import Metric, Placements, SlidingPuzzle, shape_of, shifted
from tiling.shapes.grid import Cell

Spots = tuple[int, ...]
Ending = Literal["found", "exhausted", "full"]

OUT_OF_MEMORY = "the memory ceiling was reached"
REPORT_MOVES = 4096  # tried between reports of the Python search: often enough to answer a key


class Kind(NamedTuple):
    """Pieces that may trade places."""

    shape: tuple[Cell, ...]
    members: tuple[int, ...]  # their places in a layout
    places: slice  # of their spots in a position


class Tray:
    """A sliding puzzle as the search sees it."""

    def __init__(self, puzzle: SlidingPuzzle) -> None:
        self.puzzle = puzzle
        rows, columns, _ = puzzle.board.extent
        self.stride = columns + 1  # one wall serves as the end of a row and the start of the next
        inside = {self.spot(cell) for cell in puzzle.board.cells}
        self.walls = bytes(spot not in inside for spot in range((rows + 2) * self.stride))
        self.pieces = len(puzzle.start)
        self.kinds = _kinds(puzzle)
        kind_of = {puzzle.start[i].name: kind for kind in self.kinds for i in kind.members}
        self.goal = [(kind_of[name], self.spot(cells[0])) for name, cells in puzzle.goal]

    def spot(self, cell: Cell) -> int:
        return (cell[0] + 1) * self.stride + cell[1]

    def offsets(self, kind: Kind) -> list[int]:
        """The spots of a piece's cells, less the first."""
        return [row * self.stride + column for row, column, _ in kind.shape]

    def cells(self, kind: Kind, spot: int) -> tuple[Cell, ...]:
        return shifted(kind.shape, spot // self.stride - 1, spot % self.stride)

    def at_goal(self, position: Spots) -> bool:
        return all(spot in position[kind.places] for kind, spot in self.goal)

    def position(self, layout: Placements) -> Spots:
        return tuple(
            spot
            for kind in self.kinds
            for spot in sorted(self.spot(layout[member].cells[0]) for member in kind.members)
        )

    def layout(self, position: Spots) -> Placements:
        """One of the layouts with this position."""
        cells_of = {
            member: self.cells(kind, spot)
            for kind in self.kinds
            for member, spot in zip(kind.members, position[kind.places], strict=True)
        }
        return tuple(Placement(name, cells_of[i]) for i, (name, _) in enumerate(self.puzzle.start))

    def change(self, layout: Placements, position: Spots) -> tuple[int, tuple[Cell, ...]]:
        """Which piece goes where, to turn a layout into a neighbouring position."""
        for kind in self.kinds:
            members = {self.spot(layout[member].cells[0]): member for member in kind.members}
            wanted = set(position[kind.places])
            if left := members.keys() - wanted:
                return members[left.pop()], self.cells(kind, wanted.difference(members).pop())
        raise ValueError("the layout has this position already")


def _kinds(puzzle: SlidingPuzzle) -> list[Kind]:
    groups: dict[tuple[tuple[Cell, ...], str], list[int]] = {}
    named = puzzle.named
    for index, (name, cells) in enumerate(puzzle.start):
        groups.setdefault((shape_of(cells), name if name in named else ""), []).append(index)
    kinds, first = [], 0
    for (shape, _), members in groups.items():
        kinds.append(Kind(shape, tuple(members), slice(first, first + len(members))))
        first += len(members)
    return kinds


class Exploration(NamedTuple):
    outcome: Ending
    positions: int
    path: list[Spots]  # from a start to the goal, or else to a farthest position; none if full


def packed(positions: Iterable[Iterable[int]]) -> bytes:
    """Spots end to end, 16 bits each."""
    return array("H", chain.from_iterable(positions)).tobytes()


def explore(
    tray: Tray,
    starts: bytes,
    metric: Metric,
    memory: int,
    monitor: Monitor,
    *,
    to_goal: bool = True,
) -> Exploration:
    """Search outward from packed positions, until the goal is met or nothing new can be reached."""
    if not core.available():
        return _explore_plainly(tray, starts, metric, memory, monitor, to_goal)
    kinds = [(len(kind.members), len(kind.shape), *tray.offsets(kind)) for kind in tray.kinds]
    goal = [(kind.places.start, spot) for kind, spot in tray.goal if to_goal]
    found = core.reporting(
        lib.explore_blocks,
        partial(monitor.report, None),
        *(tray.walls, len(tray.walls), tray.stride, tray.pieces, [*chain(*kinds)]),
        *([*chain(*goal)], len(goal)),
        *(ffi.from_buffer("uint16_t[]", starts), len(starts) // (2 * tray.pieces)),
        *(metric == "moves", memory),
    )
    core.allocated(found.status != lib.NO_MEMORY)
    spots = ffi.unpack(found.path, found.path_length * tray.pieces) if found.path else []
    lib.free(found.path)
    path = [tuple(spots[at : at + tray.pieces]) for at in range(0, len(spots), tray.pieces)]
    endings: tuple[Ending, ...] = ("found", "exhausted", "full")
    return Exploration(endings[found.status], found.positions, path[::-1])


def _explore_plainly(
    tray: Tray, starts: bytes, metric: Metric, memory: int, monitor: Monitor, to_goal: bool
) -> Exploration:
    most = memory // (160 + 40 * tray.pieces)  # a tuple of integers, in a dictionary and a list
    neighbours = _neighbour_finder(tray, metric)
    parents: dict[Spots, Spots | None] = {}
    queue: list[Spots] = []

    def arrivals() -> Iterator[tuple[Spots, Spots | None]]:
        spots = array("H", starts)
        for first in range(0, len(spots), tray.pieces):
            yield tuple(spots[first : first + tray.pieces]), None
        for parent in queue:
            for position in neighbours(parent):
                yield position, parent

    outcome: Ending = "exhausted"
    for tried, (position, parent) in enumerate(arrivals(), 1):
        if tried % REPORT_MOVES == 0:
            monitor.report(None, len(queue))
        if position not in parents:
            if len(queue) == most:
                return Exploration("full", most, [])
            parents[position] = parent
            queue.append(position)
            if to_goal and tray.at_goal(position):
                outcome = "found"
                break
    path = queue[-1:]
    while path and (parent := parents[path[-1]]):
        path.append(parent)
    return Exploration(outcome, len(queue), path[::-1])


def _neighbour_finder(tray: Tray, metric: Metric) -> Callable[[Spots], Iterator[Spots]]:
    walls = sum(wall << spot for spot, wall in enumerate(tray.walls))
    steps = (-tray.stride, -1, 1, tray.stride)
    pieces = [
        (sum(1 << offset for offset in tray.offsets(kind)), kind.places)
        for kind in tray.kinds
        for _ in kind.members
    ]

    def neighbours(position: Spots) -> Iterator[Spots]:
        taken = walls + sum(mask << spot for (mask, _), spot in zip(pieces, position, strict=True))
        for index, (mask, places) in enumerate(pieces):
            others = taken - (mask << position[index])
            reach, reached = [position[index]], {position[index]}
            for spot in reach if metric == "moves" else reach[:1]:
                for step in steps:
                    if not mask << (spot + step) & others and spot + step not in reached:
                        reached.add(spot + step)
                        reach.append(spot + step)
            for spot in reach[1:]:
                moved = [*position[:index], spot, *position[index + 1 :]]
                moved[places] = sorted(moved[places])
                yield tuple(moved)

    return neighbours
