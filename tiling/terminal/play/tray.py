"""The tray: a small picture of every piece, and how it shares the screen with the board."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tiling.render.canvas import Canvas, TerminalCaps, shortened, text_width
from tiling.render.palette import DIM, GOLD, INK, ON_TERMINAL
from tiling.render.scene import Region, Scene, SceneBuilder, named, needs_rulers
from tiling.render.text import flow_corners, scene_canvas
from tiling.terminal.play.state import Game
from tiling.terminal.play.table import GameTable, Placements
from tiling.terminal.window import CellBox, cropped, windowed

CARD = (6, 22)  # the most rows and columns of a piece's picture
GAP = 2  # columns between cards
LONGEST_NAME = 12  # columns
SIDE_WIDTHS = (24, 28, 32, 36, 42, 48, 60)  # columns, of a tray beside the board
LONGEST_RULER = 26  # cells; a larger board needs the room, and the title names the cursor's cell
COMFORTABLE = 6  # characters to a cell; once the board has so many, the tray's needs come first


class Rectangle(NamedTuple):
    """A part of the screen."""

    top: int
    left: int
    rows: int
    columns: int


class TrayLayout(NamedTuple):
    """Where the board and the tray go. A tray with too little room has several pages."""

    board: Rectangle
    tray: Rectangle
    pages: list[dict[str, Rectangle]]  # each piece's card, within the tray


@lru_cache(maxsize=1)
def scene_builder(table: GameTable) -> SceneBuilder:
    return SceneBuilder(table.puzzle)


def position_scene(table: GameTable, position: Placements) -> Scene:
    """The board with these pieces, named, and with rulers for the messages that name a cell."""
    scene = named(scene_builder(table).position(position))
    board = table.puzzle.board
    return replace(scene, rulers=max(board.extent) <= LONGEST_RULER and needs_rulers(board))


@lru_cache(maxsize=4)
def lay_out(table: GameTable, caps: TerminalCaps, room: Rectangle) -> TrayLayout | None:
    """Of the trays below and beside the board, the one that leaves both most legible."""
    top, left, rows, columns = room
    cards = {name: _card(table, caps, name, None, False) for name in table.pieces}
    splits = []
    for height in range(2, rows * 2 // 3):
        board = Rectangle(top, left, rows - height - 1, columns)
        splits.append((board, Rectangle(top + rows - height, left, height, columns)))
    for width in (width for width in SIDE_WIDTHS if width < columns * 2 // 3):
        board = Rectangle(top, left, rows, columns - width - GAP)
        splits.append((board, Rectangle(top, left + columns - width, rows, width)))

    scene = position_scene(table, ())
    bounds, cursor = CellBox.of(scene.places()), table.puzzle.board.cells[0]
    best: tuple[tuple[float, ...], TrayLayout] | None = None
    seen = set()
    for board, tray in splits:
        pages = _pages(cards, tray)
        # More room for the tray is no gain unless it saves a page.
        if pages and (kind := (board.rows == rows, len(pages))) not in seen:
            seen.add(kind)
            fit = windowed(lambda p: cropped(scene, p), bounds, cursor, None, caps, *board[2:])
            if fit:
                cell_at = fit[0].scenes[0][2]
                shown = len(set(cell_at.values()))
                size = round(len(cell_at) / shown)
                score = shown, min(size, COMFORTABLE), -len(pages), size
                if best is None or score > best[0]:
                    best = score, TrayLayout(board, tray, pages)
    return best and best[1]


def draw_tray(
    canvas: Canvas, game: Game, caps: TerminalCaps, layout: TrayLayout
) -> dict[tuple[int, int] | None, str]:
    """Draw the page of the piece last held; returns the piece that a click at each place takes."""
    pages, tray = layout.pages, layout.tray
    number = next((n for n, page in enumerate(pages) if game.last in page), 0)
    height = max(box.top + box.rows for box in pages[number].values())
    width = max(box.left + box.columns for box in pages[number].values())
    top = tray.top + (tray.rows - height) // 2 * (len(pages) == 1)
    left = tray.left + (tray.columns - width) // 2
    spots: dict[tuple[int, int] | None, str] = {}
    for name, box in pages[number].items():
        held = game.hand is not None and game.hand.name == name
        card = _card(game.table, caps, name, game.table.left(name, game.position), held)
        canvas.paste(top + box.top, left + box.left, card)
        for row in range(top + box.top, top + box.top + box.rows):
            spots.update({(row, left + box.left + x): name for x in range(box.columns)})
    if len(pages) > 1:
        row, text = tray.top + tray.rows - 1, f"more pieces ({number + 1}/{len(pages)})"
        left = tray.left + (tray.columns - len(text)) // 2
        canvas.write(row, left, text, DIM)
        following = [name for page in pages[number + 1 :] + pages[:number] for name in page]
        if name := next((n for n in following if game.table.left(n, game.position) != 0), ""):
            spots.update({(row, left + x): name for x in range(len(text))})
    return spots


def _pages(cards: dict[str, Canvas], tray: Rectangle) -> list[dict[str, Rectangle]]:
    """Empty if some card does not fit."""
    corners = flow_corners(list(cards.values()), tray.columns, GAP, leading=0)
    boxes = {
        name: Rectangle(*corner, card.rows, card.columns)
        for (name, card), corner in zip(cards.items(), corners, strict=True)
    }
    bottoms: dict[int, int] = {}  # of each line, by its top
    for box in boxes.values():
        bottoms[box.top] = max(bottoms.get(box.top, 0), box.top + box.rows)
    if max(bottoms.values()) <= tray.rows:
        return [boxes]
    rows = tray.rows - 1  # the last says that there are more
    pages: list[dict[str, Rectangle]] = [{}]
    start = 0
    for name, box in boxes.items():
        if box.rows > rows:
            return []
        if bottoms[box.top] - start > rows:
            pages.append({})
            start = box.top
        pages[-1][name] = box._replace(top=box.top - start)
    return pages


@lru_cache(maxsize=512)
def _card(table: GameTable, caps: TerminalCaps, name: str, left: int | None, held: bool) -> Canvas:
    """A piece under its name. Its size is the same whatever is left of it."""
    piece = table.pieces[name]
    scene = scene_builder(table).piece(piece)
    if left == 0:
        spent = [Region(region.cells, ON_TERMINAL.floor, ".") for region in scene.regions]
        scene = replace(scene, regions=spent, tints={})
    elif not caps.blocks:
        scene = replace(scene, regions=[region._replace(name="#") for region in scene.regions])
    picture = scene_canvas(scene, caps, *CARD, largest=2) or Canvas(0, 0)
    picture.scenes = []  # a click on it is no click on the board
    most, short = piece.count.most, shortened(name, LONGEST_NAME)
    copies = "" if most == 1 else " any" if most is None else f" x{left or 0:<{len(str(most))}}"
    caption = (f"[{short}]" if held else f" {short} ") + copies.lstrip()
    card = Canvas(picture.rows + 1, max(picture.columns, text_width(caption)))
    color, background = (INK, GOLD) if held else (DIM if left == 0 else None, None)
    card.write(0, 0, caption, color, background, bold=left != 0)
    card.paste(1, 0, picture)
    return card
