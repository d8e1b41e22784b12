"""Write a puzzle's pieces and tray as files to cut or to print. Lengths are in millimetres."""

import argparse
from dataclasses import asdict

from tiling.cli.options import add_puzzle, read_puzzle
from tiling.cli.output import DONE, add_json, print_json
from tiling.common.text import plural, printable, quoted
from tiling.export.physical.api import PARTS, make
from tiling.export.physical.dimensions import (
    CELL,
    CUT_CLEARANCE,
    PRINT_CLEARANCE,
    THICKNESS,
    size_text,
)


def millimetres(text: str) -> float:
    """An argument that is a length."""
    try:
        return float(text.lower().removesuffix("mm"))
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"expected millimetres, such as 0.2 or 15, not {quoted(text)}"
        ) from None


def configure(parser: argparse.ArgumentParser) -> None:
    add_puzzle(parser)
    add = parser.add_argument
    formats = ".svg or .dxf to cut, .stl or .3mf to print"
    add("-o", "--output", metavar="FILE", required=True, help=formats)
    gaps = f"{CUT_CLEARANCE:g} to cut, {PRINT_CLEARANCE:g} to print"
    for flag, default, meaning in (
        ("--cell", CELL, f"the width of a cell (default: {CELL:g})"),
        ("--clearance", None, f"the gap between finished parts (default: {gaps})"),
        ("--kerf", 0, "the width that the cutter removes (default: 0)"),
        ("--thickness", None, f"of printed flat pieces (default: {THICKNESS:g})"),
    ):
        add(flag, type=millimetres, default=default, metavar="MM", help=meaning)
    add("--part", type=str.lower, choices=PARTS, default="all", help="default: all")
    add("--sheet", metavar="WxH", help="the material or the bed, as 300x200 or a4; a file for each")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    names = ("cell", "clearance", "kerf", "thickness", "part", "sheet")
    made = make(read_puzzle(args), args.output, **{name: getattr(args, name) for name in names})
    if args.json:
        print_json(asdict(made))
        return DONE
    things = [plural(n, noun) for n, noun in ((made.pieces, "piece"), (made.pegs, "peg")) if n]
    *others, last = things + ["a tray"] * (args.part != "pieces")
    what = f"{', '.join(others)} and {last}" if others else last
    each = " each" * (len(made.files) > 1)
    print(printable(f"{what} in {', '.join(made.files)} ({size_text(made.size)}{each})"))
    return DONE
