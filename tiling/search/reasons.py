"""What to tell a user whose puzzle has turned out to have no solution."""

from tiling.common.monitor import Monitor
from tiling.common.settings import DEFAULT_MEMORY
from tiling.cover.problem import BoardProblem, Problem, encode
from tiling.model.puzzle import Puzzle
from tiling.search.first import FirstSolutionSearch

TURNING_TRIAL = 2e8  # nanoseconds of work, in looking for a solution with flips or rotations on


def why_none(problem: Problem, notes: tuple[str, ...] = ()) -> str | None:
    """The causes that are known, and then the notes on how the input was read."""
    turning = _turning_cause(problem.puzzle) if isinstance(problem, BoardProblem) else None
    if more := [*filter(None, [turning]), *notes]:
        return "; ".join([problem.reason or "the search found none", *more])
    return problem.reason


def _turning_cause(puzzle: Puzzle) -> str | None:
    """Says that flips or rotations are off, if a short search finds a solution with them on."""
    off = {
        word: key
        for word, key in (("flips", "flip"), ("rotations", "rotate"))
        if not all(getattr(piece, key) for piece in puzzle.pieces)
    }
    if not off:
        return None
    changes = dict.fromkeys(off.values(), True)
    freed = puzzle.replace(pieces=[piece.replace(**changes) for piece in puzzle.pieces])
    if (problem := encode(freed)).reason:
        return None
    work = 0.0
    for step in FirstSolutionSearch(problem, Monitor(), DEFAULT_MEMORY).steps():
        if step.found is not None:
            return f"{' and '.join(off)} are off, and there is a solution with them"
        if step.final or (work := work + step.cost) > TURNING_TRIAL:
            break
    return None
