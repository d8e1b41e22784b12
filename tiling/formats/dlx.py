"""Knuth's DLX text, read and written: a line of items, then a line for each option.

A matrix of 0 and 1 states the same kind of problem, and is read here too.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import count, islice

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notes import note
from tiling.common.text import at_line, on_line, plural, printable, quoted, suggestion
from tiling.cover.placements import Placer
from tiling.model.cover_problem import CoverProblem, Item, Option
from tiling.model.drawings import is_drawn, without_title
from tiling.model.layout import lines_of
from tiling.model.notation import cell_name
from tiling.model.puzzle import Puzzle

_SAMPLE_LINES = 50  # that `looks_like_dlx` reads; enough to tell, and quick on a large file


# Reading


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is neither blank nor a comment, with its number."""
    number, counted = 1, 0
    for match in re.finditer(r"(?m)^[^\S\n]*([^|\s].*)", text):
        number += text.count("\n", counted, match.start())
        counted = match.start()
        yield number, match[1]


def looks_like_dlx(text: str) -> bool:
    """Whether the lines near the top are words of the first line, and more than a drawing."""
    lines = [line for _, line in islice(_lines(text), _SAMPLE_LINES)]
    if lines and re.match(r"\s*\|[^|\n]*[a-z]{3}[^|\n]*\n", text):
        return True  # it opens with a comment
    if not lines or len(lines[0]) > limits.TEXT_LENGTH.most:
        return False
    if is_drawn(lines[0]) or all(map(is_drawn, lines[1:])):
        return False
    if re.match(r"[(\[]?-?[0-9]+, ", lines[0]):
        return False  # coordinates
    items = {word.rpartition("|")[2].casefold() for word in lines[0].split()}
    words = [word.partition(":")[0].casefold() for line in lines[1:] for word in line[:999].split()]
    return 2 * sum(word in items for word in words) >= len(words)


def read_dlx(text: str) -> CoverProblem:
    """The problem, with its secondary items, multiplicities and colours."""
    limits.OPTIONS.check(text.count("\n") - 1)
    lines = _lines(text)
    if (header := next(lines, None)) is None:
        raise PuzzleError("it has no items")
    with on_line(header[0]):
        items = _items(header[1])
    # Options share these pairs, which keeps a large problem small.
    entries = {item.name: (index, "") for index, item in enumerate(items)}
    options, skipped = [], []
    for number, line in lines:
        try:
            option = _option(line, entries, items)
        except PuzzleError as error:
            raise at_line(number, str(error)) from None
        if items[min(option)[0]].primary:
            options.append(option)
        else:
            skipped.append(number)
    _note_skipped(skipped, "has no primary item")
    return CoverProblem(items, tuple(options))


def _note_skipped(lines: list[int], why: str) -> None:
    if lines:
        others = f", and so were {len(lines) - 1:,} more" if len(lines) > 1 else ""
        note(f"line {lines[0]}: this option {why}, so it was skipped{others}")


def read_matrix(text: str) -> CoverProblem:
    """A matrix of 0 and 1, with a column for each item (A, B and so on) and a row per option."""
    options, skipped, width = [], [], 0
    for number, line in without_title(lines_of(text)):
        if not (row := re.sub(r'[\s,;"]', "", line)):
            continue
        if stray := row.strip("01")[:1]:
            raise at_line(number, f"a matrix holds only 0 and 1, not {quoted(stray)}")
        if len(row) != (width := width or len(row)):
            raise at_line(number, f"this row has {plural(len(row), 'column')}, the first {width}")
        limits.ITEMS.check(width)
        if option := tuple((one.start(), "") for one in re.finditer("1", row)):
            options.append(option)
        else:
            skipped.append(number)
    if not width:
        raise PuzzleError("the matrix has no rows")
    _note_skipped(skipped, "is all zeros")
    names = (cell_name((0, column, 0)).removesuffix("1") for column in range(width))
    return CoverProblem(tuple(map(Item, names)), tuple(options))


