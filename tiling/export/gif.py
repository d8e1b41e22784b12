"""Animated GIFs of bounded size."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from math import dist
from operator import itemgetter
from typing import TYPE_CHECKING, TypeVar

from tiling.common.errors import PuzzleError
from tiling.common.monitor import Monitor, ProgressCallback
from tiling.common.writing import atomic_write, format_of
from tiling.render.figure import Area, Disc, Figure, framed
from tiling.render.painting import MARGIN, cell_size, scene_figure
from tiling.render.palette import WHITE
from tiling.render.scene import Scene

if TYPE_CHECKING:
    from PIL import Image

MOST_FRAMES = 600  # bounds the file's size and the time to draw it
LAST_FRAME_SECONDS = 2.5  # to see the end before the loop starts again
LONGEST_FRAME_SECONDS = 655  # a GIF holds a frame's hundredths of a second in 16 bits
_LONGEST_SIDE = 640  # pixels
_MOST_PIXELS = 120_000_000  # in all the frames, which Pillow holds in memory
_COLOR_SAMPLES = 6  # frames from which the colours are chosen

Frame = TypeVar("Frame")


def write_gif(
    scenes: Sequence[Scene],
    path: str | os.PathLike[str],
    seconds: float = 0.2,
    progress: ProgressCallback | None = None,
) -> int:
    """Save a looping animation, with `seconds` to a frame; returns the number of frames.

    A long run of scenes is thinned evenly, keeping the first and the last.
    """
    format_of(path, ["gif"])
    kept = thinned(scenes, MOST_FRAMES)
    if not kept:
        raise PuzzleError("there is nothing to draw")
    size = cell_size(kept[0], _LONGEST_SIDE, 48)
    sample = framed(scene_figure(kept[0], size), MARGIN)
    kept = thinned(kept, int(_MOST_PIXELS / (sample.width * sample.height)))
    figures = [framed(scene_figure(scene, size), MARGIN) for scene in kept]
    save_gif(figures, [seconds] * (len(kept) - 1) + [LAST_FRAME_SECONDS], path, Monitor(progress))
    return len(kept)


def save_gif(
    figures: Sequence[Figure],
    seconds: Sequence[float],
    path: str | os.PathLike[str],
    monitor: Monitor,
) -> None:
    """Save figures, each for its own time, centred on a frame that holds the largest."""
    from tiling.render.raster import Image, figure_image  # a heavy library

    # Pillow would join equal frames itself, and add up their times past the limit.
    runs = [list(run) for _, run in groupby(zip(figures, seconds, strict=True), itemgetter(0))]
    figures = [run[0][0] for run in runs]
    seconds = [min(sum(time for _, time in run), LONGEST_FRAME_SECONDS) for run in runs]
    width, height = max(f.width for f in figures), max(f.height for f in figures)

    def image(figure: Figure) -> Image.Image:
        return figure_image(
            Figure(width, height, parts=[(((width - figure.width) // 2, 0), figure)])
        )

    def frames() -> Iterable[Image.Image]:
        for index, figure in enumerate(figures):
            monitor.report(index / len(figures), 0)
            yield image(figure).quantize(palette=colors, dither=Image.Dither.NONE)

    with atomic_write(path) as stream:
        # One palette for all the frames: colours hold still, and only changes are stored.
        colors = _palette(figures, [image(figure) for figure in thinned(figures, _COLOR_SAMPLES)])
        rest = iter(frames())
        durations = [max(20, round(time * 100) * 10) for time in seconds]
        next(rest).save(
            stream, "GIF", save_all=True, append_images=rest, duration=durations, loop=0
        )


def _palette(figures: Sequence[Figure], samples: "list[Image.Image]") -> "Image.Image":
    """The shapes' own colours exactly, and then the blends that are common at their edges."""
    from tiling.render.raster import Image  # a heavy library

    fills = (
        shape.fill
        for figure in figures
        for _, shape in figure.flattened()
        if isinstance(shape, Area | Disc)
    )
    exact = [WHITE, *(color for color, _ in Counter(filter(None, fills)).most_common(128))]
    width, height = samples[0].size
    strip = Image.new("RGB", (width, height * len(samples)))
    for index, sample in enumerate(samples):
        strip.paste(sample, (0, index * height))
    levels = strip.quantize(255 - len(exact), Image.Quantize.FASTOCTREE).getpalette() or []
    blends = zip(levels[::3], levels[1::3], levels[2::3], strict=True)
    # Pillow matches colours only roughly, so a blend must not be mistaken for an exact one.
    apart = [blend for blend in blends if min(dist(blend, color) for color in exact) > 10]
    palette = Image.new("P", (1, 1))
    palette.putpalette([level for color in [*exact, *apart][:255] for level in color])
    return palette


def thinned(frames: Sequence[Frame], most: int) -> list[Frame]:
    """At most that many frames, evenly spaced, with the first and the last."""
    count = min(len(frames), max(most, 2))
    return [frames[index * (len(frames) - 1) // max(count - 1, 1)] for index in range(count)]
