"""The state of a count: what has been added up, and what is still to do."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from tiling.cover.cover import Cover, Order
from tiling.cover.orbits import Group
from tiling.search.parts import Part
from tiling.search.task import Task


class Table(NamedTuple):
    """A sweep in progress on a term's only part."""

    order: Order
    count_words: int
    solutions: int
    levels: Callable[[], Iterable[tuple[int, bytes]]]
    size: int = 0  # roughly, in bytes


@dataclass
class Term:
    """One cover to count. At every moment its count is `total` plus that of its `parts`."""

    cover: Cover
    orders: Sequence[Order]
    parts: list[Part]
    total: int = 0
    symmetries: int = 1  # how many of the group's members it stands for in Burnside's lemma
    table: Table | None = None
    group: Group | None = None  # not saved: it applies only to a term that has not been started
    busy: bool = False  # a sweep is in mid-slice, so `table` must not be saved

    @classmethod
    def fresh(cls, task: Task, symmetries: int = 1) -> "Term":
        """The whole of a task, as one part."""
        return cls(
            task.cover, task.orders, [Part(task.weights, inf)], 0, symmetries, None, task.group
        )


@dataclass
class Ledger:
    """The first term is the raw count. The others, if asked for, complete the distinct count."""

    terms: list[Term] = field(default_factory=list)
    has_symmetries: bool = False
    engine: str = ""  # that counted the first term

    def add_symmetries(self, task: Task) -> None:
        """A term for each class of the task's symmetries."""
        if task.group:
            for motion, members in task.group.classes():
                cover, orders = task.group.fixed_by(motion, task.orders)
                self.terms.append(Term.fresh(Task(cover, cover.all_options, orders), members))
        self.has_symmetries = True

    def distinct(self) -> int:
        """By Burnside's lemma, once every term is finished."""
        fixed = sum(term.symmetries * term.total for term in self.terms)
        classes, remainder = divmod(fixed, sum(term.symmetries for term in self.terms))
        if remainder:
            raise AssertionError("Burnside's sum does not divide: please report this puzzle")
        return classes
