"""A game's state, as one immutable value, and what each key and click does to it.

As in the editor, an event makes a new state with no I/O.
"""

from dataclasses import dataclass, field, replace
from typing import Self

from tiling.challenge.hints import Hint
from tiling.geometry.placement import Placement
from tiling.geometry.turning import Turn
from tiling.model.puzzle import Puzzle
from tiling.shapes.grid import Cell, reading_order
from tiling.terminal.play.table import GameTable, Hand, Landing, Placements, distance
from tiling.terminal.window import CURSOR_ALIASES, STEPS

ALIASES = CURSOR_ALIASES | {"enter": " ", "space": " ", "backspace": "u", "delete": "x"}
ALIASES |= {"rightclick": "r", "wheeldown": "r", "wheelup": "e", "middleclick": "f"}
MOVES: dict[str, Turn] = {"r": "turn", "e": "back", "f": "flip", "t": "tip", "a": "other"}
REFUSALS = {
    "turn": "may not be turned",
    "back": "may not be turned",
    "flip": "may not be flipped",
    "tip": "cannot be tipped",
    "other": "has no other shape",
}


@dataclass(frozen=True)
class Game:
    """The position with its history, the cursor and the hand, and what is being shown or asked."""

    table: GameTable = field(compare=False)
    position: Placements
    clues: frozenset[Placement]  # given at the start: hints spare them, and only `x` lifts them
    cursor: Cell  # always a cell of the board
    hand: Hand | None = None
    last: str = ""  # the piece last held, from which Tab goes on
    past: tuple[Placements, ...] = ()
    future: tuple[Placements, ...] = ()
    lifted: bool = False  # the last change put this piece in the hand
    dragging: bool = False  # letting the mouse button go will place the piece
    pressed: Cell | None = None  # where the button that picked the piece up went down
    counting: bool = False
    wants_hint: bool = False
    helping: bool = False
    message: str = ""
    over: bool = False

    @classmethod
    def start(cls, puzzle: Puzzle, position: Placements = ()) -> Self:
        """A game from the puzzle's givens, or from a position that includes them."""
        position = position or puzzle.givens
        table = GameTable(puzzle)
        free = table.cells.difference(table.owners(position)) or table.cells
        return cls(table, position, frozenset(position), min(free, key=reading_order))

    @property
    def solved(self) -> bool:
        return not self.table.broken_rule(self.position)

    @property
    def landing(self) -> Landing | None:
        """Where the piece in the hand would land."""
        return self.hand and self.table.landing(self.hand, self.cursor, self.position)

    @property
    def under_cursor(self) -> Placement | None:
        return self.table.owners(self.position).get(self.cursor)

    def changed(self, position: Placements) -> Self:
        """The game with an empty hand, after a change that one undo takes back."""
        if position == self.position:
            return self.emptied()
        past = (*self.past, self.position)
        return replace(self.emptied(), position=position, past=past, future=())

    def emptied(self) -> Self:
        """The game with nothing in the hand, and no hint on its way."""
        return replace(
            self, hand=None, lifted=False, dragging=False, pressed=None, wants_hint=False
        )

    def holding(self, hand: Hand) -> Self:
        return replace(self.emptied(), hand=hand, last=hand.name)

    def saying(self, message: str) -> Self:
        return replace(self, message=message)

    def undone(self) -> Self:
        if not self.past:
            return self.saying("nothing to undo")
        *past, position = self.past
        future = (*self.future, self.position)
        return replace(self.emptied(), position=position, past=tuple(past), future=future)

    def redone(self) -> Self:
        if not self.future:
            return self.saying("nothing to redo")
        *future, position = self.future
        past = (*self.past, self.position)
        return replace(self.emptied(), position=position, past=past, future=tuple(future))


def press(game: Game, key: str) -> Game:
    """The state after a key, or a button of the mouse other than the left."""
    game = game.saying("")
    if game.helping:
        return replace(game, helping=False)
    key = ALIASES.get(key, key)
    if key in STEPS:
        return replace(game, cursor=_stepped(game, STEPS[key]))
    if key in MOVES:
        return _turn(game, MOVES[key])
    match key:
        case " " if game.hand:
            return _place(game)
        case " ":
            return _lift(game) if game.under_cursor else _next_piece(game, 1)
        case "tab" | "backtab":
            return _next_piece(game, 1 if key == "tab" else -1)
        case "x" if not game.hand:
            return _lift(game, even_a_clue=True).emptied()
        case "x" | "escape" | "esc":
            return game.emptied()
        case "u":
            return game.undone()
        case "y":
            return game.redone()
        case "n":
            return game.changed(game.past[0] if game.past else game.position)
        case "i":
            return replace(game, wants_hint=True)
        case "c":
            return replace(game, counting=not game.counting)
        case "?":
            return replace(game, helping=True)
        case "q":
            return replace(game, over=True)
    return take(game, key) if len(key) == 1 and key in game.table.pieces else game


