"""SOK, the format of collections: notes, then for each level a title, a board and its notes.

Nothing but their look tells the boards from the notes between them.
"""

import os
import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from tiling.common.errors import PuzzleError
from tiling.common.limits import Limit
from tiling.common.notes import note, on_line, within
from tiling.common.reading import FilePath, is_folder, read_text
from tiling.common.text import quoted, suggestion
from tiling.common.writing import write_file
from tiling.formats.catalogue import catalogue_files
from tiling.motion.sokoban.board import TESSELLATIONS, tessellation_named
from tiling.motion.sokoban.levels import Collection, Level, SavedGame
from tiling.motion.sokoban.position import Position, tagged
from tiling.motion.sources import resolve
from tiling.shapes.layout import Line

CELLS = Limit(4_000_000, "cells in all the levels of a file")
LINES = Limit(1_000_000, "lines in a file of levels")

_GRID_OF_EXTENSION = {".hsb": "hex", ".tsb": "triangle"}
_ROW = re.compile(r"[-#@+$*._WpPbB|()0-9\s]*[-#@+$*._WpPbB|)]")
_SPOILT_ROW = re.compile(r"\s*#.*#")  # a row with a slip in it must not split its board in two
_WALLS = re.compile(r"[-_\s]*[#W][-_#W\s]*")
_COMMENT_BLOCK = re.compile(r"(?i)\s*comment(?:(:)|[-_ ]?end:?)")
_KEY_AND_VALUE = re.compile(r"([A-Za-z][A-Za-z _-]{0,40}):(.*)")
_TAGS = re.compile(r"(?i)(boxorder|goalorder)[\s:=]+(.*)")  # older files have no colon
_SOLUTION_HEADING = re.compile(r"(?i)(?:best )?solution\b[^:]*:?(.*)")
_SAVED_GAME = re.compile(r"(?i)saved? ?game|snapshot")  # in the title of moves that are no solution
# A lone line above a board is its title, even with a colon in it, unless it has one of these keys.
_USUAL_KEY = re.compile(r"(?i)(author|collection|comment|copyright|date[\w ]*|e-?mail|set|url)\s*:")
_SETTING = re.compile(r"(?i)(title|collection|game|variant|tessellation|grid)\s*[:=](.*)")


@dataclass
class _Notes:
    """The lines around a board, sorted by what they say."""

    values: dict[str, Line] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)
    games: list[SavedGame] = field(default_factory=list)

    def value(self, key: str) -> str:
        return self.values[key].text if key in self.values else ""

    def grid(self, otherwise: str) -> str:
        if "grid" not in self.values:
            return otherwise
        with on_line(self.values["grid"].number):
            return tessellation_named(self.value("grid")).name


def read_sok(text: str, grid: str = "square") -> Collection:
    """The levels in SOK or XSB text. `grid` is for those that do not name their own."""
    LINES.check(text.count("\n"))
    top, *parts = sections(text.replace("\r\n", "\n"))
    if not parts:
        raise PuzzleError("there is no Sokoban level here; one is drawn with # @ $ . and spaces")
    lines, heading = _split_heading(top.notes, None)
    header = _sorted_notes(lines, None)
    _note_unknown_game(header)
    grid = header.grid(tessellation_named(grid).name)
    levels, cells = [], 0
    for number, part in enumerate(parts, 1):
        lines, following = part.notes, list[Line]()
        if number < len(parts):
            lines, following = _split_heading(lines, _directions([*heading, *lines], grid))
        levels.append(_level(number, heading, part.rows, lines, grid))
        heading = following
        cells += levels[-1].start.board.rows * levels[-1].start.board.columns
        CELLS.check(cells)
    title, others = header.value("title"), header.others
    if not title and (named := [text for text in others if _setting(text)[0] == "collection"]):
        title = _setting(named[0])[1]
        others.remove(named[0])
    return Collection(tuple(levels), title, tuple(others))


def _directions(lines: list[Line], grid: str) -> str:
    """The letters of the moves on a level that has these notes."""
    return "".join(TESSELLATIONS[_sorted_notes(lines, None).grid(grid)].even)


