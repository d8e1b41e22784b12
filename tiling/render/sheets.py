"""Whole pictures: a puzzle with its pieces, a solution, or several of them."""

from collections.abc import Iterable, Sequence

from tiling.common.errors import PuzzleError
from tiling.model.puzzle import Puzzle
from tiling.model.solution import Solution
from tiling.render.figure import Figure, column_of, framed, text_figure, wrapped
from tiling.render.painting import CELL, cell_size, scene_figure
from tiling.render.palette import INK
from tiling.render.scene import Scene, SceneBuilder, named

Drawable = Puzzle | Solution | Scene

MOST_ON_A_SHEET = 1000
MARGIN = 14
_LONGEST_SIDE = 2000  # pixels, of one board
_SHEET_SIDE = 1200  # pixels, to which several boards shrink while their cells stay legible


def sheet(things: Drawable | Iterable[Drawable]) -> Figure:
    """One thing, or several in rows."""
    several = _listed(things)
    size = float(CELL)
    if len(several) > 1:
        sample = _figure(several[0], size)
        shrink = _SHEET_SIDE / (len(several) * sample.width * sample.height) ** 0.5
        size = round(max(12, size * min(shrink, 0.75)))
    figures = [_figure(thing, size) for thing in several]
    area = sum((figure.width + size) * (figure.height + size) for figure in figures)
    return framed(wrapped(figures, 1.35 * area**0.5, gap=size, align=0), MARGIN)


def _listed(things: Drawable | Iterable[Drawable]) -> Sequence[Drawable]:
    several = []
    for thing in things if isinstance(things, Iterable) else [things]:
        if not isinstance(thing, Drawable):
            raise PuzzleError(
                f"only puzzles and solutions can be drawn, not {type(thing).__name__}"
            )
        several.append(thing)
        if len(several) > MOST_ON_A_SHEET:
            raise PuzzleError(
                f"a picture holds at most {MOST_ON_A_SHEET:,} solutions; "
                "use --limit, or `tiling poster` for all of them"
            )
    if not several:
        raise PuzzleError("there is nothing to draw")
    return several


def _figure(thing: Drawable, size: float) -> Figure:
    if isinstance(thing, Puzzle):
        return _puzzle_figure(thing, size)
    if isinstance(thing, Solution):
        thing = named(SceneBuilder(thing.puzzle).position(thing.placements))
    return scene_figure(thing, cell_size(thing, _LONGEST_SIDE, size))


def _puzzle_figure(puzzle: Puzzle, size: float) -> Figure:
    stage = SceneBuilder(puzzle)
    board = _figure(named(stage.position(puzzle.givens)), size)
    pieces = [_figure(stage.piece(piece), size / 2) for piece in puzzle.pieces]
    area = sum((piece.width + size / 2) * (piece.height + size / 2) for piece in pieces)
    tray = wrapped(pieces, max(board.width, 11 * size, area**0.5), gap=size / 2)
    title = [text_figure(puzzle.title, size / 2, INK, bold=True)] if puzzle.title else []
    return column_of([*title, board, tray], gap=size / 2)
