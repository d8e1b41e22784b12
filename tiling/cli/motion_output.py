"""What the commands of the moving puzzles share: --json, --watch, --play and -o."""

import argparse
import importlib
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from tiling import core
from tiling.cli.output import DONE, NOT_FOUND, ProgressBar, add_json, note, print_json
from tiling.common.errors import Interrupted, PuzzleError
from tiling.common.monitor import ProgressCallback
from tiling.common.text import printable
from tiling.common.writing import check_writable
from tiling.motion.answer import Answer, animate
from tiling.motion.game import Game, History, State

Result = TypeVar("Result")


def _speed(text: str) -> float:
    try:
        if 0.01 <= (value := float(text)) <= 1e6:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number from 0.01 to 1000000, not {text!r}")


def add_output(parser: argparse.ArgumentParser, play: bool = False) -> None:
    add_json(parser)
    parser.add_argument("--watch", action="store_true", help="animate the solution")
    if play:
        parser.add_argument("--play", action="store_true", help="solve it yourself, with hints")
    parser.add_argument("-o", "--output", metavar="FILE.gif", help="save the solution as a GIF")
    parser.add_argument(
        "--speed", type=_speed, metavar="N", help="steps a second, for --watch and -o"
    )


def refuse_with(args: argparse.Namespace, option: str, *others: str) -> None:
    """Raise if `option` was given together with any of the others."""
    for other in others:
        if getattr(args, option, None) and getattr(args, other):
            raise PuzzleError(f"--{option} cannot be combined with --{other}")


def check_output(args: argparse.Namespace) -> None:
    """Fail before the search, and not after it."""
    refuse_with(args, "play", "watch", "output", "json")
    if args.output is not None:
        from tiling.export.pictures import format_of  # start-up: only -o needs it

        format_of(args.output, ["gif"])
        importlib.import_module("tiling.export.gif")  # says so if Pillow is missing
        check_writable(args.output)


def note_slow_path() -> None:
    """One line, when the package was installed without a compiler."""
    if not core.available():
        note(f"note: using the slower Python search; {core.ADVICE}")


def search(args: argparse.Namespace, call: Callable[[ProgressCallback], Result]) -> Result:
    """Make a long call with a progress bar. After Ctrl-C, print what is known."""
    try:
        with ProgressBar("position") as bar:
            return call(bar)
    except Interrupted as stop:
        print_result(args, stop.result)
        raise


def print_result(args: argparse.Namespace, result: Any, **more_json: Any) -> None:
    if args.json:
        print_json(result.to_json() | more_json)
    else:
        print(printable(str(result)))


def present(args: argparse.Namespace, answer: Answer[Any], **more_json: Any) -> int:
    """Show the answer in every way that was asked for, and return the exit status."""
    if args.watch and answer.solved:
        _watch(answer, args.speed)
    # Before the GIF, so that a failure to write it loses nothing.
    print_result(args, answer, **more_json)
    sys.stdout.flush()
    if args.output and answer.solved:
        with ProgressBar(doing="drawing") as bar:
            animate(answer, args.output, speed=args.speed, progress=bar)
    elif args.output:
        note(f"{args.output} was not written, as there is no solution to show")
    return DONE if answer.solved else NOT_FOUND


def _watch(answer: Answer[Any], speed: float | None) -> None:
    from tiling.terminal.motion.replay import watch  # a heavy library
    from tiling.terminal.screen import has_terminal  # a heavy library

    if has_terminal():
        replay = answer.replay()
        watch(replay, speed or replay.speed)
    else:
        note("note: --watch needs a terminal, so the solution is only printed")


def play(game: Game[State]) -> list[State]:
    """The states played, the start first. The game's summary is printed, even after Ctrl-C."""
    from tiling.terminal.motion import play as screen  # a heavy library

    history = History(game.start)
    try:
        screen.play(game, history)
    except KeyboardInterrupt:
        print(printable(game.summary(history.played)))
        raise
    print(printable(game.summary(history.played)))
    return history.played
