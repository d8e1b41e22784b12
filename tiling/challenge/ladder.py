"""The ladder of hints that stands in for challenges when a puzzle has only one solution.

All the challenges of such a puzzle have the same answer, so each would give the others away.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tiling.challenge.difficulty import LEVELS, difficulty
from tiling.challenge.generate import Challenge
from tiling.challenge.hints import hint
from tiling.geometry.placement import Placement
from tiling.model.puzzle import Puzzle
from tiling.model.solution import Solution
from tiling.model.symmetry import symmetries
from tiling.search.count import count
from tiling.search.listing import solutions

FEWEST_RUNGS, MOST_RUNGS = 3, 12  # in between, the ladder ends where the rest is easy


class Rung(NamedTuple):
    """One more piece, and the level of what is left once it is placed."""

    piece: Placement
    difficulty: str


class Ladder(NamedTuple):
    """A puzzle with one distinct solution, and hints that lead to its `answer`."""

    puzzle: Puzzle
    difficulty: str
    rungs: list[Rung]
    answer: Solution


def sole_puzzle(challenges: Sequence[Challenge]) -> Puzzle | None:
    """The puzzle that they were all made from, if it has only one distinct solution."""
    sources = {challenge.source for challenge in challenges}
    if len(sources) != 1 or (puzzle := sources.pop()) is None:
        return None
    if len({challenge.answer.placements for challenge in challenges}) > len(symmetries(puzzle)):
        return None
    return puzzle if has_one_solution(puzzle) else None


def has_one_solution(puzzle: Puzzle) -> bool:
    """Whether it has exactly one distinct solution."""
    return count(puzzle, distinct=True, limit=len(symmetries(puzzle)) + 1).distinct == 1


def ladder(puzzle: Puzzle) -> Ladder:
    """Each rung is the piece that `hint` would give next. A third of the pieces are never told."""
    pieces = len(next(solutions(puzzle, limit=1)).placements) - len(puzzle.givens)
    position, rungs = puzzle, list[Rung]()
    while len(rungs) < min(2 * pieces // 3, MOST_RUNGS) and (piece := hint(position).piece):
        position = position.replace(givens=[*position.givens, piece])
        rungs.append(Rung(piece, level := difficulty(position) or LEVELS[-1]))
        if level == LEVELS[0] and len(rungs) >= FEWEST_RUNGS:
            break
    answer = Solution(puzzle, next(solutions(position, limit=1)).placements)
    return Ladder(puzzle, difficulty(puzzle) or LEVELS[-1], rungs, answer)
