"""Why a puzzle has no solution, where that can be seen without a search."""

from collections.abc import Iterable, Sequence
from itertools import chain
from math import prod

from tiling.common.text import plural
from tiling.cover.problem import Encoding, Supply, encode, supplies
from tiling.model.grid import CUBE, SQUARE, TRIANGLE, Cell
from tiling.model.puzzle import Puzzle

CHEQUERED_GRIDS = (SQUARE, CUBE, TRIANGLE)  # where neighbours differ in row + column + layer


def why_none(puzzle: Puzzle) -> str | None:
    """The cause, if a quick test shows that there is no solution."""
    encoded = encode_or_explain(puzzle)
    return encoded if isinstance(encoded, str) else None


def encode_or_explain(puzzle: Puzzle) -> Encoding | str:
    """The encoding, or the cause if a quick test shows that there is no solution."""
    cells, stock = puzzle.free_cells(), supplies(puzzle)
    if reason := _area(puzzle, cells, stock):
        return reason + _invert_advice(puzzle)
    encoding = encode(puzzle)
    reason = (
        _homeless_piece(encoding, stock)
        or _bare_cell(encoding)
        or _cut_off_region(encoding, stock)
        or _colouring(puzzle, cells, stock)
    )
    if not reason:
        return encoding
    return "; ".join(filter(None, [reason, turning_note(puzzle)]))


def turning_note(puzzle: Puzzle) -> str | None:
    """Says so if some piece would have more orientations with flips or rotations on."""
    grid = puzzle.board.grid
    off = [
        word
        for word, key in (("flips", "flip"), ("rotations", "rotate"))
        if any(
            len(piece.replace(**{key: True}).orientations(grid)) > len(piece.orientations(grid))
            for piece in puzzle.pieces
            if not getattr(piece, key)
        )
    ]
    return f"{' and '.join(off)} are off" if off else None


def _may_stay_open(puzzle: Puzzle, cells: Iterable[Cell]) -> int:
    optional = len(puzzle.board.optional.intersection(cells))
    return optional if puzzle.max_open is None else min(optional, puzzle.max_open)


def _areas(stock: Sequence[Supply], limit: int, *, any_subset: bool = False) -> int:
    """The areas up to `limit` that the pieces can add up to, as the bits of a number."""
    reachable, keep = 1, (2 << limit) - 1
    for supply in stock:
        least = 0 if any_subset else supply.least
        reachable = reachable << min(least * supply.size, limit + 1) & keep
        spare = min(supply.most - least, limit)
        bundle = 1
        while spare:  # bundles of 1, 2, 4, ... copies make up any number of them
            bundle = min(bundle, spare)
            reachable |= reachable << min(bundle * supply.size, limit + 1) & keep
            spare -= bundle
            bundle *= 2
    return reachable


def _area(puzzle: Puzzle, cells: Sequence[Cell], stock: Sequence[Supply]) -> str | None:
    area = len(cells)
    required = area - _may_stay_open(puzzle, cells)
    if _areas(stock, area) >> required:
        return None
    least = sum(supply.least * supply.size for supply in stock)
    most = sum(supply.most * supply.size for supply in stock)
    pieces = "the pieces left" if puzzle.givens else "the pieces"
    has = f"the board has {area:,}{' free' if puzzle.givens else ''}"
    if least > area:
        return f"{pieces} cover {'at least ' * (least < most)}{plural(least, 'cell')} and {has}"
    if most >= required or any(piece.count.most is None for piece in puzzle.pieces):
        wanted = plural(area, "cell") if required == area else f"{required:,} to {area:,} cells"
        return f"no choice of {pieces} covers exactly {wanted}"
    reason = f"{pieces} cover {'at most ' * (least < most)}{plural(most, 'cell')} and {has}"
    if required < area:
        return f"{reason}, of which only {area - required:,} may stay open"
    return (
        f"{reason}; to leave {plural(area - most, 'cell')} open, draw the cells that may stay open "
        f"as ?, or add monomino={area - most} to --pieces"
    )


def _invert_advice(puzzle: Puzzle) -> str:
    gaps = prod(puzzle.board.extent) - len(puzzle.board.cells)
    if gaps and gaps == sum(piece.count.least * len(piece.cells) for piece in puzzle.pieces):
        return f"; the drawing has {plural(gaps, 'gap')}, so try --invert"
    return ""


def _homeless_piece(encoding: Encoding, stock: Sequence[Supply]) -> str | None:
    placeable = set(encoding.names)
    homeless = (s.piece.name for s in stock if s.least and s.piece.name not in placeable)
    return next((f"piece {name} fits nowhere" for name in homeless), None)


def _bare_cell(encoding: Encoding) -> str | None:
    coverable = set(chain.from_iterable(encoding.cover.options))
    bare = (cell for item, cell in enumerate(encoding.cells) if item not in coverable)
    return next((f"cell {encoding.puzzle.board.name_of(c)} cannot be covered" for c in bare), None)


def _cut_off_region(encoding: Encoding, stock: Sequence[Supply]) -> str | None:
    puzzle, grid = encoding.puzzle, encoding.puzzle.board.grid
    regions = grid.regions(encoding.cells)
    if len(regions) < 2:
        return None
    number = {cell: n for n, region in enumerate(regions) for cell in region}
    region_of = [number[cell] for cell in encoding.cells]
    for option in encoding.cover.options:
        if len({region_of[item] for item in option if item < len(region_of)}) > 1:
            return None  # a piece in several parts joins two regions
    areas = _areas(stock, len(encoding.cells), any_subset=True)
    for region in sorted(regions, key=len):
        required = len(region) - _may_stay_open(puzzle, region)
        where = f"the region of {plural(len(region), 'cell')} at {puzzle.board.name_of(region[0])}"
        if not (areas & (2 << len(region)) - 1) >> required:
            return f"{where} is cut off, and no choice of pieces has its area"
        if _colouring(puzzle, region, [supply._replace(least=0) for supply in stock]):
            return f"{where} is cut off, and a chessboard colouring rules it out"
    return None


def _excess(cells: Iterable[Cell]) -> int:
    """Dark cells minus light cells."""
    return sum(1 - 2 * (sum(cell) % 2) for cell in cells)


def _colouring(puzzle: Puzzle, cells: Sequence[Cell], stock: Sequence[Supply]) -> str | None:
    if puzzle.board.grid not in CHEQUERED_GRIDS:
        return None
    area = len(cells)
    reachable, keep = 1 << area, (2 << 2 * area) - 1  # bit area + e: the pieces' excess can be e
    for supply in stock:
        if excess := abs(_excess(supply.piece.cells)):
            for copy in range(min(supply.most, area // supply.size)):
                more = (reachable << excess | reachable >> excess) & keep
                reachable = more if copy < supply.least else reachable | more
    optional = puzzle.board.optional.intersection(cells)
    dark = (len(optional) + _excess(optional)) // 2
    most_open = _may_stay_open(puzzle, cells)
    fewest = _excess(cells) - min(dark, most_open)
    most = _excess(cells) + min(len(optional) - dark, most_open)
    if (reachable & (2 << area + most) - 1) >> area + fewest:
        return None
    dark_cells = (area + _excess(cells)) // 2
    return (
        f"a chessboard colouring rules it out: there are {dark_cells:,} dark and "
        f"{area - dark_cells:,} light cells to cover, and the pieces cannot divide that way"
    )
