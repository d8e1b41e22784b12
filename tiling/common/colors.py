"""Colours by name and by code."""

import re

from tiling.common.errors import PuzzleError

RGB = tuple[int, int, int]

NAMED_COLORS = {
    "red": "#e94e36",
    "orange": "#f49126",
    "yellow": "#f7d536",
    "lime": "#9bd43c",
    "lightgreen": "#add69e",
    "green": "#009b73",
    "darkgreen": "#1d6b3a",
    "teal": "#178f96",
    "cyan": "#4fd8e0",
    "lightblue": "#58c4ff",
    "blue": "#3356de",
    "darkblue": "#263a99",
    "navy": "#263a99",
    "purple": "#773f9d",
    "violet": "#9a6fe0",
    "magenta": "#c565c2",
    "pink": "#f2a7c6",
    "brown": "#914804",
    "beige": "#e3d3ab",
    "gold": "#e0b020",
    "silver": "#c2c6cc",
    "grey": "#8b9099",
    "gray": "#8b9099",
    "white": "#f4f4f0",
    "black": "#26282e",
}


def parse_color(text: str) -> RGB:
    """The colour for a name such as `light blue`, or for `#rgb` or `#rrggbb`."""
    name = re.sub(r"[\s_-]", "", str(text).lower())
    code = NAMED_COLORS.get(name, name)
    if not re.fullmatch(r"#([0-9a-f]{3}){1,2}", code):
        raise PuzzleError(f"unknown colour {text!r}; use #rrggbb or {', '.join(NAMED_COLORS)}")
    digits = code[1:] if len(code) == 7 else "".join(digit * 2 for digit in code[1:])
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue
