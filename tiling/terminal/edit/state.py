"""The editor's state, as one immutable value, and what each key and click does to it.

An event makes a new state with no I/O, so the editor can be tested without a terminal.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from tiling.shapes.grid import Cell, reading_order
from tiling.terminal.edit.draft import CELL, GAP, OPTIONAL, Draft
from tiling.terminal.edit.moves import CellMove, after
from tiling.terminal.window import CURSOR_ALIASES, STEPS, CellBox

MARGIN = 2  # empty rows and columns around the board at the start
BLANK_SIZE = 10  # rows and columns to start with when there is no board
ALIASES = CURSOR_ALIASES | {"enter": " ", "backspace": "u", "backtab": "tab", "=": "+"}
DEFAULT_NAME = "board.toml"


@dataclass(frozen=True)
class Editor:
    """The draft with its history, the cursor, and what is being shown or asked."""

    draft: Draft
    saved: Draft  # what leaving now would not lose
    bounds: CellBox  # what can be drawn on
    cursor: Cell
    past: tuple[Draft, ...] = ()
    future: tuple[Draft, ...] = ()
    brush: str | None = None  # the mark that dragging the mouse paints
    in_pieces: bool = False  # the keys go to the list of pieces
    piece: int = 0  # the one selected there
    view: Literal["board", "solution", "moves", "help"] = "board"
    message: str = ""

    source: str = ""  # the file that was opened, if saving may update it
    path: str = ""  # where to save
    path_agreed: bool = False  # so that saving need not ask for a name
    written: str = ""  # the file last saved
    question: Literal["name", "overwrite", "quit"] | None = None
    typed: str = ""  # the name so far
    request: Literal["save", "overwrite", "quit"] | None = None  # for the loop to carry out
    leaving: bool = False  # quit once the save has worked

    @classmethod
    def start(cls, draft: Draft, path: str = "", path_agreed: bool = False) -> Self:
        """An editor with the cursor on the first cell."""
        cursor = min(draft.cells, key=reading_order, default=(0, 0, 0))
        return cls(draft, draft, _frame(draft), cursor, path=path, path_agreed=path_agreed)

    @property
    def unsaved(self) -> bool:
        return self.draft != self.saved

    def moved_to(self, cell: Cell) -> Self:
        """The editor with its cursor on a cell; the frame grows to follow it."""
        return replace(self, cursor=cell, bounds=self.bounds.holding(cell), in_pieces=False)

    def edited(self, draft: Draft) -> Self:
        """The editor after a change that one undo takes back."""
        if draft == self.draft:
            return self
        return replace(self.amended(draft), past=(*self.past, self.draft), future=())

    def amended(self, draft: Draft) -> Self:
        """The editor after a change that is part of the last one."""
        lifted = [given.name for given in self.draft.givens if given not in draft.givens]
        message = f"lifted the given {', '.join(lifted)}" if lifted else self.message
        view = "board" if self.view == "moves" else self.view
        return replace(self, draft=draft, view=view, message=message)

    def undone(self) -> Self:
        if not self.past:
            return replace(self, message="nothing to undo")
        *past, draft = self.past
        return replace(self, draft=draft, past=tuple(past), future=(*self.future, self.draft))

    def redone(self) -> Self:
        if not self.future:
            return replace(self, message="nothing to redo")
        *future, draft = self.future
        return replace(self, draft=draft, past=(*self.past, self.draft), future=tuple(future))


def _frame(draft: Draft) -> CellBox:
    """The draft's cells, with room to add more."""
    if not draft.cells:
        side = BLANK_SIZE // 2 if draft.grid.solid else BLANK_SIZE
        height, width = (8, 18) if draft.grid.alternating else (side, side)
        return CellBox((0, 0, 0), (height - 1, width - 1, 2 if draft.grid.solid else 0))
    across = 1 if draft.grid.solid else MARGIN
    down = 1 if draft.grid.alternating else across  # its rows are tall
    rows, columns, layers = zip(*draft.cells, strict=True)
    return CellBox(
        (min(rows) - down, min(columns) - across, min(layers)),
        (max(rows) + down, max(columns) + across, max(layers)),
    )


def press(editor: Editor, key: str, moves: Sequence[CellMove] = ()) -> Editor:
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
    return replace(editor, question="quit") if editor.unsaved else replace(editor, request="quit")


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
        return replace(editor, typed=editor.path, request="save")
    return replace(editor, question="name", typed=editor.path)


def _answer(editor: Editor, key: str) -> Editor:
    answered = replace(editor, question=None)
    match editor.question, key:
        case "name", "enter":
            return replace(answered, typed=editor.typed.strip() or DEFAULT_NAME, request="save")
        case "name", "backspace":
            return replace(editor, typed=editor.typed[:-1])
        case "name", _ if len(key) == 1 and key.isprintable():
            return replace(editor, typed=editor.typed + key)
        case "overwrite", "y" | "Y":
            return replace(answered, request="overwrite")
        case "overwrite", "n" | "N":
            return replace(editor, question="name")
        case "quit", "y" | "Y" | "s":
            return _save(replace(answered, leaving=True), ask=False)
        case "quit", "n" | "N":
            return replace(answered, request="quit")
        case _, "escape":
            return replace(answered, leaving=False)
    return editor
