"""The compiled core: the inner loops in C, which an install without a compiler lacks.

A folder's `native/*.c` become its module `_native`, and `_native.pyi` describes that module.
"""

import importlib
from typing import Any

ADVICE = "for full speed, install a C compiler (gcc or clang) and then reinstall this package"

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
