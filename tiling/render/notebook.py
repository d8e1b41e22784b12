"""Pictures in a notebook."""

from typing import Any


class Displayed:
    """A value of the model that a notebook shows as a picture."""

    def _repr_svg_(self: Any) -> str:
        from tiling.render.sheet import sheet  # start-up: only a notebook draws here
        from tiling.render.svg import figure_svg  # start-up: as above

        return figure_svg(sheet(self), getattr(getattr(self, "puzzle", self), "title", ""))
