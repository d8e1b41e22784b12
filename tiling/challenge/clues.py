"""Finds sets of clues that leave one completion."""

import random
from collections.abc import Callable, Iterator
from itertools import cycle

import numpy as np

from tiling.challenge.completions import Completer, Pieces
from tiling.common.monitor import Monitor
from tiling.search.listing import solution_matrices
from tiling.search.sample import RandomSolutions

GUESSES = 100  # random sets of clues to try on one answer
CENSUS_SECONDS = 5.0
CENSUS_SOLUTIONS = 1_000_000


class Answer:
    """One solution, and what is known of its rivals.

    A set of clues singles it out only if, for every rival, it holds a piece that the rival lacks.
    So each rival found refutes many later sets without a search.
    """

    def __init__(self, completer: Completer, pieces: Pieces) -> None:
        self.pieces = pieces
        self._completer = completer
        self._differences: list[Pieces] = []

    def follows_from(self, clues: Pieces) -> bool:
        """Whether it is the only completion of the clues. True only after a complete search."""
        if any(map(clues.isdisjoint, self._differences)):
            return False
        rivals = [found for found in self._completer.completions(clues, 2) if found != self.pieces]
        self._differences += [self.pieces - rival for rival in rivals]
        return not rivals

    def needs_all(self, clues: Pieces) -> bool:
        """Whether no clue can be spared."""
        return not any(self.follows_from(clues - {clue}) for clue in clues)

    def thinned(
        self, chance: random.Random, fewest: int, allowed: Callable[[Pieces], bool]
    ) -> Pieces:
        """Its pieces, less each one, in random order, that the rest can do without."""
        clues = self.pieces
        for clue in chance.sample(sorted(clues), len(clues)):
            if len(clues) > fewest and self.follows_from(rest := clues - {clue}) and allowed(rest):
                clues = rest
        return clues

    def guessed(self, chance: random.Random, size: int) -> Pieces | None:
        """A random set of that many pieces that singles it out, if luck finds one."""
        pieces = sorted(self.pieces)
        guesses = (frozenset(chance.sample(pieces, size)) for _ in range(GUESSES))
        return next(filter(self.follows_from, guesses), None)


def varied_answers(completer: Completer, seed: int) -> Iterator[Pieces]:
    """Solutions at random, without end, if there are any."""
    # A uniform draw can cost several counts, and variety is all that a booklet needs.
    draws = RandomSolutions(
        completer.problem, seed, completer.settings, Monitor(completer.pulse), uniform=False
    )
    return cycle(completer.options_of(solution.placements) for solution in draws)


def single_clues(completer: Completer, chance: random.Random) -> Iterator[tuple[Pieces, Pieces]]:
    """Every placement that is in exactly one solution, with that solution, in random order."""
    options = [o for o, name in enumerate(completer.problem.names) if name is not None]
    chance.shuffle(options)
    uses, complete = _census(completer)
    for option in options:
        if uses[option] == 1 or (uses[option] == 0 and not complete):
            found = completer.completions([option], 2)
            if len(found) == 1:
                yield frozenset([option]), found[0]


def _census(completer: Completer) -> tuple[list[int], bool]:
    """How many solutions use each option, and whether all solutions were seen.

    It only saves searches, so stopping it early changes no result.
    """
    problem, pulse = completer.problem, completer.pulse
    uses = np.zeros(len(problem.cover.options), np.int64)
    seen, complete = 0, False
    with pulse.within(CENSUS_SECONDS):
        for rows in solution_matrices(
            problem, completer.settings, Monitor(pulse), CENSUS_SOLUTIONS
        ):
            uses += np.bincount(rows[rows >= 0], minlength=len(uses))
            seen += len(rows)
        complete = seen < CENSUS_SOLUTIONS
    return uses.tolist(), complete
