"""A cover with what planning needs to know about it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from tiling.common.errors import PuzzleError
from tiling.cover.cover import Cover, Order, Weights
from tiling.cover.infeasible import encode_or_explain
from tiling.cover.orbits import Group
from tiling.cover.orders import scan_orders, tightest_first
from tiling.cover.problem import Encoding
from tiling.engines import compiled
from tiling.model.puzzle import Puzzle

if TYPE_CHECKING:
    from tiling.cover.dlx_problem import ProblemEncoding
    from tiling.model.cover_problem import CoverProblem

ENGINES = ("auto", "sweep", "dlx", "mask")


class Task(NamedTuple):
    """Something to search. `group` is given only while the weights treat all options alike."""

    cover: Cover
    weights: Weights
    orders: Sequence[Order]
    group: Group | None = None


def encode_any(problem: "Puzzle | CoverProblem") -> "Encoding | ProblemEncoding | str":
    """The encoding of what `load` returns, or the reason why it has no solution."""
    if isinstance(problem, Puzzle):
        return encode_or_explain(problem)
    from tiling.cover.dlx_problem import encode_problem
    from tiling.model.cover_problem import CoverProblem

    if not isinstance(problem, CoverProblem):
        raise PuzzleError(f"expected a puzzle, as from tiling.load, not {type(problem).__name__}")
    return encode_problem(problem)


def task_for(encoding: "Encoding | ProblemEncoding") -> Task:
    """The search for all of its solutions."""
    cover = encoding.cover
    if isinstance(encoding, Encoding):
        orders = scan_orders(encoding.puzzle.board.grid, encoding.cells)
        return Task(cover, cover.all_options, orders, Group(encoding))
    as_written = tuple(range(cover.cells))
    orders = [as_written, as_written[::-1], tightest_first(cover, as_written)]
    return Task(cover, cover.all_options, list(dict.fromkeys(orders)))


def available_engine(engine: str) -> str:
    """The engine asked for, once it is known to exist. Without the compiled core, auto is mask."""
    if engine not in ENGINES:
        raise PuzzleError(f"unknown engine {engine!r}; the engines are {', '.join(ENGINES)}")
    if compiled.AVAILABLE or engine == "mask":
        return engine
    if engine != "auto":
        raise PuzzleError(f"the {engine} engine needs the compiled core; {compiled.ADVICE}")
    return "mask"


def check_limit(limit: int | None) -> None:
    """Refuse a limit on solutions that means nothing."""
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise PuzzleError(f"a limit is a whole number from 1, not {limit!r}")
