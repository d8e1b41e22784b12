"""What a loader's argument stands for: a file, a catalogue name or the puzzle itself."""

from collections.abc import Mapping
from typing import NamedTuple

from tiling.common.reading import FilePath, is_file, read_text, source_name
from tiling.common.text import find_name, quoted
from tiling.formats.catalogue import read_entry


class SourceText(NamedTuple):
    text: str
    name: str  # what a message calls it
    literal: bool = False  # the argument itself; the loader judges whether it is a puzzle


def resolve(source: FilePath, catalogue: Mapping[str, str]) -> SourceText:
    """A file wins over an entry of `catalogue`, which holds paths by name."""
    if not isinstance(source, str) or is_file(source):
        return SourceText(read_text(source), source_name(source))
    if entry := find_name(source.strip(), catalogue):
        return SourceText(read_entry(catalogue[entry]), source)
    return SourceText(source, "the text" if "\n" in source else quoted(source), literal=True)
