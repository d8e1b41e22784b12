"""The editor's picture of the board: all of it if it fits, else the part around the cursor."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import prod

from tiling.model.grid import Cell
from tiling.render.canvas import Canvas
from tiling.render.look import TerminalCaps
from tiling.render.palette import GOLD, GREEN, RED
from tiling.render.scene import Mark, Scene, SceneBuilder
from tiling.render.text import scene_canvas
from tiling.terminal.edit.analysis import Findings
from tiling.terminal.edit.draft import CELL, GAP, Draft
from tiling.terminal.edit.state import Editor, Frame

LARGEST = 6  # columns to a cell


@lru_cache(maxsize=1)
def stage_of(draft: Draft) -> SceneBuilder:
    """Pieces have their colours even before the board has a cell."""
    return SceneBuilder((draft if draft.cells else draft.marked((0, 0, 0), CELL)).puzzle)


def draw_board(
    editor: Editor,
    findings: Findings,
    look: TerminalCaps,
    rows: int,
    columns: int,
    before: Frame | None,
) -> tuple[Canvas, Frame] | None:
    """The picture and the window that it shows, which moves as little as it can from `before`."""
    scene = _scene(editor, findings, look)
    for size in _window_sizes(editor.frame, rows, columns):
        window = _window(editor, size, before or editor.frame)
        places = frozenset((r, c, layer) for r, c, layer in product(*_spans(window)))
        part = _cut(scene, places)
        # The smallest blocks put two cells in one character, where a click cannot tell them apart.
        for style in (look, look._replace(unicode=False)):
            canvas = scene_canvas(part, style, rows, columns, LARGEST)
            if canvas and len(set(canvas.scenes[0][2].values())) == len(places):
                return canvas, window
    return None


def _spans(frame: Frame) -> list[range]:
    return [range(low, high + 1) for low, high in zip(*frame, strict=True)]


def _window_sizes(frame: Frame, rows: int, columns: int) -> Iterable[Cell]:
    """The whole frame, then one layer of it, then less and less of that layer."""
    height, width, layers = map(len, _spans(frame))
    if layers > 1 and prod((height, width, layers)) <= rows * columns:
        yield height, width, layers
    if height <= rows and width <= columns:
        yield height, width, 1
    for spare in (0, 1, 2):
        if min(rows, columns // 2) - spare >= 3:
            yield min(height, rows - spare), min(width, columns // 2 - spare), 1


def _window(editor: Editor, size: Cell, before: Frame) -> Frame:
    def start(axis: int) -> int:
        cursor, length = editor.cursor[axis], size[axis]
        following = min(max(before.low[axis], cursor - length + 1), cursor)
        return min(max(following, editor.frame.low[axis]), editor.frame.high[axis] - length + 1)

    row, column, layer = map(start, range(3))
    return Frame(
        (row, column, layer), (row + size[0] - 1, column + size[1] - 1, layer + size[2] - 1)
    )


def _scene(editor: Editor, findings: Findings, look: TerminalCaps) -> Scene:
    """The whole draft, in its own coordinates."""
    draft = editor.draft
    marks = {}
    if findings.suggestions:
        for number, move in reversed(list(enumerate(findings.suggestions.moves, 1))):
            for cell, color in ((move.remove, RED), (move.add, GREEN)):
                if cell is not None:
                    marks[cell] = Mark(str(number), color)
    if not editor.in_pieces:
        text = draft.mark_at(editor.cursor) if look.colors else ""
        marks[editor.cursor] = Mark(text, GOLD)
    if not draft.cells:
        return Scene(draft.grid.name, (), marks=marks)
    position = stage_of(draft).position(findings.solution or draft.puzzle.givens)
    return Scene(
        draft.grid.name,
        tuple(draft.cells),
        [r._replace(cells=tuple(map(draft.from_puzzle, r.cells))) for r in position.regions],
        optional=draft.optional,
        tints={draft.from_puzzle(cell): tint for cell, tint in position.tints.items()},
        labels={cell: text for cell, text in draft.labels.items() if cell in draft.cells},
        marks=marks,
    )


def _cut(scene: Scene, places: frozenset[Cell]) -> Scene:
    """The part of a scene that lies on these places, with a dot on each one that is empty."""
    floor = places.intersection(scene.cells)
    regions = [r._replace(cells=tuple(c for c in r.cells if c in places)) for r in scene.regions]
    labels = {cell: text for cell, text in scene.labels.items() if cell in places}
    plain = places - scene.optional - labels.keys()
    return replace(
        scene,
        cells=tuple(floor),
        regions=[region for region in regions if region.cells],
        optional=places & scene.optional,
        spare=places - floor,
        tints={cell: tint for cell, tint in scene.tints.items() if cell in places},
        labels=labels,
        letters={cell: CELL if cell in floor else GAP for cell in plain},
        marks={cell: mark for cell, mark in scene.marks.items() if cell in places},
    )
