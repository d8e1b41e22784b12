"""The one thing that is drawn: a floor of cells, with coloured regions and marks on it."""

from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tiling.model.colors import RGB
from tiling.model.grid import Cell


class Region(NamedTuple):
    """Cells that are drawn as one outlined shape."""

    cells: tuple[Cell, ...]
    color: RGB
    name: str = ""  # what each cell shows where there is no colour
    label: str = ""  # always shown, once
    kind: Literal["piece", "given", "selected", "wall", "ball"] = "piece"


class Mark(NamedTuple):
    """A highlight on one cell, above whatever lies there."""

    text: str
    color: RGB


@dataclass(frozen=True)
class Scene:
    """A picture, before it is known whether it goes to a terminal, to SVG or to pixels."""

    grid: str  # a key of `tessellation.TESSELLATIONS`
    cells: Sequence[Cell]  # the floor
    regions: Sequence[Region] = ()
    optional: AbstractSet[Cell] = frozenset()  # floor that may stay open
    spare: AbstractSet[Cell] = frozenset()  # places off the floor, shown as dots
    tints: Mapping[Cell, RGB] = field(default_factory=dict)  # of the floor, or of a region on it
    labels: Mapping[Cell, str] = field(default_factory=dict)  # shown while uncovered
    letters: Mapping[Cell, str] = field(default_factory=dict)  # the floor, without colour
    goals: Mapping[Cell, RGB] = field(default_factory=dict)
    marks: Mapping[Cell, Mark] = field(default_factory=dict)
    names: Sequence[str] = ()  # that may appear later: cells keep one size from frame to frame
    caption: str = ""  # under a picture; a screen writes its own text

    def places(self) -> frozenset[Cell]:
        """Every cell that has something to draw."""
        covered = (region.cells for region in self.regions)
        return frozenset(self.cells).union(self.spare, self.goals, self.marks, *covered)

    def owners(self) -> dict[Cell, Region]:
        """The region on each covered cell; the last, if there are several."""
        return {cell: region for region in self.regions for cell in region.cells}
