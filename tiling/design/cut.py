"""Cutting a board into new pieces that fill it in just one way, and are hard to put back.

A cut is its own solution, so there are never too few; the search is for one with no other. It is
simulated annealing in two stages. While the cut has other solutions, or is too slow to count, the
walk descends the quick counter's estimate. From the first hit on, it steps only to other hits, and
climbs their hardness.

    hardness = log2(nodes) + the mean over the pieces of log2(placements)

The nodes are those of a complete search that always branches on the cell or piece with the fewest
placements left, with the board's symmetry broken. So one point more is a search twice as long, or
pieces that all fit in twice as many places.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.cover.placements import piece_options
from tiling.design.evaluate import MOST_REMEMBERED
from tiling.design.partitions import Cut, CutRequest, Partitioner, Polyforms, in_order
from tiling.design.quick_count import BitPlacement, Candidate, QuickCounter, quick_counter
from tiling.design.request import PLACEMENTS, Target
from tiling.design.results import Design
from tiling.design.task import HIT, Find, Run, counted, has_wanted_count
from tiling.geometry.piece import Piece
from tiling.geometry.polyforms import Polyform
from tiling.model.puzzle import Puzzle
from tiling.model.symmetry import symmetries
from tiling.shapes.grid import transform

DESCENT_TEMPERATURE = 0.6  # in bits of the estimate
CLIMB_TEMPERATURE = 0.08  # in points of hardness
GRAIN = 100  # parts of a point; rounding keeps a logarithm's last digits out of the walk
FIRST_NODES, MOST_NODES = 100_000, 2_000_000  # before a count gives up; in between it grows
NODES_GROWTH = 3  # a neighbour of a hit may take this many times its nodes
NODES_PER_PLACEMENTS = 3  # at most, in bits: what a move that adds placements adds to the search
STEPS_PER_OPTION = 6  # for making a counter
FROZEN_AFTER = 3_000  # tries without a new cut
MOST_OPTIONS_KEPT = 300_000  # in the cache of placements by shape


class CutTask:
    """The `Task` of cutting a board."""

    run_work = 40

    def __init__(self, rules: CutRequest, goal: Target) -> None:
        self.rules, self.goal = rules, goal
        board = rules.board
        self.placements = rules.pieces * len(board.cells) * len(board.grid.isometries)
        PLACEMENTS.check(self.placements)

    def run(self, number: int, length: int) -> Run:
        return Cutter(self, number, length)

    def identity(self, find: Find) -> Hashable:
        return _mirror_class(self.rules, find.candidate)

    def prove(self, find: Find, settings: Settings, deadline: float, monitor: Monitor) -> Design:
        puzzle = Puzzle(self.rules.board, self.rules.named(find.candidate))
        design = counted(puzzle, settings, deadline, monitor)
        return replace(design, hardness=-find.rank[0] / GRAIN) if find.miss == HIT else design

    def accepts(self, design: Design) -> bool:
        return has_wanted_count(design, self.goal)


def _mirror_class(rules: CutRequest, forms: Polyforms) -> Polyforms:
    """A value that a set of pieces shares with its mirror image."""
    mirror = rules.board.grid.mirror
    return min(forms, in_order(rules.form(rules.cells(transform(mirror, f))) for f in forms))


class CutCounter:
    """Estimates and counts the sets of pieces for one board, and adds up the steps this takes."""

    def __init__(self, rules: CutRequest) -> None:
        self._rules, board = rules, rules.board
        bit = {cell: index for index, cell in enumerate(board.cells)}
        motions = symmetries(Puzzle(board, [Piece("cell", "#")]))
        self._motions = [[bit[motion.cells[cell]] for cell in board.cells] for motion in motions]
        ones = (1,) * rules.pieces
        self._all = Candidate((1 << len(board.cells)) - 1, ones, ones)
        self._placements: dict[Polyform, list[tuple[int, ...]]] = {}
        self._kept = self.steps = 0

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_placements": {}, "_kept": 0}

    def placements(self, form: Polyform) -> list[tuple[int, ...]]:
        """The cells of each placement of a shape."""
        if form not in self._placements:
            if self._kept > MOST_OPTIONS_KEPT:
                self._placements, self._kept = {}, 0
            board, piece = self._rules.board, self._rules.piece(self._rules.cells(form))
            options = piece_options(board, piece)
            self._placements[form] = sorted(tuple(sorted(cells)) for cells in options)
            self._kept += len(self._placements[form])
        return self._placements[form]

    def freedom(self, forms: Polyforms) -> float:
        """The mean of log2(placements)."""
        self.steps += 2 * len(self._rules.board.cells) * len(self._rules.board.grid.isometries)
        bits = math.log2(math.prod(len(self.placements(form)) for form in forms))
        return round(bits / len(forms), 6)

    def estimate(self, forms: Polyforms) -> float:
        """The estimate of the count, in bits; only differences mean anything."""
        counter, _ = self._counter(list(map(self.placements, forms)))
        bits, _ = counter.estimate(self._all)
        return round(bits * GRAIN) / GRAIN if math.isfinite(bits) else 0.0

    def nodes_if_unique(self, forms: Polyforms, most_nodes: int) -> int | None:
        """The nodes of a complete search, unless it finds a second solution or gives up."""
        placements = list(map(self.placements, forms))
        motions = self._keeping_all(placements)
        # Symmetry is broken at the piece with the fewest placements, the larger among equals.
        pivot = min(reversed(range(len(forms))), key=lambda piece: len(placements[piece]))
        orbits = {min(_image(motion, cells) for motion in motions) for cells in placements[pivot]}
        placements[pivot] = sorted(orbits)
        counter, options = self._counter(placements)
        for limit in (2, len(self._motions) + 1):
            found, nodes, solutions = counter.count(self._all, limit, most_nodes, limit)
            self.steps += (2 + len(self._motions[0]) // 40) * nodes
            classes = {self._class_of([options[n].cells for n in each]) for each in solutions}
            if len(classes) > 1 or nodes >= most_nodes:
                return None
            if found < limit:
                break
        return nodes

    def _keeping_all(self, placements: Sequence[list[tuple[int, ...]]]) -> list[list[int]]:
        """The board's symmetries that take each piece to a placement of the same piece."""
        return [
            motion
            for motion in self._motions
            if all(_image(motion, each[0]) in each for each in placements)
        ]

    def _class_of(self, solution: Sequence[tuple[int, ...]]) -> Hashable:
        return min(tuple(sorted(_image(m, cells) for cells in solution)) for m in self._motions)

    def _counter(
        self, placements: Sequence[list[tuple[int, ...]]]
    ) -> tuple[QuickCounter, list[BitPlacement]]:
        options = sorted(BitPlacement(c, p) for p, each in enumerate(placements) for c in each)
        self.steps += STEPS_PER_OPTION * len(options)
        return quick_counter(options, len(self._motions[0]), len(placements)), options


