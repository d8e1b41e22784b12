"""An exact cover problem with no board, as Knuth's DLX text states one."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Item(NamedTuple):
    """A primary item is in `least` to `most` chosen options.

    A secondary item is in at most one, or in any number that give it the same colour.
    """

    name: str
    primary: bool = True
    least: int = 1
    most: int = 1


StatedOption = tuple[tuple[int, str], ...]  # each item's index, with its colour or ""


@dataclass(frozen=True)
class CoverProblem:
    """Items, and options that each name at least one primary item."""

    items: tuple[Item, ...]
    options: tuple[StatedOption, ...]
    title: str = ""
    description: str = field(default="", kw_only=True, repr=False)
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)  # as a puzzle's

    def words(self, option: StatedOption) -> list[str]:
        """An option as DLX text spells it."""
        return [self.items[item].name + (f":{color}" if color else "") for item, color in option]


@dataclass(frozen=True)
class CoverSolution:
    """The chosen options, as ascending indices."""

    problem: CoverProblem = field(repr=False, hash=False)
    options: tuple[int, ...]

    def _words(self) -> list[list[str]]:
        return [self.problem.words(self.problem.options[index]) for index in self.options]

    def to_json(self) -> dict[str, Any]:
        """The object that `solve --format jsonl` prints."""
        return {"options": self._words()}

    def __str__(self) -> str:
        return "\n".join(" ".join(words) for words in self._words())
