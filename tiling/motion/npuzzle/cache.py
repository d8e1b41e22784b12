"""Tables kept on disk between runs. A file that is missing, damaged or another's is not used."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from tiling.common.errors import PuzzleError
from tiling.common.writing import atomic_write


def cache_folder() -> Path | None:
    """`$TILING_CACHE`, or else `tiling` in the user's cache folder."""
    if chosen := os.environ.get("TILING_CACHE"):
        return Path(chosen)
    for base in (os.environ.get("XDG_CACHE_HOME", ""), os.path.expanduser("~/.cache")):
        if os.path.isabs(base):
            return Path(base, "tiling")
    return None


def read_table(name: str, size: int) -> bytes | None:
    if folder := cache_folder():
        with suppress(OSError), open(folder / name, "rb") as file:
            table = file.read(size)
            if file.read(64) == _seal(name, table):
                return table
    return None


def write_table(name: str, table: bytes) -> None:
    """Failing to write costs only time: the table is built again on the next run."""
    if folder := cache_folder():
        with suppress(OSError, PuzzleError):
            folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(folder / name) as file:
                file.write(table)
                file.write(_seal(name, table))


def _seal(name: str, table: bytes) -> bytes:
    digest = hashlib.sha256(name.encode())
    digest.update(table)
    return digest.digest()
