"""Animate the search while it counts."""

import argparse
import time
import traceback

from tiling.cli.options import (
    add_memory,
    add_puzzle,
    note_slow_path,
    positive,
    read_puzzle,
)
from tiling.cli.output import (
    BAD_INPUT,
    DONE,
    INTERRUPTED,
    ProgressBar,
    add_json,
    duration,
    note,
    print_json,
)
from tiling.common.errors import PuzzleError
from tiling.common.signals import interrupting_signals
from tiling.common.text import plural, printable
from tiling.cover.problem import encode
from tiling.engines.engine import Goal
from tiling.engines.registry import engine_names
from tiling.model.puzzle import Puzzle
from tiling.search.trace import Pacer, SearchTrace
from tiling.terminal.screen import Screen, has_terminal
from tiling.terminal.watch.screen import FLAT_OUT, Watch

_REPORT_INTERVAL = 1.0  # seconds between lines of plain progress
_FAULT = 1


def configure(parser: argparse.ArgumentParser) -> None:
    add_puzzle(parser)
    add = parser.add_argument
    add("--speed", type=_speed, metavar="N|max", help="steps a second (default: ever more)")
    add(
        "--engine",
        type=str.lower,
        choices=engine_names(Goal.STEP),
        default="dlx",
        help="default: dlx",
    )
    add("--exit", action="store_true", help="do not wait for a key at the end")
    add("--record", metavar="FILE.gif", help="save an animation, and show no screen")
    add("--frames", type=positive, metavar="N", help="the most frames to record (default: 120)")
    add_memory(parser)
    add_json(parser)


def _speed(text: str) -> float:
    if text.lower() == "max":
        return FLAT_OUT
    try:
        return min(positive(text), 10**12)
    except argparse.ArgumentTypeError:
        raise argparse.ArgumentTypeError(
            f"expected max, or a number of steps a second from 1, not {text!r}"
        ) from None


def run(args: argparse.Namespace) -> int:
    if args.frames and not args.record:
        raise PuzzleError("--frames goes with --record")
    puzzle = read_puzzle(args)
    note_slow_path()
    started = time.perf_counter()
    if args.record:
        with interrupting_signals():
            return _record(puzzle, args)
    if reason := encode(puzzle).reason:
        _report(args, 0, True, args.engine, time.perf_counter() - started, reason)
        return DONE
    pacer = Pacer(SearchTrace(puzzle, args.engine, args.memory))
    status = _watch(puzzle, pacer, args)
    view = pacer.view
    _report(args, view.solutions, view.finished, pacer.trace.engine, time.perf_counter() - started)
    return status


def _watch(puzzle: Puzzle, pacer: Pacer, args: argparse.Namespace) -> int:
    """Reports its own errors, so that the count is the last line whatever happens."""
    try:
        if has_terminal() and not args.json:
            with Screen() as screen:
                Watch(screen, puzzle, pacer, args.speed).run(not args.exit)
        else:
            with interrupting_signals():
                _count_plainly(pacer)
    except KeyboardInterrupt:
        return INTERRUPTED
    except (PuzzleError, MemoryError) as error:
        note(f"tiling: {str(error) or 'the machine ran out of memory'}")
        return BAD_INPUT
    except OSError:
        raise
    except Exception:
        traceback.print_exc()
        return _FAULT
    return DONE


def _count_plainly(pacer: Pacer) -> None:
    started = time.perf_counter()
    while True:
        pacer.run(_REPORT_INTERVAL)
        view = pacer.view
        note(
            f"{view.fraction:6.1%}  {plural(view.solutions, 'solution')}, "
            f"{plural(view.nodes, 'node')}, {plural(view.dead_ends, 'dead end')}, "
            f"{duration(time.perf_counter() - started)}"
        )
        if view.finished:
            return


def _record(puzzle: Puzzle, args: argparse.Namespace) -> int:
    from tiling.export.recording import FRAMES, record  # a heavy library

    with ProgressBar(doing="recording") as bar:
        frames = args.frames or FRAMES
        count = record(
            puzzle,
            args.record,
            engine=args.engine,
            speed=args.speed,
            frames=frames,
            memory=args.memory,
            progress=bar,
        )
    note(f"saved {args.record}")
    _report(args, count.solutions, count.complete, count.engine, count.seconds, count.reason)
    return DONE


def _report(
    args: argparse.Namespace,
    solutions: int,
    complete: bool,
    engine: str,
    seconds: float,
    reason: str | None = None,
) -> None:
    if args.json:
        answer = {"solutions": solutions, "complete": complete, "engine": engine, "threads": 1}
        print_json(answer | {"seconds": seconds} | ({"reason": reason} if reason else {}))
    else:
        state = "(complete)" if complete else "so far (incomplete)"
        print(printable(f"{plural(solutions, 'solution')} {state}" + f": {reason}" * bool(reason)))
