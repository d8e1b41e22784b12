"""IDA* (iterative-deepening A*) over numbered tiles, bounded by pattern databases.

It finds the fewest moves in almost no memory. core/npuzzle.c explains a round, and has its twin
here. When any solution will do, placing.py finds one at once.
"""

from collections.abc import Callable

from tiling import core
from tiling.common.errors import PuzzleError
from tiling.common.monitor import Monitor
from tiling.core import ffi, lib
from tiling.motion.npuzzle.patterns import SMALL_BOARD, Databases, databases
from tiling.motion.npuzzle.placing import place_in_turn
from tiling.motion.npuzzle.puzzle import NPuzzle, Tiles, after_sliding, neighbours

MOST_OPTIMAL_CELLS = 16  # a table's index has four bits for a cell
REPORT_NODES = 16_384  # between reports of the Python search: often enough to answer a key


def wants_optimal(puzzle: NPuzzle, optimal: bool | None) -> bool:
    """What `optimal` comes to for this board."""
    if optimal and len(puzzle.tiles) > MOST_OPTIMAL_CELLS:
        raise PuzzleError(
            f"the fewest moves can be found for up to {MOST_OPTIMAL_CELLS} cells, such as 4x4, "
            f"but this board is {puzzle.rows}x{puzzle.columns}"
        )
    return len(puzzle.tiles) <= SMALL_BOARD if optimal is None else optimal


def find_path(puzzle: NPuzzle, optimal: bool, monitor: Monitor) -> tuple[list[int], bool]:
    """The tiles to slide in a solvable puzzle, and whether they are known to be the fewest."""
    start, goal, columns = puzzle.tiles, puzzle.target, puzzle.columns
    if start == goal:
        return [], True
    if _has_blank_in_corner(goal, columns):
        return _path_to_corner(start, goal, columns, optimal, monitor)
    if optimal and len(start) <= SMALL_BOARD:
        return _path_from_both_ends(start, goal, columns, monitor), True
    if _has_blank_in_corner(start, columns):
        path, optimal = _path_to_corner(goal, start, columns, optimal, monitor)
        return path[::-1], optimal
    if optimal:
        raise PuzzleError(
            f"beyond {SMALL_BOARD} cells, the fewest moves can be found only if the start or the "
            "goal has its blank in a corner; leave out --optimal"
        )
    last: list[int] = []  # the moves from a position with its blank first to the goal
    while blank := goal.index(0):
        last.insert(0, goal[blank - (1 if blank % columns else columns)])
        goal = after_sliding(goal, last[0])
    path = _path_to_corner(start, goal, columns, False, monitor)[0]
    while path and last and path[-1] == last[0]:  # one move undoes the other
        del path[-1], last[0]
    return path + last, len(path + last) == 1


def _has_blank_in_corner(tiles: Tiles, columns: int) -> bool:
    return 0 in (tiles[0], tiles[columns - 1], tiles[-columns], tiles[-1])


def _path_to_corner(
    start: Tiles, goal: Tiles, columns: int, optimal: bool, monitor: Monitor
) -> tuple[list[int], bool]:
    """Mirroring the board and numbering the tiles anew makes such a goal the usual one."""
    rows = len(goal) // columns
    row, column = divmod(goal.index(0), columns)
    cells = [
        r * columns + c
        for r in range(rows)[:: 1 if row else -1]
        for c in range(columns)[:: 1 if column else -1]
    ]
    original = [0, *(goal[cell] for cell in cells[:-1])]
    number = {tile: index for index, tile in enumerate(original)}
    tiles = tuple(number[start[cell]] for cell in cells)
    if optimal:
        path = _ida_star(tiles, columns, databases(rows, columns, monitor), monitor)
    else:
        path = place_in_turn(tiles, columns, monitor)
    # A path that moves every tile straight towards its home cannot be beaten either.
    optimal = optimal or len(path) == _manhattan_distance(tiles, columns)
    return [original[tile] for tile in path], optimal


