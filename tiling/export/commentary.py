"""One moment of a search, as a scene and as a sentence."""

from dataclasses import replace

from tiling.common.colors import RGB
from tiling.common.text import plural
from tiling.engines.registry import engine_named
from tiling.render.palette import DIM, GREEN, RED, WHITE
from tiling.render.scene import Mark, Scene, SceneBuilder
from tiling.search.trace import RuleQuota, Snapshot
from tiling.shapes.grid import Cell

FOLLOWABLE = 20  # steps a second; marks and sentences are a blur beyond this
DEAD_END: RGB = (255, 40, 60)


def describe_engine(engine: str) -> tuple[str, str]:
    """An engine's title on screen, and its branching rule in a sentence."""
    if engine_named(engine).picks_items:
        return (
            "Dancing Links",
            "Dancing Links always takes the cell or piece with the fewest ways left",
        )
    return (
        "First empty cell",
        f"The {engine} engine always fills the first empty cell, in a fixed order",
    )


def marks(snapshot: Snapshot, cross: str) -> dict[Cell | str, Mark]:
    """For the cell or piece being served, its ways; for one that has none, a cross."""
    if isinstance(snapshot.dead_end, RuleQuota) or isinstance(snapshot.focus, RuleQuota):
        return {}
    if snapshot.dead_end:
        return {snapshot.dead_end: Mark(cross, DEAD_END)}
    if snapshot.focus:
        return {snapshot.focus: Mark(str(snapshot.ways) if snapshot.ways < 100 else "++", WHITE)}
    return {}


def marked_scene(builder: SceneBuilder, snapshot: Snapshot, cross: str = "×") -> Scene:
    """The position, with its `marks` if they are on cells."""
    on_cells = {at: mark for at, mark in marks(snapshot, cross).items() if not isinstance(at, str)}
    return replace(builder.position(snapshot.placements), marks=on_cells)


def commentary(builder: SceneBuilder, snapshot: Snapshot, engine: str) -> tuple[str, RGB | None]:
    """What the search is doing, and a colour for saying so."""
    name_of = builder.puzzle.board.name_of
    if snapshot.finished:
        return f"Finished: {plural(snapshot.solutions, 'solution')}", GREEN
    if isinstance(snapshot.dead_end, RuleQuota):
        return f"Dead end: {snapshot.dead_end.name} can no longer be met", RED
    if isinstance(snapshot.focus, RuleQuota):
        name = snapshot.focus.name
        return f"{name[0].upper()}{name[1:]} has the fewest ways to be met: {snapshot.ways:,}", None
    if isinstance(snapshot.dead_end, str):
        return f"Dead end: piece {snapshot.dead_end} has nowhere to go", RED
    if snapshot.dead_end:
        return f"Dead end: nothing can cover {name_of(snapshot.dead_end)}", RED
    if isinstance(snapshot.focus, str):
        return f"Piece {snapshot.focus} has the fewest ways to be placed: {snapshot.ways:,}", None
    if snapshot.focus and engine_named(engine).picks_items:
        return (
            f"{name_of(snapshot.focus)} has the fewest ways to be covered: {snapshot.ways:,}",
            None,
        )
    if snapshot.focus:
        return (
            f"{name_of(snapshot.focus)} is the first empty cell: {plural(snapshot.ways, 'way')}",
            None,
        )
    if snapshot.solutions:
        return f"Solution {snapshot.solutions:,}", GREEN
    return describe_engine(engine)[1], DIM
