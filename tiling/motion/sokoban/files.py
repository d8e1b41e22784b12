"""Collections from files and from the catalogue, and back."""

import os

from tiling.common.errors import PuzzleError
from tiling.common.reading import FilePath, is_file, read_text, source_name
from tiling.common.text import find_name, quoted, suggestion, within
from tiling.common.writing import atomic_write
from tiling.formats.catalogue import catalogue_files
from tiling.motion.sokoban.levels import Collection
from tiling.motion.sokoban.sok import read_sok, write_sok

_GRID_OF_EXTENSION = {".hsb": "hex", ".tsb": "triangle"}


def load(source: FilePath, *, grid: str | None = None) -> Collection:
    """From a file, `-` for standard input, a catalogue name, or a board such as `5#|#@$.#|5#`.

    `grid` is for levels that do not name their own.
    """
    name = os.fspath(source)
    catalogue = catalogue_files("sokoban")
    if is_file(name) or (os.path.isdir(name) and not find_name(name, catalogue)):
        text = read_text(name)
    elif entry := find_name(name, catalogue):
        text = read_text(catalogue[entry])
    elif set(name) & set("|\n") or ("$" in name and set(name) <= set("#@+$*.-_ 0123456789")):
        return read_sok(name, grid or "square")
    else:
        advice = suggestion(name, catalogue, f"the catalogue has {', '.join(catalogue)}")
        raise PuzzleError(f"there is no file or Sokoban collection {quoted(name)}; {advice}")
    grid = grid or _GRID_OF_EXTENSION.get(os.path.splitext(name)[1].lower(), "square")
    with within(source_name(name)):
        return read_sok(text, grid)


def save(collection: Collection, path: FilePath, *, run_lengths: bool = False) -> None:
    """Write a SOK file."""
    text = write_sok(collection, run_lengths=run_lengths)
    with atomic_write(path) as stream:
        stream.write(text.encode(errors="replace"))
