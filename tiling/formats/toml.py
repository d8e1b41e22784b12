"""Our own file format, which is TOML: a puzzle, a board or a set of pieces.

`TomlTable` gives typed access to keys in any letter case, with errors that name a line.
"""

import re
import tomllib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.text import at_line, excerpt, find_name, quoted, suggestion
from tiling.formats.drawings import is_size, read_board_drawing, read_shape, read_size
from tiling.formats.layout import EMPTY, lines_of, read_layout
from tiling.model.board import Board
from tiling.model.grid import Cell, Grid, grid_named
from tiling.model.notation import cell_name, extent_of
from tiling.model.piece import Copies, Piece, check_color

T = TypeVar("T")

FORMAT = 1
KEYS = (
    *("format", "title", "description", "grid", "board", "pieces"),
    *("labels", "cell_colors", "max_open", "given", "groups"),
)
PIECE_KEYS = ("shape", "shapes", "count", "flip", "rotate", "color", "cell_colors")

_QUICK_LENGTH = 10_000  # characters; the parser is quick on so few, whatever they are
_STRING_OR_COMMENT = (
    r"""(?s)"{3}(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|'{3}(?:[^']++|'(?!''))*+'{0,5}"""
    r"""|"(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?|#[^\n]*+"""
)
_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", dict: "a table"}


def looks_like_toml(text: str) -> bool:
    """Whether some line near the top sets a key, or opens the table of pieces."""
    setting = r"""(?im)^[ \t]*(?:[\w"'.-]{1,100}[ \t]*=[ \t]*["'“‘{\[]|\[pieces[].])"""
    return ("=" in text or "[" in text) and re.search(setting, text[:100_000]) is not None


def parse_toml(text: str) -> "TomlTable":
    """The top table of a file."""
    limits.TEXT_LENGTH.check(len(text))
    if len(text) > _QUICK_LENGTH:
        _refuse_slow_toml(text)
    try:
        # A no-break space comes with text that was copied from a web page.
        return TomlTable(tomllib.loads(text.replace("\xa0", " ")), text)
    except RecursionError:
        raise PuzzleError("its lists or tables are nested too deeply") from None
    except ValueError as error:
        raise _syntax_error(str(error), text) from None


