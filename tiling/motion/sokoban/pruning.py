"""Positions and pushes that the search can skip without losing a shortest solution.

`occupied` is always the cells of `boxes`, and `reach` the cells that the pusher can walk to.
"""

from collections.abc import Sequence

from tiling.motion.sokoban.position import Position
from tiling.motion.sokoban.push_graph import Box, PushGraph, occupied_by
from tiling.motion.sokoban.tessellations import Cell


def lost_boxes(graph: PushGraph, position: Position) -> list[Cell]:
    """The boxes on dead cells, or else those frozen off their goals, in reading order."""
    boxes = graph.boxes(position)
    dead = [(cell, kind) for cell, kind in boxes if cell not in graph.pushes[kind]]
    lost = dead or stuck_boxes(graph, boxes, occupied_by(boxes))
    return sorted(graph.cell(cell) for cell, _ in lost)


def stuck_boxes(graph: PushGraph, boxes: Sequence[Box], occupied: int) -> list[Box]:
    """The boxes that are off their goals and *frozen*: they can never move, unless to a dead cell.

    Suppose that every box is fixed, and let go of those that have a push all the same, until none
    has. The rest block each other for good.
    """
    while True:
        fixed = []
        for cell, kind in boxes:
            for behind, ahead, _ in graph.pushes[kind][cell]:
                if not (occupied >> behind | occupied >> ahead) & 1:
                    occupied ^= 1 << cell
                    break
            else:
                fixed.append((cell, kind))
        if len(fixed) == len(boxes):
            return _astray(graph, fixed)
        boxes = fixed


def boxes_to_push(graph: PushGraph, boxes: Sequence[Box], occupied: int, reach: int) -> int:
    """The cells of some boxes, one of which a shortest solution pushes next.

    A *corral* is an area that a *fence* of boxes keeps the pusher out of. Suppose that it has to be
    opened, that the fence can only be pushed inwards, and that each such push can be made now.
    Then a solution has one of those pushes, and loses nothing by making it first.
    """
    fences = graph.around(reach) & occupied
    closed = graph.floor & ~reach & ~fences
    best = occupied
    while empty := closed & ~occupied:
        inside = graph.flood(empty & -empty, closed)
        closed ^= inside
        fence = graph.around(inside) & fences
        if fence.bit_count() < best.bit_count() and _urgent(graph, boxes, inside, fence, reach):
            best = fence
    return best


def _urgent(graph: PushGraph, boxes: Sequence[Box], inside: int, fence: int, reach: int) -> bool:
    """Whether a corral meets the three conditions of `boxes_to_push`."""
    corral = inside | fence
    enclosed = [box for box in boxes if corral >> box[0] & 1]
    occupied = occupied_by(enclosed)
    for cell, kind in enclosed:
        if fence >> cell & 1:
            for behind, ahead, _ in graph.pushes[kind][cell]:
                possible = not (corral >> behind | occupied >> ahead) & 1
                if possible and not reach >> behind & inside >> ahead & 1:
                    return False
    empty_goal = any(goals & inside & ~occupied for goals in graph.goal_cells)
    return empty_goal or bool(_astray(graph, enclosed))


def _astray(graph: PushGraph, boxes: Sequence[Box]) -> list[Box]:
    """Those that are not on a goal of their kind."""
    return [(cell, kind) for cell, kind in boxes if not graph.goal_cells[kind] >> cell & 1]
