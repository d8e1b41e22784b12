"""Dividing a count into parts, which threads, passes, checkpoints and clusters all share.

A *part* is a cover with some options banned. To divide one, take the item that is used exactly once
and has the fewest options, and give half of them to each child. That depends on the part alone, so
the tree is the same everywhere.
"""

from typing import NamedTuple

from tiling.cover.cover import Cover, Weights

MOST_COMPARED = 32  # among more options than this, few others clash with all


class Part(NamedTuple):
    """`share` is its estimated share of its whole count's work."""

    weights: Weights
    log_cost: float
    share: float = 1.0


def union(parts: list[Part]) -> Weights:
    """Each option's greatest weight in any of the parts."""
    return bytes(map(max, zip(*(part.weights for part in parts), strict=True)))


def divide(cover: Cover, weights: Weights) -> list[Weights]:
    """Two parts that share out this one's solutions; none if there is no choice left to make."""
    fewest: list[int] = []
    chosen = 0
    for item in filter(cover.is_single, range(cover.items)):
        alive = [option for option in cover.options_with[item] if weights[option]]
        if not alive:
            return []
        if len(alive) > 1 and (not fewest or len(alive) < len(fewest)):
            chosen, fewest = item, alive
    middle = len(fewest) // 2
    halves = (fewest[:middle], fewest[middle:]) if fewest else ()
    return [narrowed(cover, weights, chosen, half) for half in halves]


def narrowed(cover: Cover, weights: Weights, item: int, kept: list[int]) -> Weights:
    """The item keeps only these options, and whatever clashes with all of them goes too."""
    left = bytearray(weights)
    if len(kept) > MOST_COMPARED:
        banned = set(cover.options_with[item])
    else:
        banned = set.intersection(*map(cover.clashing, kept))
    for option in banned.difference(kept):
        left[option] = 0
    return bytes(left)
