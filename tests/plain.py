"""Random small puzzles, and a solver with no shortcuts that shares nothing with the engines."""

from collections import Counter
from itertools import combinations, product

from hypothesis import strategies as st

from tiling import Board, Piece, Puzzle, count
from tiling.model.cover_problem import CoverProblem, Item
from tiling.model.grid import GRIDS, SQUARE, transform

COUNTS = [1, 1, 1, 1, 2, "0-1", "0-2", "1-3", "any", "1-any"]
BOXES = {"square": (4, 4, 1), "hex": (3, 4, 1), "triangle": (2, 7, 1)}


def placements(piece, board):
    grid = board.grid
    cell_at = {grid.to_point(cell): cell for cell in board.cells}
    found = set()
    for orientation, target in product(piece.orientations(grid), cell_at):
        shift = [to - at for to, at in zip(target, orientation[0][0], strict=True)]
        moved = {tuple(map(sum, zip(p, shift, strict=True))): color for p, color in orientation}
        if shift[0] % grid.period == 0 and moved.keys() <= cell_at.keys():
            colors = {cell_at[point]: color for point, color in moved.items() if color}
            if all(c in board.cell_colors.get(cell, [c]) for cell, c in colors.items()):
                found.add((piece.name, frozenset(map(cell_at.get, moved))))
    return found


def all_solutions(puzzle):
    """A set of solutions, each a frozenset of (name, frozenset of cells)."""
    board = puzzle.board
    everything = [each for piece in puzzle.pieces for each in placements(piece, board)]
    most = {piece.name: piece.count.most for piece in puzzle.pieces}

    def extend(placed, empty, left_open):
        uses = Counter(name for name, _ in placed)
        if not empty:
            if all(uses[piece.name] >= piece.count.least for piece in puzzle.pieces):
                yield frozenset(placed)
            return
        cell = min(empty)
        if cell in board.optional and left_open != puzzle.max_open:
            yield from extend(placed, empty - {cell}, left_open + 1)
        for name, cells in everything:
            if cell in cells and cells <= empty and uses[name] != most[name]:
                yield from extend([*placed, (name, cells)], empty - cells, left_open)

    givens = [(name, frozenset(cells)) for name, cells in puzzle.givens]
    return set(extend(givens, set(board.cells).difference(*(c for _, c in givens)), 0))


def as_set(solution):
    return frozenset((name, frozenset(cells)) for name, cells in solution.placements)


def classes(solutions, group):
    """How many orbits the solutions form."""

    def image(solution, symmetry):
        return frozenset(
            (symmetry.pieces[name], frozenset(map(symmetry.cells.get, cells)))
            for name, cells in solution
        )

    orbits = {frozenset(image(solution, each) for each in group) for solution in solutions}
    assert set().union(*orbits) == solutions, "a symmetry maps a solution to something else"
    return len(orbits)


def turned(puzzle, matrix):
    """The board and its givens after a rotation, in positive coordinates."""
    board, grid = puzzle.board, puzzle.board.grid
    points = transform(matrix, map(grid.to_point, board.cells))
    away = grid.to_point((48, 48, 24 * grid.solid))
    origin = grid.to_point((0, 0, 0))
    shift = [far - near for far, near in zip(away, origin, strict=True)]
    moved = (grid.to_cell(tuple(map(sum, zip(point, shift, strict=True)))) for point in points)
    to = dict(zip(board.cells, moved, strict=True))
    new = Board(
        to.values(),
        grid=grid,
        optional=map(to.get, board.optional),
        cell_colors={to[cell]: colors for cell, colors in board.cell_colors.items()},
    )
    return puzzle.replace(board=new, givens=[(n, map(to.get, c)) for n, c in puzzle.givens])


def _carve(grid, cells, chance):
    """Cuts the cells into small shapes, so that most puzzles made from them have solutions."""
    left, shapes = set(cells), []
    while left:
        shape = [min(left)]
        for _ in range(chance.choice([0, 1, 2, 2, 3, 3, 4])):
            near = {n for cell in shape for n in grid.neighbours(cell)} & left
            # Now and then a piece is in two parts.
            if choices := sorted((near if chance.random() < 0.95 else left) - set(shape)):
                shape.append(chance.choice(choices))
        left -= set(shape)
        shapes.append(shape)
    return shapes


def random_puzzle(chance):
    grid = chance.choice([SQUARE, SQUARE, SQUARE, *GRIDS.values()])
    box = BOXES.get(grid.name, (2, 3, 2))
    cells = list(product(*(range(chance.randint(min(size, 2), size)) for size in box)))
    if chance.random() < 0.5:
        cells = [cell for cell in cells if chance.random() < 0.85] or cells
    optional = [cell for cell in cells if chance.random() < 0.2] if chance.random() < 0.3 else []
    if len(cells) < 10 and chance.random() < 0.15:
        optional = cells
    colors = {cell: "bw"[sum(cell) % 2] for cell in cells} if chance.random() < 0.15 else {}
    shapes = _carve(grid, cells, chance)
    plain, flip, rotate = chance.random() < 0.4, chance.random() < 0.7, chance.random() < 0.85
    pieces = [
        Piece(
            "ABCDEFGHIJKLMNOP"[number],
            shape,
            1 if plain else chance.choice(COUNTS if len(shape) > 1 else COUNTS[:7]),
            flip=flip,
            rotate=rotate,
            cell_colors={cell: colors[cell] for cell in shape[:2] if colors},
        )
        for number, shape in enumerate(shapes[:5])
    ]
    if len(shapes) > 5:
        pieces[-1] = Piece("z", cells[:1], sum(map(len, shapes[4:])))
    givens = [(p.name, p.cells) for p in pieces[:4] if chance.random() < 0.1]
    board = Board(cells, grid=grid, optional=optional, cell_colors=colors)
    return Puzzle(board, pieces, givens=givens, max_open=chance.choice([None, None, 0, 1, 2]))


def random_problem(chance):
    """In Knuth's terms, with multiplicities, secondary items and colours."""
    bounds = [(1, 1), (1, 1), (1, 1), (2, 2), (0, 2), (1, 3), (0, 1)]
    primary = [Item(f"p{n}", True, *chance.choice(bounds)) for n in range(chance.randint(1, 4))]
    secondary = [Item(f"s{n}", False) for n in range(chance.randint(0, 3))]
    options = []
    for _ in range(chance.randint(0, 10)):
        named = chance.sample(range(len(primary)), chance.randint(1, min(2, len(primary))))
        extra = [n for n in range(len(secondary)) if chance.random() < 0.4]
        colored = [(len(primary) + n, chance.choice(["", "r", "r", "g", "b"])) for n in extra]
        options.append((*((item, "") for item in named), *colored))
    return CoverProblem((*primary, *secondary), tuple(options))


def all_covers(problem):
    """Every subset of the options is tried."""

    def solves(chosen):
        for index, item in enumerate(problem.items):
            colors = [c for option in chosen for i, c in problem.options[option] if i == index]
            if item.primary and not item.least <= len(colors) <= item.most:
                return False
            if not item.primary and len(colors) > 1 and ("" in colors or len(set(colors)) > 1):
                return False
        return True

    numbers = range(len(problem.options))
    subsets = (each for size in range(len(numbers) + 1) for each in combinations(numbers, size))
    return set(filter(solves, subsets))


def is_listable(puzzle):
    return count(puzzle, limit=500, engine="mask", threads=1).complete


puzzles = st.randoms(use_true_random=True).map(random_puzzle).filter(is_listable)
problems = st.randoms(use_true_random=True).map(random_problem)
