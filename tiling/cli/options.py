"""The arguments that several commands share: PUZZLE, what changes it, and how to search."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from tiling import core
from tiling.cli.output import note
from tiling.common.errors import PuzzleError
from tiling.common.settings import AUTO, parse_size
from tiling.common.text import excerpt
from tiling.files.load import LoadRequest, load_request, require_board
from tiling.formats.cover_problem import CoverProblem
from tiling.model import symmetry
from tiling.model.puzzle import Puzzle
from tiling.shapes.grid import GRIDS

_MOST_TWIN_NOTES = 3  # more would bury the answer


def whole_number(text: str) -> int:
    """An argument that is 0 or more."""
    digits = text.replace(",", "").replace("_", "")
    if not (digits.isascii() and digits.isdigit()):
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(digits)


def positive(text: str) -> int:
    """An argument that is 1 or more."""
    if (number := whole_number(text)) < 1:
        raise argparse.ArgumentTypeError("expected 1 or more")
    return number


def seconds(text: str) -> float:
    """An argument that is a time above 0."""
    with suppress(ValueError):
        if 0 < (value := float(text)) < float("inf"):
            return value
    raise argparse.ArgumentTypeError(f"expected a number of seconds above 0, not {text!r}")


def size(text: str) -> int:
    """An argument that is an amount of memory."""
    try:
        return parse_size(text)
    except PuzzleError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=positive, metavar="N", help="default: every core")


def add_memory(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--memory", type=size, default="1G", metavar="SIZE", help="a ceiling (default: 1G)"
    )


def add_search(parser: argparse.ArgumentParser) -> None:
    """--engine, --threads and --memory."""
    from tiling.engines.registry import engine_names  # start-up: not every command searches

    parser.add_argument("--engine", type=str.lower, choices=[AUTO, *engine_names()], default=AUTO)
    add_threads(parser)
    add_memory(parser)


def search_options(args: argparse.Namespace) -> dict[str, Any]:
    """What `add_search` read, as keyword arguments. Says so if the fast engines are missing."""
    note_slow_path()
    return {"engine": args.engine, "threads": args.threads, "memory": args.memory}


def note_slow_path() -> None:
    """One line, when the package was installed without a compiler."""
    if not core.available():
        note(f"note: using the slower mask engine; {core.ADVICE}")


def add_distinct(parser: argparse.ArgumentParser, meaning: str) -> None:
    """--distinct and --symmetry."""
    parser.add_argument("--distinct", action="store_true", help=meaning)
    parser.add_argument(
        "--symmetry",
        type=str.lower,
        choices=symmetry.CHOICES,
        default="all",
        help="what --distinct counts as the same; rotations keeps mirror images apart",
    )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=whole_number, metavar="N", help="repeat a random run")


def chosen_seed(args: argparse.Namespace) -> int:
    """The seed asked for or a fresh one, announced either way."""
    seed: int = int.from_bytes(os.urandom(3)) if args.seed is None else args.seed
    note(f"seed {seed}")
    return seed


@contextmanager
def cluster_client(args: argparse.Namespace) -> Iterator[Any]:
    """The Dask client that --cluster asks for, or None."""
    if args.cluster is None:
        yield None
        return
    from tiling.jobs.cluster import connect  # start-up: most runs have no cluster

    with connect(args.cluster, args.threads, lambda text: note(f"note: {text}")) as client:
        if not client.nthreads():
            note("note: the scheduler has no workers yet; waiting for one")
        yield client


def add_puzzle(
    parser: argparse.ArgumentParser, optional: bool = False, metavar: str = "PUZZLE"
) -> None:
    """PUZZLE, and the flags that change it."""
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
    add("--date", metavar="DATE", help="on a calendar, leave it open: 2026-12-25 or today")
    add("--fit", action="store_true", help="any cell may stay open")
    add("--invert", action="store_true", help="swap the drawing's cells and gaps")
    add("--grid", type=str.lower, choices=list(GRIDS), help="for a size or a plain drawing")
    add("--problem", type=positive, metavar="N", help="which problem of a BurrTools file, from 1")
    add("--matrix", action="store_true", help="the file is an exact cover matrix of 0 and 1")


class _Joined(argparse.Action):
    """A list with commas, which grows if the flag is repeated."""

    def __call__(self, _: Any, args: argparse.Namespace, value: Any, __: Any = None) -> None:
        earlier = getattr(args, self.dest)
        setattr(args, self.dest, value if earlier is None else f"{earlier},{value}")


def puzzle_options(args: argparse.Namespace) -> dict[str, Any]:
    """What `add_puzzle` read, as the keywords of `load`."""
    if [args.puzzle, args.pieces, args.given].count("-") > 1:
        raise PuzzleError("only one of PUZZLE, --pieces and --given can be standard input")
    names = LoadRequest._fields[1:]
    return {name: getattr(args, name) for name in names}


def puzzle_request(args: argparse.Namespace) -> LoadRequest:
    """What `add_puzzle` read, as a request to load."""
    return LoadRequest(args.puzzle, **puzzle_options(args))


def read_puzzle(args: argparse.Namespace) -> Puzzle:
    """The puzzle, for a command that needs a board."""
    return require_board(read_problem(args), args.puzzle)


def read_problem(args: argparse.Namespace) -> Puzzle | CoverProblem:
    """The puzzle, or the problem in DLX text."""
    problem = load_request(puzzle_request(args))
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
