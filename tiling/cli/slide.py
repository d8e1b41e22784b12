"""Find a shortest solution of a sliding-block puzzle, or play it."""

import argparse

from tiling.cli import motion_output
from tiling.cli.options import add_memory
from tiling.cli.output import DONE, NOT_FOUND
from tiling.motion.sliding.loading import load_sliding
from tiling.motion.sliding.puzzle import SlidingPuzzle
from tiling.motion.sliding.solver import slide


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "puzzle",
        metavar="PUZZLE",
        help="a name such as huarongdao, a file, or a drawing such as ABBC/ABBC/DEEF/DGHF/I..J "
        "(. is an open cell, # a wall)",
    )
    parser.add_argument("--goal", metavar="DRAWING", help="where one piece or more must go")
    parser.add_argument(
        "--by-shape", action="store_true", help="any piece of the right shape meets the goal"
    )
    parser.add_argument(
        "--metric",
        type=str.lower,
        choices=["moves", "steps"],
        default="moves",
        help="a move takes one piece any distance, a step one cell (default: moves)",
    )
    parser.add_argument(
        "--census", action="store_true", help="count the layouts of these pieces; find the hardest"
    )
    add_memory(parser)
    motion_output.add_output(parser, play=True)


def run(args: argparse.Namespace) -> int:
    motion_output.refuse_with(args, "census", "play", "watch", "output")
    motion_output.check_output(args)
    puzzle = load_sliding(args.puzzle, goal=args.goal, by_shape=args.by_shape)
    motion_output.note_slow_path()
    if args.census:
        return _take_census(args, puzzle)
    if args.play:
        from tiling.motion.sliding.game import SlidingGame  # start-up: only to play

        motion_output.play(SlidingGame(puzzle, args.metric, args.memory))
        return DONE
    answer = motion_output.search(
        args, lambda bar: slide(puzzle, metric=args.metric, memory=args.memory, progress=bar)
    )
    return motion_output.present(args, answer)


def _take_census(args: argparse.Namespace, puzzle: SlidingPuzzle) -> int:
    from tiling.motion.sliding.census import census  # a heavy library

    result = motion_output.search(
        args, lambda bar: census(puzzle, metric=args.metric, memory=args.memory, progress=bar)
    )
    motion_output.print_result(args, result)
    return DONE if result.complete else NOT_FOUND