def _refuse_slow_toml(text: str) -> None:
    """Refuse a file that is long outside its strings, as no puzzle is.

    The limit on a file's size is not enough: `tomllib` takes quadratic time on a dotted key.
    """
    skeleton = re.sub(_STRING_OR_COMMENT, "", text)
    limits.PIECES.check(max(skeleton.count("["), skeleton.count("=") // 6) - 10)
    limits.TOML_VALUES.check(skeleton.count(",") + skeleton.count("."))
    if re.search(r"\b\w{1000}", skeleton) or any(
        line.count(".") > 100 for line in skeleton.split("\n")
    ):
        raise PuzzleError("a key or a number in it is far too long")


def _syntax_error(message: str, text: str) -> PuzzleError:
    lines = text.rstrip("\n").split("\n")
    match = re.search(r" \(at (?:line ([0-9]+), column [0-9]+|end of document)\)$", message)
    number = min(int(match[1]), len(lines)) if match and match[1] else len(lines)
    cause = excerpt(message[: match.start()] if match else message, 100)
    line = lines[number - 1]
    if any(quote in line for quote in "“”‘’"):
        cause += '; use straight quotes (")'
    elif re.search(r"=\s*(True|False|TRUE|FALSE)\b", line):
        cause += "; write true and false in lower case"
    elif re.search(r"=\s*(?!true|false|[0-9]+\s*(?:[,}]|$))[^\s\"'{\[]", line):
        cause += '; text needs quotes, as in count = "0-2"'
    elif "\\" in line:
        cause += "; write a path with / or in single quotes"
    elif "Illegal character" in cause:
        cause += '; a drawing of several lines stands between """ and """'
    return at_line(number, f"not valid TOML: {cause[0].lower()}{cause[1:]}")


class TomlTable:
    """One table of a TOML file: its values, and the text that they came from."""

    def __init__(self, values: dict[str, Any], text: str, path: tuple[str, ...] = ()) -> None:
        self.values = values
        self._text = text
        self._path = path  # the keys that lead here

    def __contains__(self, key: str) -> bool:
        return find_name(key, self.values) is not None

    def allow(self, keys: Collection[str]) -> None:
        """Refuse any other key, and a key that is there twice."""
        seen = set()
        for key in self.values:
            known = find_name(key, keys)
            if known is None:
                raise self.error(key, f"unknown key {quoted(key)}; {suggestion(key, keys)}")
            if known in seen:
                raise self.error(key, f"the key {known} is there twice")
            seen.add(known)

    def raw(self, key: str) -> Any:
        """The value, of whatever type; None if the key is missing."""
        found = find_name(key, self.values)
        return None if found is None else self.values[found]

    def get(self, key: str, kind: type[T]) -> T | None:
        """The value, which must be of that type; None if the key is missing."""
        value = self.raw(key)
        if value is None or type(value) is kind:
            return value
        wanted = _KINDS.get(kind, "a list")
        raise self.error(key, f"{key} is {wanted}, not {excerpt(repr(value))}")

    def drawing(self, key: str) -> str | None:
        """Text, which may be written as a list of its rows."""
        rows = self.raw(key)
        if isinstance(rows, list) and all(isinstance(row, str) for row in rows):
            return "\n".join(rows)
        return self.get(key, str)

    def table(self, key: str) -> "TomlTable":
        """The table under that key; an empty one if the key is missing."""
        return TomlTable(self.get(key, dict) or {}, self._text, (*self._path, key))

    def tables(self, key: str, bare_key: str) -> "list[TomlTable]":
        """The list under that key. An entry that is no table is the value of `bare_key` in one."""
        entries = (e if isinstance(e, dict) else {bare_key: e} for e in self.get(key, list) or [])
        return [TomlTable(entry, self._text, (*self._path, key)) for entry in entries]

    def error(self, key: str, cause: str) -> PuzzleError:
        """An error on the line of that key."""
        return at_line(self._text.count("\n", 0, self._end_of(key)) + 1, cause)

    @contextmanager
    def reading(self, key: str) -> Iterator[None]:
        """Errors in the block get the file's line. Those with a line count from the value's."""
        try:
            yield
        except PuzzleError as error:
            match = re.match(r"line ([0-9]+): (.*)", str(error), re.S)
            end = self._end_of(key)
            opening = re.compile(r"""[ \t]*(?:\"{3}|'{3}|\[)([ \t]*\n)?""").match(self._text, end)
            below = int(match[1]) - 1 + (opening[1] == "\n") if match and opening else 0
            number = self._text.count("\n", 0, end) + 1 + below
            raise at_line(number, match[2] if match else str(error)) from None

    def _end_of(self, key: str) -> int:
        """Where the key ends in the text. The parser keeps no positions, so it is searched for."""
        position = 0
        for name in (*self._path, key):
            pattern = rf"""(?:^|[{{,.\[])[ \t]*["']?{re.escape(name)}["']?[ \t]*(?:[=\]]|(?=\.))"""
            for flags in (re.M, re.M | re.I):
                if match := re.compile(pattern, flags).search(self._text, position):
                    position = match.end()
                    break
        return position


# The puzzle format


def check_format(table: TomlTable) -> None:
    """Refuse a file from a later release, before its new keys are called unknown."""
    version = table.get("format", int)
    if version not in (None, FORMAT):
        raise table.error(
            "format", f"this release reads format {FORMAT}, not {version}; try a newer tiling"
        )


def read_header(table: TomlTable) -> tuple[Grid | None, int | None]:
    """The grid and `max_open` of a file, once its format and its keys have been checked."""
    check_format(table)
    if "slide" in table:
        raise PuzzleError("it is a sliding puzzle; use `tiling slide`")
    table.allow(KEYS)
    table.get("description", str)
    if (max_open := table.get("max_open", int)) is not None and max_open < 0:
        raise table.error("max_open", f"max_open is 0 or more, not {max_open}")
    name = table.get("grid", str)
    with table.reading("grid"):
        grid = None if name is None else grid_named(name.strip())
    return grid, max_open


def read_board(table: TomlTable, grid: Grid | None) -> Board:
    """The board, with its labels and cell colours."""
    text = table.drawing("board") or ""
    with table.reading("board"):
        drawing = read_board_drawing(text, grid)
        board = drawing.board()
    if "labels" not in table and "cell_colors" not in table:
        return board
    labels = _overlay(table, "labels", board.cells, board.grid, drawing.shift)
    colors = _overlay(table, "cell_colors", board.cells, board.grid, drawing.shift)
    return Board(
        board.cells,
        grid=board.grid,
        optional=board.optional,
        labels=labels,
        cell_colors={cell: word.casefold().split("+") for cell, word in colors.items()},
        extent=board.extent,
    )


def _overlay(
    table: TomlTable, key: str, cells: Sequence[Cell], grid: Grid | None, shift: int
) -> dict[Cell, str]:
    """A second drawing over a shape, with a character or a word for a cell, and . for none."""
    if (text := table.drawing(key)) is None:
        return {}
    with table.reading(key):
        lines = lines_of(text)
        rows = [row for line in lines for row in line.text.replace("|", "/").split("/")]
        words = extent_of(cells)[1] - shift == 1 or any(
            len(row.replace(",", " ").replace(";", " ").split()) > 1 for row in rows
        )
        layout = read_layout(lines, grid, words=words)
        present, overlay = set(cells), {}
        for (row, column, layer), word in layout.marks.items():
            cell = row, column + shift, layer
            if word in (".", EMPTY):
                continue
            if cell not in present:
                cause = f"{key} marks {cell_name(cell)}, which is not a cell; draw gaps as dots"
                raise at_line(layout.line_of(cell), cause)
            limits.NAME_LENGTH.check(len(word))
            overlay[cell] = word
        return overlay


def read_pieces(table: TomlTable, grid: Grid | None) -> list[Piece]:
    """The pieces that are drawn in the table `[pieces]`."""
    if not isinstance(shapes := table.raw("pieces"), dict):
        raise table.error("pieces", 'pieces is a table of names and shapes, or like "pentominoes"')
    limits.PIECES.check(len(shapes))
    entries, pieces, cells = table.table("pieces"), [], 0
    for name in shapes:
        pieces.append(_piece(entries, name, grid))
        limits.PIECE_CELLS.check(cells := cells + len(pieces[-1].cells))
    return pieces


def _piece(entries: TomlTable, name: str, grid: Grid | None) -> Piece:
    if isinstance(entries.values[name], dict):
        details = entries.table(name)
        details.allow(PIECE_KEYS)
        home, key = details, "shape"
    elif name.casefold() in KEYS and name.casefold() != "groups":  # that is a table of its own
        raise entries.error(name, f"{name} stands in [pieces]; move it above that line")
    elif isinstance(entries.values[name], str | list):
        details, home, key = TomlTable({}, ""), entries, name
    else:
        raise entries.error(name, f'piece {name} is a drawing in quotes, such as "###/#.."')
    first, *others = (
        _shape(name, *place, grid) for place in _shape_places(name, home, key, details)
    )
    with details.reading("count"):
        copies = Copies.parse(details.raw("count") if "count" in details else 1)
    flip, rotate = (details.get(key, bool) is not False for key in ("flip", "rotate"))
    if (color := details.get("color", str)) is not None:
        with details.reading("color"):
            check_color(name, color)
    with entries.reading(name):
        return first.replace(
            count=copies, flip=flip, rotate=rotate, color=color, alternatives=others
        )


def _shape_places(
    name: str, home: TomlTable, key: str, details: TomlTable
) -> list[tuple[TomlTable, str, TomlTable]]:
    """For each shape of a piece: the table and key that draw it, and the table of its colours."""
    if "shapes" not in details:
        return [(home, key, details)]
    if "shape" in details or "cell_colors" in details:
        raise details.error(
            "shapes", f"piece {name} has shapes, so each shape and its cell_colors go in that list"
        )
    if not (tables := details.tables("shapes", "shape")):
        raise details.error("shapes", f"piece {name} has no shape")
    limits.ALTERNATIVES.check(len(tables) - 1)
    for table in tables:
        table.allow(("shape", "cell_colors"))
    return [(table, "shape", table) for table in tables]


def _shape(name: str, home: TomlTable, key: str, details: TomlTable, grid: Grid | None) -> Piece:
    """One shape, with its cell colours."""
    if (text := home.drawing(key)) is None:
        raise home.error(key, f"piece {name} has no shape")
    with home.reading(key):
        drawing = read_size(text, grid) if is_size(text) else read_shape(lines_of(text), grid)
        cells = drawing.piece_cells(name)
    colors = _overlay(details, "cell_colors", cells, drawing.grid, drawing.shift)
    if any("+" in word for word in colors.values()):
        raise details.error(
            "cell_colors", "a piece's cell has one colour; a board's allows several"
        )
    with home.reading(key):
        colors = {cell: word.casefold() for cell, word in colors.items()}
        return Piece(name, cells, grid=drawing.grid, cell_colors=colors)
