"""The compiled inner loops, if the package was built with them."""

try:
    from tiling.motion import _native as native
except ImportError:
    AVAILABLE = False
else:
    AVAILABLE = True

__all__ = ["AVAILABLE", "native"]
