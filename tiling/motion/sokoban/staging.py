"""A position as a scene, which every renderer can draw."""

import os
from collections.abc import Collection

from tiling.model.piece import RGB
from tiling.motion.sokoban.levels import Level, start_of
from tiling.motion.sokoban.position import Position
from tiling.motion.sokoban.tessellations import Cell
from tiling.render.palette import BLUE, DIM, GOLD, GREEN, RED, WALL
from tiling.render.scene import Region, Scene


def scene_of(position: Position, floor: Collection[Cell], stuck: Collection[Cell] = ()) -> Scene:
    """`floor` is the cells to draw as floor, the playable area as a rule."""
    goals, grid = dict(position._tagged("goals")), position.board.grid
    walls = tuple((*cell, 0) for cell in sorted(position.board.walls))
    regions = [Region(walls, WALL, "#", kind="wall")] if walls else []
    for cell, tag in position._tagged("boxes"):
        color: RGB = RED if cell in stuck else GREEN if goals.get(cell) == tag else GOLD
        regions.append(Region(((*cell, 0),), color, "*" if cell in goals else "$", str(tag or "")))
    for number, cell in enumerate(position.pushers):
        color = BLUE if number == position.active else DIM
        regions.append(Region(((*cell, 0),), color, "+" if cell in goals else "@", kind="ball"))
    cells = sorted({*floor, *goals, *position.boxes})
    return Scene(
        "triangle-down" if grid == "triangle" else grid,
        [(*cell, 0) for cell in cells],
        regions,
        labels={(*cell, 0): str(tag) for cell, tag in goals.items() if tag},
        letters={(*cell, 0): "." if cell in goals else " " for cell in cells},
        goals={(*cell, 0): GREEN for cell in goals},
    )


def draw(level: Level | Position, path: str | os.PathLike[str]) -> None:
    """Save a picture, as `.svg` or `.png`."""
    from tiling.export import pictures

    position = start_of(level)
    pictures.draw(scene_of(position, position.playable_area()), path)
