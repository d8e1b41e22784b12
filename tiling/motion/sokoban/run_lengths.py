"""Run lengths: `3#2(-$)` stands for `###-$-$`."""

import re
from itertools import groupby

from tiling.common.errors import PuzzleError

DEEPEST_NESTING = 100

_TOKEN = re.compile(r"([0-9]*)([^0-9]|\Z)")


def expand(text: str, limit: int) -> str:
    """The text written out. It is refused before it grows beyond `limit` characters."""
    groups: list[tuple[int, list[str]]] = [(1, [])]  # each open group's count and contents
    length = 0
    for token in _TOKEN.finditer(text):
        digits, symbol = token.groups()
        if digits and symbol in ("", ")"):
            raise PuzzleError(f"the run length {digits[:20]} has nothing to repeat")
        count = _count(digits, limit)
        if symbol == "(":
            if len(groups) > DEEPEST_NESTING:
                raise PuzzleError(f"groups are nested more than {DEEPEST_NESTING} deep")
            groups.append((count, []))
            continue
        if symbol == ")":
            if len(groups) == 1:
                raise PuzzleError("a `)` closes no group")
            count, parts = groups.pop()
            symbol = "".join(parts)
            length -= len(symbol)
        length += count * len(symbol)
        if length > limit:
            raise _too_long(limit)
        groups[-1][1].append(symbol * count)
    if len(groups) > 1:
        raise PuzzleError("a `(` is never closed")
    return "".join(groups[0][1])


def _count(digits: str, limit: int) -> int:
    if not digits:
        return 1
    if not (significant := digits.lstrip("0")):
        raise PuzzleError("a run length is 1 or more, not 0")
    if len(significant) > len(str(limit)):
        raise _too_long(limit)
    return int(significant)


def _too_long(limit: int) -> PuzzleError:
    return PuzzleError(f"written out, this is longer than the limit of {limit:,} characters")


def compress(text: str) -> str:
    """With a count before each run of like characters."""
    runs = ((symbol, len(list(run))) for symbol, run in groupby(text))
    return "".join(symbol if length == 1 else f"{length}{symbol}" for symbol, length in runs)
