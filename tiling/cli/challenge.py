"""Make starting positions that have exactly one completion, graded by difficulty."""

import argparse
import sys
from collections.abc import Sequence

from tiling.challenge.difficulty import LEVELS
from tiling.challenge.generate import USUAL_COUNT, Challenge, challenges, parse_levels
from tiling.cli import options
from tiling.cli.options import add_puzzle, read_puzzle
from tiling.cli.output import DONE, INTERRUPTED, ProgressBar, add_json, note, print_json
from tiling.common.errors import Interrupted, PuzzleError
from tiling.common.text import plural
from tiling.common.writing import check_writable
from tiling.cover.problem import encode
from tiling.export.booklet import FORMATS, booklet
from tiling.export.page.document import check_playable, play_page
from tiling.export.pictures import format_of
from tiling.model.puzzle import Puzzle
from tiling.render.text import solution_text
from tiling.search.listing import solutions


def configure(parser: argparse.ArgumentParser) -> None:
    add_puzzle(parser)
    add = parser.add_argument
    add(
        "--count",
        type=options.positive,
        metavar="N",
        help=f"how many (default: {USUAL_COUNT}; with --clues 1, all there are)",
    )
    add(
        "--clues",
        type=options.whole_number,
        metavar="N",
        help="exactly this many pieces given (default: none to spare)",
    )
    add("--difficulty", metavar="LEVEL", help=f"{', '.join(LEVELS)}, several with commas, or all")
    add("--answers", action="store_true", help="print each answer too")
    add("-o", "--output", metavar="FILE", help="write a booklet to print (.html)")
    add("--play", action="store_true", help="with -o: a page to play in a browser instead")
    add("--title", metavar="TEXT", help="of the booklet or page (default: the puzzle's)")
    options.add_seed(parser)
    options.add_search(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    levels = parse_levels(args.difficulty)
    if args.output is not None:
        format_of(args.output, FORMATS)
        check_writable(args.output)
    elif args.play:
        raise PuzzleError("--play writes a page; name it with -o FILE.html")
    puzzle = read_puzzle(args)
    if args.play:
        check_playable(puzzle)
    search = options.search_options(args)
    del search["threads"]  # the searches are too short to share out
    seed = options.chosen_seed(args)
    status = DONE
    try:
        with ProgressBar("challenge") as bar:
            found = challenges(
                puzzle,
                args.count,
                clues=args.clues,
                difficulty=levels,
                seed=seed,
                progress=bar,
                **search,
            )
    except Interrupted as stop:
        found, status = stop.result, INTERRUPTED
        note(f"interrupted after {plural(len(found), 'challenge')}")
    else:
        if shortfall := _shortfall(puzzle, found, args.count, args.clues, levels):
            note(shortfall)
    if args.json:
        print_json({"challenges": [challenge.to_json() for challenge in found], "seed": seed})
    elif args.output is None or args.answers:
        _print(found, args.answers)
    if args.output is not None and found:
        write = play_page if args.play else booklet
        write(found, args.output, title=args.title)
        note(f"wrote {plural(len(found), 'challenge')} to {args.output}")
    return status


def _print(found: Sequence[Challenge], answers: bool) -> None:
    for number, challenge in enumerate(found, 1):
        gap = "\n" * (number > 1)
        print(f"{gap}Challenge {number}: {challenge.difficulty}, {plural(challenge.clues, 'clue')}")
        print(solution_text(challenge.start, sys.stdout))
    for number, challenge in enumerate(found if answers else (), 1):
        print(f"\nAnswer {number}\n{solution_text(challenge.answer, sys.stdout)}")


def _shortfall(
    puzzle: Puzzle,
    found: Sequence[Challenge],
    count: int | None,
    clues: int | None,
    levels: list[str],
) -> str | None:
    """Why there are fewer than were asked for, or none of some level."""
    if not found and next(solutions(puzzle, limit=1), None) is None:
        return ": ".join(filter(None, ["the puzzle has no solution", encode(puzzle).reason]))
    total = plural(len(found), "challenge") if found else "no challenge"
    if clues in (0, 1) and (count is None or len(found) < count):
        kind = f" at the level {' or '.join(levels)}" if levels else ""
        return f"this puzzle has {total} with {plural(clues, 'clue')}{kind}"
    if found and found[0].clues == 0 and clues is None and not levels:
        return "the puzzle has only one solution as it is; --difficulty or --clues adds clues"
    if len(found) < (count or USUAL_COUNT):
        return f"found {total} of this kind, and many further tries brought nothing new"
    missing = [level for level in levels if all(each.difficulty != level for each in found)]
    if missing and len(found) >= len(levels):
        return f"found no {' or '.join(missing)} challenge, so the other levels fill in"
    return None
