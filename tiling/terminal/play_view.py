"""The page that playing and replaying share: a title, the board, two lines of text and the keys."""

from collections.abc import Sequence
from typing import TypeVar

from tiling.model.colors import RGB
from tiling.model.grid import Cell
from tiling.motion.game import Game
from tiling.render.canvas import Canvas
from tiling.render.text import ENDLESS, scene_canvas
from tiling.terminal.screen import Screen, write_keys

State = TypeVar("State")
Keys = Sequence[tuple[str, str]]

QUIT_KEYS = ("q", "escape")
_WIDEST_CELL = 10  # columns


def show_state(
    screen: Screen,
    game: Game[State],
    state: State,
    status: str,
    message: tuple[str, RGB | None],
    key_lines: Sequence[Keys],
) -> None:
    canvas = screen.canvas()
    room = screen.rows - 3 - len(key_lines)
    board = _board(screen, game, state, room)
    if board is None:
        screen.too_small()
        return
    top = 1 + (room - board.rows) // 2
    canvas.centre(0, game.title, bold=True)
    canvas.paste(top, (screen.columns - board.columns) // 2, board)
    canvas.centre(room + 1, status)
    canvas.centre(room + 2, *message, bold=True)
    for row, keys in enumerate(key_lines, room + 3):
        write_keys(canvas, row, keys)
    screen.show(canvas)


def _board(screen: Screen, game: Game[State], state: State, rows: int) -> Canvas | None:
    """The whole board if it fits, or else the part round the game's focus."""
    if rows < 3 or screen.columns < 20:
        return None
    scene = game.scene(state)
    if whole := scene_canvas(scene, screen.look, rows, screen.columns, _WIDEST_CELL):
        return whole
    if (focus := game.focus(state)) is None:
        return None
    smallest = scene_canvas(scene, screen.look, ENDLESS, ENDLESS, 1)
    return smallest and _window(smallest, focus, rows, screen.columns)


def _window(board: Canvas, focus: Cell, rows: int, columns: int) -> Canvas:
    window = Canvas(min(rows, board.rows), min(columns, board.columns))
    top, left, cells = board.scenes[0]
    row, column = next(place for place, cell in cells.items() if cell == focus)
    window.paste(
        -_scrolled(top + row, window.rows, board.rows),
        -_scrolled(left + column, window.columns, board.columns),
        board,
    )
    return window


def _scrolled(focus: int, shown: int, whole: int) -> int:
    """Where the window starts. It moves by a third of its size at a time, so as not to jitter."""
    jump = max(shown // 3, 1)
    return max(0, min((focus // jump - 1) * jump, whole - shown))