def _split_heading(lines: list[Line], directions: str | None) -> tuple[list[Line], list[Line]]:
    """Of the lines above a board, those that belong further up, and those that introduce it.

    `directions` are those of the level before, if there is one.
    """
    first = directions is None
    end = max((i + 1 for i, line in enumerate(lines) if line.text), default=0)
    start = max((i + 1 for i, line in enumerate(lines[:end]) if not line.text), default=0)
    paragraph = [line.text.strip() for line in lines[start:end]]
    words = [text for text in paragraph if not _is_comment(text)]
    touches_next, touches_last = end == len(lines), start == 0 and not first
    lone_title = len(words) == 1 and _can_be_title(words[0])
    if first and start == 0 and not lone_title:
        tags = [line for line in lines if _TAGS.fullmatch(line.text.strip())]
        return lines, tags
    if touches_next and not touches_last:
        introduces = True
    else:
        is_title = not words or (lone_title and not _is_moves(words[0], directions or ""))
        introduces = is_title and (touches_next or not touches_last)
    return (lines[:start], lines[start:end]) if introduces else (lines, [])


def _level(
    number: int, heading: list[Line], rows: list[Line], lines: list[Line], grid: str
) -> Level:
    titles = [line for line in heading if _can_be_title(line.text.strip())]
    title = min(titles, key=lambda line: _is_note(line.text.strip()), default=None)
    lines = [line for line in heading if line is not title] + lines
    notes = _sorted_notes(lines, _directions(lines, grid))
    with on_line(rows[0].number), within(f"level {number}"):
        _note_unknown_game(notes)
        start = Position.parse(
            "\n".join(row.text for row in rows),
            grid=notes.grid(grid),
            box_tags=notes.value("boxorder"),
            goal_tags=notes.value("goalorder"),
        )
    # A title line that the key `Title` overrules is kept as a note.
    named, *unused = dict.fromkeys(
        filter(None, [notes.value("title"), title and title.text.strip()])
    ) or [""]
    solutions = tuple(game.moves for game in notes.games if game.is_solution)
    return Level(start, named, (*unused, *notes.others), solutions, tuple(notes.games))


def _sorted_notes(lines: list[Line], directions: str | None) -> _Notes:
    """Moves are looked for only if their letters are given."""
    notes, prose = _Notes(), commented(lines)
    games: list[tuple[str, list[str], list[str]]] = []  # each one's title, moves and notes
    kept, continues = notes.others, False  # where a note goes; whether the line above was moves
    last, last_is_apart = "", False  # the last note, if it is the last text; if a blank precedes it
    for index, (number, line) in enumerate(lines):
        text = line.strip()
        heading = _SOLUTION_HEADING.fullmatch(text)
        moves = heading[1] if heading else text
        if directions and number not in prose and _is_moves(moves, directions):
            if heading or not continues:
                title = text.removesuffix(moves).strip()
                if not title and last and (last_is_apart or _names_moves(last)):
                    title = kept.pop()
                games.append((title, [], kept := []))
            games[-1][1].append("".join(moves.split()))
            continues, last = True, ""
            continue
        if number not in prose and (found := _key_of(text)):
            notes.values.setdefault(found[0], Line(number, found[1]))
            last = ""
        elif text or number in prose:
            kept.append(line if number in prose else text)
            last = text if number not in prose and _can_be_title(text) else ""
            last_is_apart = not index or not lines[index - 1].text
        continues = False
    for title, rows, below in games:
        is_solution = not _SAVED_GAME.search(title) and "*" not in "".join(rows)
        notes.games.append(SavedGame(title, "".join(rows), is_solution, tuple(below)))
    return notes


def _names_moves(text: str) -> bool:
    return bool(_SOLUTION_HEADING.fullmatch(text) or _SAVED_GAME.search(text))


def _note_unknown_game(notes: _Notes) -> None:
    for text in notes.others:
        if _setting(text)[0] == "game" and "grid" not in notes.values:
            games = ", ".join(grid.game for grid in TESSELLATIONS.values())
            note(f"{quoted(text)} was kept as a note; the games that set a grid are {games}")


def _key_of(text: str) -> tuple[str, str] | None:
    """The key and the value of a line that says more than a note does."""
    if match := _TAGS.fullmatch(text):
        return match[1].lower(), match[2]
    key, value = _setting(text)
    if key == "game":  # the only key for a grid that may also say something else
        return ("grid", value) if _names_grid(value) else None
    if key in ("", "collection"):
        return None
    return "title" if key == "title" else "grid", value


def _setting(text: str) -> tuple[str, str]:
    match = _SETTING.fullmatch(text)
    return (match[1].lower(), match[2].strip()) if match else ("", "")


def _names_grid(text: str) -> bool:
    return any(text.lower() in (grid.name, grid.game.lower()) for grid in TESSELLATIONS.values())


