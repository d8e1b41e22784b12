"""Files that appear whole or not at all."""

import errno
import os
import stat
import time
from binascii import crc32
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tiling.common.errors import PuzzleError
from tiling.common.inputs import record_write
from tiling.common.text import listing

_DRAFT = "{}.part"  # ends the name of the temporary file beside a target, with random digits
_LONGEST_STEM = 50  # characters of the target's name; at 4 bytes each, within a file system's 255
# Windows replaces no file that another program has open. A virus scanner holds it for a moment; a
# program that polls it holds it most of the time, so it takes many tries to find a gap.
_RETRIES = 500 if os.name == "nt" else 0
_PAUSE_SECONDS = 0.01


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` once the block has ended without error."""
    record_write(path)
    with _explained(path):
        if _is_special(path):  # a pipe or a device cannot be replaced
            with open(path, "wb") as stream:
                yield stream
        else:
            with _replacing(Path(os.path.realpath(path))) as stream:
                yield stream


def write_file(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write a file whole or not at all. Text is UTF-8."""
    with atomic_write(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def format_of(path: str | os.PathLike[str], formats: Sequence[str]) -> str:
    """The one of these formats that a file's extension asks for."""
    extension = os.path.splitext(path)[1].lower().removeprefix(".")
    if extension not in formats:
        endings = listing([f".{name}" for name in formats], "or")
        raise PuzzleError(f"cannot write {os.fspath(path)}: the name must end in {endings}")
    return extension


def checked_format(path: str | os.PathLike[str] | None, formats: Sequence[str]) -> str | None:
    """The format of a file, once it is known that it can be written; None for no file."""
    if path is None:
        return None
    format = format_of(path, formats)
    check_writable(path)
    return format


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise now what `atomic_write` would raise after a long search. Nothing is left behind."""
    record_write(path)
    with _explained(path):
        if not _is_special(path):
            (draft := _draft_of(Path(os.path.realpath(path)))).touch(exist_ok=False)
            draft.unlink()


def _is_special(path: str | os.PathLike[str]) -> bool:
    if os.path.isdir(os.path.realpath(path)):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    return os.path.exists(path) and not os.path.isfile(path)


def beside(target: Path, ending: str) -> Path:
    """A hidden file that belongs to this target and to no other, however long their names."""
    stem = target.name
    if len(stem) >= _LONGEST_STEM:
        checksum = f"~{crc32(os.fsencode(stem)):08x}"
        stem = stem[: _LONGEST_STEM - len(checksum)] + checksum
    return target.with_name(f".{stem}.{ending}")


def remove_drafts(target: Path) -> None:
    """Clear away what killed writers of a file left. Only for a caller that knows none is alive."""
    import glob  # start-up: only a checkpoint needs it

    pattern = glob.escape(beside(target, "").name) + _DRAFT.format("[0-9a-f]" * 8)
    for draft in target.parent.glob(pattern):
        with suppress(OSError):
            draft.unlink()


def _draft_of(target: Path) -> Path:
    return beside(target, _DRAFT.format(os.urandom(4).hex()))


@contextmanager
def _explained(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PuzzleError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    draft = _draft_of(target)
    try:
        with open(draft, "xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if os.name == "posix":  # on Windows a mode is only a ban on replacing the file
            with suppress(FileNotFoundError):
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
        _rename(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _rename(draft: Path, target: Path) -> None:
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(_PAUSE_SECONDS)
    return os.replace(draft, target)
