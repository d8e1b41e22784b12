"""Solve or play a puzzle of numbered tiles, such as the 15-puzzle."""

import argparse
import re

from tiling.cli import motion_output
from tiling.cli.options import add_seed, chosen_seed
from tiling.cli.output import DONE, ProgressBar, note
from tiling.common.errors import PuzzleError
from tiling.motion.npuzzle.patterns import SMALL_BOARD, are_cached, cache_folder
from tiling.motion.npuzzle.puzzle import NPuzzle, check_size, load_npuzzle
from tiling.motion.npuzzle.search import wants_optimal
from tiling.motion.npuzzle.solver import solve_npuzzle


def _size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"([0-9]{1,9}) ?[x×] ?([0-9]{1,9})", text.strip().lower()):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError(f"expected rows x columns, such as 5x5, not {text!r}")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="rows of numbers, 0 or _ for the blank, as text, CSV or JSON; "
        "- for standard input; or the rows themselves, as in '1 2 3/4 5 6/7 0 8'",
    )
    parser.add_argument("--random", type=_size, metavar="SIZE", help="a shuffle, such as 5x5")
    add_seed(parser)
    parser.add_argument(
        "--goal",
        default="blank-last",
        help="blank-last (the default), blank-first, or any position, written as FILE is",
    )
    parser.add_argument(
        "--optimal",
        action=argparse.BooleanOptionalAction,
        help="find the fewest moves, up to 4x4 (default: up to 3x3)",
    )
    motion_output.add_output(parser, play=True)


def run(args: argparse.Namespace) -> int:
    motion_output.check_output(args)
    puzzle = _puzzle(args)
    needs_tables = wants_optimal(puzzle, args.optimal) and len(puzzle.tiles) > SMALL_BOARD
    if needs_tables and puzzle.solvable:
        motion_output.note_slow_path()
        if puzzle.tiles != puzzle.target and not are_cached(puzzle.rows, puzzle.columns):
            note(f"note: building this size's tables, to be kept in {cache_folder() or 'memory'}")
    if args.play:
        from tiling.motion.npuzzle.game import NPuzzleGame  # start-up: only to play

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


def _puzzle(args: argparse.Namespace) -> NPuzzle:
    if (args.file is None) == (args.random is None):
        raise PuzzleError("give either a FILE of tiles or --random with a size such as 4x4")
    if args.file is not None:
        return load_npuzzle(args.file, goal=args.goal)
    check_size(*args.random)
    args.seed = chosen_seed(args)
    return NPuzzle.shuffled(*args.random, seed=args.seed, goal=args.goal)
