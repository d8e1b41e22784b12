"""The interface of an engine that keeps to its memory by counting in *passes*, a part in each.

Its passes share work and each uses all the threads, so on one machine it runs them itself.
"""

from abc import abstractmethod
from typing import TYPE_CHECKING

from tiling.common.settings import Settings
from tiling.engines.engine import Engine, Plan, Search

if TYPE_CHECKING:
    from tiling.cover.division import Part


class PassSearch(Search):
    """Between two slices, its count is `settled` plus that of its `parts`."""

    settled = 0

    @abstractmethod
    def parts(self) -> "list[Part]":
        """Those that have not been counted, with the one under way."""


class PassEngine(Engine):
    """An engine that divides a count in a way of its own."""

    @abstractmethod
    def start_passes(self, plan: Plan, parts: "list[Part]", settings: Settings) -> PassSearch:
        """A search of these parts. The plan is for their union."""

    @abstractmethod
    def short_passes(self, plan: Plan, parts: "list[Part]", workers: int) -> "list[Part]":
        """The same count, in parts that are short enough to lose and enough for the workers."""
