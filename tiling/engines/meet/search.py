"""A count in passes, each of which fits in memory.

A pass whose lists outgrow the memory is divided in two: a piece lies in the first half of the scan,
or in the second. Either way one side's lists lose every set with that piece. All passes share one
graph. No such division makes the graph much smaller, so if that does not fit, the engine declines.
"""

from collections.abc import Iterator
from math import log2
from typing import NamedTuple

from tiling.common.settings import Settings
from tiling.cover.cover import Weights
from tiling.cover.division import Part, narrowed
from tiling.engines import costs
from tiling.engines.engine import Declined, Plan, Rows, Search
from tiling.engines.meet.graph import OutOfRoom, ProfileGraph
from tiling.engines.meet.layout import GRAPH_SHARE, MeetLayout, bytes_per_thread

THREADS_SHARE = 0.25  # of the memory, at most, for the threads' own arrays
BUILDING_SHARE = 0.3  # of the time, for the progress
HALVING = log2(0.65)  # the cost of a pass's half
DEEPEST = 10  # divisions; lists that are still too long then leave too little to share
NO_ROOM = "the meet engine has too little memory; a larger --memory may be far quicker"


class MeetSearch(Search):
    """The meet engine's search of a plan's parts. It declines those that fit in no pass."""

    def __init__(self, plan: Plan, settings: Settings) -> None:
        # Avoid a reference cycle, so that a cancelled search frees its memory.
        self._passes = _Passes(plan, settings)
        self._slices, self.parts = self._passes.slices(), self._passes.parts()

    def advance(self) -> Rows:
        report = next(self._slices, None)
        self.settled, self.parts = self._passes.settled, self._passes.parts()
        if report is None and self.parts:
            raise Declined(NO_ROOM)
        self.finished = report is None
        fraction, unsettled, self.nodes = report or (1.0, 0, self.nodes)
        # A pass that is given up loses what it had found, but those solutions exist.
        self.solutions = max(self.solutions, self.settled + unsettled)
        self.fraction = max(self.fraction, min(fraction, 1.0))
        return b""


class _Report(NamedTuple):
    fraction: float
    unsettled: int  # solutions of the pass under way
    nodes: int


class _Pass(NamedTuple):
    part: Part
    depth: int  # how often it has been divided


class _Passes:
    """The parts that are left, and the sum of those that have been counted."""

    settled = 0

    def __init__(self, plan: Plan, settings: Settings) -> None:
        self._plan, self._divider = plan, _Divider(plan)
        parts = plan.parts or [Part(plan.weights, plan.log_cost)]
        each = bytes_per_thread(plan.cover)
        self._threads = max(1, min(settings.threads, int(THREADS_SHARE * settings.memory / each)))
        self._memory = max(0, settings.memory - self._threads * each)
        self._waiting = [_Pass(part, 0) for part in parts]  # the next one last
        self._too_large: list[Part] = []

    def parts(self) -> list[Part]:
        return [*self._too_large, *(each.part for each in self._waiting)]

    def _counted(self) -> float:
        return 1 - sum(part.share for part in self.parts())

    def slices(self) -> Iterator[_Report]:
        """A report after each slice."""
        plan, parts, start = self._plan, self.parts(), self._counted()
        graph = ProfileGraph(MeetLayout(plan.cover, plan.weights, plan.order), self._threads)
        building = BUILDING_SHARE * (1 - start)
        try:
            for done in graph.build(plan.weights, int(GRAPH_SHARE * self._memory)):
                yield _Report(start + building * done, 0, graph.nodes)
            for done in self._count_waiting(graph):
                counted = (1 - BUILDING_SHARE) * (self._counted() + done - start)
                yield _Report(start + building + counted, graph.solutions, graph.nodes)
        except OutOfRoom:
            self._waiting, self._too_large = [], parts
        yield _Report(self._counted(), 0, graph.nodes)

    def _count_waiting(self, graph: ProfileGraph) -> Iterator[float]:
        """Yields the share of the whole count that the pass under way has done.

        Raises `OutOfRoom` if not even one pass can be made to fit.
        """
        needed_depth = 0  # going by the last pass, so that few are begun in vain
        any_fitted = False
        while self._waiting:
            part, depth = self._waiting[-1]
            if depth < needed_depth and (halves := self._divider.halves(part)):
                self._waiting[-1:] = [_Pass(half, depth + 1) for half in halves]
                continue
            try:
                for done in graph.count(part.weights, self._memory):
                    yield part.share * done
            except OutOfRoom:
                if depth < DEEPEST and self._divider.halves(part):
                    needed_depth = depth + 1
                elif any_fitted:
                    self._too_large.append(self._waiting.pop().part)
                else:
                    raise
            else:
                self._waiting.pop()
                self.settled, any_fitted = self.settled + graph.solutions, True
                had_room_to_spare = 2 * graph.peak_memory - graph.size < self._memory
                needed_depth = depth - had_room_to_spare
            graph.solutions = 0
            yield 0


def short_passes(plan: Plan, workers: int) -> list[Part]:
    """Divide the costliest part until all are short and there is one for each worker."""
    divider, total = _Divider(plan), sum(part.share for part in plan.parts)
    whole: list[Part] = []
    # Another engine may have made these parts, and its costs say nothing here.
    parts = [
        part._replace(log_cost=plan.log_cost + HALVING * log2(max(1, total / (part.share or 1))))
        for part in plan.parts
    ]
    while parts and (count := len(parts) + len(whole)) < 2**DEEPEST:
        parts.sort(key=lambda part: part.log_cost)
        if count >= workers and parts[-1].log_cost <= costs.LOG_WORTH_SHORTER_PASSES:
            break
        part = parts.pop()
        halves = divider.halves(part)
        parts += halves
        whole += [] if halves else [part]
    return [*whole, *parts]


class _Divider:
    """Divides a part by the half of the scan in which some item's option starts."""

    def __init__(self, plan: Plan) -> None:
        self._cover = cover = plan.cover
        position = {cell: index for index, cell in enumerate(plan.order)}
        starts = [min(position.get(item, cover.cells) for item in each) for each in cover.options]
        middle = sorted(starts)[len(starts) // 2] if starts else 0
        self._early = [start < middle for start in starts]

    def halves(self, part: Part) -> list[Part]:
        """By the item with the most options in both halves, since most sets have such a piece.

        A piece is better than a cell. There are none if no item has options in both.
        """
        cover, weights = self._cover, part.weights
        for items in (range(cover.cells, cover.items), range(cover.cells)):
            choices = [
                (self._sides(item, weights), item) for item in items if cover.is_single(item)
            ]
            if choices:
                sides, item = max(choices, key=lambda choice: min(map(len, choice[0])))
                if all(sides):
                    halves = (narrowed(cover, weights, item, side) for side in sides)
                    return [Part(half, part.log_cost + HALVING, part.share / 2) for half in halves]
        return []

    def _sides(self, item: int, weights: Weights) -> tuple[list[int], list[int]]:
        options = [option for option in self._cover.options_with[item] if weights[option]]
        return [o for o in options if self._early[o]], [o for o in options if not self._early[o]]
