"""A cover in the form that core/meet.h reads, and the limits of that form."""

from collections import Counter
from itertools import accumulate
from typing import Any, NamedTuple

from tiling.cover.cover import Cover, Order, Weights

WIDEST_SPAN = 63  # cells of the scan order, from an option's first to its last
MOST_OPTIONS_AT_A_CELL = 1023
MOST_WEIGHT = 2**24  # of all options together
GRAPH_SHARE = 0.85  # of the memory, at most; the rest is for the lists
MOST_DIGIT_BITS = 14  # 31 bits of a sum, this, 10 of a buffer and 8 of a weight make 63


class ScanOption(NamedTuple):
    """An option: its first cell in the scan order, its cells from there on, and its quotas."""

    first: int
    window: int
    uses: int


def bits_in_a_set(cover: Cover) -> int:
    """The bits that it takes to say how often each quota has been used."""
    return sum(most.bit_length() for _, most in cover.quotas)


def bytes_per_thread(cover: Cover) -> int:
    """The size of the arrays in which a thread sums lists."""
    return 8 << bits_in_a_set(cover)


class MeetLayout:
    """The options that have a weight, in scan order. `sources` has their numbers in the cover."""

    def __init__(self, cover: Cover, weights: Weights, order: Order) -> None:
        self.cover, self.order, self._weight = cover, order, sum(weights)
        self._shifts = [0, *accumulate(most.bit_length() for _, most in cover.quotas)]
        position = {cell: index for index, cell in enumerate(order)}
        options = []
        for number, option in enumerate(cover.options):
            if not weights[number]:
                continue
            places = [position[item] for item in option if item < cover.cells]
            quotas = [item - cover.cells for item in option[len(places) :]]
            if all(quotas.count(quota) <= cover.quotas[quota][1] for quota in quotas):
                first = min(places)
                window = sum(1 << place - first for place in places)
                uses = sum(1 << self._shifts[quota] for quota in quotas)
                options.append((ScanOption(first, window, uses), number))
        options.sort()
        self.options, self.sources = (
            [option for option, _ in options],
            [number for _, number in options],
        )

    def obstacle(self) -> str | None:
        """Why the engine cannot hold this, if it cannot."""
        if (span := max((m.window.bit_length() for m in self.options), default=0)) > WIDEST_SPAN:
            return f"a placement spans {span} cells of the scan, and its limit is {WIDEST_SPAN}"
        most = max(Counter(option.first for option in self.options).values(), default=0)
        if most > MOST_OPTIONS_AT_A_CELL:
            return f"{most:,} placements start at a cell; its limit is {MOST_OPTIONS_AT_A_CELL:,}"
        return "there are too many placements" if self._weight >= MOST_WEIGHT else None

    def set_format(self) -> dict[str, Any]:
        """How sets and counts are packed: the fields of core.h's `SetFormat`."""
        cover, bits = self.cover, self._shifts[-1]
        areas, covers_all = self._areas()
        empty = carries = singles = needed = most_area = 0
        slacks = []
        for (least, most), shift, area in zip(cover.quotas, self._shifts, areas, strict=False):
            if most:
                empty |= (1 << most.bit_length()) - 1 - most << shift
                carries |= 1 << shift + most.bit_length()
                singles |= (most == 1) << shift
                needed |= (least == most == 1) << shift
                most_area += most * area
            if least < most:
                slacks.append((shift, most - least, area))
        spare = most_area - cover.cells
        return {
            "bits": bits,
            "digit_bits": min(MOST_DIGIT_BITS, 32 - bits, 31 - self._weight.bit_length()),
            "empty": empty,
            "carries": carries,
            "singles": singles,
            "needed": needed,
            "slacks": slacks,
            "slack_count": len(slacks),
            "least_spare_area": spare,
            "most_spare_area": spare if covers_all else most_area,
        }

    def last_sets(self) -> int:
        """How many sets the backward lists start from: the ways to leave quotas unused."""
        sets, ways = self.set_format(), Counter({0: 1})
        for _, spare, each in sets["slacks"]:
            before, ways = ways, Counter()
            for area, count in before.items():
                for uses in range(min(spare, self.cover.cells) + 1):
                    ways[area + uses * each] += count
        least, most = sets["least_spare_area"], sets["most_spare_area"]
        return sum(count for area, count in ways.items() if least <= area <= most)

    def _areas(self) -> tuple[list[int], bool]:
        """The area of one use of each quota, or 0; and whether every option has such a quota."""
        kinds = {(option.uses, option.window.bit_count()) for option in self.options}
        areas, measured = [], 0
        for shift, end in zip(self._shifts, self._shifts[1:], strict=False):
            own = [kind for kind in kinds if kind[0] & (1 << end) - (1 << shift)]
            plain = len(own) == 1 and own[0][0] == 1 << shift
            areas.append(own[0][1] if plain else 0)
            measured += plain
        return areas, measured == len(kinds)
