"""A `.npy` file, written batch by batch before the length of its array is known."""

import io
import shutil
import tempfile
from collections.abc import Iterable
from typing import Any, BinaryIO

from numpy.lib import format as npy
from numpy.typing import NDArray


def write_batches(batches: Iterable[NDArray[Any]], file: BinaryIO) -> None:
    """Write one array: one or more batches, joined along their first axis."""
    if not _can_rewind(file):
        with tempfile.TemporaryFile() as spool:
            write_batches(batches, spool)
            spool.seek(0)
            shutil.copyfileobj(spool, file)
        return
    length, header = 0, b""
    for batch in batches:
        length += len(batch)
        header = _header(batch, length)
        if not file.tell():
            file.write(header)
        file.write(batch.tobytes())
    # numpy pads a header so that the first axis can grow without moving the data.
    file.seek(0)
    file.write(header)
    file.seek(0, io.SEEK_END)


def _can_rewind(file: BinaryIO) -> bool:
    # Standard output may be a file opened for appending, where a seek does not move the writes.
    return file.seekable() and getattr(file, "name", None) != "<stdout>" and not file.tell()


def _header(batch: NDArray[Any], length: int) -> bytes:
    shape = (length, *batch.shape[1:])
    header = io.BytesIO()
    npy.write_array_header_1_0(
        header, {"descr": batch.dtype.str, "fortran_order": False, "shape": shape}
    )
    return header.getvalue()
