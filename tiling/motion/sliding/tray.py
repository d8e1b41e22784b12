"""A sliding puzzle as the searches see it: numbers, with like pieces made interchangeable.

A *spot* is a cell's number in the tray with a wall all round, so that a step is an addition. A
*position* lists the spot of each piece's first cell: kind by kind, and ascending within a kind.
"""

from typing import NamedTuple

from tiling.model.grid import Cell
from tiling.model.puzzle import Placement
from tiling.motion.sliding.puzzle import Layout, SlidingPuzzle, shape_of, shifted

Position = tuple[int, ...]


class Kind(NamedTuple):
    """Pieces that may trade places."""

    shape: tuple[Cell, ...]
    members: tuple[int, ...]  # their places in a layout
    places: slice  # of their spots in a position


class Tray:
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

    def at_goal(self, position: Position) -> bool:
        return all(spot in position[kind.places] for kind, spot in self.goal)

    def position(self, layout: Layout) -> Position:
        return tuple(
            spot
            for kind in self.kinds
            for spot in sorted(self.spot(layout[member].cells[0]) for member in kind.members)
        )

    def layout(self, position: Position) -> Layout:
        """One of the layouts with this position."""
        cells_of = {
            member: self.cells(kind, spot)
            for kind in self.kinds
            for member, spot in zip(kind.members, position[kind.places], strict=True)
        }
        return tuple(Placement(name, cells_of[i]) for i, (name, _) in enumerate(self.puzzle.start))

    def change(self, layout: Layout, position: Position) -> tuple[int, tuple[Cell, ...]]:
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
