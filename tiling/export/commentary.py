"""One moment of a search, as a scene and as a sentence."""

from dataclasses import replace

from tiling.common.text import plural
from tiling.engines import dlx
from tiling.model.grid import Cell
from tiling.model.piece import RGB
from tiling.render.palette import DIM, GREEN, RED, WHITE
from tiling.render.scene import Mark, Scene, SceneBuilder
from tiling.search.trace import Snapshot

FOLLOWABLE = 20  # steps a second; marks and sentences are a blur beyond this
DEAD_END: RGB = (255, 40, 60)


def describe_engine(engine: str) -> tuple[str, str]:
    """An engine's title on screen, and its branching rule in a sentence."""
    if engine == dlx.ENGINE.name:
        return (
            "Dancing Links",
            "Dancing Links always takes the cell or piece with the fewest ways left",
        )
    return (
        "First empty cell",
        f"The {engine} engine always fills the first empty cell, in a fixed order",
    )


def marks(view: Snapshot, cross: str) -> dict[Cell | str, Mark]:
    """For the cell or piece being served, its ways; for one that has none, a cross."""
    if view.dead_end:
        return {view.dead_end: Mark(cross, DEAD_END)}
    if view.focus:
        return {view.focus: Mark(str(view.ways) if view.ways < 100 else "++", WHITE)}
    return {}


def marked_scene(builder: SceneBuilder, view: Snapshot, cross: str = "x") -> Scene:
    """The position, with its `marks` if they are on cells."""
    on_cells = {at: mark for at, mark in marks(view, cross).items() if not isinstance(at, str)}
    return replace(builder.position(view.placements), marks=on_cells)


def commentary(builder: SceneBuilder, view: Snapshot, engine: str) -> tuple[str, RGB | None]:
    """What the search is doing, and a colour for saying so."""
    name_of = builder.puzzle.board.name_of
    if view.finished:
        return f"Finished: {plural(view.solutions, 'solution')}", GREEN
    if isinstance(view.dead_end, str):
        return f"Dead end: piece {view.dead_end} has nowhere to go", RED
    if view.dead_end:
        return f"Dead end: nothing can cover {name_of(view.dead_end)}", RED
    if isinstance(view.focus, str):
        return f"Piece {view.focus} has the fewest ways to be placed: {view.ways:,}", None
    if view.focus and engine == dlx.ENGINE.name:
        return f"{name_of(view.focus)} has the fewest ways to be covered: {view.ways:,}", None
    if view.focus:
        return f"{name_of(view.focus)} is the first empty cell: {plural(view.ways, 'way')}", None
    if view.solutions:
        return f"Solution {view.solutions:,}", GREEN
    return describe_engine(engine)[1], DIM
