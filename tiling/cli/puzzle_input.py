"""The PUZZLE argument, and the options that change the puzzle."""

import argparse
from typing import TYPE_CHECKING, Any

from tiling.cli.options import positive
from tiling.cli.output import note
from tiling.formats.draft import Draft
from tiling.formats.loading import Options, finish, with_board
from tiling.formats.opening import open_source
from tiling.model.errors import PuzzleError
from tiling.model.grid import GRIDS
from tiling.model.puzzle import Puzzle
from tiling.model.text import excerpt

if TYPE_CHECKING:
    from tiling.model.cover_problem import CoverProblem

_MOST_TWIN_NOTES = 3


def add_puzzle(
    parser: argparse.ArgumentParser, optional: bool = False, metavar: str = "PUZZLE"
) -> None:
    parser.add_argument(
        "puzzle",
        metavar=metavar,
        nargs="?" if optional else None,
        help="a catalogue name (lonpos), a size (6x10), a file, a drawing ('###/##.') or -",
    )
    add = parser.add_argument_group("changing the puzzle").add_argument
    add(
        "--pieces",
        metavar="SPEC",
        action=_Joined,
        help="SET[:NAMES][=COUNT],... (pentominoes:Y=any)",
    )
    add("--no-flip", dest="flip", action="store_false", help="pieces may not be turned over")
    add("--no-rotate", dest="rotate", action="store_false", help="pieces may not be turned")
    add("--given", metavar="FILE", help="pieces already placed, drawn as solve prints them")
    add("--block", metavar="CELLS", action=_Joined, help="remove cells: Oct,6 or D4,E5")
    add("--invert", action="store_true", help="swap the drawing's cells and gaps")
    add("--grid", type=str.lower, choices=list(GRIDS), help="for a size or a plain drawing")
    add("--problem", type=positive, metavar="N", help="which problem of a BurrTools file, from 1")


class _Joined(argparse.Action):
    """A list with commas, which grows if the option is repeated."""

    def __call__(self, _: Any, args: argparse.Namespace, value: Any, __: Any = None) -> None:
        earlier = getattr(args, self.dest)
        setattr(args, self.dest, value if earlier is None else f"{earlier},{value}")


def puzzle_options(args: argparse.Namespace) -> dict[str, Any]:
    """What `add_puzzle` read, as the keywords of `load`."""
    if [args.puzzle, args.pieces, args.given].count("-") > 1:
        raise PuzzleError("only one of PUZZLE, --pieces and --given can be standard input")
    names = ("pieces", "flip", "rotate", "given", "block", "invert", "problem", "grid")
    return {name: getattr(args, name) for name in names}


def open_puzzle(args: argparse.Namespace) -> tuple["Draft | CoverProblem", Options]:
    """What PUZZLE holds, and the changes that are asked for."""
    keywords = puzzle_options(args)
    draft = open_source(args.puzzle, keywords.pop("problem"))
    if isinstance(draft, Draft) and draft.note:
        note(f"note: {draft.note}")
    return draft, Options(**keywords)


def read_puzzle(args: argparse.Namespace) -> Puzzle:
    """The puzzle, for a command that needs a board."""
    return with_board(read_problem(args), args.puzzle)


def read_problem(args: argparse.Namespace) -> "Puzzle | CoverProblem":
    """The puzzle, or the problem in DLX text."""
    draft, options = open_puzzle(args)
    problem = finish(draft, args.puzzle, options)
    if isinstance(problem, Puzzle):
        note_twins(problem)
    return problem


def note_twins(puzzle: Puzzle) -> None:
    """Point out pieces of one shape, which multiply the count."""
    twins = puzzle.twins()
    for *others, last in twins[:_MOST_TWIN_NOTES]:
        note(
            f"note: pieces {excerpt(', '.join(others))} and {last} have the same shape, so "
            "swapping them counts as another solution; "
            "one piece with a count has interchangeable copies"
        )
    if len(twins) > _MOST_TWIN_NOTES:
        note(f"note: so it is with {len(twins) - _MOST_TWIN_NOTES} more of the shapes")
