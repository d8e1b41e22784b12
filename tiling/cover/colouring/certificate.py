"""A proof that a cover has no solution, and its check in whole numbers.

Nothing here trusts the search that found the proof, and nothing else can declare a zero.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tiling.cover.cover import Bounds, Cover


class Certificate(NamedTuple):
    """A value for each item. A solution's options add up to the value of the cells, plus that of
    each use of a quota. With a `modulus`, every option is a multiple of it and that total cannot
    be. With 0, no option is negative and that total must be."""

    values: Sequence[int]
    modulus: int

    def refutes(self, cover: Cover) -> bool:
        """Whether it does prove that this cover has no solution."""
        values, modulus = self
        sums = (sum(values[item] for item in option) for option in cover.options)
        cells, quotas = values[: cover.cells], values[cover.cells :]
        return is_out_of_reach(sum(cells), quotas, cover.quotas, modulus) and all(
            value % modulus == 0 if modulus else value >= 0 for value in sums
        )


def is_out_of_reach(
    total: int, values: Sequence[int], quotas: Sequence[Bounds], modulus: int
) -> bool:
    """Whether no uses of the quotas bring the cells' total to what options can add up to."""
    uses = list(zip(values, quotas, strict=True))
    if not modulus:
        return total + sum(max(value * least, value * most) for value, (least, most) in uses) < 0
    remainders = {total % modulus}
    for value, (least, most) in uses:
        added = {value * times % modulus for times in range(least, most + 1)[:modulus]}
        remainders = {(before + more) % modulus for before in remainders for more in added}
    return 0 not in remainders
