"""The catalogue: the puzzles and sets of pieces that come with the package."""

import os
import re
from typing import NamedTuple

from tiling.common.inputs import record_read
from tiling.formats.toml import parse_toml

# Each kind of entry, and the folder that holds it.
FOLDERS = {
    "puzzle": "boards",
    "pieces": "pieces",
    "sliding": "boards/sliding",
    "sokoban": "boards/sokoban",
}


class Entry(NamedTuple):
    """One file of the catalogue. `kind` is `puzzle`, `pieces`, `sliding` or `sokoban`."""

    name: str
    kind: str
    title: str
    path: str


def catalogue() -> list[Entry]:
    """Every entry, kind by kind, by name."""
    return [
        Entry(name, kind, _title(path), path)
        for kind in FOLDERS
        for name, path in catalogue_files(kind).items()
    ]


def catalogue_folder(folder: str) -> str:
    """Where `boards` or `pieces` is: inside an installed package, or beside it in a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    installed = os.path.join(package, "data", folder)
    return installed if os.path.isdir(installed) else os.path.join(os.path.dirname(package), folder)


def catalogue_files(kind: str) -> dict[str, str]:
    """The path of each entry of one kind, by name."""
    folder = catalogue_folder(FOLDERS[kind])
    files = os.listdir(folder) if os.path.isdir(folder) else []
    return {
        name: os.path.join(folder, name + suffix)
        for name, suffix in sorted(map(os.path.splitext, files))
        if suffix not in ("", ".md") and name[0] not in "._"
    }


def read_entry(path: str) -> str:
    """The text of an entry. Ours are all UTF-8, so no encoding has to be detected."""
    record_read(path)
    with open(path, encoding="utf-8") as stream:
        return stream.read()


def _title(path: str) -> str:
    text = read_entry(path)
    if path.endswith(".toml"):
        return parse_toml(text).get("title", str) or ""
    match = re.search(r"(?im)^(?:collection|title): *(.+)", text)
    return match[1].strip() if match else ""
