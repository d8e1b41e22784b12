"""What the commands of the moving puzzles share: --json, --watch, --play and -o."""

import argparse
import importlib
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from tiling.cli.output import DONE, NOT_FOUND, ProgressBar, note, print_json, say
from tiling.cli.parser import Arguments, Parser, refuse
from tiling.common.errors import Interrupted
from tiling.common.monitor import ProgressCallback
from tiling.common.writing import checked_format
from tiling.motion.answer import Answer, animate
from tiling.motion.game import Game, History, State

Result = TypeVar("Result")


def _speed(text: str) -> float:
    with suppress(ValueError):
        if 0.01 <= (value := float(text)) <= 1e6:
            return value
    raise argparse.ArgumentTypeError(f"expected a number from 0.01 to 1000000, not {text!r}")


def add_output(parser: Parser, play: bool = False) -> None:
    parser.section("output")
    parser.json()
    parser.flag("--watch", "animate the solution")
    if play:
        parser.flag("--play", "solve it yourself, with hints")
    parser.output("save the solution as a .gif")
    parser.value("--speed N", "steps a second, for --watch and -o", _speed)


def check_output(args: Arguments) -> None:
    """Fail before the search, and not after it."""
    if getattr(args, "play", False):
        refuse(args, "watch output json", "cannot be combined with --play")
    if checked_format(args.output, ["gif"]):
        importlib.import_module("tiling.export.gif")  # says so if Pillow is missing


def search(args: Arguments, call: Callable[[ProgressCallback], Result]) -> Result:
    """Make a long call with a progress bar. After Ctrl-C, print what is known."""
    try:
        with ProgressBar("position") as bar:
            return call(bar)
    except Interrupted as stop:
        print_result(args, stop.result)
        raise


def print_result(args: Arguments, result: Any, **more_json: Any) -> None:
    if args.json:
        print_json(result.to_json() | more_json)
    else:
        say(result)


def present(args: Arguments, answer: Answer[Any], **more_json: Any) -> int:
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
        say(game.summary(history.played))
        raise
    say(game.summary(history.played))
    return history.played