def _is_comment(text: str) -> bool:
    return text.startswith(("::", ";"))


def _is_note(text: str) -> bool:
    return bool(_KEY_AND_VALUE.fullmatch(text) or _SETTING.fullmatch(text))


def _can_be_title(text: str) -> bool:
    return not (
        _is_comment(text) or _USUAL_KEY.match(text) or _SETTING.match(text) or _key_of(text)
    )


def _is_moves(text: str, directions: str) -> bool:
    symbols = set(text.lower())
    return symbols <= set(directions + "0123456789()[]{}* \t") and bool(symbols & set(directions))


def write_sok(collection: Collection, *, run_lengths: bool = False) -> str:
    """The inverse of `read_sok`."""
    header = [_pair("Collection", collection.title), *_safe_notes(collection.notes)]
    levels = (_level_lines(level, run_lengths) for level in collection)
    return "\n\n".join("\n".join(lines) for lines in (header, *levels)) + "\n"


def _level_lines(level: Level, run_lengths: bool) -> list[str]:
    start = level.start
    lines = start.to_text().split("\n")
    if run_lengths or len(lines) == 1 or not all("#" in row for row in lines):
        lines = [start.to_text(run_lengths=True) + "|"]  # or a row might be taken for a note
    # Other programs take the last lone line above a board for its title, so there must be one.
    # Otherwise they would take the line that gives the level before it its game.
    title = _pair("Title", level.title)
    lines = [level.title, *lines] if _is_plain_title(level.title) else [title, *lines, title]
    if start.board.grid != "square":
        lines.append(_pair("Game", TESSELLATIONS[start.board.grid].game))
    if any(start.box_tags):
        lines += tag_lines(start)
    lines += _safe_notes(level.notes)
    new = list(level.solutions)
    games = [game for game in level.games if not game.is_solution or game.moves in new]
    for game in games:
        if game.is_solution and game.moves in new:
            new.remove(game.moves)
    for game in (*games, *(SavedGame("", "".join(moves.split())) for moves in new)):
        title = game.title or ("Solution:" if game.is_solution else "Saved game")
        lines += ["", title, game.moves, *_safe_notes(game.notes)]
    return lines


def _is_plain_title(text: str) -> bool:
    """Whether no program could take it for a row, for moves or for a key."""
    words = re.fullmatch(r"\w+(?:[ ,.'-]+\w+)*", text) and re.search(
        "[acfghijktvxyz]", text.lower()
    )
    return bool(words) and not re.match("(?i)comment|(best )?solution|boxorder|goalorder", text)


def tag_lines(position: Position) -> list[str]:
    """`boxorder` and `goalorder`, for the boxes and goals where they now are."""
    orders = {"boxorder": tagged(position, "boxes"), "goalorder": tagged(position, "goals")}
    return [_pair(key, " ".join(str(tag) for _, tag in sorted(orders[key]))) for key in orders]


def _pair(key: str, value: str) -> str:
    return " ".join([f"{key}:", *value.splitlines()])


def _safe_notes(notes: tuple[str, ...]) -> list[str]:
    """A note that would be read back as something else becomes a comment."""
    lines = [Line(*line) for line in enumerate(re.split("[\r\n]", "\n".join(notes)), 1)]
    prose = commented(lines)
    return [
        text if number in prose or _stays_a_note(text.strip()) else f":: {text}"
        for number, text in lines
        if text.strip() or number in prose
    ]


def _stays_a_note(text: str) -> bool:
    return not (looks_like_row(text) or _key_of(text) or _is_moves(text, "lurdnsew"))


class Section(NamedTuple):
    """A board, and the lines up to the next one."""

    rows: list[Line]
    notes: list[Line]


def looks_like_row(text: str) -> bool:
    return bool(_ROW.fullmatch(text) or _SPOILT_ROW.fullmatch(text))


def sections(text: str) -> list[Section]:
    """The first has no rows: it is what stands above the first board."""
    lines = [Line(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1)]
    lines = _single_spaced(lines)
    prose = commented(lines)
    found = [Section([], [])]
    for like_rows, group in groupby(
        lines, lambda line: line.number not in prose and looks_like_row(line.text)
    ):
        block = list(group)
        first, end = _board_within([line.text for line in block]) if like_rows else (0, 0)
        found[-1].notes.extend(block[:first])
        if first < end:
            found.append(Section(block[first:end], []))
        found[-1].notes.extend(block[end:])
    for above, section in pairwise(found):
        _refuse_dropped_row(above.notes[-1:], section.rows, prose)
        _refuse_dropped_row(section.notes[:1], section.rows[::-1], prose)
    return found


