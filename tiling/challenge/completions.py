"""Answers, many times over for one puzzle, "how can these pieces be completed?"."""

from collections.abc import Collection, Iterable
from functools import cache

import numpy as np

from tiling.cover.problem import BoardProblem
from tiling.design.pulse import Pulse
from tiling.engines.dlx import DlxSearch
from tiling.engines.engine import checked_settings, split_rows
from tiling.model.puzzle import Placement, Puzzle
from tiling.search.listing import solutions

Pieces = frozenset[int]  # options that place a piece; which cells stay open follows from them
PATIENCE = 10  # slices of Dancing Links, before a question is worth planning for


class Completer:
    """Most questions are tiny, so they go straight to Dancing Links on one shared cover."""

    def __init__(self, problem: BoardProblem, engine: str, memory: int | str, pulse: Pulse) -> None:
        self.problem, self.pulse = problem, pulse
        self.settings = checked_settings(engine, memory=memory, listing=True)
        self.engine, self.memory = self.settings.engine, self.settings.memory
        self._item_of = {cell: item for item, cell in enumerate(problem.cells)}
        self._overlapping = cache(self._options_overlapping)
        self._option_for = cache(self._find_option)

    def completions(self, placed: Collection[int], limit: int) -> list[Pieces]:
        """Up to `limit` solutions that hold these options. Fewer means that there are no more."""
        self.pulse()
        if self.engine in ("auto", "dlx") and (found := self._dance(placed, limit)) is not None:
            return found
        listed = solutions(
            self.position(placed),
            limit=limit,
            engine=self.engine,
            memory=self.memory,
            progress=self.pulse,
        )
        return [self.options_of(solution.placements) for solution in listed]

    def position(self, placed: Iterable[int]) -> Puzzle:
        """The puzzle with these options given too."""
        return self.problem.puzzle.replace(givens=self.problem.solution(placed).placements)

    def options_of(self, placements: Iterable[Placement]) -> Pieces:
        """The options of these placements, leaving out the puzzle's own givens."""
        return frozenset(self._option_for(p) for p in placements if p.cells[0] in self._item_of)

    def _dance(self, placed: Collection[int], limit: int) -> list[Pieces] | None:
        cover, names = self.problem.cover, self.problem.names
        weights = np.ones(len(cover.options), np.uint8)
        if placed:
            weights[np.concatenate([self._overlapping(option) for option in placed])] = 0
        search = DlxSearch(cover, weights.tobytes(), listing=True)
        found: list[Pieces] = []
        for _ in range(PATIENCE + limit):
            for row in split_rows(search.next_solution(), cover.longest_solution):
                found.append(frozenset(o for o in row if o >= 0 and names[o] is not None))
            if search.finished or len(found) >= limit:
                return found
            self.pulse()
        return None

    def _options_overlapping(self, option: int) -> "np.typing.NDArray[np.intp]":
        cover = self.problem.cover
        cells = (item for item in cover.options[option] if item < cover.cells)
        others = {other for cell in cells for other in cover.options_with[cell]} - {option}
        return np.fromiter(others, np.intp, len(others))

    def _find_option(self, placement: Placement) -> int:
        problem = self.problem
        return next(
            option
            for option in problem.cover.options_with[self._item_of[placement.cells[0]]]
            if problem.names[option] == placement.name and problem.placement(option) == placement
        )
