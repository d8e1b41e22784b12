"""Everything the editor remembers between two keys, as one immutable value."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from tiling.model.grid import Cell, reading_order
from tiling.terminal.edit.draft import Draft

MARGIN = 2  # empty rows and columns around the board at the start
BLANK_SIZE = 10  # rows and columns to start with when there is no board


class Frame(NamedTuple):
    """The box of positions that can be drawn on, both corners included."""

    low: Cell
    high: Cell

    @classmethod
    def around(cls, draft: Draft) -> Self:
        """The draft's cells, with room to add more."""
        if not draft.cells:
            side = BLANK_SIZE // 2 if draft.grid.solid else BLANK_SIZE
            height, width = (8, 18) if draft.grid.name == "triangle" else (side, side)
            return cls((0, 0, 0), (height - 1, width - 1, 2 if draft.grid.solid else 0))
        across = 1 if draft.grid.solid else MARGIN
        down = 1 if draft.grid.name == "triangle" else across  # its rows are tall
        rows, columns, layers = zip(*draft.cells, strict=True)
        return cls(
            (min(rows) - down, min(columns) - across, min(layers)),
            (max(rows) + down, max(columns) + across, max(layers)),
        )

    def holding(self, cell: Cell) -> Self:
        """The smallest frame that holds this one and the cell."""
        low, high = self
        return type(self)(
            (min(low[0], cell[0]), min(low[1], cell[1]), min(low[2], cell[2])),
            (max(high[0], cell[0]), max(high[1], cell[1]), max(high[2], cell[2])),
        )


@dataclass(frozen=True)
class Editor:
    """The draft with its history, the cursor, and what is being shown or asked."""

    draft: Draft
    saved: Draft  # what leaving now would not lose
    frame: Frame
    cursor: Cell
    past: tuple[Draft, ...] = ()
    future: tuple[Draft, ...] = ()
    brush: str | None = None  # the mark that dragging the mouse paints
    in_pieces: bool = False  # the keys go to the list of pieces
    piece: int = 0  # the one selected there
    view: Literal["board", "solution", "moves", "help"] = "board"
    message: str = ""

    path: str = ""  # where to save
    path_agreed: bool = False  # so that saving need not ask for a name
    written: str = ""  # the file last saved
    question: Literal["name", "overwrite", "quit"] | None = None
    typed: str = ""  # the name so far
    order: Literal["save", "overwrite", "quit"] | None = None  # for the loop to carry out
    leaving: bool = False  # quit once the save has worked

    @classmethod
    def start(cls, draft: Draft, path: str = "", path_agreed: bool = False) -> Self:
        """An editor with the cursor on the first cell."""
        cursor = min(draft.cells, key=reading_order, default=(0, 0, 0))
        return cls(draft, draft, Frame.around(draft), cursor, path=path, path_agreed=path_agreed)

    @property
    def unsaved(self) -> bool:
        return self.draft != self.saved

    def moved_to(self, cell: Cell) -> Self:
        """With the cursor there; the frame grows to follow it."""
        return replace(self, cursor=cell, frame=self.frame.holding(cell), in_pieces=False)

    def edited(self, draft: Draft) -> Self:
        """With a change that one undo takes back."""
        if draft == self.draft:
            return self
        return replace(self.amended(draft), past=(*self.past, self.draft), future=())

    def amended(self, draft: Draft) -> Self:
        """With a change that is part of the last one."""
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
