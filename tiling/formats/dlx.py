"""Knuth's DLX text: a line of items, then a line for each option.

A matrix of 0 and 1 states the same kind of problem, and is read here too.
"""

import re
from collections.abc import Iterator
from itertools import islice

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notes import note, on_line
from tiling.common.text import plural, quoted, suggestion
from tiling.formats.cover_problem import CoverProblem, Item, StatedOption
from tiling.shapes.drawings import is_drawn, without_title
from tiling.shapes.layout import lines_of
from tiling.shapes.notation import cell_name

_SAMPLE_LINES = 50  # that `looks_like_dlx` reads; enough to tell, and quick on a large file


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
    """The problem, with its secondary items, multiplicities and colours.

    The first comment is its title, and the others are its description.
    """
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
            raise PuzzleError(str(error), number) from None
        if items[min(option)[0]].primary:
            options.append(option)
        else:
            skipped.append(number)
    _note_skipped(skipped, "has no primary item")
    comments = re.findall(r"(?m)^[^\S\n]*\| ?(.*)", text)
    title, description = "".join(comments[:1]).strip(), "\n".join(comments[1:])
    return CoverProblem(items, tuple(options), title, description=description)


def _note_skipped(lines: list[int], why: str) -> None:
    if lines:
        others = f", and so were {len(lines) - 1:,} more" if len(lines) > 1 else ""
        note(f"this option {why}, so it was skipped{others}", lines[0])


def read_matrix(text: str) -> CoverProblem:
    """A matrix of 0 and 1, with a column for each item (A, B and so on) and a row per option."""
    options, skipped, width = [], [], 0
    for number, line in without_title(lines_of(text)):
        if not (row := re.sub(r'[\s,;"]', "", line)):
            continue
        if stray := row.strip("01")[:1]:
            raise PuzzleError(f"a matrix holds only 0 and 1, not {quoted(stray)}", number)
        if len(row) != (width := width or len(row)):
            raise PuzzleError(
                f"this row has {plural(len(row), 'column')}, the first {width}", number
            )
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


def _option(
    line: str, entries: dict[str, tuple[int, str]], items: tuple[Item, ...]
) -> StatedOption:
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
