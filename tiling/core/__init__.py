"""The compiled core: the inner loops in C, which an install lacks if no compiler worked.

core.h declares its interface. `lib` has those functions, structs and constants, as cffi binds them.
"""

import os
import sys
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from tiling.common.errors import PuzzleError

try:
    from tiling.core._native import ffi, lib
except ImportError:
    ffi = lib = None

__all__ = ["ffi", "lib"]

# What an install may have lacked. On Windows it fetches a compiler, unless CC names another.
_FIRST_STEP = {
    "win32": "unset CC, or set it to clang,",
    "darwin": "run `xcode-select --install`, unset CC",
}.get(sys.platform, "install gcc or clang and Python's headers (python3-dev), unset CC")
ADVICE = (
    f"for full speed, {_FIRST_STEP} and install this package again; "
    "`pip install -v` shows what the compiler says"
)

# Tests turn this off to take the paths in Python.
ENABLED = True


def available() -> bool:
    """Whether the compiled core can be used."""
    return ENABLED and lib is not None


def instruction_sets() -> list[str]:
    """The instruction sets that this processor runs, the best last, in the core's numbering."""
    return ["portable", "avx2", "avx512"][: lib.best_instruction_set() + 1]


def instruction_set() -> int:
    """The number of the best one, unless TILING_ISA names another."""
    names = instruction_sets()
    wanted = os.environ.get("TILING_ISA", "").strip().lower() or names[-1]
    if wanted not in names:
        raise PuzzleError(f"TILING_ISA is {wanted}, but this machine runs {', '.join(names[::-1])}")
    return names.index(wanted)


def allocated(result: Any) -> Any:
    """The result of a call that returns null or false when the machine has no more memory."""
    if not result:
        raise MemoryError
    return result


def owned(pointer: Any, needs: object = None, free: Any = None) -> Any:
    """The result of `X_new`, freed with its last reference. `needs` is kept alive until then."""
    return ffi.gc(allocated(pointer), lambda pointer, _=needs: (free or lib.owner_free)(pointer))


_reporting: ContextVar[tuple[Callable[[int], None], list[BaseException]]] = ContextVar("reporting")


def reporting(search: Callable[..., Any], report: Callable[[int], None], *arguments: Any) -> Any:
    """Run a search that takes a `Reporter`. An exception in `report` stops it, and is raised."""
    errors: list[BaseException] = []
    token = _reporting.set((report, errors))
    try:
        result = search(lib.report_count, *arguments)
    finally:
        _reporting.reset(token)
    if errors:
        raise errors.pop()
    return result


if lib:

    @ffi.def_extern(onerror=lambda _, error, __: _reporting.get()[1].append(error))  # type: ignore[untyped-decorator]
    def report_count(count: int) -> bool:
        _reporting.get()[0](count)
        return True
