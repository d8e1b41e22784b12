"""Find a shortest solution of a sliding-block puzzle, or play it."""

from tiling.cli import motion_output, options
from tiling.cli.output import DONE, NOT_FOUND
from tiling.cli.parser import Arguments, Parser, refuse
from tiling.motion.sliding.game import SlidingGame
from tiling.motion.sliding.loading import load_sliding
from tiling.motion.sliding.puzzle import SlidingPuzzle
from tiling.motion.sliding.solver import slide


def configure(parser: Parser) -> None:
    parser.example("slide huarongdao --watch", "slide huarongdao --play")
    forms = "a name (huarongdao), a file, or a drawing such as ABBC/ABBC/D..E, with # for a wall"
    parser.add("puzzle", metavar="PUZZLE", help=forms)
    parser.section("what to find")
    parser.value("--goal DRAWING", "where one piece or more must go")
    parser.flag("--by-shape", "any piece of the right shape meets the goal")
    meanings = "a move takes one piece any distance, a step one cell (default: moves)"
    parser.choice("--metric", ["moves", "steps"], meanings, "moves")
    parser.flag("--census", "count the layouts of these pieces; find the hardest")
    options.add_memory(parser)
    motion_output.add_output(parser, play=True)


def run(args: Arguments) -> int:
    if args.census:
        refuse(args, "play watch output", "cannot be combined with --census")
    motion_output.check_output(args)
    puzzle = load_sliding(args.puzzle, goal=args.goal, by_shape=args.by_shape)
    options.note_slow_path("Python search")
    if args.census:
        return _take_census(args, puzzle)
    if args.play:
        motion_output.play(SlidingGame(puzzle, args.metric, args.memory))
        return DONE
    answer = motion_output.search(
        args, lambda bar: slide(puzzle, metric=args.metric, memory=args.memory, progress=bar)
    )
    return motion_output.present(args, answer)


def _take_census(args: Arguments, puzzle: SlidingPuzzle) -> int:
    from tiling.motion.sliding.census import census  # a heavy library

    result = motion_output.search(
        args, lambda bar: census(puzzle, metric=args.metric, memory=args.memory, progress=bar)
    )
    motion_output.print_result(args, result)
    return DONE if result.complete else NOT_FOUND
