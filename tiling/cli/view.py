"""`--view`, which every command that writes a picture shares."""

import argparse

from tiling.common.errors import PuzzleError
from tiling.render.views import VIEWS, checked_view
from tiling.shapes.grid import Grid


def add_view(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--view",
        type=str.lower,
        choices=VIEWS,
        help="of a picture: layers alone, a solid beside its layers (the default for cubes and "
        "spheres), or one piece at a time",
    )


def check_view(args: argparse.Namespace, grid: Grid | None, pictured: bool) -> None:
    """Refuse a view that has no picture to go in, or no meaning on the grid."""
    if args.view and not pictured:
        example = "FILE.html, without --play" if "play" in args else "FILE.svg or -o FILE.png"
        raise PuzzleError(f"--view is for a picture: add -o {example}")
    checked_view(args.view, grid)
