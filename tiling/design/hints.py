"""The next piece of a position, or the pieces to lift from a dead one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from tiling.design.completions import Completer
from tiling.design.lifting import pieces_to_lift
from tiling.design.pulse import Pulse
from tiling.model.arguments import check_kind
from tiling.model.errors import PuzzleError
from tiling.model.progress import ProgressCallback
from tiling.model.puzzle import Placement, Puzzle
from tiling.model.solution import Solution
from tiling.model.text import plural
from tiling.solve.encoding import encode
from tiling.solve.listing import solutions
from tiling.solve.reasons import encode_or_explain, why_none
from tiling.solve.verifier import verify


@dataclass(frozen=True)
class Hint:
    """What to do next, and the `position` after doing it.

    `place`: put down `piece`. `solved`: nothing is left to do. `dead`: take up the pieces in
    `lift`; `fewest` says that no smaller set would do. `unsolvable`: no lifting helps.
    """

    status: Literal["place", "solved", "dead", "unsolvable"]
    position: Solution = field(repr=False)
    piece: Placement | None = None
    lift: tuple[Placement, ...] = ()
    fewest: bool = True
    reason: str | None = None

    def to_json(self) -> dict[str, Any]:
        """The object that `hint --json` prints."""

        def listed(placements: Iterable[Placement]) -> Any:
            return Solution(self.position.puzzle, placements).to_json()["pieces"]

        return {
            "status": self.status,
            "piece": listed([self.piece])[0] if self.piece else None,
            "lift": listed(self.lift),
            "fewest": self.fewest,
            "reason": self.reason,
            "given": str(self.position).split("\n"),
        }

    def __str__(self) -> str:
        board = self.position.puzzle.board
        because = f": {self.reason}" if self.reason else ""
        if self.piece:
            cells = " ".join(map(board.name_of, self.piece.cells))
            return f"Place {self.piece.name} on {cells}{because}."
        if self.status == "solved":
            return "The puzzle is solved."
        if self.status == "unsolvable":
            return f"There is no solution, whichever pieces are lifted{because}."
        lifted = ", ".join(f"{name} at {board.name_of(cells[0])}" for name, cells in self.lift)
        size = plural(len(self.lift), "piece") + ("" if self.fewest else " (fewer might do)")
        return f"This position is dead{because}.\nLift {size}: {lifted}."


def hint(
    puzzle: Puzzle,
    *,
    keep: Iterable[Placement] = (),
    engine: str = "auto",
    memory: int | str = "1G",
    progress: ProgressCallback | None = None,
) -> Hint:
    """A hint for the position that the puzzle's givens make.

    The givens in `keep`, such as the clues of a challenge, are never lifted.
    """
    check_kind(puzzle, Puzzle)
    start = puzzle.replace(givens=keep)
    if strays := [given for given in start.givens if given not in puzzle.givens]:
        where = puzzle.board.name_of(strays[0].cells[0])
        raise PuzzleError(f"piece {strays[0].name} at {where} is to be kept, but is not there")
    position = Solution(puzzle, puzzle.givens)
    if _is_solved(position):
        return Hint("solved", position)
    pulse = Pulse(progress)
    listed = solutions(puzzle, limit=1, engine=engine, memory=memory, progress=pulse)
    for solution in listed:
        return _next_piece(solution)
    if isinstance(encoding := encode_or_explain(start), str):
        return Hint("unsolvable", position, reason=encoding)
    if (found := pieces_to_lift(Completer(encoding, engine, memory, pulse), puzzle)) is None:
        return Hint("unsolvable", position)
    lifted, fewest = Solution(puzzle, found[0]).placements, found[1]
    rest = puzzle.replace(givens=[given for given in puzzle.givens if given not in lifted])
    return Hint("dead", Solution(rest, rest.givens), None, lifted, fewest, why_none(puzzle))


def _is_solved(position: Solution) -> bool:
    try:
        verify(position)
    except PuzzleError:
        return False
    return True


def _next_piece(solution: Solution) -> Hint:
    """The solution's piece on the cell with the fewest ways, or the piece with the fewest."""
    puzzle = solution.puzzle
    encoding = encode(puzzle)
    cover = encoding.cover
    item_of = {cell: item for item, cell in enumerate(encoding.cells)}
    spots = []
    for placement in solution.placements:
        if placement.cells[0] in item_of:
            for cell in placement.cells:
                why = f"nothing else can cover {puzzle.board.name_of(cell)}"
                spots.append((len(cover.holders[item_of[cell]]), why, placement))
            if (item := encoding.quota_items.get(placement.name)) and cover.is_single(item):
                spots.append((len(cover.holders[item]), "it fits nowhere else", placement))
    ways, why, piece = min(spots, key=lambda spot: spot[0])
    after = puzzle.replace(givens=[*puzzle.givens, piece])
    return Hint("place", Solution(after, after.givens), piece, reason=why if ways == 1 else None)