def _refuse_dropped_row(beside: list[Line], rows: list[Line], prose: set[int]) -> None:
    """Refuse a line with walls in it that touches `rows[0]`, if no wall closes that side."""
    for number, text in beside:
        if number in prose or _is_comment(text.strip()) or _is_note(text.strip()):
            continue
        like_row = text.count("#") > 1 or re.search(r"#[-_ ]*[$@*.]|[$@*.][-_ ]*#|#[-_ ]{2}", text)
        if like_row and not looks_like_row(text) and _is_open_above([row.text for row in rows]):
            raise PuzzleError(
                f"{quoted(text)} looks like a row of the level, but holds more than # @ + $ * . "
                "and floor; mend it, or put a blank line between a note and the board",
                number,
            )


def _is_open_above(rows: list[str]) -> bool:
    """Whether floor leads from a pusher, a box or a goal to the first row."""
    floor = {(r, c): s for r, row in enumerate(rows) for c, s in enumerate(row) if s not in "#W"}
    reached = [cell for cell, symbol in floor.items() if symbol in "@+$*.pPbB"]
    for row, column in reached:
        around = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
        reached += [cell for cell in around if floor.pop(cell, None)]
    return any(row == 0 for row, _ in reached)


def commented(lines: list[Line]) -> set[int]:
    """The numbers of the lines from `Comment:` to `Comment-End:`, which may hold anything."""
    numbers: set[int] = set()
    opened = None
    for number, text in lines:
        if match := _COMMENT_BLOCK.fullmatch(text):
            if opened and not match[1]:
                numbers.update(range(opened, number + 1))
            opened = number if match[1] else None
    return numbers


def _single_spaced(lines: list[Line]) -> list[Line]:
    """Without the blank line that pasting may have put after every line."""
    written = [line for line in lines if line.text]
    doubled = len({line.number % 2 for line in written}) == 1
    if doubled and any(_WALLS.fullmatch(line.text) for line in written):
        return lines[(written[0].number - 1) % 2 :: 2]
    return lines


def _board_within(block: list[str]) -> tuple[int, int]:
    """The slice that is a board. A title such as `1.` or a rule of dashes may touch its walls."""
    walled = [i for i, text in enumerate(block) if "#" in text or "W" in text]
    first, end = 0, len(block)
    if walled and _WALLS.fullmatch(block[walled[0]]) and not _has_pieces(block[: walled[0]]):
        first = walled[0]
    if walled and _WALLS.fullmatch(block[walled[-1]]) and not _has_pieces(block[walled[-1] + 1 :]):
        end = walled[-1] + 1
    rows = block[first:end]
    clean = "".join(row for row in rows if _ROW.fullmatch(row))
    pieces = any(symbol in clean for symbol in "@+$*.pPbB")
    is_board = _has_pieces(rows) or (pieces and (walled or "|" in clean))
    return (first, end) if is_board else (0, 0)


def _has_pieces(rows: list[str]) -> bool:
    """Beyond doubt: the other symbols also serve as letters and ornaments."""
    return any("$" in row or "@" in row for row in rows)


def load(source: FilePath, *, grid: str | None = None) -> Collection:
    """The levels in a file, `-`, a catalogue name, or a board such as `5#|#@$.#|5#`.

    `grid` is for levels that do not name their own.
    """
    name = os.fspath(source)
    catalogue = catalogue_files("sokoban")
    text, label, literal = resolve(name, catalogue)
    if literal:
        if is_folder(name):
            read_text(name)  # says that it is a folder
        if set(name) & set("|\n") or ("$" in name and set(name) <= set("#@+$*.-_ 0123456789")):
            return read_sok(name, grid or "square")
        advice = suggestion(name, catalogue, f"the catalogue has {', '.join(catalogue)}")
        raise PuzzleError(f"there is no file or Sokoban collection {quoted(name)}; {advice}")
    grid = grid or _GRID_OF_EXTENSION.get(os.path.splitext(name)[1].lower(), "square")
    with within(label):
        return read_sok(text, grid)


def save(collection: Collection, path: FilePath, *, run_lengths: bool = False) -> None:
    """Write a SOK file."""
    text = write_sok(collection, run_lengths=run_lengths)
    write_file(path, text.encode(errors="replace"))
