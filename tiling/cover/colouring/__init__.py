"""Proofs by colouring that a puzzle has no solution.

Colour the board in a repeating pattern, and keep of each placement only how many cells of each
colour it covers. Few kinds of placement are left, and "so many of each kind cover every colour and
keep every count" is a small system of equations. If it has no solution in whole numbers, or none
that is not negative, linear algebra finds a value for each colour that shows it:

    1 5 1 5 ...     On 14x14 an L tetromino covers 8 or 16, which is 0 modulo 8,
    1 5 1 5 ...     but the board adds up to 588, which is 4.

`patterns.py` has the colourings, `linear.py` finds the values, and `certificate.py` checks them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from random import Random

import numpy as np

from tiling.common.text import excerpt
from tiling.cover.colouring.certificate import Certificate, is_out_of_reach
from tiling.cover.colouring.linear import Array, divisibilities, separation
from tiling.cover.colouring.patterns import coordinates_of, patterns
from tiling.cover.cover import Bounds, Cover
from tiling.cover.placements import Remainder

LARGEST_MODULUS = 256
MOST_NAMED = 3  # pieces that cover the same value
LARGEST_SYSTEM = 2_000_000  # entries in its matrix
# In nanoseconds: for each item of each option; for each pivot, and for each entry that it touches.
READING, PIVOT, ENTRY = 10, 150_000, 3


def attempts(
    remainder: Remainder, cover: Cover, names: Sequence[str | None], rule_quotas: Mapping[int, str]
) -> Iterator[float | str]:
    """The cost of each attempt in nanoseconds, before it is made; at last the reason, if found.

    `names` has each option's piece, and `rule_quotas` the name of each quota that a rule added.
    """
    if not cover.options:
        return
    lengths = np.array([len(option) for option in cover.options])
    yield 8.0 * READING * int(lengths.sum())
    items = np.fromiter(chain.from_iterable(cover.options), np.int32)
    starts, coordinates = np.cumsum(lengths) - lengths, coordinates_of(remainder)
    for pattern in patterns(remainder, int(lengths.max())):
        yield float(READING * len(items))
        colours, row_of, sizes = np.unique(
            pattern.colours(coordinates), return_inverse=True, return_counts=True
        )
        rows = len(colours) + len(cover.quotas)
        row_of = np.concatenate([row_of, np.arange(len(colours), rows)])
        # One option of each kind, by a hash of its rows. A clash could only spoil a certificate.
        codes = np.frombuffer(Random(0).randbytes(8 * rows), np.uint64)
        _, kinds = np.unique(np.add.reduceat(codes[row_of][items], starts), return_index=True)
        if rows * len(kinds) > LARGEST_SYSTEM:
            continue
        yield float(rows * (PIVOT + ENTRY * rows * len(kinds)))
        matrix = np.zeros((rows, len(kinds)), np.int64)
        entries = row_of[list(chain.from_iterable(cover.options[kind] for kind in kinds))]
        np.add.at(matrix, (entries, np.repeat(np.arange(len(kinds)), lengths[kinds])), 1)
        for values, modulus in _candidates(matrix, sizes.tolist(), cover.quotas):
            proof = Certificate([values[row] for row in row_of], modulus)
            if proof.refutes(cover):
                by_colour = dict(zip(colours.tolist(), values, strict=False))
                table = pattern.describe(by_colour, remainder.puzzle.board.grid.staggered)
                argument = _argument(proof, cover, names, rule_quotas)
                yield f"a colouring rules it out: value each cell {table}; {argument}"
                return


def _candidates(matrix: Array, sizes: list[int], quotas: Sequence[Bounds]) -> Iterator[Certificate]:
    """Certificates for the small system, whose rows are colours of these sizes and then quotas."""
    colours = len(sizes)
    for values, modulus in _suggestions(matrix, sizes, quotas):
        total = sum(size * value for size, value in zip(sizes, values, strict=False))
        if is_out_of_reach(total, values[colours:], quotas, modulus):
            yield Certificate([value % modulus for value in values] if modulus else values, modulus)


def _suggestions(
    matrix: Array, sizes: list[int], quotas: Sequence[Bounds]
) -> Iterator[tuple[list[int], int]]:
    ranges = [row for row, (least, most) in enumerate(quotas, len(sizes)) if least < most]
    # A count that has a range is first left free. A narrow range may still leave gaps, though.
    for free in [ranges, []] if ranges else [[]]:
        kept = matrix.copy()
        kept[free] = 0
        for values, divisor in divisibilities(kept):
            if not divisor:
                yield from ((values, 0), ([-value for value in values], 0))
            moduli = range(2, min(divisor, LARGEST_MODULUS) + 1)
            yield from ((values, modulus) for modulus in moduli if divisor % modulus == 0)
    # A range is two equations, each with a slack: uses + s = most, and uses - t = least.
    rows = len(matrix)
    slacks = np.eye(rows + len(ranges))[:, [*ranges, *range(rows, rows + len(ranges))]]
    slacks[rows:] *= -1
    wanted = [*sizes, *(most for _, most in quotas), *(quotas[r - len(sizes)][0] for r in ranges)]
    system = np.hstack([np.vstack([matrix, matrix[ranges]]), slacks])
    if prices := separation(system, np.array(wanted, float)):
        for row, price in zip(ranges, prices[rows:], strict=True):
            prices[row] += price
        yield prices[:rows], 0


def _argument(
    proof: Certificate, cover: Cover, names: Sequence[str | None], rule_quotas: Mapping[int, str]
) -> str:
    """What each piece covers, and why that cannot add up to the board."""
    values, modulus = proof
    covered: dict[str, int] = {}
    for option, name in zip(cover.options, names, strict=True):
        quotas = [item for item in option if item >= cover.cells]
        within = " and ".join(rule_quotas[item] for item in quotas if item in rule_quotas)
        who = name or (f"the open cell of {within}" if within else "an open cell")
        value = -sum(values[item] for item in quotas)
        covered[who] = value % modulus if modulus else value
    alike: dict[int, list[str]] = {}
    for who, value in covered.items():
        alike.setdefault(value, []).append(who)
    amount = f"{{:,}} modulo {modulus}" if modulus else "at least {:,}"
    subjects = {value: " or ".join(map(excerpt, who)) for value, who in alike.items()}
    usual = max(alike, key=lambda value: len(alike[value]))
    if len(alike) == 1 or len(alike[usual]) > MOST_NAMED:
        del subjects[usual]  # so that it comes last
        anything = "piece or open cell" if None in names else "piece"
        subjects[usual] = f"every {'other ' * bool(subjects)}{anything}"
    claims = ", ".join(f"{who} covers {amount.format(value)}" for value, who in subjects.items())
    total, uses = sum(values[: cover.cells]), zip(values[cover.cells :], cover.quotas, strict=True)
    board = f"the cells to cover add up to {total:,}"
    if not modulus:
        least = sum(min(-value * least, -value * most) for value, (least, most) in uses)
        return f"then {claims}, so all together cover at least {least:,}, but {board}"
    counted = ", and no allowed number of them makes that" * any(values[cover.cells :])
    return f"then {claims}, but {board}, which is {total % modulus} modulo {modulus}{counted}"
