"""How much of the machine a call may use."""

import os
import re
from typing import NamedTuple

from tiling.common.errors import PuzzleError

AUTO = "auto"
DEFAULT_MEMORY = 2**30
SMALLEST_MEMORY = 2**20
MOST_THREADS = 1024


class Settings(NamedTuple):
    """What a search may use: an engine's name or `auto`, threads, and memory in bytes.

    `tiling.engines.registry.checked_settings` makes these from a caller's arguments.
    """

    engine: str = AUTO
    threads: int = 1
    memory: int = DEFAULT_MEMORY


def parse_size(size: int | str) -> int:
    """Bytes, from a number or from text such as `512M` or `4G`."""
    match = re.fullmatch(r"([0-9]{1,18}(?:\.[0-9]+)?)\s*([kmgt]?)(?:i?b)?", str(size).lower())
    if not match:
        raise PuzzleError(f"a memory size is like 512M or 4G, not {size!r}")
    amount = int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " "))
    if amount < SMALLEST_MEMORY:
        raise PuzzleError(f"the memory ceiling is at least 1M, not {size}")
    return min(amount, 2**60)


def size_text(size: float) -> str:
    """A number of bytes as `parse_size` reads it, such as `512M` or `1.5G`."""
    power = min(max((int(size).bit_length() - 1) // 10, 1), 4)
    return f"{size / 1024**power:.1f}".removesuffix(".0") + " KMGT"[power]


def thread_count(threads: int | None) -> int:
    """The number asked for, or the cores that this process may use."""
    if threads is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if not isinstance(threads, int) or not 1 <= threads <= MOST_THREADS:
        raise PuzzleError(f"the number of threads is from 1 to {MOST_THREADS}, not {threads!r}")
    return threads