def take(game: Game, name: str) -> Game:
    """Take a piece from the tray; or from the board, if every copy lies there."""
    game = game.saying("")
    if game.hand and game.hand.name == name:
        return game
    if game.table.left(name, game.position) != 0:
        return game.holding(Hand(name, game.table.turning(name).middle(0)))
    placed = next(placement for placement in reversed(game.position) if placement.name == name)
    return _lift(replace(game.emptied(), cursor=placed.cells[len(placed.cells) // 2]))


def click(game: Game, cell: Cell | None) -> Game:
    """The left button goes down: it places the held piece, or lifts one. Off the board it drops."""
    if cell not in game.table.cells:
        return game.emptied().saying("")
    game = hover(game, cell).saying("")
    return _place(game) if game.hand else replace(_lift(game), pressed=cell)


def hover(game: Game, cell: Cell | None) -> Game:
    """The cursor follows the mouse."""
    return replace(game, cursor=cell) if cell and cell in game.table.cells else game


def drag(game: Game, cell: Cell | None) -> Game:
    """The mouse moves with the left button down."""
    moved = game.hand is not None and cell != game.pressed
    return replace(hover(game, cell), dragging=game.dragging or moved)


def release(game: Game, cell: Cell | None) -> Game:
    """A dragged piece is placed, or off the board put away. One that was clicked stays held."""
    return click(replace(game, dragging=False, pressed=None), cell) if game.dragging else game


def advised(game: Game, hint: Hint) -> Game:
    """The game with the hinted piece held over its place, or the cursor on a piece to lift."""
    game = game.emptied()
    if hint.piece:
        cell = hint.piece.cells[len(hint.piece.cells) // 2]
        game = replace(game.holding(game.table.holding(hint.piece, cell)), cursor=cell)
        because = f": {hint.reason}" if hint.reason else ""
        return game.saying(f"{hint.piece.name} goes here{because}")
    return replace(game, cursor=hint.lift[0].cells[0]) if hint.lift else game


def _stepped(game: Game, step: Cell) -> Cell:
    """The next cell that way: straight on if there is one, and otherwise the nearest."""
    axis = next(axis for axis in range(3) if step[axis])
    here = game.cursor
    row, column, layer = (at + by for at, by in zip(here, step, strict=True))
    if (row, column, layer) in game.table.cells:
        return row, column, layer
    ahead = [
        cell
        for cell in game.table.puzzle.board.cells
        if (cell[axis] - here[axis]) * step[axis] > 0 and (axis == 2 or cell[2] == here[2])
    ]
    if axis == 2:
        return min(ahead, key=lambda c: (abs(c[2] - here[2]), distance(c, here)), default=here)
    return min(
        ahead, key=lambda c: (c[1 - axis] != here[1 - axis], distance(c, here)), default=here
    )


def _next_piece(game: Game, direction: int) -> Game:
    names = list(game.table.pieces)[::direction]
    start = names.index(game.last) + 1 if game.last else 0
    for name in names[start:] + names[:start]:
        if game.table.left(name, game.position) != 0:
            return take(game, name)
    return game.saying("the tray is empty")


def _turn(game: Game, move: Turn) -> Game:
    if not game.hand and not (game := _lift(game)).hand:
        return game.saying(game.message or "take a piece first: tab, or a click")
    name, grip = game.hand
    turning = game.table.turning(name)
    if move not in turning.moves:
        return game.saying(f"{name} {REFUSALS[move]}")
    return replace(game, hand=Hand(name, turning.after(grip, move)))


def _place(game: Game) -> Game:
    landing = game.landing
    assert landing
    if landing.objection:
        return game.saying(landing.objection)
    position = (*game.position, landing.placement)
    if game.lifted:  # to move a piece is one change, and to put it back is none
        *past, before = game.past
        game = replace(game, position=before, past=tuple(past))
        position = before if landing.placement in before else position
    return game.changed(position)


def _lift(game: Game, even_a_clue: bool = False) -> Game:
    if (placement := game.under_cursor) is None:
        return game
    if placement in game.table.puzzle.givens:
        return game.saying(f"{placement.name} is part of the puzzle")
    if placement in game.clues and not even_a_clue:
        return game.saying(f"{placement.name} was given; x lifts it all the same")
    game = game.changed(tuple(other for other in game.position if other != placement))
    return replace(game.holding(game.table.holding(placement, game.cursor)), lifted=True)
