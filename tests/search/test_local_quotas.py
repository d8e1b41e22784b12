"""Quotas that only nearby options use, which leave the sweep's state behind them."""

import random

import pytest

import tiling
from tests.boards import whole_plan
from tiling import core
from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.cover.cover import Cover
from tiling.engines.engine import split_rows
from tiling.engines.sweep import SweepCount, SweepList

pytestmark = pytest.mark.compiled


def tatami(rows, columns):
    """Dominoes and monominoes as DLX text. At most one piece has a corner on a point's diagonal."""
    points = {(r, c): f"p{r}.{c}" for r in range(1, rows) for c in range(1, columns)}
    options = [
        [f"c{r + i}.{c + j}" for i in range(height) for j in range(width)]
        + [points[corner] for corner in ((r, c), (r + height, c + width)) if corner in points]
        for height, width in ((1, 1), (1, 2), (2, 1))
        for r in range(rows - height + 1)
        for c in range(columns - width + 1)
    ]
    cells = [f"c{r}.{c}" for r in range(rows) for c in range(columns)]
    return tiling.load("\n".join(map(" ".join, [[*cells, "|", *points.values()], *options])))


def random_strip(chance):
    """Options of nearby cells, and quotas of every kind that each have a stretch of the cells."""
    cells, many = chance.randint(5, 10), chance.random() < 0.3
    stretches = [
        (chance.randrange(cells), chance.choice([1, 2, 4, 99])) for _ in range(40 if many else 7)
    ]
    kinds = [(0, 1), (0, 2), (0, 0), (0, 5), (1, 1), (1, 3), (2, 2), (2, 4)]
    quotas = [chance.choices(kinds, [9, 9, 1, 9, *[0.5 if many else 1] * 4])[0] for _ in stretches]
    options = []
    for first in [*range(cells)] * 3:
        others = [c for c in range(first + 1, min(first + 4, cells)) if chance.random() < 0.3]
        near = [q for q, (start, length) in enumerate(stretches) if 0 <= first - start < length]
        used = [cells + q for q in near for _ in range(2) if chance.random() < 0.15]
        options.append((first, *others, *used))
    return Cover(cells, quotas, options)


def solutions_of(cover, chosen=(), empty=None):
    empty = set(range(cover.cells)) if empty is None else empty
    uses = [sum(cover.options[o].count(q) for o in chosen) for q in range(cover.cells, cover.items)]
    if any(used > most for used, (_, most) in zip(uses, cover.quotas, strict=True)):
        return
    if not empty and all(
        used >= least for used, (least, _) in zip(uses, cover.quotas, strict=True)
    ):
        yield frozenset(chosen)
    for option in cover.options_with[min(empty)] if empty else ():
        if (cells := {item for item in cover.options[option] if item < cover.cells}) <= empty:
            yield from solutions_of(cover, (*chosen, option), empty - cells)


def test_every_kernel_counts_and_lists_what_plain_recursion_finds(monkeypatch):
    solved = with_locals = 0
    for seed in range(150):
        chance = random.Random(seed)
        cover = random_strip(chance)
        expected = set(solutions_of(cover))
        monkeypatch.setenv("TILING_ISA", chance.choice(core.instruction_sets()))
        order = chance.choice(
            [
                range(cover.cells),
                range(cover.cells)[::-1],
                chance.sample(range(cover.cells), cover.cells),
            ]
        )
        plan = whole_plan(cover, order, 4)
        counting = SweepCount(plan, Settings("sweep", 1 + seed % 2, chance.choice([3000, 2**30])))
        with_locals += counting.saved_table().has_locals
        assert counting.run(Monitor()).solutions == len(expected), seed
        rows = split_rows(
            b"".join(SweepList(plan, 2**30).slices(Monitor())), cover.longest_solution
        )
        assert sorted(map(sorted, expected)) == sorted(sorted(set(row) - {-1}) for row in rows), (
            seed
        )
        solved += bool(expected)
    assert solved > 40 and with_locals > 140


def test_a_strip_three_times_as_long_takes_about_three_times_the_nodes():
    short, long = (tiling.count(tatami(4, length), engine="sweep") for length in (10, 30))
    assert short.solutions == 3306
    assert long.nodes < 4.5 * short.nodes
    assert tiling.count(tatami(4, 40)).solutions == 870_699_100_690  # OEIS A192090


def test_a_table_with_local_quotas_resumes_and_is_closed_to_older_releases(tmp_path, small_steps):
    puzzle, path = tatami(9, 30), tmp_path / "count"
    whole = tiling.count(puzzle, engine="sweep")

    def stop(progress):
        if (progress.fraction or 0) > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(tiling.Interrupted):
        tiling.count(puzzle, engine="sweep", checkpoint=path, progress=stop)
    assert path.read_bytes().startswith(b"tiling checkpoint 2\n")
    resumed = tiling.count(puzzle, checkpoint=path)
    assert resumed.solutions == whole.solutions
    assert 0 < resumed.nodes < 0.7 * whole.nodes
