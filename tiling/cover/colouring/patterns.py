"""The repeating ways of colouring a board that are worth trying, and how each is told."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from tiling.cover.colouring.linear import Array
from tiling.cover.placements import Remainder

LinearForm = tuple[int, int, int]  # so many times the row, the column and the layer

AXES: list[LinearForm] = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
DIAGONALS: list[LinearForm] = [(1, 1, 0), (1, -1, 0), (1, 0, 1), (0, 1, 1), (1, 1, 1)]
LONGEST_BLOCK, LONGEST_STRIPES = 12, 64  # periods, in cells
MOST_COLOURS = 256
MOST_REGIONS = 4  # that get colours of their own


class Zones(NamedTuple):
    """Parts of the board that share no colour: their names, and the zone of each cell."""

    names: Sequence[str]
    of_cell: Array


class Pattern(NamedTuple):
    """A cell's colour is its zone, with each form modulo the period. One form makes stripes."""

    forms: Sequence[LinearForm]
    period: int
    zones: Zones

    @property
    def size(self) -> int:
        """How many colours it has."""
        return len(self.zones.names) * int(self.period ** len(self.forms))

    def colours(self, coordinates: Array) -> Array:
        """Each cell's colour, as a number below `size`."""
        colours = self.zones.of_cell
        for form in self.forms:
            colours = colours * self.period + coordinates @ form % self.period
        return colours

    def describe(self, values: Mapping[int, int], staggered: bool) -> str:
        """The value of each colour, in words."""
        names = ("row", "(column - row // 2)" if staggered else "column", "layer")
        terms = []
        for form in self.forms:
            parts = zip(form, names, strict=True)
            signed = (f"{'-' if sign < 0 else '+'} {name}" for sign, name in parts if sign)
            term = " ".join(signed).removeprefix("+ ")
            terms.append(f"{term if form in AXES else f'({term})'} mod {self.period}")
        texts = [str(values.get(colour, 0)) for colour in range(self.size)]
        for separator in (" ", " / ", " // ")[: len(self.forms)]:
            starts = range(0, len(texts), self.period)
            texts = [separator.join(texts[start : start + self.period]) for start in starts]
        tables = (f"[{text}]{zone}" for text, zone in zip(texts, self.zones.names, strict=True))
        return f"by {', then '.join(terms)} (counting from 0) as {' and '.join(tables)}"


def coordinates_of(remainder: Remainder) -> Array:
    """[cell, axis], on axes along which the grid repeats."""
    coordinates = np.array(remainder.cells, np.int64).reshape(-1, 3)
    if remainder.puzzle.board.grid.staggered:
        coordinates[:, 1] -= coordinates[:, 0] // 2
    return coordinates


def patterns(remainder: Remainder, longest: int) -> list[Pattern]:
    """The fewest colours first, since those are the quickest to try and to check by hand.

    `longest` is the number of cells in the largest piece.
    """
    varies = [len(set(axis)) > 1 for axis in coordinates_of(remainder).T.tolist()]
    forms = [f for f in AXES + DIAGONALS if all(v or not n for v, n in zip(varies, f, strict=True))]
    axes = [form for form in forms if form in AXES]
    stripes = range(2, min(max(LONGEST_BLOCK, 2 * longest), LONGEST_STRIPES) + 1)
    found = []
    for zones in _zonings(remainder):
        found += [Pattern([form], period, zones) for period, form in product(stripes, forms)]
        if len(axes) > 1:
            found += [Pattern(axes, period, zones) for period in range(2, LONGEST_BLOCK + 1)]
    return sorted((each for each in found if each.size <= MOST_COLOURS), key=lambda p: p.size)


def _zonings(remainder: Remainder) -> list[Zones]:
    """The board as one; the optional cells apart; the largest regions apart."""
    board, cells = remainder.puzzle.board, remainder.cells
    zonings = [Zones([""], np.zeros(len(cells), np.int64))]
    optional = np.array([cell in board.optional for cell in cells], np.int64)
    if 0 < optional.sum() < len(cells):
        zonings.append(Zones([" if it must be covered", " if it may stay open"], optional))
    if len(remainder.regions) > 1:
        largest = sorted(remainder.regions, key=len, reverse=True)[:MOST_REGIONS]
        names = [f" in the region at {board.name_of(region[0])}" for region in largest]
        names += [" elsewhere"] * (len(remainder.regions) > len(largest))
        zone_of = {cell: zone for zone, region in enumerate(largest) for cell in region}
        zonings.append(Zones(names, np.array([zone_of.get(c, len(largest)) for c in cells])))
    return zonings
