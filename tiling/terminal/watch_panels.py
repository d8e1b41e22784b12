"""The tray of pieces and the large digits of the watch screen."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from tiling.model.colors import RGB
from tiling.model.grid import Cell
from tiling.model.piece import Piece
from tiling.model.puzzle import Placement
from tiling.render.canvas import Canvas, clipped, text_width
from tiling.render.look import Look
from tiling.render.palette import DIM, ON_TERMINAL, ink_on
from tiling.render.scene import Mark, Region
from tiling.render.staging import Stage
from tiling.render.text import ENDLESS, flow_corners, scene_canvas

NAMES_ONLY = 0  # the scale of a tray that has no room for shapes

_DIGITS = (
    "█▀█ ▀█  ▀▀█ ▀▀█ █ █ █▀▀ █▀▀ ▀▀█ █▀█ █▀█ ",
    "█ █  █  █▀▀  ▀█ ▀▀█ ▀▀█ █▀█   █ █▀█ ▀▀█ ",
    "▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀ ",
)
_COMMA = ("  ", "  ", "█ ")


def large_number(number: int, columns: int) -> list[str] | None:
    """Three lines of block digits, with commas if there is room; None if it cannot fit."""
    for text in (f"{number:,}", str(number)):
        lines = [
            "".join(comma if c == "," else digits[4 * int(c) :][:4] for c in text)[:-1]
            for digits, comma in zip(_DIGITS, _COMMA, strict=True)
        ]
        if len(lines[0]) <= columns:
            return lines
    return None


class Tray:
    """Every piece keeps its place, and leaves a shadow there while it is on the board."""

    def __init__(self, stage: Stage, look: Look, scale: int) -> None:
        self._stage, self._look, self._scale = stage, look, scale
        cards = {p.name: self._card(p, stage.colors[p.name]) for p in stage.puzzle.pieces}
        self._pieces = sorted(stage.puzzle.pieces, key=lambda piece: -cards[piece.name].rows)
        self._cards = [cards[piece.name] for piece in self._pieces]
        self._shadows: dict[str, Canvas] = {}

    def size(self, columns: int) -> tuple[int, int]:
        """The rows and columns that it takes when wrapped at that width."""
        placed = list(zip(self._corners(columns), self._cards, strict=True))
        return (
            max(row + card.rows for (row, _), card in placed),
            max(column + card.columns for (_, column), card in placed),
        )

    def draw(
        self,
        canvas: Canvas,
        top: int,
        left: int,
        columns: int,
        placements: Iterable[Placement],
        marks: Mapping[Cell | str, Mark],
    ) -> None:
        """Show what is left once these pieces are on the board, with any marks on pieces."""
        used = Counter(name for name, _ in placements)
        slots = zip(self._pieces, self._cards, self._corners(columns), strict=True)
        for piece, card, (row, column) in slots:
            if used[piece.name] == piece.count.most:
                card = self._shadow(piece)
            elif mark := marks.get(piece.name):
                card = self._card(piece, mark.color, mark.text)
            canvas.paste(top + row, left + column, card)
            if note := self._copies_left(piece, used[piece.name]):
                start = card.columns - len(self._copies_left(piece, 0))
                canvas.write(top + row, left + column + start, note, DIM)

    def _corners(self, columns: int) -> list[tuple[int, int]]:
        shapes = self._scale != NAMES_ONLY
        layered = not all(piece.flat for piece in self._pieces)
        return flow_corners(
            self._cards, columns, (4 if layered else 2) if shapes else 1, int(shapes)
        )

    def _copies_left(self, piece: Piece, used: int) -> str:
        if (most := piece.count.most) is None:
            return self._look.pick(" ×∞", " any")
        return f" {self._look.pick('×', 'x')}{most - used}" if most > max(used, 1) else ""

    def _shadow(self, piece: Piece) -> Canvas:
        if piece.name not in self._shadows:
            visible = self._look.colors > 16
            shadow = self._card(piece, ON_TERMINAL.optional, " ") if visible else Canvas(0, 0)
            self._shadows[piece.name] = shadow
        return self._shadows[piece.name]

    def _card(self, piece: Piece, color: RGB, text: str = "") -> Canvas:
        """The piece in that colour, with `text` in place of its name."""
        if self._scale == NAMES_ONLY:
            name = clipped(piece.name, 8)
            drawing = Canvas(1, text_width(name))
            drawing.write(0, 0, text.ljust(drawing.columns) if text else name, ink_on(color), color)
        else:
            scene = self._stage.piece(piece)
            name = text or piece.name
            label = name * (self._look.blocks and text_width(name) <= 2)
            region = Region(piece.cells, color, name if text_width(name) == 1 else "#", label)
            scene = replace(scene, regions=[region], tints={} if text else scene.tints)
            drawing = scene_canvas(scene, self._look, ENDLESS, ENDLESS, self._scale) or Canvas(0, 0)
        card = Canvas(drawing.rows, drawing.columns + len(self._copies_left(piece, 0)))
        card.paste(0, 0, drawing)
        card.scenes.clear()
        return card
