"""Writes a puzzle as DLX text, using multiplicities only where a count needs them."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from tiling.model import limits
from tiling.model.cover_problem import CoverProblem, Item
from tiling.model.grid import Cell
from tiling.model.notation import cell_name
from tiling.model.piece import Piece
from tiling.model.puzzle import Puzzle
from tiling.model.text import printable


def dlx_text(problem: CoverProblem) -> str:
    """The problem as Knuth's programs read it."""
    items = problem.items
    header = [_declaration(item) for item in items if item.primary]
    if secondary := [item.name for item in items if not item.primary]:
        header += ["|", *secondary]
    title = " ".join(printable(problem.title).split()) or "An exact cover problem"
    options = (" ".join(problem.words(option)) for option in problem.options)
    return "\n".join([f"| {title}", " ".join(header), *options]) + "\n"


def _declaration(item: Item) -> str:
    if item.least != item.most:
        return f"{item.least}:{item.most}|{item.name}"
    return item.name if item.most == 1 else f"{item.most}|{item.name}"


def as_cover_problem(puzzle: Puzzle) -> CoverProblem:
    """An item for each cell and each piece whose count binds; an option for each placement."""
    board, free = puzzle.board, puzzle.free_cells()
    index_of = {cell: index for index, cell in enumerate(board.cells)}
    optional = [cell for cell in free if cell in board.optional and puzzle.max_open != 0]
    items = [Item(cell_name(cell).replace(":", ".")) for cell in board.cells]
    options = [[index_of[cell] for cell in given.cells] for given in puzzle.givens]
    for piece, (least, most) in zip(puzzle.pieces, puzzle.copies_left().values(), strict=True):
        own = []
        if most and (least or piece.count.most is not None):
            own.append(len(items))
            at_most_once = (least, most) == (0, 1)
            items.append(
                Item(piece.name, False) if at_most_once else Item(piece.name, True, least, most)
            )
        for cells in _placements(piece, puzzle, free) if most else ():
            options.append(own + [index_of[cell] for cell in cells])
            limits.OPTIONS.check(len(options))
    _let_stay_open([index_of[cell] for cell in optional], puzzle.max_open, items, options)
    return _primary_first(_with_short_names(items), options, puzzle.title)


def _placements(piece: Piece, puzzle: Puzzle, free: list[Cell]) -> Iterator[list[Cell]]:
    """Each set of free cells that the piece can cover, once."""
    grid, allowed = puzzle.board.grid, puzzle.board.cell_colors
    cell_at = {grid.to_point(cell): cell for cell in free}
    seen = set()
    for orientation in piece.orientations(grid):
        (first_x, first_y, first_z), _ = orientation[0]
        for x, y, z in cell_at:
            dx, dy, dz = x - first_x, y - first_y, z - first_z
            if dx % grid.period or dy % grid.period:
                continue
            cells = []
            for (a, b, c), color in orientation:
                cell = cell_at.get((a + dx, b + dy, c + dz))
                if cell is None or (color and color not in allowed.get(cell, (color,))):
                    break
                cells.append(cell)
            else:
                if tuple(cells) not in seen:
                    seen.add(tuple(cells))
                    yield cells


def _let_stay_open(
    optional: list[int], max_open: int | None, items: list[Item], options: list[list[int]]
) -> None:
    """Optional cells become secondary items where they can. Otherwise each gets a lone option."""
    bounded = max_open is not None and max_open < len(optional)
    loose = {*optional, *(index for index, item in enumerate(items) if not item.primary)}
    if not bounded and len(loose) < len(items) and not any(map(loose.issuperset, options)):
        for index in optional:
            items[index] = items[index]._replace(primary=False)
        return
    options += [[len(items), index] if bounded else [index] for index in optional]
    if bounded and max_open:
        items.append(Item("open", True, 0, max_open))


def _with_short_names(items: list[Item]) -> list[Item]:
    """Knuth's programs take up to 8 bytes, without spaces, colons or bars."""
    wanted = {item.name for item in items}
    spare = (name for number in count(1) if (name := f"i{number}") not in wanted)
    renamed: dict[str, Item] = {}
    for item in items:
        fits = re.fullmatch(r"[!-9;-{}~]{1,8}", item.name) and item.name not in renamed
        name = item.name if fits else next(spare)
        renamed[name] = item._replace(name=name)
    return list(renamed.values())


def _primary_first(items: list[Item], options: Iterable[list[int]], title: str) -> CoverProblem:
    order = sorted(range(len(items)), key=lambda index: not items[index].primary)
    entries = {old: (new, "") for new, old in enumerate(order)}
    return CoverProblem(
        tuple(items[index] for index in order),
        tuple(tuple(entries[index] for index in option) for option in options),
        title,
    )
