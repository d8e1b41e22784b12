"""The colours of every picture."""

from typing import NamedTuple

from tiling.common.colors import RGB, parse_color

# Any two stay apart under simulated protanopia, deuteranopia and tritanopia; a test measures it.
PALETTE: tuple[RGB, ...] = (
    (244, 145, 38),
    (233, 78, 54),
    (51, 86, 222),
    (206, 160, 186),
    (0, 155, 115),
    (228, 241, 212),
    (88, 196, 255),
    (197, 101, 194),
    (247, 213, 54),
    (119, 63, 157),
    (173, 214, 158),
    (145, 72, 4),
)

BLACK: RGB = (0, 0, 0)
WHITE: RGB = (255, 255, 255)
INK: RGB = (32, 35, 42)
DIM: RGB = (135, 141, 153)
WALL: RGB = (108, 114, 128)
PEG: RGB = (190, 150, 100)
RED = parse_color("red")
GREEN = parse_color("green")
GOLD = parse_color("yellow")
BLUE = parse_color("light blue")


class Ground(NamedTuple):
    """The colours of a bare board."""

    floor: RGB
    optional: RGB
    label: RGB


ON_TERMINAL = Ground(floor=(56, 60, 70), optional=(36, 38, 45), label=(200, 204, 212))
ON_PAPER = Ground(floor=(222, 225, 231), optional=(244, 245, 247), label=(70, 75, 86))


def mix(color: RGB, other: RGB, share: float) -> RGB:
    """`color` moved that share of the way to `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
    return red, green, blue


def is_light(color: RGB) -> bool:
    """Whether dark text reads better on it than white text."""
    return 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2] > 140


def ink_on(color: RGB) -> RGB:
    """The colour for text on that background."""
    return INK if is_light(color) else WHITE


def shades(color: RGB) -> tuple[RGB, ...]:
    """A colour and its variants, to tell touching copies of one piece apart."""
    away, back = (BLACK, WHITE) if is_light(color) else (WHITE, BLACK)
    steps = ((away, 0.2), (back, 0.35), (away, 0.38), (away, 0.1), (back, 0.18))
    return (color, *(mix(color, end, share) for end, share in steps))


def nth_color(index: int) -> RGB:
    """The palette, continued in other shades once it runs out."""
    lap, place = divmod(index, len(PALETTE))
    variants = shades(PALETTE[place])
    return variants[(0, 3, 2, 1)[lap % 4]]


def hex_code(color: RGB) -> str:
    """`#rrggbb`."""
    return "#" + bytes(color).hex()
