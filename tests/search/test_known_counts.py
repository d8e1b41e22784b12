"""Published counts, and formulas. docs/counting.md credits the sources."""

from fractions import Fraction

import pytest

import tiling

QUICK = [
    ("3x20", "pentominoes", 8, 2),
    ("5x10", "pentominoes:Y=any", 10, 4),
    ("5x8", "tetrominoes=2", 3106, 783),
    ("4x5", "tetrominoes", 0, 0),
    ("5x5", "pentominoes=0-1", 856, 107),
    ("4x4", "domino=any", 36, 9),
    ("6x6", "domino=any", 6728, 930),
    ("soma", None, 11_520, 240),
    ("tetrahexes-4x7", None, 18, 9),
]
LONGER = [
    ("lonpos", None, 21_200, 21_200),
    ("kanoodle", None, 371_020, 92_755),
    ("lonpos-triangle", None, 32_288, 16_144),
    ("lonpos-pyramid", None, 2448, 306),
    ("iq-puzzler-pro", None, 4_331_140, 1_082_785),
    ("6x10", "pentominoes", 9356, 2339),
    ("5x12", "pentominoes", 4040, 1010),
    ("4x15", "pentominoes", 1472, 368),
    ("scott", None, 520, 65),
    ("8x8", "pentominoes,tetrominoes:O", 129_168, 16_146),
    ("3x30", "one-sided-pentominoes", 184, 46),
    ("15x15", "pentominoes:Y=any", 1696, 212),
    ("calendar", None, 59_787, 59_787),
    ("2x3x10", "pentominoes", 96, 12),
    ("2x5x6", "pentominoes", 2112, 264),
    ("hexiamonds-6x6", None, 624, 156),
    ("hexiamonds-3x12", None, 0, 0),
]
LONGEST = [
    ("3x4x5", "pentominoes", 31_520, 3940),
    ("9x10", "one-sided-pentominoes", 41_761_732, 10_440_433),
    ("tetris-cube", None, 236_136, 9839),
    ("bedlam", None, 460_464, 19_186),
    ("calendar-weekday", None, 4_937_780, 4_937_780),
    ("genius-square", None, 120_464_952, 60_232_476),
]


@pytest.mark.parametrize(("source", "pieces", "solutions", "distinct"), QUICK)
@pytest.mark.parametrize(
    "engine", ["mask", *(pytest.param(e, marks=pytest.mark.compiled) for e in ("dlx", "sweep"))]
)
def test_small_puzzles_on_every_engine(source, pieces, solutions, distinct, engine):
    result = tiling.count(tiling.load(source, pieces=pieces), distinct=True, engine=engine)
    assert (result.solutions, result.distinct, result.complete) == (solutions, distinct, True)


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("source", "pieces", "solutions", "distinct"),
    [*LONGER, *(pytest.param(*r, marks=pytest.mark.slow, id=f"longest-{r[0]}") for r in LONGEST)],
)
def test_the_classics(source, pieces, solutions, distinct):
    result = tiling.count(tiling.load(source, pieces=pieces), distinct=True)
    assert (result.solutions, result.distinct) == (solutions, distinct)


@pytest.mark.parametrize(
    ("source", "options", "solutions"),
    [
        ("4x4", {"pieces": "tetrominoes:L=any"}, 10),
        ("4x4", {"pieces": "tetrominoes:L=any", "flip": False}, 3),
        ("calendar", {"block": "Oct,6"}, 7),
        ("calendar", {"block": "Jan,25"}, 216),
        pytest.param(
            "8x8", {"pieces": "tetrominoes=any"}, 19_077_209_438, marks=pytest.mark.compiled
        ),
    ],
)
def test_options_that_change_the_count(source, options, solutions):
    assert tiling.count(tiling.load(source, **options)).solutions == solutions


def kasteleyn(rows, columns):
    """Domino tilings, as the determinant of the board's signed adjacency matrix."""
    cells = [(r, c) for r in range(rows) for c in range(columns)]
    light = {cell: n for n, cell in enumerate(c for c in cells if sum(c) % 2)}
    matrix = []
    for r, c in (cell for cell in cells if sum(cell) % 2 == 0):
        signs = {(r, c - 1): 1, (r, c + 1): 1, (r - 1, c): (-1) ** c, (r + 1, c): (-1) ** c}
        matrix.append({light[n]: Fraction(sign) for n, sign in signs.items() if n in light})
    determinant = 1
    for column in range(len(matrix)):
        pivot, *others = [row for row in matrix if row.get(column)]
        matrix = [row for row in matrix if row is not pivot]
        determinant *= pivot[column]
        for row in others:
            factor = row[column] / pivot[column]
            row.update({k: row.get(k, 0) - factor * v for k, v in pivot.items() if k >= column})
    return abs(determinant)


@pytest.mark.compiled
@pytest.mark.parametrize(("rows", "columns"), [(8, 8), (14, 13), (20, 20), (150, 6)])
def test_dominoes_past_any_fixed_width(rows, columns):
    puzzle = tiling.load(f"{rows}x{columns}", pieces="domino=any")
    assert tiling.count(puzzle).solutions == kasteleyn(rows, columns)


@pytest.mark.compiled
def test_distinct_counts_are_not_listed():
    result = tiling.count(tiling.load("8x8", pieces="domino=any"), distinct=True)
    assert (result.solutions, result.distinct) == (12_988_816, 1_629_189)
    assert result.nodes < 100_000
