"""Changes a solution at random, by lifting a few neighbouring options and laying them anew."""

import random
from collections import Counter

from tiling.solve import compiled
from tiling.solve.cover import Cover
from tiling.solve.plans import Plan, Tick
from tiling.solve.search import split_rows

PATCH = 6  # options lifted at a time
MOST_RELAYINGS = 1000


def stir(cover: Cover, solution: list[int], generator: random.Random, tick: Tick) -> list[int]:
    """Another solution, or the same one if no patch can be laid in a second way."""
    chosen = [option for option in solution if option >= 0]
    owner = {cell: o for o in chosen for cell in cover.options[o] if cell < cover.cells}
    used = Counter(item for option in chosen for item in cover.options[option])
    for _ in chosen:
        tick()
        lifted = _patch(cover, owner, generator)
        used.subtract(item for option in lifted for item in cover.options[option])
        cells = [cell for option in lifted for cell in cover.options[option] if cell < cover.cells]
        for option in _relaid(cover, cells, used, generator) or lifted:
            used.update(cover.options[option])
            owner.update((cell, option) for cell in cover.options[option] if cell < cover.cells)
    return sorted(set(owner.values()))


def _patch(cover: Cover, owner: dict[int, int], generator: random.Random) -> list[int]:
    """Cells are neighbours if some option has both."""
    cells = [generator.randrange(cover.cells)]
    patch = {owner[cells[0]]: None}
    for _ in range(4 * PATCH):
        option = generator.choice(cover.holders[generator.choice(cells)])
        cells += [cell for cell in cover.options[option] if cell < cover.cells]
        patch.update(dict.fromkeys(owner[cell] for cell in cells))
        if len(patch) >= PATCH:
            break
    return list(patch)[:PATCH]


def _relaid(
    cover: Cover, cells: list[int], used: Counter[int], generator: random.Random
) -> list[int]:
    """One of the ways to cover these cells that keep the quotas."""
    new_item = {item: new for new, item in enumerate([*cells, *range(cover.cells, cover.items)])}
    nearby = sorted({option for cell in cells for option in cover.holders[cell]})
    inside = [option for option in nearby if all(i in new_item for i in cover.options[option])]
    quotas = [
        (max(least - used[item], 0), most - used[item])
        for item, (least, most) in enumerate(cover.quotas, cover.cells)
    ]
    options = [tuple(new_item[item] for item in cover.options[option]) for option in inside]
    small = Cover(len(cells), quotas, options)
    engine = "dlx" if compiled.AVAILABLE else "mask"
    search = Plan(engine, small, small.all_options, range(len(cells)), 0).start(listing=True)
    ways = split_rows(search.advance(), small.longest_solution)[:MOST_RELAYINGS]
    return [inside[option] for option in generator.choice(ways) if option >= 0] if ways else []
