"""The packed search for placements, and its count on bit masks, against a plain one."""

from itertools import product
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tiling import Board, Piece, PuzzleError
from tiling.common import limits
from tiling.cover.placements import piece_options
from tiling.shapes.grid import GRIDS


def plain_placements(piece, board):
    """For each orientation, every shift that keeps it on cells that allow it."""
    grid = board.grid
    cell_at = {grid.to_point(cell): cell for cell in board.cells}
    for orientation, anchor in product(piece.orientations(grid), cell_at):
        shift = [to - start for to, start in zip(anchor, orientation[0][0], strict=True)]
        moved = {
            cell_at.get(tuple(map(sum, zip(point, shift, strict=True)))): color
            for point, color in orientation
        }
        on_board = None not in moved and not any(step % grid.period for step in shift)
        if on_board and all(not c or c in board.cell_colors.get(at, c) for at, c in moved.items()):
            yield frozenset(moved)


@settings(max_examples=60)
@given(st.sampled_from(list(GRIDS.values())), st.data())
def test_placements_and_their_number(grid, data):
    sizes = data.draw(st.tuples(*[st.integers(1, 4)] * 2, st.integers(1, 2 if grid.solid else 1)))
    box = list(product(*map(range, sizes)))
    cells = set(box) - data.draw(st.sets(st.sampled_from(box), max_size=len(box) // 3))
    shape = data.draw(st.lists(st.sampled_from(box), min_size=1, max_size=4, unique=True))

    def colors(among):
        return data.draw(st.dictionaries(st.sampled_from(among), st.sampled_from("rg"), max_size=3))

    board = Board(cells, grid=grid, cell_colors=colors(sorted(cells)))
    piece = Piece("p", shape, cell_colors=colors(shape))
    expected = list(plain_placements(piece, board))
    found = [
        frozenset(board.cells[item] for item in option) for option in piece_options(board, piece)
    ]
    assert (len(found), set(found)) == (len(set(expected)), set(expected))

    entries = len(expected) * len(shape)
    with patch.object(limits, "PLACEMENT_CELLS", limits.Limit(entries, "")):
        board.check_room([piece])
    if entries:
        tight = patch.object(limits, "PLACEMENT_CELLS", limits.Limit(entries - 1, ""))
        with tight, pytest.raises(PuzzleError, match="too large"):
            board.check_room([piece])
