"""Sokoban+ tags: a goal is filled only by a box with its own tag. Untagged means tag 0."""

import re
from collections import Counter
from collections.abc import Iterable

from tiling.common.errors import PuzzleError
from tiling.common.text import plural

Tags = tuple[int, ...]

OLD_BLANK = 99  # what older files write for "no tag"


def matched_tags(
    box_tags: Iterable[int] | str, goal_tags: Iterable[int] | str, boxes: int, goals: int
) -> tuple[Tags, Tags]:
    """A tag for each box and for each goal, with every tag as often in one as in the other."""
    blank = OLD_BLANK if boxes < OLD_BLANK else 0
    on_boxes = _padded("boxorder", box_tags, boxes, blank)
    on_goals = _padded("goalorder", goal_tags, goals, blank)
    box_counts, goal_counts = Counter(on_boxes), Counter(on_goals)
    for tag in sorted({*on_boxes, *on_goals} - {0}):
        if box_counts[tag] != goal_counts[tag]:
            raise PuzzleError(
                f"the tag {tag} occurs {plural(box_counts[tag], 'time')} in boxorder "
                f"but {plural(goal_counts[tag], 'time')} in goalorder"
            )
    return on_boxes, on_goals


def _padded(key: str, given: Iterable[int] | str, count: int, blank: int) -> Tags:
    words = given.replace(",", " ").split() if isinstance(given, str) else list(map(str, given))
    for word in words:
        if not re.fullmatch("[0-9]{1,9}", word):
            raise PuzzleError(f"{key} takes whole numbers of up to 9 digits, not {word[:20]!r}")
    tags = [0 if int(word) == blank else int(word) for word in words]
    if any(tags[count:]):
        raise PuzzleError(f"{key} has {plural(len(tags), 'tag')}, but the board needs only {count}")
    return tuple((tags + [0] * count)[:count])
