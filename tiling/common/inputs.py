"""The files that a command reads, which it must not overwrite.

Reading and writing report here, in either order. Files are compared by device and inode, so the
spelling of a path, a link or a redirection of standard input makes no difference.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import NamedTuple

from tiling.common.errors import PuzzleError

FilePath = str | os.PathLike[str]
FileId = tuple[int, int]


class _Files(NamedTuple):
    read: set[FileId]
    written: dict[FileId, str]  # with the name that it was given
    updated: FileId | None = None


_files: ContextVar[_Files | None] = ContextVar("files of the command", default=None)


def _id_of(file: FilePath | int) -> FileId | None:
    """None unless it is a regular file."""
    with suppress(OSError, ValueError):
        if stat.S_ISREG((status := os.stat(file)).st_mode):
            return status.st_dev, status.st_ino
    return None


def is_same_file(one: FilePath | None, other: FilePath | None) -> bool:
    """Whether two paths lead to one regular file."""
    return bool(one and other and _id_of(one) and _id_of(one) == _id_of(other))


@contextmanager
def _using(files: _Files | None) -> Iterator[None]:
    token = _files.set(files)
    try:
        yield
    finally:
        _files.reset(token)


@contextmanager
def protected() -> Iterator[None]:
    """A block in which no file may be both read and written."""
    with _using(_Files(set(), {})):
        yield


@contextmanager
def updating(path: FilePath | None) -> Iterator[None]:
    """A block in which reading this file does not protect it, since it is to be updated."""
    files = _files.get()
    with _using(files and files._replace(updated=_id_of(path) if path else None)):
        yield


def record_read(file: FilePath | int) -> None:
    """Refuse to read a path or a descriptor whose file is an output."""
    if (files := _files.get()) and (found := _id_of(file)) and found != files.updated:
        files.read.add(found)
        _check(files, found)


def record_write(path: FilePath) -> None:
    """Refuse to write a file that is an input."""
    if (files := _files.get()) and (found := _id_of(path)):
        files.written[found] = os.fspath(path)
        _check(files, found)


def _check(files: _Files, file: FileId) -> None:
    if file in files.read and (name := files.written.pop(file, None)):
        raise PuzzleError(f"{name} is an input too, and would be lost; write to another file")
