"""A level as the search sees it, and the deadlocks and corrals by which it is pruned.

Cells are numbered, and a set of cells is the bits of an integer: `occupied` is always the cells of
`boxes`, and `reach` those that the pusher can walk to. A cell from which a lone box can reach no
goal is *dead*; no push onto one is listed. No pruning loses a shortest solution.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tiling.common.monitor import Monitor
from tiling.motion.sokoban.board import OPPOSITE, Cell
from tiling.motion.sokoban.position import Position, tagged

FAR = 10**12  # the distance to a goal that cannot be reached

Box = tuple[int, int]  # a cell and a kind: boxes and goals with one tag are of one kind
Push = tuple[int, int, str]  # where the pusher stands, where the box goes, and the direction


def members(bits: int) -> Iterator[int]:
    """The numbers in a set."""
    while bits:
        number = bits.bit_length() - 1
        yield number
        bits ^= 1 << number


def spread(starts: Iterable[int], steps: Mapping[int, Sequence[Push]]) -> dict[int, int]:
    """The fewest steps in which a lone box gets from one of `starts` to each cell it can reach."""
    distances = dict.fromkeys(starts, 0)
    queue = list(distances)
    for cell in queue:
        for _, target, _ in steps[cell]:
            if target not in distances:
                distances[target] = distances[cell] + 1
                queue.append(target)
    return distances


def confined(
    steps: Mapping[int, Sequence[Push]], cells: Mapping[int, object]
) -> dict[int, list[Push]]:
    """The steps that start and end on `cells`."""
    return {cell: [step for step in steps[cell] if step[1] in cells] for cell in cells}


class PushGraph:
    """What follows from the walls and goals in the playable area."""

    def __init__(self, position: Position, monitor: Monitor | None = None) -> None:
        monitor = monitor or Monitor()
        self._columns = position.board.columns
        self._kinds = {tag: kind for kind, tag in enumerate(sorted(set(position.box_tags)))}
        self.area = position.playable_area()
        self.floor = sum(1 << self.number(cell) for cell in self.area)
        self.size = self.floor.bit_length()
        ways: dict[int, dict[str, int]] = {}
        for cell in sorted(self.area):
            monitor.tick()
            around = position.board.neighbours(cell).items()
            ways[self.number(cell)] = {way: self.number(c) for way, c in around if c in self.area}
        self._links = _links(ways)
        self.every_push: dict[int, list[Push]] = {
            box: [(to[OPPOSITE[way]], to[way], way) for way in to if OPPOSITE[way] in to]
            for box, to in ways.items()
        }
        # A pull undoes a push: where the pusher ends up, and where the box goes.
        self.every_pull: dict[int, list[Push]] = {box: [] for box in ways}
        for box, pushes in self.every_push.items():
            for behind, ahead, way in pushes:
                self.every_pull[ahead].append((behind, box, way))
        self.goals = self._inside(tagged(position, "goals"))
        self.goal_cells: list[int] = []  # by kind
        self.pushes: list[dict[int, list[Push]]] = []  # by kind, then by a cell that is not dead
        for kind in self._kinds.values():
            monitor.tick()
            goals = [goal for goal, wanted in self.goals if wanted == kind]
            self.goal_cells.append(sum(1 << goal for goal in goals))
            self.pushes.append(confined(self.every_push, spread(goals, self.every_pull)))

    def number(self, cell: Cell) -> int:
        return cell[0] * self._columns + cell[1]

    def cell(self, number: int) -> Cell:
        return divmod(number, self._columns)

    def boxes(self, position: Position) -> list[Box]:
        """The boxes that lie in the playable area."""
        return self._inside(tagged(position, "boxes"))

    def _inside(self, items: Iterable[tuple[Cell, int]]) -> list[Box]:
        return [(self.number(cell), self._kinds[tag]) for cell, tag in items if cell in self.area]

    def key(self, boxes: Iterable[Box]) -> int:
        """A set of cells for each kind, end to end: the same when like boxes trade places."""
        return sum(1 << kind * self.size + cell for cell, kind in boxes)

    def around(self, cells: int) -> int:
        """Every neighbour of these cells."""
        touched = 0
        for shift, linked in self._links:
            touched |= (cells & linked) << shift | cells >> shift & linked
        return touched

    def flood(self, cells: int, within: int) -> int:
        """These cells, and all that join them through `within`."""
        links = self._links
        while True:
            before = cells
            for shift, linked in links:
                cells |= ((cells & linked) << shift | cells >> shift & linked) & within
            if cells == before:
                return cells


def occupied_by(boxes: Iterable[Box]) -> int:
    """Their cells, as a set."""
    return sum(1 << cell for cell, _ in boxes)


def _links(ways: dict[int, dict[str, int]]) -> list[tuple[int, int]]:
    """Each difference between the numbers of neighbours, with the cells that are the lower one."""
    lower: dict[int, int] = defaultdict(int)
    for cell, neighbours in ways.items():
        for other in neighbours.values():
            if other > cell:
                lower[other - cell] |= 1 << cell
    return sorted(lower.items())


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
    """The boxes that are not on a goal of their kind."""
    return [(cell, kind) for cell, kind in boxes if not graph.goal_cells[kind] >> cell & 1]