def _path_from_both_ends(start: Tiles, goal: Tiles, columns: int, monitor: Monitor) -> list[int]:
    """Breadth-first search from the start and from the goal, a layer each in turn."""
    around = neighbours(len(start) // columns, columns)
    paths: tuple[dict[Tiles, list[int]], ...] = {start: []}, {goal: []}
    layers, side = [[start], [goal]], 0
    while True:
        seen, layer, layers[side] = paths[side], layers[side], []
        for tiles in layer:
            for cell in around[tiles.index(0)]:
                if (moved := after_sliding(tiles, tiles[cell])) not in seen:
                    seen[moved] = [*seen[tiles], tiles[cell]]
                    layers[side].append(moved)
                    if moved in paths[1 - side]:
                        return paths[0][moved] + paths[1][moved][::-1]
        monitor.report(None, len(paths[0]) + len(paths[1]))
        side = 1 - side


def _manhattan_distance(tiles: Tiles, columns: int) -> int:
    """The sum of the tiles' distances from home. Any solution's length has the same parity."""
    return sum(
        abs(cell // columns - (tile - 1) // columns) + abs(cell % columns - (tile - 1) % columns)
        for cell, tile in enumerate(tiles)
        if tile
    )


def _ida_star(tiles: Tiles, columns: int, tables: Databases, monitor: Monitor) -> list[int]:
    """IDA*: search with a budget of moves, two more each round, until it is enough."""
    search = _compiled_round if core.available() else _python_round
    budget, earlier = _manhattan_distance(tiles, columns), 0

    def on_nodes(nodes: int) -> None:
        monitor.report(None, earlier + nodes)

    while True:
        path, nodes = search(bytes(tiles), columns, tables, budget, on_nodes)
        on_nodes(nodes)
        if path is not None:
            return list(path)
        budget, earlier = budget + 2, earlier + nodes


def _compiled_round(
    tiles: bytes, columns: int, databases: Databases, budget: int, on_nodes: Callable[[int], None]
) -> tuple[bytes | None, int]:
    tables = [ffi.from_buffer("uint8_t[]", table) for table in databases.tables]
    arguments = tiles, len(tiles), columns, tables, len(tables), databases.views, budget
    found = core.reporting(lib.search_tiles, on_nodes, *arguments)
    return bytes(found.path)[: found.length] if found.length >= 0 else None, found.nodes


def _python_round(
    tiles: bytes, columns: int, databases: Databases, budget: int, on_nodes: Callable[[int], None]
) -> tuple[bytes | None, int]:
    """One round: the tiles to slide, if `budget` moves are enough, and the positions generated."""
    cells, tables, views = len(tiles), databases.tables, databases.views
    around = neighbours(cells // columns, columns)
    board, path, nodes = bytearray(tiles), bytearray(), 0
    plain, mirrored = (_View(tiles, tables, views[at : at + 3 * cells]) for at in (0, 3 * cells))

    def descend(blank: int, previous: int, left: int) -> bool:
        nonlocal nodes
        if plain.total == 0:
            return True
        for cell in around[blank]:
            if cell != previous:
                nodes += 1
                if nodes % REPORT_NODES == 0:
                    on_nodes(nodes)
                tile = board[cell]
                if max(plain.slide(tile, cell, blank), mirrored.slide(tile, cell, blank)) < left:
                    board[blank] = tile
                    path.append(tile)
                    if descend(cell, blank, left - 1):
                        return True
                    board[cell] = path.pop()
                plain.slide(tile, blank, cell)
                mirrored.slide(tile, blank, cell)
        return False

    solved = descend(tiles.index(0), -1, budget)
    return bytes(path) if solved else None, nodes


class _View:
    """The pattern databases' bound on the moves left, for the board or its mirror image."""

    def __init__(self, tiles: bytes, tables: tuple[bytes, ...], maps: bytes) -> None:
        cells = len(tiles)
        self.cell, self.pattern, self.shift = (maps[i * cells :][:cells] for i in range(3))
        self.tables, self.indices = tables, [0] * len(tables)
        for cell, tile in enumerate(tiles):
            if tile:
                self.indices[self.pattern[tile]] |= self.cell[cell] << self.shift[tile]
        self.total = sum(table[index] for table, index in zip(tables, self.indices, strict=True))

    def slide(self, tile: int, one: int, other: int) -> int:
        """Slide a tile between two cells, and return the new total."""
        pattern = self.pattern[tile]
        table, before = self.tables[pattern], self.indices[pattern]
        self.indices[pattern] = before ^ (self.cell[one] ^ self.cell[other]) << self.shift[tile]
        self.total += table[self.indices[pattern]] - table[before]
        return self.total