def _image(motion: Sequence[int], cells: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(sorted(map(motion.__getitem__, cells)))


class _Place(NamedTuple):
    """Where the walk is. Its hardness is None until it has reached a hit."""

    cut: Cut
    freedom: float
    estimate: float = 0.0
    hardness: float | None = None
    nodes: int = 0


class Cutter(Run):
    """One run of the annealing over cuts."""

    def __init__(self, task: CutTask, number: int, length: int) -> None:
        super().__init__(task.goal.seed, number, length)
        self._goal = task.goal
        self._partitioner, self._counter = Partitioner(task.rules), CutCounter(task.rules)
        self._here: _Place | None = None
        self._tried: set[int] = set()  # hashes of sets of shapes
        self._since_new = 0
        self._counting_steps = 0
        self._hardest: list[int] = []  # of the hits, as many as are wanted, from the least
        self._nearest_miss = (math.inf, math.inf)

    @property
    def steps(self) -> int:
        return self._partitioner.steps + self._counter.steps

    def _try(self, monitor: Monitor) -> None:
        self._since_new += 1
        if self._here is None or self._since_new > FROZEN_AFTER:
            self._here, self._since_new = None, 0
            if cut := self._partitioner.start(self._rng):
                self._descend(cut, math.inf)
        elif cut := self._partitioner.neighbour(self._here.cut, self._rng):
            if self._here.hardness is None:
                self._descend(cut, DESCENT_TEMPERATURE * self._rng.exponential())
            else:
                fall = CLIMB_TEMPERATURE * self._rng.exponential()
                self._climb(self._here, cut, self._here.hardness - fall)

    def _forms(self, cut: Cut) -> Polyforms:
        return in_order(map(self._partitioner.form, cut))

    def _descend(self, cut: Cut, allowance: float) -> None:
        """Step to the cut unless its estimate rises too far, and count for half of the steps."""
        here, freedom = self._here, self._counter.freedom(forms := self._forms(cut))
        # The product of the pieces' placements is a rougher estimate, and far quicker.
        if here and (freedom - here.freedom) * len(forms) > allowance:
            return
        estimate = self._counter.estimate(forms)
        if here and estimate - here.estimate > allowance:
            return
        self._here = _Place(cut, freedom, estimate)
        if 2 * self._counting_steps <= self._now and self._is_new(forms):
            before = self.steps
            self._here = self._hit(cut, freedom, FIRST_NODES + self._now // 50) or self._here
            self._counting_steps += self.steps - before

    def _climb(self, here: _Place, cut: Cut, lowest: float) -> None:
        """Step to the cut if it is a hit, and hard enough."""
        assert here.hardness is not None
        freedom = self._counter.freedom(forms := self._forms(cut))
        # The nodes rise and fall with the placements, so most easier cuts need no count.
        hoped = here.hardness + (1 + NODES_PER_PLACEMENTS) * (freedom - here.freedom)
        if hoped >= lowest and self._is_new(forms):
            there = self._hit(cut, freedom, max(NODES_GROWTH * here.nodes, FIRST_NODES))
            if there and there.hardness is not None and there.hardness >= lowest:
                self._here = there

    def _is_new(self, forms: Polyforms) -> bool:
        if (key := hash(forms)) in self._tried:
            return False
        if len(self._tried) >= MOST_REMEMBERED:
            self._tried.clear()
        self._tried.add(key)
        self._since_new = 0
        return True

    def _hit(self, cut: Cut, freedom: float, most_nodes: int) -> _Place | None:
        """Count a cut, and report it if it is among the hardest hits or is the nearest miss."""
        forms = self._forms(cut)
        nodes = self._counter.nodes_if_unique(forms, min(most_nodes, MOST_NODES))
        if nodes is None:
            if not self._hardest and (miss := (1.0, freedom)) < self._nearest_miss:
                self._nearest_miss = miss
                self._finds.append(Find(miss, (0, 0), self.number, self._now, forms))
            return None
        points = round((math.log2(nodes) + freedom) * GRAIN)
        if len(self._hardest) < self._goal.count or points > self._hardest[0]:
            self._hardest = sorted([*self._hardest, points])[-self._goal.count :]
            self._finds.append(Find(HIT, (-points, 0), self.number, self._now, forms))
        return _Place(cut, freedom, hardness=points / GRAIN, nodes=nodes)
