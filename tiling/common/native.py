"""The compiled core: the inner loops in C, which an install lacks if no compiler worked.

A folder's `native/*.c` become its module `_native`, and `_native.pyi` describes that module.
"""

import importlib
import sys
from typing import Any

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


def load(package: str) -> Any:
    """A package's compiled module, or None if it was not built."""
    try:
        return importlib.import_module(f"{package}._native")
    except ImportError:
        return None


def available(package: str = "tiling.engines") -> bool:
    """Whether a package's compiled module can be used."""
    return ENABLED and load(package) is not None
