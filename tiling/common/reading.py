"""A file's text, however it was saved: gzipped or not, in any usual encoding and line ending."""

import io
import math
import os
import sys
from typing import BinaryIO

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.inputs import FilePath as FilePath
from tiling.common.inputs import record_read
from tiling.common.text import excerpt

_CHUNK_BYTES = 2**18  # read at a time, so that a small file takes little memory
# What people hand us by mistake, by its first bytes, so that the message can say what to do.
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a zip archive; save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Office document; save it as CSV or as plain text",
    b"{\\rtf": "rich text; save it as plain text",
    b"%PDF": "a PDF, not text",
    b"\x89PNG": "a picture, not text",
}
_UNREADABLE = "it is not a text file, or is cut short; save it as UTF-8"


def source_name(path: FilePath) -> str:
    """What a message calls the file."""
    return "standard input" if path == "-" else excerpt(os.fspath(path), 300)


def is_file(path: FilePath) -> bool:
    """Whether there is something to read: a file, a pipe, or `-` for standard input."""
    return path == "-" or (os.path.exists(path) and not os.path.isdir(path))


def is_folder(text: str) -> bool:
    """Whether text that may be a drawing names a folder. Windows would say so of `AB/..` and of
    `...`, since it drops dots without looking."""
    steps = text.split("/")
    if not text or any(step.endswith(".") and step not in (".", "..") for step in steps):
        return False
    return all(os.path.isdir("/".join(steps[:end]) + "/") for end in range(len(steps), 0, -1))


def read_text(path: FilePath) -> str:
    """The text of a file, or of standard input for `-`. Every line ends in a bare newline."""
    record_read(0 if path == "-" else path)
    try:
        return decode(_read_bytes(path))
    except OSError as error:
        raise PuzzleError(f"cannot read {source_name(path)}: {error.strerror or error}") from None
    except ValueError as error:  # ours, or a NUL in the path
        raise PuzzleError(f"{source_name(path)}: {error}") from None


def _read_bytes(path: FilePath) -> bytes:
    if path != "-":
        with open(path, "rb") as stream:
            return _bounded(stream)
    if sys.stdin is None:
        return b""
    if hasattr(sys.stdin, "buffer"):
        return _bounded(sys.stdin.buffer)
    return sys.stdin.read(limits.FILE_BYTES.most + 1).encode(errors="replace")


def _bounded(stream: BinaryIO | io.BufferedIOBase) -> bytes:
    """All of a stream, which may be endless."""
    chunks, total = [], 0
    while chunk := stream.read(_CHUNK_BYTES):
        limits.FILE_BYTES.check(total := total + len(chunk))
        chunks.append(chunk)
        if len(chunk) < _CHUNK_BYTES:
            break  # a terminal would wait for a second Ctrl-D
    return b"".join(chunks)


def decode(data: bytes) -> str:
    """The text in a file's bytes."""
    limits.FILE_BYTES.check(len(data))
    if data.startswith(b"\x1f\x8b"):
        data = _unpacked(data)
    for signature, kind in _NOT_TEXT.items():
        if data.startswith(signature):
            raise PuzzleError(f"it is {kind}")
    text = _characters(data).rstrip("\x1a")  # DOS ends a file with Ctrl-Z
    if "\0" in text:
        raise PuzzleError(_UNREADABLE)
    return _unfenced(plain_newlines(text).lstrip("\ufeff"))


def _unfenced(text: str) -> str:
    """Without the Markdown fence that it was copied with. The lines keep their numbers."""
    if text.startswith("```") and text.rstrip().endswith("\n```"):
        return text[text.index("\n") : text.rindex("```")]
    return text


def plain_newlines(text: str) -> str:
    """The text with one newline for each line end. Windows' CSV writers often double the CR."""
    for ending in ("\r\r\n", "\r\n", "\r", "\u2028"):
        text = text.replace(ending, "\n")
    return text


def _unpacked(data: bytes) -> bytes:
    import gzip  # start-up: few files are gzipped
    import zlib  # start-up: as gzip

    try:
        with gzip.open(io.BytesIO(data)) as stream:
            return _bounded(stream)
    except (OSError, EOFError, zlib.error):
        raise PuzzleError("it is gzipped, but damaged or cut short") from None


def _characters(data: bytes) -> str:
    from charset_normalizer import from_bytes  # start-up: the catalogue is known to be UTF-8

    # A drawing has no language to judge by, so next to nothing is sampled: the first encoding that
    # fits all the bytes wins.
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252"]
    found = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=encodings,
        preemptive_behaviour=False,
    ).best()
    if found is None:
        raise PuzzleError(_UNREADABLE)
    return str(found)
