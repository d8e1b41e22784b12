"""Pictures in a notebook."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayed:
    """Something that a notebook shows as a picture.

    The package's `__init__` says how to draw it, so that the model need not know about drawing.
    """

    to_svg: ClassVar[Callable[[Any], str]]

    def _repr_svg_(self) -> str:
        return Displayed.to_svg(self)
