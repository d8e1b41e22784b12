"""The outline of a group of tiles."""

from collections.abc import Iterable, Sequence
from math import hypot

from tiling.render.figure import XY
from tiling.render.geometry import Spot, Tile

Edge = tuple[Spot, Spot]


def outline(tiles: Iterable[Tile]) -> tuple[list[list[Spot]], list[Edge]]:
    """The rings of corners round the tiles, with the tiles on their right; and the inner edges."""
    following: dict[Edge, Edge] = {}
    for tile in tiles:
        corners = tile.corners
        edges = list(zip(corners, corners[1:] + corners[:1], strict=True))
        following.update(zip(edges, edges[1:] + edges[:1], strict=True))
    unseen = {edge: None for edge in following if edge[::-1] not in following}
    rings = []
    while unseen:
        edge = next(iter(unseen))
        ring = []
        while edge in unseen:
            del unseen[edge]
            ring.append(edge[0])
            edge = following[edge]
            # Cross inner edges round this corner, so tiles that only touch there stay apart.
            while (twin := (edge[1], edge[0])) in following:
                edge = following[twin]
        rings.append(_without_straights(ring))
    return rings, [(a, b) for a, b in following if a < b and (b, a) in following]


def _without_straights(ring: list[Spot]) -> list[Spot]:
    triples = zip(ring[-1:] + ring[:-1], ring, ring[1:] + ring[:1], strict=True)
    return [
        b for a, b, c in triples if (b[0] - a[0]) * (c[1] - b[1]) != (b[1] - a[1]) * (c[0] - b[0])
    ]


def inset(ring: Sequence[XY], distance: float) -> list[XY]:
    """The ring with every side moved that far to its right."""

    def normal(start: XY, end: XY) -> XY:
        length = hypot(end[0] - start[0], end[1] - start[1])
        return (start[1] - end[1]) / length, (end[0] - start[0]) / length

    moved = []
    for index, (x, y) in enumerate(ring):
        ax, ay = normal(ring[index - 1], (x, y))
        bx, by = normal((x, y), ring[(index + 1) % len(ring)])
        reach = distance / (1 + ax * bx + ay * by)
        moved.append((x + reach * (ax + bx), y + reach * (ay + by)))
    return moved
