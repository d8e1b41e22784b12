"""Count every solution of a puzzle."""

import argparse
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from tiling.cli import options
from tiling.cli.options import add_puzzle, read_problem
from tiling.cli.output import DONE, INTERRUPTED, ProgressBar, add_json, duration, note, print_json
from tiling.common.errors import Interrupted, PuzzleError
from tiling.common.text import plural, printable
from tiling.search.count import Count, count

if TYPE_CHECKING:
    from tiling.search.estimate import Estimate


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_distinct(parser, "also count without rotations and reflections")
    add("--limit", type=options.positive, metavar="N", help="stop at N solutions")
    add("--estimate", action="store_true", help="guess the count and its time, in about a second")
    add("--checkpoint", metavar="FILE", help="save the work here, and resume from it")
    add("--cluster", metavar="ADDRESS", help="a Dask scheduler, or local")
    options.add_search(parser)
    options.add_seed(parser)
    add_json(parser)
    add_puzzle(parser)


def run(args: argparse.Namespace) -> int:
    if args.estimate:
        return _estimate(args)
    puzzle, status = read_problem(args), DONE
    keywords = {"distinct": args.distinct, "symmetry": args.symmetry, "limit": args.limit}
    keywords |= options.search_options(args)
    with ExitStack() as cleanup:
        client = cleanup.enter_context(options.cluster_client(args))
        try:
            with ProgressBar(doing="counting") as bar:
                result = count(
                    puzzle, checkpoint=args.checkpoint, client=client, progress=bar, **keywords
                )
        except Interrupted as stop:
            result, status = stop.result, INTERRUPTED
        if result.note:
            note(f"note: {result.note}")
        if args.json:
            print_json(_as_json(result, args.distinct))
        else:
            print(_as_text(result, status == INTERRUPTED), flush=True)
    if status == INTERRUPTED and args.checkpoint:
        note("run the same command again to resume")
    return status


def _as_json(result: Count, distinct: bool) -> dict[str, Any]:
    keys = ["solutions", "complete", "engine", "threads", "seconds", "nodes"]
    keys += ["distinct"] * distinct + ["reason"] * bool(result.reason)
    return {key: getattr(result, key) for key in keys}


def _as_text(result: Count, interrupted: bool) -> str:
    text = plural(result.solutions, "solution")
    if not result.complete:
        return f"at least {text} (incomplete: {'interrupted' if interrupted else 'limit reached'})"
    if result.reason:
        return printable(f"{text}: {result.reason}")
    return text if result.distinct is None else f"{text}, {result.distinct:,} distinct"


def _estimate(args: argparse.Namespace) -> int:
    from tiling.search.estimate import estimate  # start-up: a count does not need it

    for name in ("distinct", "limit", "checkpoint", "cluster"):
        if getattr(args, name):
            raise PuzzleError(f"--estimate does not count, so it cannot be used with --{name}")
    puzzle, seed = read_problem(args), options.chosen_seed(args)
    result = estimate(puzzle, seed=seed, **options.search_options(args))
    if args.json:
        answer = {key: value for key, value in vars(result).items() if key != "reason" or value}
        print_json({**answer, "complete": result.exact, "seed": seed})
    else:
        print(printable(_describe(result)))
    return DONE


def _describe(result: "Estimate") -> str:
    if result.exact:
        found = f"exactly {plural(result.solutions, 'solution')}"
        return f"{found}: {result.reason}" if result.reason else f"{found}: the count was quick"
    first = "no solution turned up in the samples, so there are few for the size of the search"
    if result.lower_bound:
        least = f"{_rounded(result.low)} solution{'s' * (result.low > 1)}"
        first = f"likely at least {least}, and perhaps far more: a few samples carry the mean"
    elif result.high is not None:
        first = (
            f"about {_rounded(result.solutions)} solutions "
            f"(likely {_rounded(result.low)} to {_rounded(result.high)})"
        )
    times = (result.count_seconds, result.count_seconds_low, result.count_seconds_high)
    likely, low, high = map(duration, times)
    threads = plural(result.threads, "thread")
    return f"{first}\nabout {likely} to count on {threads} (likely {low} to {high})"


def _rounded(number: int) -> str:
    """To two significant figures."""
    digits = str(round(number, 2 - len(str(number))))
    return f"{int(digits):,}" if len(digits) <= 12 else f"{digits[0]}.{digits[1]}e{len(digits) - 1}"
