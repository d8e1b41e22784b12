"""Additive pattern databases (Korf and Felner) for a board whose blank ends up last.

The tiles are split into patterns. A pattern's table holds, for every way its tiles can lie, the
fewest moves of those tiles alone that bring them home. No move is counted in two tables, so the
sum never overstates the moves left. Tables are kept on disk between runs.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from math import perm
from pathlib import Path
from typing import NamedTuple

from tiling import core
from tiling.common.errors import PuzzleError
from tiling.common.monitor import Monitor
from tiling.common.writing import write_file
from tiling.core import ffi, lib

SMALL_BOARD = 9  # cells; such a board's tables take less time to build than to read


class Databases(NamedTuple):
    tables: tuple[bytes, ...]
    views: bytes  # as core/npuzzle.c reads them


_loaded: dict[tuple[int, int], Databases] = {}


def patterns_for(rows: int, columns: int) -> list[bytes]:
    """The home cells of each pattern. Tiles close together get in each other's way most."""
    if (rows, columns) == (4, 4):
        return [bytes([0, 4, 5, 8, 9, 12]), bytes([6, 7, 10, 11, 13, 14]), bytes([1, 2, 3])]
    homes = list(range(rows * columns - 1))
    if columns > rows:
        homes.sort(key=lambda cell: cell % columns)
    size = 4 if rows * columns <= SMALL_BOARD else 6
    return [bytes(homes[first : first + size]) for first in range(0, len(homes), size)]


def databases(rows: int, columns: int, monitor: Monitor) -> Databases:
    """A size's tables: from memory, from the cache, or built with reports to `monitor`."""
    if (rows, columns) not in _loaded:
        patterns = patterns_for(rows, columns)
        sizes = [perm(rows * columns, len(homes)) for homes in patterns]
        tables: list[bytes] = []

        def on_entries(filled: int) -> None:
            monitor.report((sum(sizes[: len(tables)]) + filled) / sum(sizes), 0)

        for homes in patterns:
            tables.append(_table(rows, columns, homes, on_entries))
        _loaded[rows, columns] = Databases(tuple(tables), _views(rows, columns, patterns))
    return _loaded[rows, columns]


def are_cached(rows: int, columns: int) -> bool:
    """Whether the files are there, sound or not."""
    names = [_file_name(rows, columns, homes) for homes in patterns_for(rows, columns)]
    folder = cache_folder()
    return folder is not None and all(os.path.exists(folder / name) for name in names)


def _file_name(rows: int, columns: int, homes: bytes) -> str:
    return f"patterns-v1-{rows}x{columns}-{homes.hex()}.bin"


def _table(rows: int, columns: int, homes: bytes, on_entries: Callable[[int], None]) -> bytes:
    if rows * columns <= SMALL_BOARD:
        return build_pattern(rows, columns, homes, on_entries)
    name = _file_name(rows, columns, homes)
    if (table := read_table(name, 16 ** len(homes))) is None:
        table = build_pattern(rows, columns, homes, on_entries)
        write_table(name, table)
    return table


def build_pattern(
    rows: int, columns: int, homes: bytes, on_entries: Callable[[int], None]
) -> bytes:
    if core.available():
        table = ffi.new("uint8_t[]", 16 ** len(homes))
        arguments = rows, columns, homes, len(homes), table
        core.allocated(core.reporting(lib.build_pattern, on_entries, *arguments))
        return bytes(ffi.buffer(table))
    from tiling.motion.npuzzle import plain_patterns  # a heavy library

    return plain_patterns.build_pattern(rows, columns, homes, on_entries)


def _views(rows: int, columns: int, patterns: list[bytes]) -> bytes:
    """The board as it is and mirrored in its diagonal; as it is twice, unless it is square."""
    plain = range(rows * columns)
    mirrored = [cell % columns * columns + cell // columns for cell in plain]
    pattern_of = {home: number for number, homes in enumerate(patterns) for home in homes}
    shift_of = {home: 4 * place for homes in patterns for place, home in enumerate(homes)}
    views = b""
    for image in (plain, mirrored if rows == columns else plain):
        homes = image[:-1]  # of tiles 1, 2, ...; the blank is in no pattern
        views += bytes([*image, 0, *map(pattern_of.__getitem__, homes)])
        views += bytes([0, *map(shift_of.__getitem__, homes)])
    return views


def cache_folder() -> Path | None:
    """`$TILING_CACHE`, or else `tiling` in the user's cache folder."""
    if chosen := os.environ.get("TILING_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path  # start-up: only large boards have a cache

    with suppress(RuntimeError):  # a user may have no home
        return user_cache_path("tiling", appauthor=False)
    return None


def read_table(name: str, size: int) -> bytes | None:
    """None for a file that is missing, damaged or another table's."""
    if folder := cache_folder():
        with suppress(OSError), open(folder / name, "rb") as file:
            table = file.read(size)
            if file.read(64) == _checksum(name, table):
                return table
    return None


def write_table(name: str, table: bytes) -> None:
    """Failing to write costs only time: the table is built again on the next run."""
    if folder := cache_folder():
        with suppress(OSError, PuzzleError):
            folder.mkdir(parents=True, exist_ok=True)
            write_file(folder / name, table + _checksum(name, table))


def _checksum(name: str, table: bytes) -> bytes:
    digest = hashlib.sha256(name.encode())
    digest.update(table)
    return digest.digest()
