"""Solve or play a puzzle of numbered tiles, such as the 15-puzzle."""

import argparse
import re

from tiling.cli import motion_output, options
from tiling.cli.output import DONE, ProgressBar, note
from tiling.cli.parser import Arguments, Parser
from tiling.common.errors import PuzzleError
from tiling.motion.npuzzle.game import NPuzzleGame
from tiling.motion.npuzzle.patterns import SMALL_BOARD, are_cached, cache_folder
from tiling.motion.npuzzle.puzzle import NPuzzle, check_size, load_npuzzle
from tiling.motion.npuzzle.search import wants_optimal
from tiling.motion.npuzzle.solver import solve_npuzzle


def _size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"([0-9]{1,9}) ?[x×] ?([0-9]{1,9})", text.strip().lower()):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError(f"expected rows x columns, such as 5x5, not {text!r}")


def configure(parser: Parser) -> None:
    parser.example("npuzzle '1 2 3/4 0 6/7 5 8'", "npuzzle --random 4x4 --play")
    forms = "rows of numbers, 0 or _ for the blank: a text, CSV or JSON file, -, or '1 2/0 3'"
    parser.add("file", nargs="?", metavar="FILE", help=forms)
    parser.section("what to find")
    parser.value("--random SIZE", "a shuffle, such as 5x5", _size)
    options.add_seed(parser)
    parser.value(
        "--goal GOAL", "blank-last (default), blank-first or a position", str, "blank-last"
    )
    fewest = "find the fewest moves, up to 4x4 (default: up to 3x3)"
    parser.add("--optimal", action=argparse.BooleanOptionalAction, help=fewest)
    motion_output.add_output(parser, play=True)


def run(args: Arguments) -> int:
    motion_output.check_output(args)
    puzzle = _puzzle(args)
    needs_tables = wants_optimal(puzzle, args.optimal) and len(puzzle.tiles) > SMALL_BOARD
    if needs_tables and puzzle.solvable:
        options.note_slow_path("Python search")
        if puzzle.tiles != puzzle.target and not are_cached(puzzle.rows, puzzle.columns):
            note(f"note: building this size's tables, to be kept in {cache_folder() or 'memory'}")
    if args.play:
        with ProgressBar() as bar:
            game = NPuzzleGame(puzzle, args.optimal, bar)
        motion_output.play(game)
        return DONE
    if args.random and not args.json:
        print(f"{puzzle}\n", flush=True)
    answer = motion_output.search(
        args, lambda bar: solve_npuzzle(puzzle, optimal=args.optimal, progress=bar)
    )
    return motion_output.present(args, answer, **({"seed": args.seed} if args.random else {}))


def _puzzle(args: Arguments) -> NPuzzle:
    if (args.file is None) == (args.random is None):
        raise PuzzleError("give either a FILE of tiles or --random with a size such as 4x4")
    if args.file is not None:
        return load_npuzzle(args.file, goal=args.goal)
    check_size(*args.random)
    args.seed = options.chosen_seed(args)
    return NPuzzle.shuffled(*args.random, seed=args.seed, goal=args.goal)
