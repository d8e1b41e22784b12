"""The rotations and reflections that map a whole puzzle onto itself."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from tiling.common.errors import PuzzleError
from tiling.geometry.piece import Copies, Orientation
from tiling.geometry.placement import Placement
from tiling.model.puzzle import Puzzle
from tiling.rules.rule import Rule
from tiling.shapes.grid import Cell, Grid, Matrix, transform

CHOICES = ("all", "rotations")

# Pieces that only their names tell apart.
_Kind = tuple[frozenset[Orientation], Copies]
# A placement, with how often it uses a rule's key; and each key's bounds and uses.
_Use = tuple[str, frozenset[Cell], int]
_Encoding = set[tuple[tuple[int, int], frozenset[_Use]]]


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
    motions = list(_motions(puzzle, which))
    # A flat piece that turns freely is its own image under any motion.
    bound = [p for p in in_play if not (p.rotate and (p.flat if grid.solid else p.flip))]
    kinds: dict[_Kind, list[str]] = defaultdict(list)
    for piece in bound if len(motions) > 1 else ():
        kinds[frozenset(piece.orientations(grid)), piece.count].append(piece.name)
    givens = {(name, frozenset(cells)) for name, cells in puzzle.givens}

    rules = [rule for rule in puzzle.piece_rules if type(rule).moved is not Rule.moved]
    encoded = [_encoding(rule, puzzle) for rule in puzzle.piece_rules if rule not in rules]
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
        symmetry = Symmetry(cells, names)
        if moved == givens and symmetry not in group and _keeps_rules(symmetry, rules, encoded):
            group.append(symmetry)
    return group


def _motions(puzzle: Puzzle, which: str) -> Iterator[tuple[Matrix, dict[Cell, Cell]]]:
    """The board's motions that keep its colours, its optional cells and the limits on those."""
    board, grid = puzzle.board, puzzle.board.grid
    is_flat = board.cells[0][2] == board.cells[-1][2]
    limits = {limit[:3] for limit in puzzle.open_limits}
    for matrix, moved in board.motions():
        # A rotation does not turn over a board of one layer, even on a solid grid.
        if which != "all" and (
            matrix not in grid.rotations or (is_flat and matrix[2] != (0, 0, 1))
        ):
            continue
        colors = {moved[cell]: allowed for cell, allowed in board.cell_colors.items()}
        images = {(frozenset(map(moved.__getitem__, cells)), *rest) for cells, *rest in limits}
        if (
            colors == board.cell_colors
            and {moved[c] for c in board.optional} == board.optional
            and images == limits
        ):
            yield matrix, moved


def _keeps_rules(symmetry: Symmetry, rules: list[Rule], encoded: list[_Encoding]) -> bool:
    def image(use: _Use) -> _Use:
        name, cells, times = use
        return symmetry.pieces[name], frozenset(map(symmetry.cells.__getitem__, cells)), times

    return {rule.moved(*symmetry) for rule in rules} == set(rules) and all(
        {(bounds, frozenset(map(image, uses))) for bounds, uses in each} == each for each in encoded
    )


def _encoding(rule: Rule, puzzle: Puzzle) -> _Encoding:
    """A rule's keys, each with its bounds and uses. Banned placements use a key with no room."""
    board, banned = puzzle.board, object()
    uses: dict[Hashable, set[_Use]] = defaultdict(set)
    for piece in (piece for piece in puzzle.pieces if piece.count.most != 0):
        for orientation in piece.orientations(board.grid):
            for indices in board.placements(orientation):
                placement = Placement(piece.name, tuple(board.cells[i] for i in sorted(indices)))
                keys = rule.uses(placement, board) if rule.allows(placement, board) else [banned]
                for key, times in Counter(keys).items():
                    uses[key].add((piece.name, frozenset(placement.cells), times))
    bounds = {**rule.bounds(board), banned: (0, 0)}
    return {(bounds.get(key, (0, 1)), frozenset(users)) for key, users in uses.items()}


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
