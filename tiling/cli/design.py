"""Find a board, or pieces for one, with exactly one solution, proved by a complete search.

With --pieces alone it seeks the board with the shortest perimeter. With PUZZLE it changes as few
of that board's cells as it can. With --choose-pieces it keeps the board and picks from the pieces,
and with --cut it keeps the board and invents them.
"""

import argparse
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from tiling.cli import options
from tiling.cli.options import add_puzzle, note_twins, read_puzzle
from tiling.cli.output import DONE, INTERRUPTED, NOT_FOUND, ProgressBar, add_json, note, print_json
from tiling.common.console import is_terminal
from tiling.common.errors import Interrupted, PuzzleError
from tiling.common.signals import interrupting_signals
from tiling.common.text import plural, printable
from tiling.common.writing import check_writable
from tiling.design.api import choose_pieces, cut_board, design_board
from tiling.design.results import Design, Designs
from tiling.files.load import load_any
from tiling.files.save import format_of, save
from tiling.formats.sets import load_pieces
from tiling.geometry.board import Board
from tiling.model.puzzle import Puzzle
from tiling.render.text import puzzle_text, solution_text
from tiling.search.listing import solutions


def configure(parser: argparse.ArgumentParser) -> None:
    add_puzzle(parser, optional=True)
    positive = options.positive
    add = parser.add_argument_group("what to find").add_argument
    add("--solutions", type=positive, default=1, metavar="N", help="exactly so many (default: 1)")
    add("--within", type=_size, metavar="SIZE", help="the board fits this box, such as 9x9")
    add(
        "--holes",
        type=options.whole_number,
        metavar="N",
        help="at most so many (default: none, or as many as PUZZLE has)",
    )
    add("--symmetric", action="store_true", help="a symmetric outline; count distinct solutions")
    add("--smooth", action="store_true", help="no cell hangs by a single edge")
    add(
        "--keep",
        metavar="CELLS",
        action="append",
        help="these stay as PUZZLE has them, cell or gap: D4,E5",
    )
    add("--choose-pieces", action="store_true", help="keep the board, and pick from the pieces")
    add("--dates", action="store_true", help="pick pieces that solve every date of a calendar")
    add("--all-cases", action="store_true", help="pick pieces that solve every case of [groups]")
    add("--cut", type=positive, metavar="N", help="keep the board, and cut it into N new pieces")
    add("--sizes", type=_sizes, metavar="A-B", help="of those (default: near the average)")
    add("--count", type=positive, default=1, metavar="N", help="so many different designs")
    add = parser.add_argument_group("how long to look").add_argument
    add("--seconds", type=options.seconds, metavar="S", help="default: 10")
    add(
        "--work",
        type=positive,
        metavar="N",
        help="in place of a time: N million steps, which a seed repeats on any machine",
    )
    add("--cluster", metavar="ADDRESS", help="search on a Dask scheduler's workers, or `local`")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="save the puzzle; further ones go to FILE-2 and so on",
    )
    options.add_seed(parser)
    options.add_search(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    search = _search(args)
    if args.output is not None:
        _check_output(args.output)
    seed = options.chosen_seed(args)
    try:
        designs = _watched(partial(search, seed=seed, **options.search_options(args)), args, seed)
        status = DONE if designs.boards else NOT_FOUND
    except Interrupted as stopped:
        designs, status = stopped.result, INTERRUPTED
    try:
        if args.output:
            _save(designs, Path(args.output))
    finally:  # a full disk must not lose what took long to find
        _present(designs, args)
    return status


def _size(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[1-9][0-9]{0,8}([x×][1-9][0-9]{0,8}){1,2}", text.lower()):
        raise argparse.ArgumentTypeError(f"expected a size such as 9x9 or 4x4x3, not {text!r}")
    return tuple(map(int, re.split("[x×]", text.lower())))


def _sizes(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([1-9][0-9]{0,8})(?:[-–]([1-9][0-9]{0,8}))?", text)
    if not match or int(match[1]) > int(match[2] or match[1]):
        raise argparse.ArgumentTypeError(f"expected numbers of cells such as 4-7, not {text!r}")
    return int(match[1]), int(match[2] or match[1])


def _search(args: argparse.Namespace) -> Callable[..., Designs]:
    """The library call that the arguments ask for."""

    def taken(*names: str) -> dict[str, Any]:
        return {name: getattr(args, name) for name in ("count", "seconds", "work", *names)}

    outline, cases = ["within", "holes", "symmetric", "smooth"], ["dates", "all_cases"]
    if not args.choose_pieces:
        _refuse(args, cases, "goes with --choose-pieces")
    if args.cut is not None:
        _refuse(args, [*outline, "keep"], "shapes the board, which --cut keeps")
        _refuse(args, ["pieces", "given", "choose_pieces"], "has no use: --cut invents the pieces")
        if args.solutions != 1:
            raise PuzzleError("--solutions has no use: a cut has one distinct solution")
        return partial(cut_board, _board(args), args.cut, **taken("sizes", "flip", "rotate"))
    _refuse(args, ["sizes"], "goes with --cut")
    if args.choose_pieces:
        if args.puzzle is None:
            raise PuzzleError("--choose-pieces needs a board, as in `tiling design 5x5 ...`")
        _refuse(args, [*outline, "keep"], "shapes the board, which --choose-pieces keeps")
        return partial(choose_pieces, read_puzzle(args), **taken("solutions", *cases))
    if args.puzzle is not None:
        keep = args.keep and ",".join(args.keep)
        return partial(design_board, read_puzzle(args), keep=keep, **taken("solutions", *outline))
    if args.pieces is None:
        raise PuzzleError("name the pieces, as in --pieces lonpos, or a puzzle to start from")
    changes = ["given", "block", "date", "fit", "invert", "problem", "keep"]
    _refuse(args, changes, "needs a PUZZLE to start from")
    pieces = load_pieces(args.pieces, args.grid, flip=args.flip, rotate=args.rotate)
    return partial(design_board, pieces, grid=args.grid, **taken("solutions", *outline))


def _board(args: argparse.Namespace) -> Board | Puzzle:
    """What is to be cut, which need not come with pieces."""
    if args.puzzle is None:
        raise PuzzleError("--cut needs a board, as in `tiling design 6x10 --cut 10`")
    loaded = load_any(options.puzzle_request(args))
    if not isinstance(loaded, Board | Puzzle):
        raise PuzzleError(f"{options.puzzle_request(args).name} has no board to cut")
    return loaded


def _refuse(args: argparse.Namespace, names: list[str], cause: str) -> None:
    for name in names:
        if getattr(args, name) is not None and getattr(args, name) is not False:
            raise PuzzleError(f"--{name.replace('_', '-')} {cause}")


def _check_output(name: str) -> None:
    """Before the search, not after it."""
    if format_of(name) == "txt":
        raise PuzzleError("plain text has no room for pieces; write .toml, .xmpuzzle or .dlx")
    check_writable(name)


def _watched(search: Callable[..., Designs], args: argparse.Namespace, seed: int) -> Designs:
    with (
        interrupting_signals(),
        options.cluster_client(args) as client,
        _display(args, seed) as progress,
    ):
        return search(client=client, progress=progress)


def _display(args: argparse.Namespace, seed: int) -> Any:
    if is_terminal(sys.stdout) and not args.json:
        from tiling.terminal.design import LiveDesign  # start-up: it imports blessed
        from tiling.terminal.screen import has_terminal  # start-up: it imports blessed

        if has_terminal():
            return LiveDesign(f"Looking for {_wanted(args)} (seed {seed})", args.count)
    return ProgressBar("design")


def _wanted(args: argparse.Namespace) -> str:
    if args.dates or args.all_cases:
        return f"pieces that solve every {'date' if args.dates else 'case'}"
    kind = "smooth " * args.smooth + "symmetric " * args.symmetric
    thing = "a cut" if args.cut else "pieces" if args.choose_pieces else f"a {kind}board"
    noun = "distinct solution" if args.symmetric or args.choose_pieces or args.cut else "solution"
    return f"{thing} with exactly {plural(args.solutions, noun)}"


def _save(designs: Designs, path: Path) -> None:
    for number, design in enumerate(designs.boards, 1):
        target = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
        save(design.puzzle, target)
        note(f"saved {target}")


def _present(designs: Designs, args: argparse.Namespace) -> None:
    shown = designs.boards or tuple(filter(None, [designs.nearest]))
    if args.json:
        print_json(designs.to_json())
    elif shown:
        heading = "" if designs.boards else "Nearest miss:\n"
        print(heading + "\n\n".join(_text(design, args) for design in shown))
    sys.stdout.flush()
    if not designs.boards:
        note(f"did not find {_wanted(args)}; a longer search or looser limits may")
        if designs.nearest and args.puzzle is None:
            note_twins(designs.nearest.puzzle)
    elif len(designs.boards) < args.count:
        note(f"found only {len(designs.boards)} of {args.count}")
    if designs.boards and (args.seconds or not args.work):
        work = max(design.work for design in designs.boards)
        note(f"--seed {designs.seed} --work {work} finds this again, or better, on any machine")


def _text(design: Design, args: argparse.Namespace) -> str:
    """The board, with its pieces if they are the news; a solution; and its figures."""
    puzzle = design.puzzle
    parts = [puzzle_text(puzzle, sys.stdout) if args.cut or design.cases else str(puzzle.board)]
    if design.complete and design.solutions and not design.cases:
        first = next(solutions(puzzle, engine=args.engine, memory=args.memory))
        parts.append(solution_text(first, sys.stdout))
    figures = design.summary()
    if args.choose_pieces:
        figures = printable(f"pieces {piece_list(puzzle)}\n{figures}")
    return "\n\n".join([*parts, figures])


def piece_list(puzzle: Puzzle) -> str:
    """As in `F L P=2`."""
    return " ".join(p.name + ("" if p.count.most == 1 else f"={p.count}") for p in puzzle.pieces)
