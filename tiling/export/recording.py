"""A search as an animated GIF."""

import os
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module

from tiling.common.errors import PuzzleError, check_kind
from tiling.common.monitor import Monitor, ProgressCallback
from tiling.common.settings import parse_size
from tiling.common.writing import check_writable, format_of
from tiling.cover.problem import encode
from tiling.export.commentary import FOLLOWABLE, commentary, describe_engine, marked_scene
from tiling.export.gif import LAST_FRAME_SECONDS, MOST_FRAMES, save_gif
from tiling.model.puzzle import Puzzle
from tiling.render.figure import Area, Figure, Text, column_of, framed, row_of, text_length, wrapped
from tiling.render.painting import MARGIN, cell_size, scene_figure
from tiling.render.palette import DIM, GREEN, INK, ON_PAPER
from tiling.render.scene import Scene, SceneBuilder
from tiling.render.sheet import position_figure
from tiling.search.count import Count
from tiling.search.trace import Pacer, SearchTrace, Snapshot

FRAMES = 120
_FRAME = 0.1  # seconds on show
_SLOW_FRAME = 0.35  # of the single steps with which a recording begins
_SLOW_SHARE = 0.25  # of its frames
_FASTEST = 3_000_000  # steps to a frame, which a recording reaches at its end
_MOST_SEARCHING = 0.4  # seconds for one frame
_SIDE = 230  # pixels, of the panel beside the board
_MOST_SHAPES = 40  # in the tray


def record(
    puzzle: Puzzle,
    path: str | os.PathLike[str],
    *,
    engine: str = "dlx",
    speed: float | None = None,
    frames: int = FRAMES,
    memory: int | str = "1G",
    progress: ProgressCallback | None = None,
) -> Count:
    """Save the search as a GIF of at most `frames` frames; returns the count that it reached.

    `speed` is in steps a second. Without it the search starts step by step and then gathers pace.
    """
    check_kind(puzzle, Puzzle)
    format_of(path, ["gif"])
    import_module("tiling.render.raster")  # without Pillow, say so before the search
    if not 2 <= frames <= MOST_FRAMES:
        raise PuzzleError(f"a recording has 2 to {MOST_FRAMES} frames, not {frames}")
    if speed is not None and not speed >= 1:
        raise PuzzleError(f"a speed is 1 or more steps a second, not {speed}")
    check_writable(path)
    started = time.perf_counter()
    pacer = Pacer(SearchTrace(puzzle, engine, parse_size(memory)))
    composer = FrameComposer(puzzle, pacer.trace)
    figures: list[Figure] = []
    durations, monitor = [], Monitor(progress)
    for steps, seconds in _schedule(speed, frames):
        if figures:
            pacer.run(_MOST_SEARCHING, steps)
        figures.append(composer.frame(pacer.view, explained=steps <= FOLLOWABLE * seconds))
        durations.append(seconds)
        monitor.report(len(figures) / frames / 2, pacer.view.solutions)
        if pacer.view.finished:
            break
    view, searching = pacer.view, time.perf_counter() - started
    save_gif(figures, [*durations[:-1], LAST_FRAME_SECONDS], path, monitor.phase(0.5, 1))
    reason = encode(puzzle).reason if view.finished and not view.solutions else None
    return Count(view.solutions, view.finished, pacer.trace.engine, 1, searching, reason=reason)


def _schedule(speed: float | None, frames: int) -> Iterator[tuple[float, float]]:
    """For each frame, the steps that lead to it and the seconds that it is on show."""
    slow = int(frames * _SLOW_SHARE)
    for frame in range(frames):
        if speed == float("inf"):
            yield speed, _FRAME
        elif speed:
            steps = max(1, round(speed * _FRAME))
            yield steps, steps / speed
        elif frame < slow:
            yield 1, _SLOW_FRAME
        else:
            yield round(_FASTEST ** ((frame - slow) / (frames - slow - 1))), _FRAME


class FrameComposer:
    """Composes frames: the board, and beside it the count, the latest solution and the tray."""

    def __init__(self, puzzle: Puzzle, trace: SearchTrace) -> None:
        self._builder, self._trace = SceneBuilder(puzzle), trace
        self._bare = self._builder.position(())
        self._size = cell_size(self._bare, 440, 36)
        self._small = cell_size(self._bare, _SIDE * 0.48, self._size / 2)
        self._pieces = puzzle.pieces if len(puzzle.pieces) <= _MOST_SHAPES else ()

    def frame(self, view: Snapshot, explained: bool) -> Figure:
        builder, latest = self._builder, self._trace.latest()
        if view.finished and latest:
            view = view._replace(placements=latest.placements)
        scene = marked_scene(builder, view) if explained else builder.position(view.placements)
        solution = builder.position(latest.placements) if latest else self._bare
        side = column_of([self._counters(view, solution), self._tray(view)], 18, align=0)
        body = row_of([position_figure(scene, self._size), side], gap=26)
        sentence, color = commentary(builder, view, self._trace.engine)
        if not (explained or view.finished):
            sentence, color = describe_engine(self._trace.engine)[1], DIM
        size = min(14, body.width / text_length(sentence, 1))
        line = Figure(body.width, 18, [Text((body.width / 2, 9), sentence, size, color or INK)])
        return framed(column_of([body, _bar(body.width, view.fraction), line], 12), MARGIN)

    def _counters(self, view: Snapshot, solution: Scene) -> Figure:
        small = scene_figure(replace(solution, numbered=False), self._small)
        count, left = f"{view.solutions:,}", _SIDE * 0.54
        size = min(28, (_SIDE - left) / text_length(count, 1.05))
        lines = (
            (14, count, size, INK),
            (38, "solution" + "s" * (view.solutions != 1), 12, DIM),
            (68, f"{view.nodes:,}", 14, INK),
            (85, "node" + "s" * (view.nodes != 1), 12, DIM),
        )
        texts = [
            Text((left, y), text, s, color, color == INK, False) for y, text, s, color in lines
        ]
        return Figure(_SIDE, max(small.height, 94), [*texts], [((0, 0), small)])

    def _tray(self, view: Snapshot) -> Figure:
        used = Counter(name for name, _ in view.placements)
        cards = []
        for piece in self._pieces:
            scene = replace(self._builder.piece(piece), caption="")
            if used[piece.name] == piece.count.most:
                scene = Scene(scene.grid, piece.cells, optional=set(piece.cells), spare=scene.spare)
            cards.append(
                scene_figure(scene, cell_size(scene, _SIDE, 17 if len(self._pieces) <= 12 else 9))
            )
        return wrapped(cards, _SIDE, gap=10, align=0) if cards else Figure(0, 0)


def _bar(width: float, fraction: float) -> Figure:
    def box(length: float) -> list[list[tuple[float, float]]]:
        return [[(0, 0), (length, 0), (length, 5), (0, 5)]]

    track, done = Area(box(width), 2, ON_PAPER.floor), Area(box(width * fraction), 2, GREEN)
    return Figure(width, 5, [track, done] if width * fraction >= 1 else [track])
