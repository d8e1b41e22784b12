"""The compiled core, which an install without a C compiler lacks."""

from weakref import WeakKeyDictionary

from tiling.cover.cover import Cover

ADVICE = "for full speed, install a C compiler (gcc or clang) and then reinstall this package"

try:
    from tiling.engines import _native as native
except ImportError:
    AVAILABLE = False
    native = None  # type: ignore[assignment]
else:
    AVAILABLE = True

__all__ = ["ADVICE", "AVAILABLE", "native", "native_cover"]

_copies: WeakKeyDictionary[Cover, object] = WeakKeyDictionary()


def native_cover(cover: Cover) -> object:
    """The core's copy of a cover, which all its searches share."""
    if cover not in _copies:
        quotas, options = tuple(cover.quotas), tuple(cover.options)
        _copies[cover] = native.cover(cover.cells, quotas, options, cover.longest_solution)
    return _copies[cover]
