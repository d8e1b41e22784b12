"""Show, check, play or solve Sokoban levels."""

import sys
from typing import Any

from tiling.cli import motion_output, options
from tiling.cli.output import DONE, NOT_FOUND, ProgressBar, note, print_json
from tiling.cli.parser import Arguments, Parser, seconds
from tiling.common.errors import PuzzleError
from tiling.common.inputs import is_same_file, updating
from tiling.common.notes import within
from tiling.common.reading import is_file, read_text
from tiling.common.text import printable
from tiling.common.writing import check_writable
from tiling.motion import sokoban
from tiling.motion.sokoban import Collection, Level, SokobanAnswer
from tiling.motion.sokoban.board import TESSELLATIONS
from tiling.motion.sokoban.game import SokobanGame, level_text
from tiling.motion.sokoban.levels import level_json
from tiling.motion.sokoban.position import require_playable
from tiling.motion.sokoban.solver import DEFAULT_SECONDS, totals, with_solutions


def configure(parser: Parser) -> None:
    parser.example("sokoban play starter --level 2", "sokoban solve starter --save solved.sok")
    actions = parser.add_subparsers(required=True, metavar="show|check|play|solve")

    def add(action: Any, default_level: str) -> Parser:
        command = actions.add_parser(
            action.__name__, help=action.__doc__, description=action.__doc__
        )
        command.set_defaults(action=action)
        command.example(
            f"sokoban {action.__name__} starter --level 2" + " --moves rrD" * (action is check)
        )
        command.add("file", metavar="FILE", help="XSB or SOK levels, `starter`, or -")
        command.section("the levels")
        command.value("--level N", f"from 1 (default: {default_level})")
        command.choice("--grid", TESSELLATIONS, "for files that do not say")
        return command

    (command := add(show, "all")).json()
    command.output("save a level as .svg or .png")
    command = add(check, "1 with --moves, else all")
    command.value("--moves LURD", "or a file of them (default: the solutions in FILE)")
    command.json()
    add(play, "1")
    options.add_memory(command := add(solve, "all"))
    each = f"the time for each level (default: {DEFAULT_SECONDS:g})"
    command.value("--seconds S", each, seconds, DEFAULT_SECONDS)
    motion_output.add_output(command)
    command.value("--save FILE.sok", "write the levels with their solutions")


def run(args: Arguments) -> int:
    saves_in_place = is_same_file(args.file, getattr(args, "save", None))
    with updating(args.file if saves_in_place else None):
        collection = sokoban.load(args.file, grid=args.grid)
    if args.level:
        levels = {args.level: collection.level(args.level)}
    else:
        levels = dict(enumerate(collection, 1))
    _note_grid(args.grid, next(iter(levels.values())))
    status: int = args.action(args, collection, levels)
    return status


def _note_grid(asked: str | None, level: Level) -> None:
    board = level.start.board
    colors = {sum(cell) % 2 for cell in (*board.walls, *level.start.boxes)}  # as on a chessboard
    if asked and asked != board.grid:
        note(f"note: the file says that its grid is {board.grid}, so --grid {asked} is not used")
    elif not asked and board.grid == "square" and len(board.walls) > 5 and len(colors) == 1:
        note("note: this looks like a board of hexagons; if so, add --grid hex")


def _name(number: int, level: Level) -> str:
    return printable(f"Level {number}" + (f", {level.title}" if level.title else ""))


def _only(levels: dict[int, Level], option: str) -> tuple[int, Level]:
    if len(levels) > 1:
        raise PuzzleError(f"{option} is for one level: add --level N, from 1 to {len(levels)}")
    return next(iter(levels.items()))


def show(args: Arguments, collection: Collection, levels: dict[int, Level]) -> int:
    """Draw the levels."""
    if args.output is not None:
        sokoban.draw(_only(levels, "-o")[1], args.output)
    if args.json:
        described = [{"level": number} | level_json(level) for number, level in levels.items()]
        print_json({"title": collection.title, "levels": described})
    elif args.output is None:
        for index, (number, level) in enumerate(levels.items()):
            print("\n" * bool(index) + f"{_name(number, level)}\n{level_text(level, sys.stdout)}")
    return DONE


def check(args: Arguments, _: Collection, levels: dict[int, Level]) -> int:
    """Replay moves, and name the first illegal one."""
    if args.moves is None:
        return _check_stored(args, levels)
    number, level = next(iter(levels.items()))
    with within(f"level {number}"):
        require_playable(level.start)
    with within("--moves"):
        verdict = sokoban.check(level, read_text(args.moves) if is_file(args.moves) else args.moves)
    if args.json:
        print_json({"level": number} | verdict.to_json())
    else:
        print(f"{_name(number, level)}: {verdict}")
    return DONE if verdict.solved else NOT_FOUND


def _check_stored(args: Arguments, levels: dict[int, Level]) -> int:
    verdicts = []
    for number, level in levels.items():
        with within(f"level {number}"):
            verdicts += [(number, sokoban.check(level, moves)) for moves in level.solutions]
    if not verdicts:
        raise PuzzleError("there is no stored solution to check: add --moves LURD")
    solved = all(verdict.solved for _, verdict in verdicts)
    if args.json:
        checks = [{"level": number} | verdict.to_json() for number, verdict in verdicts]
        print_json({"solved": solved, "checks": checks})
    else:
        for number, verdict in verdicts:
            print(f"{_name(number, levels[number])}: {verdict}")
    return DONE if solved else NOT_FOUND


def play(_args: Arguments, _: Collection, levels: dict[int, Level]) -> int:
    """Play a level; the moves are printed on exit."""
    number, level = next(iter(levels.items()))
    with within(f"level {number}"):
        game = SokobanGame(level.start, _name(number, level))
    motion_output.play(game)
    return DONE


def solve(args: Arguments, collection: Collection, levels: dict[int, Level]) -> int:
    """Find the fewest pushes."""
    motion_output.check_output(args)
    if args.save is not None:
        check_writable(args.save)
    answers: dict[int, SokobanAnswer] = {}
    try:
        if len(levels) > 1 and not (args.watch or args.output):
            return _solve_each(args, levels, answers)
        number, level = _only(levels, "--watch" if args.watch else "-o")
        with within(f"level {number}"):
            answers[number] = motion_output.search(
                args,
                lambda bar: sokoban.solve(
                    level, seconds=args.seconds, memory=args.memory, progress=bar
                ),
            )
        return motion_output.present(args, answers[number])
    finally:
        if args.save is not None and answers:  # after Ctrl-C too
            sokoban.save(with_solutions(collection, answers), args.save)


def _solve_each(
    args: Arguments, levels: dict[int, Level], answers: dict[int, SokobanAnswer]
) -> int:
    """Fills `answers` as it goes, so that an interruption loses none."""
    try:
        with ProgressBar("solution") as bar:
            found = sokoban.solve_all(
                levels.values(), seconds=args.seconds, memory=args.memory, progress=bar
            )
            for number, answer in zip(levels, found, strict=True):
                answers[number] = answer
                if not args.json:
                    bar.clear()
                    print(f"{_name(number, levels[number])}: {answer}", flush=True)
    except KeyboardInterrupt:
        _sum_up(args, answers, len(levels))
        raise
    return _sum_up(args, answers, len(levels))


def _sum_up(args: Arguments, answers: dict[int, SokobanAnswer], total: int) -> int:
    line, summary = totals(answers, total)
    if args.json:
        print_json(summary)
    else:
        print(line)
    return DONE if summary["solved"] else NOT_FOUND
