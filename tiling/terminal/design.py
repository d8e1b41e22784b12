"""Shows the best design so far while the search goes on."""

import time
from typing import Self

from tiling.common.text import plural
from tiling.design.results import Design, DesignProgress
from tiling.render.palette import DIM, GREEN
from tiling.render.scene import board_scene
from tiling.render.text import scene_canvas
from tiling.terminal.screen import Screen, write_keys

REDRAW_SECONDS = 0.1
BAR_WIDTH = 30  # columns
TEXT_ROWS = 7  # around the board


class LiveDesign:
    """A progress callback. It takes the screen at its first call, so bad input never flashes it."""

    def __init__(self, heading: str, wanted: int) -> None:
        self._heading, self._wanted = heading, wanted
        self._screen: Screen | None = None
        self._started = self._next_draw = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._screen:
            self._screen.__exit__()

    def __call__(self, progress: DesignProgress) -> None:
        if (now := time.monotonic()) < self._next_draw:
            return
        self._next_draw = now + REDRAW_SECONDS
        if self._screen is None:
            self._screen = Screen().__enter__()
        while event := self._screen.read(0):
            if event.key in ("q", "Q", "escape"):
                raise KeyboardInterrupt
        self._draw(self._screen, progress, now - self._started)

    def _draw(self, screen: Screen, progress: DesignProgress, elapsed: float) -> None:
        canvas, room = screen.canvas(), screen.rows - TEXT_ROWS
        if room < 1:
            screen.too_small()
            return
        canvas.centre(0, self._heading, bold=True)
        best: Design | None = progress.boards[0] if progress.boards else None
        if best:
            scene = board_scene(best.puzzle.board)
            if drawing := scene_canvas(scene, screen.caps, room, screen.columns, largest=4):
                left = (screen.columns - drawing.columns) // 2
                canvas.paste(2 + (room - drawing.rows) // 2, left, drawing)
            else:
                canvas.centre(2 + room // 2, "(enlarge the terminal to see the board)", DIM)
            canvas.centre(room + 3, f"Best so far: {best.summary()}", GREEN)
        else:
            canvas.centre(2 + room // 2, "Nothing found yet", DIM)
        filled = int((progress.fraction or 0) * BAR_WIDTH)
        status = f"[{('#' * filled).ljust(BAR_WIDTH, '-')}] {elapsed:.0f} s"
        if self._wanted > 1:
            status += f"  {progress.found} of {plural(self._wanted, 'design')}"
        canvas.centre(room + 4, status, DIM)
        write_keys(canvas, screen.rows - 1, [("q or Ctrl-C", "stop, and keep the best")])
        screen.show(canvas)
