"""The rotations and reflections that map a whole puzzle onto itself."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tiling.common.errors import PuzzleError
from tiling.model.board import Board
from tiling.model.grid import Cell, Grid, Matrix, transform
from tiling.model.piece import Copies, Orientation
from tiling.model.puzzle import Puzzle

CHOICES = ("all", "rotations")

# Pieces that only their names tell apart.
_Kind = tuple[frozenset[Orientation], Copies]


class Symmetry(NamedTuple):
    """Where each cell goes, and which piece each piece becomes."""

    cells: dict[Cell, Cell]
    pieces: dict[str, str]


def check_symmetry(name: str) -> None:
    """Refuse anything but the name of a choice of symmetries."""
    if name not in CHOICES:
        raise PuzzleError(f"symmetry is {' or '.join(CHOICES)}, not {name!r}")


def symmetries(puzzle: Puzzle, which: str = "all") -> list[Symmetry]:
    """The puzzle's symmetry group or its `rotations` alone, the identity first."""
    grid = puzzle.board.grid
    in_play = [piece for piece in puzzle.pieces if piece.count.most != 0]
    cell_groups = set(map(frozenset, puzzle.groups.values()))
    motions = [
        (matrix, cells)
        for matrix, cells in _board_motions(puzzle.board, which)
        if {frozenset(map(cells.__getitem__, group)) for group in cell_groups} == cell_groups
    ]
    # A flat piece that turns freely is its own image under any motion.
    bound = [p for p in in_play if not (p.rotate and (p.flat if grid.solid else p.flip))]
    kinds: dict[_Kind, list[str]] = defaultdict(list)
    for piece in bound if len(motions) > 1 else ():
        kinds[frozenset(piece.orientations(grid)), piece.count].append(piece.name)
    givens = {(name, frozenset(cells)) for name, cells in puzzle.givens}

    group: list[Symmetry] = []
    swaps_by_effect: dict[Matrix, dict[str, str] | None] = {}
    all_rotate = all(piece.rotate for piece in bound)
    for matrix, cells in motions:
        effect = matrix
        if all_rotate:  # then only the handedness of a motion matters
            effect = grid.rotations[0] if matrix in grid.rotations else grid.mirror
        if effect not in swaps_by_effect:
            swaps_by_effect[effect] = _swaps(kinds, grid, effect)
        if (swaps := swaps_by_effect[effect]) is None:
            continue
        names = {piece.name: piece.name for piece in puzzle.pieces} | swaps
        moved = {(names[name], frozenset(cells[c] for c in covered)) for name, covered in givens}
        if moved == givens and Symmetry(cells, names) not in group:
            group.append(Symmetry(cells, names))
    return group


def _board_motions(board: Board, which: str) -> Iterator[tuple[Matrix, dict[Cell, Cell]]]:
    grid = board.grid
    points = [grid.to_point(cell) for cell in board.cells]
    cell_at = dict(zip(grid.to_origin(points), board.cells, strict=True))
    matrices = grid.isometries if which == "all" else grid.rotations
    if which != "all" and board.cells[0][2] == board.cells[-1][2]:
        # A board of one layer is not turned over, even on a solid grid.
        matrices = tuple(matrix for matrix in matrices if matrix[2] == (0, 0, 1))
    for matrix in matrices:
        images = grid.to_origin(transform(matrix, points))
        if all(point in cell_at for point in images):
            moved = {cell: cell_at[point] for cell, point in zip(board.cells, images, strict=True)}
            colors = {moved[cell]: allowed for cell, allowed in board.cell_colors.items()}
            if colors == board.cell_colors and {moved[c] for c in board.optional} == board.optional:
                yield matrix, moved


def _swaps(kinds: dict[_Kind, list[str]], grid: Grid, matrix: Matrix) -> dict[str, str] | None:
    """What the motion does to the pieces, or None if an image is missing from the set."""
    swaps: dict[str, str] = {}
    for (orientations, count), names in kinds.items():
        images = frozenset(_turned(each, grid, matrix) for each in orientations)
        partners = kinds.get((images, count), [])
        if len(partners) != len(names):
            return None
        swaps.update(zip(names, partners, strict=True))
    return swaps


def _turned(orientation: Orientation, grid: Grid, matrix: Matrix) -> Orientation:
    points, colors = zip(*orientation, strict=True)
    return tuple(sorted(zip(grid.to_origin(transform(matrix, points)), colors, strict=True)))
