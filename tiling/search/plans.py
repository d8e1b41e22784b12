"""How to search a cover. Costs are logarithms, to base 2, of nanoseconds."""

from collections.abc import Callable
from math import log2
from typing import NamedTuple

from tiling.common.settings import DEFAULT_MEMORY
from tiling.cover.cover import Cover, Order, Weights
from tiling.engines.dlx import DlxSearch
from tiling.engines.engine import Search
from tiling.engines.sweep import Forecast, SweepCount, SweepList

Tick = Callable[[], None]  # called between probes; it may raise to stop

SECOND = log2(1e9)


class Plan(NamedTuple):
    """An engine with all that it needs."""

    engine: str
    cover: Cover
    weights: Weights
    order: Order
    log_cost: float
    forecast: Forecast | None = None  # for the sweep
    confined: int | None = None  # the item whose weights stand for mirror images

    @property
    def lives_on_merging(self) -> bool:
        """Whether splitting the search would multiply its work."""
        return self.forecast is not None and self.forecast.log_unmerged_cost > self.log_cost + 2

    def start(
        self, *, listing: bool = False, threads: int = 1, memory: int = DEFAULT_MEMORY
    ) -> Search:
        """A search that has not taken its first step."""
        cover, weights, order = self.cover, self.weights, self.order
        if self.forecast and listing:
            return SweepList(cover, weights, order, self.forecast, memory=memory)
        if self.forecast:
            return SweepCount(cover, weights, order, self.forecast, threads=threads, memory=memory)
        if self.engine == "dlx":
            return DlxSearch(cover, weights, listing=listing)
        from tiling.engines.mask import MaskSearch

        return MaskSearch(cover, weights, order, listing=listing, memory=memory)
