"""The names of the ways to picture a puzzle, which a command checks before it searches."""

from tiling.common.errors import PuzzleError
from tiling.shapes.grid import Grid

VIEWS = ("layers", "solid", "steps")


def checked_view(view: str | None, grid: Grid | None) -> str:
    """The view asked for, or the grid's usual one. None stands for a flat grid."""
    solid = grid is not None and grid.solid
    if view is None:
        return "solid" if solid else "layers"
    if view not in VIEWS:
        raise PuzzleError(f"unknown view {view!r}; the views are {', '.join(VIEWS)}")
    if view == "solid" and not solid:
        raise PuzzleError("the view `solid` is for cubes and spheres, and this puzzle is flat")
    return view
