"""Which pieces to take up so that a dead position has a completion again."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb, inf

from tiling.design.completions import Completer, Pieces
from tiling.model.puzzle import Placement, Puzzle

MOST_TRIES = 5000  # sets of pieces to lift; every set of 12 pieces is within it
# To prove a large position dead can take for ever, so the search for a smaller set is cut short.
QUESTION_SECONDS, SHRINKING_SECONDS = 1.0, 10.0
NEARBY = (6, 16, 40)  # how many pieces of a solution may move, in each round of small repairs


def pieces_to_lift(completer: Completer, puzzle: Puzzle) -> tuple[list[Placement], bool] | None:
    """Givens of a dead puzzle, beyond the completer's own, and whether no fewer would do.

    None if it stays dead with all of them lifted.
    """
    movable = _open_side_first(puzzle, completer.encoding.puzzle)
    placed = [min(completer.options_of([given])) for given in movable]
    if (solution := _some_solution(completer, placed)) is None:
        return None
    kept, fewest = solution.intersection(placed), False
    with completer.pulse.within(SHRINKING_SECONDS):
        for better in _repairs(completer, placed, solution):
            kept = better.intersection(placed)
        kept, fewest = _most_that_can_stay(completer, placed, kept)
    return [
        given for given, piece in zip(movable, placed, strict=True) if piece not in kept
    ], fewest


def _open_side_first(puzzle: Puzzle, start: Puzzle) -> list[Placement]:
    """The pieces that may be lifted, by their distance from the open cells."""
    board = puzzle.board
    owner = {cell: given for given in puzzle.givens for cell in given.cells}
    queue = [cell for cell in board.cells if cell not in owner]
    unseen = set(owner)
    for cell in queue:
        reached = [other for other in board.grid.neighbours(cell) if other in unseen]
        unseen.difference_update(reached)
        queue += reached
    nearest = dict.fromkeys([*(owner[cell] for cell in queue if cell in owner), *puzzle.givens])
    kept = set(start.givens)
    return [given for given in nearest if given not in kept]


def _some_solution(completer: Completer, placed: Sequence[int]) -> Pieces | None:
    """Few pieces are lifted at first, as a search with few open cells is short."""
    lifted = 0
    while lifted < len(placed):
        lifted = 2 * lifted or 1
        with completer.pulse.within(QUESTION_SECONDS if lifted < len(placed) else inf):
            for solution in completer.completions(placed[lifted:], 1):
                return solution
    return None


def _repairs(completer: Completer, placed: Sequence[int], solution: Pieces) -> Iterator[Pieces]:
    """Solutions that hold ever more of `placed`.

    A piece is put back by solving again just around it, which is quick on a board of any size.
    Only the last round, for the pieces still out, searches the whole board.
    """
    for reach in (*(reach for reach in NEARBY if reach < len(solution)), None):
        for piece in reversed(placed):
            if piece in solution:
                continue
            kept = solution.intersection(placed)
            staying = kept
            if reach is not None:
                staying = solution - _around(completer, piece, solution - kept, reach)
            with completer.pulse.within(QUESTION_SECONDS / (1 if reach is None else 20)):
                solution = next(iter(completer.completions(staying | {piece}, 1)), solution)
            yield solution


def _around(completer: Completer, piece: int, loose: Pieces, reach: int) -> set[int]:
    """The loose pieces that this one overlaps, and their nearest neighbours up to `reach`."""
    encoding = completer.encoding
    neighbours = encoding.puzzle.board.grid.neighbours
    owner = {cell: option for option in loose for cell in encoding.cells_of(option)}
    queue = list(dict.fromkeys(owner[cell] for cell in encoding.cells_of(piece) if cell in owner))
    near = set(queue)
    for option in queue:
        for cell in encoding.cells_of(option):
            for other in map(owner.get, neighbours(cell)):
                if other is not None and other not in near and len(near) < reach:
                    near.add(other)
                    queue.append(other)
    return near


def _most_that_can_stay(
    completer: Completer, placed: Sequence[int], kept: Pieces
) -> tuple[Pieces, bool]:
    """A largest set and True; or `kept` and False, if there are too many sets to try."""
    everything = frozenset(placed)
    tries = 0
    for size in range(1, len(placed) - len(kept)):
        if (tries := tries + comb(len(placed), size)) > MOST_TRIES:
            return kept, False
        for lifted in combinations(placed, size):
            if completer.completions(rest := everything.difference(lifted), 1):
                return rest, True
    return kept, True
