"""The scan orders worth trying. This is the only geometry that planning sees."""

from collections.abc import Callable, Sequence
from heapq import heapify, heappop, heappush

from tiling.cover.cover import Cover, Order
from tiling.model.grid import Cell, Grid, Point, transform

SAMPLED_OPTIONS = 97  # a prime, so that the sample does not fall in step with the rows
WIDEST = 4  # times the narrowest order's span; the states grow exponentially with it


def scan_orders(
    grid: Grid, cells: Sequence[Cell], regions: Sequence[Sequence[Cell]]
) -> list[Order]:
    """Row by row from each corner and along each axis, then the same by diagonals."""
    points = [grid.to_point(cell) for cell in cells]
    views = [transform(matrix, points) for matrix in grid.isometries]
    fronts: list[Callable[[Point], int]] = [lambda p: p[0] // grid.period, lambda p: p[0] + p[1]]
    if grid.solid:
        fronts.append(sum)
    # Separate regions are filled one after another.
    region_of = {cell: n for n, region in enumerate(regions) for cell in region}
    region_numbers = [region_of[cell] for cell in cells]
    orders: dict[Order, None] = {}
    for front in fronts:
        for view in views:
            keys = list(zip(region_numbers, map(front, view), view, strict=True))
            orders[tuple(sorted(range(len(cells)), key=keys.__getitem__))] = None
    return list(orders)


def cover_orders(cover: Cover) -> list[Order]:
    """For a cover with no board: as it is listed, backwards, and the tightest cell first."""
    as_listed = tuple(range(cover.cells))
    return list(dict.fromkeys([as_listed, as_listed[::-1], tightest_first(cover, as_listed)]))


def narrowest(cover: Cover, orders: Sequence[Order]) -> list[Order]:
    """The orders that keep an option's cells close together, the narrowest first.

    On a long board, probing a wide scan would take longer than searching a narrow one.
    """
    sample = cover.options[:: len(cover.options) // SAMPLED_OPTIONS + 1]
    spans = []
    for order in orders:
        position = {cell: index for index, cell in enumerate(order)}
        places = ([position[item] for item in option if item in position] for option in sample)
        spans.append(sum(max(each) - min(each) for each in places))
    ranked = sorted(range(len(orders)), key=spans.__getitem__)
    return [orders[index] for index in ranked if spans[index] <= WIDEST * spans[ranked[0]]]


def tightest_first(cover: Cover, ties: Order) -> Order:
    """Each next cell is the one with the fewest options that avoid all the cells before it."""
    rank = {cell: position for position, cell in enumerate(ties)}
    alive = bytearray(cover.all_options)
    ways = [len(cover.options_with[cell]) for cell in range(len(ties))]
    queue = [(ways[cell], rank[cell], cell) for cell in ties]
    heapify(queue)
    order = []
    while queue:
        cell = heappop(queue)[2]
        if rank.pop(cell, None) is None:
            continue
        order.append(cell)
        touched = set()
        for option in cover.options_with[cell]:
            if alive[option]:
                alive[option] = 0
                for item in cover.options[option]:
                    if item in rank:
                        ways[item] -= 1
                        touched.add(item)
        for item in touched:
            heappush(queue, (ways[item], rank[item], item))
    return tuple(order)
