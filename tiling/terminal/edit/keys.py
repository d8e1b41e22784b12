"""What each key does: a function from one editor state to the next, with no I/O."""

from collections.abc import Sequence
from dataclasses import replace

from tiling.model.grid import Cell
from tiling.terminal.edit.draft import CELL, GAP, OPTIONAL
from tiling.terminal.edit.moves import Move, after
from tiling.terminal.edit.state import Editor

ALIASES = {"h": "left", "j": "down", "k": "up", "l": "right", "enter": " ", "backspace": "u"}
ALIASES |= {"[": "pageup", "]": "pagedown", "backtab": "tab", "=": "+"}
STEPS = {
    "up": (-1, 0, 0),
    "down": (1, 0, 0),
    "left": (0, -1, 0),
    "right": (0, 1, 0),
    "pageup": (0, 0, -1),
    "pagedown": (0, 0, 1),
}
DEFAULT_NAME = "board.toml"


def press(editor: Editor, key: str, moves: Sequence[Move] = ()) -> Editor:
    """The state after a key. `moves` are the suggestions on the screen, which digits pick."""
    editor = replace(editor, message="", brush=None)
    if editor.question:
        return _answer(editor, key)
    if editor.view == "help":
        return replace(editor, view="board")
    key = ALIASES.get(key, key)
    match key:
        case "u":
            return editor.undone()
        case "y":
            return editor.redone()
        case "tab":
            return replace(editor, in_pieces=not editor.in_pieces)
        case "v":
            return replace(editor, view="board" if editor.view == "solution" else "solution")
        case "m":
            return replace(editor, view="board" if editor.view == "moves" else "moves")
        case "?":
            return replace(editor, view="help")
        case "s" | "S":
            return _save(editor, ask=key == "S")
        case "escape" if editor.view != "board" or editor.in_pieces:
            return replace(editor, view="board", in_pieces=False)
        case "q" | "escape":
            return leave(editor)
    numbered = {str(number): move for number, move in enumerate(moves, 1)}
    if editor.view == "moves" and key in numbered:
        remove, add, _ = numbered[key]
        return editor.moved_to(add or editor.cursor).edited(after(editor.draft, remove, add))
    return _in_pieces(editor, key) if editor.in_pieces else _on_board(editor, key)


def click(editor: Editor, cell: Cell) -> Editor:
    """Toggle a position, and take up the new mark as the brush."""
    if editor.question:
        return editor
    mark = CELL if editor.draft.mark_at(cell) == GAP else GAP
    editor = replace(editor.moved_to(cell), message="", brush=mark)
    return editor.edited(editor.draft.marked(cell, mark))


def drag(editor: Editor, cell: Cell) -> Editor:
    """Paint on with the brush. One undo takes back the whole stroke."""
    if editor.question or editor.brush is None:
        return editor
    return editor.moved_to(cell).amended(editor.draft.marked(cell, editor.brush))


def click_piece(editor: Editor, index: int) -> Editor:
    """Switch a piece on or off."""
    if editor.question:
        return editor
    editor = replace(editor, piece=index, message="", brush=None)
    return editor.edited(editor.draft.switched(editor.draft.pieces[index].name))


def leave(editor: Editor) -> Editor:
    """Quit, unless that would lose work: then ask."""
    return replace(editor, question="quit") if editor.unsaved else replace(editor, order="quit")


def _on_board(editor: Editor, key: str) -> Editor:
    draft, (row, column, layer) = editor.draft, editor.cursor
    if key in STEPS:
        down, right, up = STEPS[key]
        return editor.moved_to((row + down, column + right, layer + up * draft.grid.solid))
    now = draft.mark_at(editor.cursor)
    marks = {" ": CELL if now == GAP else GAP, "o": CELL if now == OPTIONAL else OPTIONAL}
    marks |= {"#": CELL, ".": GAP, "delete": GAP}
    return editor.edited(draft.marked(editor.cursor, marks[key])) if key in marks else editor


def _in_pieces(editor: Editor, key: str) -> Editor:
    draft = editor.draft
    if key in STEPS:
        return replace(editor, piece=(editor.piece + sum(STEPS[key])) % len(draft.pieces))
    if key == " ":
        return click_piece(editor, editor.piece)
    if key in ("+", "-"):
        name = draft.pieces[editor.piece].name
        return editor.edited(draft.with_copies(name, 1 if key == "+" else -1))
    return editor


def _save(editor: Editor, ask: bool) -> Editor:
    if not editor.draft.cells:
        return replace(editor, message="there is no board to save yet", leaving=False)
    if editor.path_agreed and not ask:
        return replace(editor, typed=editor.path, order="save")
    return replace(editor, question="name", typed=editor.path)


def _answer(editor: Editor, key: str) -> Editor:
    answered = replace(editor, question=None)
    match editor.question, key:
        case "name", "enter":
            return replace(answered, typed=editor.typed.strip() or DEFAULT_NAME, order="save")
        case "name", "backspace":
            return replace(editor, typed=editor.typed[:-1])
        case "name", _ if len(key) == 1 and key.isprintable():
            return replace(editor, typed=editor.typed + key)
        case "overwrite", "y" | "Y":
            return replace(answered, order="overwrite")
        case "overwrite", "n" | "N":
            return replace(editor, question="name")
        case "quit", "y" | "Y" | "s":
            return _save(replace(answered, leaving=True), ask=False)
        case "quit", "n" | "N":
            return replace(answered, order="quit")
        case _, "escape":
            return replace(answered, leaving=False)
    return editor
