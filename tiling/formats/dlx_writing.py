"""Writes a puzzle as DLX text, using multiplicities only where a count needs them."""

import re
from collections.abc import Iterable
from itertools import count

from tiling.common import limits
from tiling.common.text import printable
from tiling.cover.placements import Placer
from tiling.model.cover_problem import CoverProblem, Item
from tiling.model.notation import cell_name
from tiling.model.puzzle import Puzzle

Indices = tuple[int, ...]  # an option's items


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
    cells = free + [cell for given in puzzle.givens for cell in given.cells]
    index_of = {cell: index for index, cell in enumerate(cells)}
    items = [Item(cell_name(cell).replace(":", ".")) for cell in cells]
    options = [tuple(map(index_of.__getitem__, given.cells)) for given in puzzle.givens]
    left = puzzle.copies_left()
    pieces = [piece for piece in puzzle.pieces if left[piece.name][1]]
    placer = Placer(board, free)
    placer.check_size(pieces)
    for piece in pieces:
        least, most = left[piece.name]
        counted = least or piece.count.most is not None
        options += placer.options(piece, (len(items),) if counted else ())
        limits.OPTIONS.check(len(options))
        if counted and (least, most) == (0, 1):
            items.append(Item(piece.name, primary=False))
        elif counted:
            items.append(Item(piece.name, least=least, most=most))
    optional = [index for index, cell in enumerate(free) if cell in board.optional]
    _let_stay_open(optional if puzzle.max_open != 0 else [], puzzle.max_open, items, options)
    return _primary_first(_with_short_names(items), options, puzzle.title)


def _let_stay_open(
    optional: list[int], max_open: int | None, items: list[Item], options: list[Indices]
) -> None:
    """Optional cells become secondary items where they can. Otherwise each gets a lone option."""
    bounded = max_open is not None and max_open < len(optional)
    loose = {*optional, *(index for index, item in enumerate(items) if not item.primary)}
    if not bounded and len(loose) < len(items) and not any(map(loose.issuperset, options)):
        for index in optional:
            items[index] = items[index]._replace(primary=False)
        return
    options += [(index, len(items)) if bounded else (index,) for index in optional]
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


def _primary_first(items: list[Item], options: Iterable[Indices], title: str) -> CoverProblem:
    order = sorted(range(len(items)), key=lambda index: not items[index].primary)
    entries = {old: (new, "") for new, old in enumerate(order)}
    return CoverProblem(
        tuple(items[index] for index in order),
        tuple(tuple(entries[index] for index in option) for option in options),
        title,
    )
