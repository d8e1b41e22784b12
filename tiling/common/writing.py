"""Files that appear whole or not at all."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tiling.common.errors import PuzzleError

_DRAFT = ".{}.{}.part"  # the temporary file beside a target: its name, and random digits
_LONGEST_STEM = 50  # characters of that name; at 4 bytes each, within a file system's 255


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` once the block has ended without error."""
    with _explained(path):
        if _is_special(path):
            # A pipe or a device cannot be replaced; a folder fails here with the right message.
            with open(path, "wb") as stream:
                yield stream
        else:
            with _replacing(Path(os.path.realpath(path))) as stream:
                yield stream


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise now what `atomic_write` would raise after a long search. Nothing is left behind."""
    with _explained(path):
        if os.path.isdir(target := Path(os.path.realpath(path))):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if not _is_special(path):
            (draft := _draft_of(target)).touch(exist_ok=False)
            draft.unlink()


def _is_special(path: str | os.PathLike[str]) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def remove_drafts(target: Path) -> None:
    """Clear away what killed writers of a file left. Only for a caller that knows none is alive."""
    import glob  # start-up: only a checkpoint needs it

    if len(target.name) >= _LONGEST_STEM:
        return  # its drafts cannot be told from those of another file whose name starts alike
    pattern = _DRAFT.format(glob.escape(target.name), "?" * 8)
    for draft in target.parent.glob(pattern):
        with suppress(OSError):
            draft.unlink()


def _draft_of(target: Path) -> Path:
    return target.with_name(_DRAFT.format(target.name[:_LONGEST_STEM], os.urandom(4).hex()))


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
        with suppress(FileNotFoundError):
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
