"""Solves a board of any size by placing its rows and columns in turn. The blank ends up last.

The top row or the left column of what is left is placed and locked, whichever is shorter. Its
tiles are walked home one by one, except for the last two, which cannot go in separately: they
are brought into a window of six cells, where a small search arranges both. The same search
finishes the last six cells of the board.
"""

from collections.abc import Container, Sequence

from tiling.common.monitor import Monitor
from tiling.motion.npuzzle.puzzle import Tiles, neighbours


def place_in_turn(tiles: Tiles, columns: int, monitor: Monitor) -> list[int]:
    """The tiles to slide, from a solvable position. `monitor` is told the share placed."""
    placer = _Placer(tiles, columns)
    rows, top, left = len(tiles) // columns, 0, 0
    while (rows - top) * (columns - left) > 6:
        corner = top * columns + left
        if rows - top >= columns - left:
            placer.place_line(range(corner, (top + 1) * columns), inward=columns)
            top += 1
        else:
            placer.place_line(range(corner, len(tiles), columns), inward=1)
            left += 1
        monitor.report(1 - (rows - top) * (columns - left) / len(tiles), 0)
    rest = [row * columns + column for row in range(top, rows) for column in range(left, columns)]
    placer.arrange(rest[:-1], window=rest)
    return placer.path


class _Placer:
    """A board being sorted, and the moves so far. Tile n + 1 has its home on cell n."""

    def __init__(self, tiles: Tiles, columns: int) -> None:
        self.tiles = list(tiles)
        self.cell_of = sorted(range(len(tiles)), key=tiles.__getitem__)
        self.neighbours = neighbours(len(tiles) // columns, columns)
        self.coordinates = [divmod(cell, columns) for cell in range(len(tiles))]
        self.locked: set[int] = set()
        self.path: list[int] = []

    def place_line(self, line: Sequence[int], inward: int) -> None:
        *early, second_last, last = line
        for home in early:
            self.walk_tile(home + 1, home, [home])
            self.locked.add(home)
        pair = [second_last, last]
        if any(self.tiles[home] != home + 1 for home in pair):
            window = [home + depth * inward for depth in range(3) for home in pair]
            self.walk_tile(second_last + 1, last, pair)
            held = {self.cell_of[second_last + 1]}
            self.locked |= held
            self.walk_tile(last + 1, last + inward, window)
            held.add(self.cell_of[last + 1])
            self.locked |= held
            self.walk_blank(last + inward, window)
            self.locked -= held
            self.arrange(pair, window)
        self.locked.update(pair)

    def distance(self, one: int, other: int) -> int:
        (row, column), (other_row, other_column) = self.coordinates[one], self.coordinates[other]
        return abs(row - other_row) + abs(column - other_column)

    def closer(self, cell: int, target: int) -> list[int]:
        """The unlocked neighbours of a cell that are nearer to the target."""
        distance = self.distance(cell, target)
        return [
            other
            for other in self.neighbours[cell]
            if other not in self.locked and self.distance(other, target) < distance
        ]

    def slide(self, cell: int) -> None:
        """Slide the tile on a cell into the blank."""
        tile, blank = self.tiles[cell], self.cell_of[0]
        self.tiles[blank], self.tiles[cell] = tile, 0
        self.cell_of[tile], self.cell_of[0] = blank, cell
        if self.path and self.path[-1] == tile:
            self.path.pop()
        else:
            self.path.append(tile)

    def walk_tile(self, tile: int, target: int, enough: Container[int]) -> None:
        """Take a tile towards a target until it is on one of the cells that are near enough."""
        while (cell := self.cell_of[tile]) not in enough:
            # The step nearest the blank makes a zigzag, at three moves a cell instead of five.
            ahead = min(self.closer(cell, target), key=lambda c: self.distance(c, self.cell_of[0]))
            self.locked.add(cell)
            self.walk_blank(ahead, [ahead])
            self.locked.remove(cell)
            self.slide(cell)

    def walk_blank(self, target: int, enough: Container[int]) -> None:
        """Head straight for the target, and search only for the way round what is locked."""
        while (blank := self.cell_of[0]) not in enough:
            if self.distance(blank, target) > 3 and (ahead := self.closer(blank, target)):
                self.slide(ahead[0])
            else:
                for cell in self.detour(enough):
                    self.slide(cell)

    def detour(self, ends: Container[int]) -> list[int]:
        """The blank's shortest way to one of the ends."""
        routes: dict[int, list[int]] = {self.cell_of[0]: []}
        queue = list(routes)
        for cell in queue:
            for other in self.neighbours[cell]:
                if other not in routes and other not in self.locked:
                    routes[other] = [*routes[cell], other]
                    if other in ends:
                        return routes[other]
                    queue.append(other)
        raise AssertionError("the blank is shut in")

    def arrange(self, homes: list[int], window: list[int]) -> None:
        """Fill the homes in the fewest moves, in a window that holds their tiles and the blank."""
        start = (self.cell_of[0], *(self.cell_of[home + 1] for home in homes))
        routes: dict[tuple[int, ...], list[int]] = {start: []}
        queue = [start]
        for state in queue:
            blank, *cells = state
            if cells == homes:
                for cell in routes[state]:
                    self.slide(cell)
                return
            for other in self.neighbours[blank]:
                moved = (other, *(blank if cell == other else cell for cell in cells))
                if other in window and moved not in routes:
                    routes[moved] = [*routes[state], other]
                    queue.append(moved)
        raise AssertionError("the position is unsolvable")
