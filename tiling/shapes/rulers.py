"""Rulers round a position in plain text, so that a cell such as B1 can be found.

      ABC
   1  LL.
   2  L..

Past column Z, the letters of a name stand one above the other.
"""

import re

from tiling.shapes.notation import column_name

_GUTTER = "  "


def with_rulers(drawing: str, rows: int, columns: int, pitch: int) -> str:
    """A drawing whose cells are `pitch` characters apart, with column letters and row numbers."""
    depth, digits = len(column_name(columns - 1)), len(str(rows))
    names = [column_name(column).rjust(depth) for column in range(columns)]
    lines = [
        " " * digits + _GUTTER + "".join(name[index].ljust(pitch) for name in names).rstrip()
        for index in range(depth)
    ]
    for index, line in enumerate(drawing.split("\n")):
        row = index % (rows + 1)  # a line stands between two layers
        lines.append((str(row + 1) if row < rows else "").rjust(digits) + _GUTTER + line)
    return "\n".join(lines)


def without_rulers(text: str) -> str:
    """The inverse of `with_rulers`; other text is unchanged. The lines keep their numbers."""
    match = re.search(rf"(?m)^((?: {{3}}[ A-Z]{{0,100000}}\n){{1,4}}?)( {{0,6}}1{_GUTTER})", text)
    if not match or "A" not in match[1]:
        return text
    margin, rows = len(match[2]), text[match.start(2) :].split("\n")
    if not all(re.fullmatch(rf" *[0-9]*(?:{_GUTTER})?", row[:margin]) for row in rows):
        return text
    above = text[: match.start()] + "\n" * match[1].count("\n")
    return above + "\n".join(row[margin:] for row in rows)
