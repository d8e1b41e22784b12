"""Pieces by name, where the model takes them."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar


class PieceSpecs:
    """Reads a spec such as `domino=any` on a named grid.

    The package's `__init__` says how, so that the model need not know about files.
    """

    read: ClassVar[Callable[[str, str], Iterable[Any]]]