def _items(line: str) -> tuple[Item, ...]:
    words = re.sub(r"(?<=\s)\|(?=\S)", "| ", line).split(maxsplit=limits.ITEMS.most + 1)
    limits.ITEMS.check(len(words) - ("|" in words))
    if words.count("|") > 1:
        raise PuzzleError("one | parts the primary items from the secondary ones, not two")
    items: dict[str, Item] = {}
    primary = True
    for word in words:
        if word == "|":
            primary = False
        elif items.setdefault((item := _item(word, primary)).name, item) is not item:
            raise PuzzleError(f"the item {item.name} is named twice")
    return tuple(items.values())


def _item(word: str, primary: bool) -> Item:
    match = re.fullmatch(r"(?:(?:([0-9]{1,18}):)?([0-9]{1,18})\|)?([^:|]+)", word)
    if not match:
        raise PuzzleError(
            f"{quoted(word)} is not like name, 2|name or 2:3|name; "
            "the | before the secondary items has a space in front"
        )
    lower, upper, name = match.groups()
    limits.NAME_LENGTH.check(len(name))
    if upper is None:
        return Item(name, primary)
    if not primary:
        raise PuzzleError(f"the secondary item {name} cannot have a multiplicity")
    least, most = int(lower or upper), int(upper)
    limits.COPIES.check(most)
    if most < max(least, 1):
        raise PuzzleError(f"in {word}, the upper bound is 0 or below the lower one")
    return Item(name, primary, least, most)


def _option(line: str, entries: dict[str, tuple[int, str]], items: tuple[Item, ...]) -> Option:
    words = line.split(maxsplit=len(items))
    option = tuple([entries.get(word) or _colored(word, entries, items) for word in words])
    if len(dict(option)) < len(option):
        raise PuzzleError("this option names an item twice")
    return option


def _colored(
    word: str, entries: dict[str, tuple[int, str]], items: tuple[Item, ...]
) -> tuple[int, str]:
    name, _, color = word.partition(":")
    if len(word.split(maxsplit=1)) > 1:
        raise PuzzleError("this option has more words than there are items")
    if name not in entries:
        advice = suggestion(name, (item.name for item in items), "the first line names the items")
        raise PuzzleError(f"there is no item {quoted(name)}; {advice}")
    index = entries[name][0]
    if items[index].primary:
        raise PuzzleError(f"{name} is a primary item, and only secondary ones take a colour")
    if not color or ":" in color:
        raise PuzzleError(f"{quoted(word)} is not like item:colour")
    entries[word] = index, color
    return entries[word]


# Writing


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
    """The puzzle as an exact cover problem, with multiplicities only where a count needs them.

    There is an item for each cell and each piece whose count binds, and an option per placement.
    """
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
    groups = {name: set(map(index_of.__getitem__, cells)) for name, cells in puzzle.groups.items()}
    _let_stay_open(
        optional if puzzle.max_open != 0 else [], puzzle.max_open, groups, items, options
    )
    return _primary_first(_with_short_names(items), options, puzzle.title)


def _let_stay_open(
    optional: list[int],
    max_open: int | None,
    groups: dict[str, set[int]],
    items: list[Item],
    options: list[Indices],
) -> None:
    """Optional cells become secondary items where they can. Otherwise each gets a lone option."""
    bounded = max_open is not None and max_open < len(optional)
    loose = {*optional, *(index for index, item in enumerate(items) if not item.primary)}
    if not (bounded or groups or len(loose) == len(items) or any(map(loose.issuperset, options))):
        for index in optional:
            items[index] = items[index]._replace(primary=False)
        return
    members = dict(enumerate(groups.values(), len(items)))
    items += map(Item, groups)
    for index in optional:
        own = (item for item, cells in members.items() if index in cells)
        options.append((index, *own, len(items)) if bounded else (index, *own))
    if bounded and max_open:
        items.append(Item("open", True, 0, max_open))


def _with_short_names(items: list[Item]) -> list[Item]:
    """The items, renamed where Knuth's programs need it: 8 bytes, no space, colon or bar."""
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
