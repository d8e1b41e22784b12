"""Count every solution of a puzzle."""

from typing import TYPE_CHECKING, Any

from tiling.cli import options
from tiling.cli.output import DONE, INTERRUPTED, ProgressBar, duration, note, print_json, say
from tiling.cli.parser import Arguments, Parser, refuse
from tiling.common.errors import Interrupted
from tiling.common.text import plural
from tiling.engines.engine import Goal
from tiling.search.count import Count, count

if TYPE_CHECKING:
    from tiling.search.estimate import Estimate


def configure(parser: Parser) -> None:
    parser.example(
        "count lonpos",
        "count 6x10 --pieces pentominoes --distinct",
        "count 8x8 --pieces domino=any",
    )
    parser.section("what to count")
    options.add_distinct(parser, "also count without rotations and reflections")
    parser.value("--limit N", "stop at N solutions")
    parser.flag("--estimate", "guess the count and its time, in about a second")
    options.add_seed(parser)
    parser.json()
    options.add_puzzle(parser, boardless=True)
    options.add_search(parser, Goal.COUNT)
    parser.section("long counts")
    parser.value("--checkpoint FILE", "save the work here, and resume from it")
    parser.value("--cluster ADDRESS", "a Dask scheduler, or local")


def run(args: Arguments) -> int:
    if args.estimate:
        return _estimate(args)
    puzzle, status = options.read_problem(args), DONE
    keywords = {"distinct": args.distinct, "symmetry": args.symmetry, "limit": args.limit}
    keywords |= options.search_options(args)
    with options.cluster_client(args) as client:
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
            say(_as_text(result, status == INTERRUPTED))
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
        return f"{text}: {result.reason}"
    return text if result.distinct is None else f"{text}, {result.distinct:,} distinct"


def _estimate(args: Arguments) -> int:
    from tiling.search.estimate import estimate  # start-up: a count does not need it

    refuse(args, "distinct limit checkpoint cluster", "has no use: --estimate does not count")
    puzzle, seed = options.read_problem(args), options.chosen_seed(args)
    result = estimate(puzzle, seed=seed, **options.search_options(args))
    if args.json:
        answer = {key: value for key, value in vars(result).items() if key != "reason" or value}
        print_json({**answer, "complete": result.exact, "seed": seed})
    else:
        say(_describe(result))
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
