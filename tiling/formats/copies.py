"""Tells apart the copies of a given piece that were drawn without numbers."""

from collections.abc import Iterator

from tiling.common.errors import PuzzleError
from tiling.model.grid import Cell, Grid, Point
from tiling.model.notation import cell_name
from tiling.model.piece import Piece

_MOST_DEAD_ENDS = 20_000


def split_copies(piece: Piece, cells: list[Cell], grid: Grid) -> list[list[Cell]]:
    """The one way to part the cells into copies of the piece."""
    shapes = list({tuple(point for point, _ in turned) for turned in piece.orientations(grid)})
    connected = len(grid.regions(piece.cells)) == 1
    parts = []
    for region in grid.regions(cells) if connected else [cells]:
        where = f"the cells marked {piece.name} at {cell_name(region[0])}"
        ways = _two_ways(shapes, sorted(map(grid.to_point, region)), grid.period)
        if ways is None or len(ways) > 1:
            raise PuzzleError(
                f"{where} {'are too hard to part' if ways is None else 'part in more than one way'}"
                f"; number the copies, as in {piece.name}:1 {piece.name}:2"
            )
        if not ways:
            raise PuzzleError(f"{where} are not whole copies of {piece.name}")
        parts += [[grid.to_cell(point) for point in part] for part in ways[0]]
    return parts


def _two_ways(
    shapes: list[tuple[Point, ...]], points: list[Point], period: int
) -> list[list[list[Point]]] | None:
    """Up to two tilings of the sorted points; None if the search is too long."""
    if len(points) % len(shapes[0]):
        return []
    free = set(points)

    def fits(index: int) -> Iterator[tuple[int, list[Point]]]:
        x, y, z = points[index]
        for shape in shapes:
            dx, dy, dz = x - shape[0][0], y - shape[0][1], z - shape[0][2]
            part = [(a + dx, b + dy, c + dz) for a, b, c in shape]
            if not (dx % period or dy % period) and free.issuperset(part):
                yield index, part

    ways: list[list[list[Point]]] = []
    chosen: list[list[Point]] = []
    choices, dead_ends = [fits(0)], 0
    while choices and len(ways) < 2:
        if len(chosen) == len(choices):
            free.update(chosen.pop())
        if (choice := next(choices[-1], None)) is None:
            choices.pop()
            dead_ends += 1
            if dead_ends > _MOST_DEAD_ENDS + len(points):
                return None
            continue
        index, part = choice
        chosen.append(part)
        free.difference_update(part)
        if free:
            choices.append(fits(next(i for i in range(index, len(points)) if points[i] in free)))
        else:
            ways.append(list(chosen))
    return ways
