"""The interface that every engine has, and the registry of engines.

An `Engine` makes a `Plan` for a problem, and starts a `Search` from a plan. Costs can outgrow a
float, so they are logarithms to base 2 of nanoseconds. They come from counts of work and never from
a clock, so a puzzle gets the same plan on every machine.
"""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from enum import Flag, auto
from math import inf, log2
from typing import TYPE_CHECKING, NamedTuple, Self

from tiling import core
from tiling.common.errors import PuzzleError
from tiling.common.monitor import Monitor
from tiling.common.settings import DEFAULT_MEMORY, Settings, parse_size, thread_count
from tiling.cover.cover import Cover, Order, Weights
from tiling.cover.problem import Problem

if TYPE_CHECKING:
    from random import Random

# Solutions, as rows of `cover.longest_solution` option numbers (32 bits each) padded with -1.
Rows = bytes


class Trait(Flag):
    """What an engine can do besides counting, and what it needs."""

    COMPILED = auto()  # it needs the compiled core, and runs without the interpreter's lock
    BIDS = auto()  # `auto` asks it for a plan, with `Engine.bid`
    LISTS = auto()
    STEPS = auto()  # its search is a `SteppableSearch`
    SAVES = auto()  # its search can be saved half way, as a `SavedTable`
    THREADS = auto()  # one search uses several threads
    PAIRS = auto()  # it counts options of two cells with no search, so parts would gain nothing


# The engine NAME is the `ENGINE` of the module NAME in this folder, which is imported on first use.
REGISTRY = {
    "bitset": Trait.COMPILED | Trait.BIDS | Trait.LISTS | Trait.THREADS,
    "sweep": Trait.COMPILED | Trait.BIDS | Trait.LISTS | Trait.SAVES | Trait.THREADS,
    "dlx": Trait.COMPILED | Trait.LISTS | Trait.STEPS,
    "meet": Trait.COMPILED | Trait.BIDS | Trait.THREADS,
    "mask": Trait.LISTS | Trait.STEPS,
    "determinant": Trait.PAIRS,
}
AUTO = "auto"


def log_ns(seconds: float) -> float:
    """The cost of that much time."""
    return log2(1e9) + log2(seconds)


def unlog(logarithm: float) -> float:
    """The number that has this logarithm, capped so that sums of such numbers stay finite."""
    return float(2.0 ** min(logarithm, 60))


def log_sum(a: float, b: float) -> float:
    """The logarithm of the sum of two numbers, from their logarithms."""
    high, low = max(a, b), min(a, b)
    return high if low == -inf else high + log2(1 + pow(2.0, low - high))


def split_rows(rows: Rows, width: int) -> list[list[int]]:
    """Each row, padding included."""
    numbers = memoryview(rows).cast("i").tolist()
    return [numbers[start : start + width] for start in range(0, len(numbers), width)]


class SavedTable(NamedTuple):
    """The states of a count that is half done. `levels` yields each level's number and records."""

    order: Order
    count_words: int  # the width of the counts in the records
    solutions: int
    levels: Callable[[], Iterable[tuple[int, bytes]]]
    size: int = 0  # roughly, in bytes


class Search(ABC):
    """A plan under way. It runs in slices, so that its caller can report progress or stop."""

    finished = False
    solutions = 0  # weighted
    nodes = 0
    fraction = 0.0  # the estimated share of the work that is done
    warning: str | None = None  # for the user

    @abstractmethod
    def advance(self) -> Rows:
        """Work for some hundredths of a second. A search that lists returns what it found."""

    def slices(self, monitor: Monitor) -> Iterator[Rows]:
        """What each slice finds, with a report after it."""
        while not self.finished:
            yield self.advance()
            monitor.warning = self.warning or monitor.warning
            monitor.report(self.fraction, self.solutions)

    def run(self, monitor: Monitor) -> Self:
        """Search to the end."""
        for _ in self.slices(monitor):
            pass
        return self

    def saved_table(self) -> SavedTable | None:
        """Its state between two slices, if its engine saves."""
        return None

    def restore(self, table: SavedTable) -> None:
        """Go on from where another search of the same cover, weights and order stood."""
        raise NotImplementedError


class Branching(NamedTuple):
    """Where a depth-first search stands."""

    path: list[int]  # the options on the board
    item: int | None  # the item to cover next; None at a solution
    ways: int  # how many options that item had


class SteppableSearch(Search):
    """A depth-first search that can be followed option by option."""

    dead_ends = 0

    @abstractmethod
    def step(self, steps: int, until_solution: bool) -> Rows:
        """Put down or take up about that many options."""

    @abstractmethod
    def branching(self) -> Branching:
        """Where it stands now."""


class Forecast(NamedTuple):
    """What a probe expects of a search that goes level by level and merges equal states."""

    log_costs: list[float]  # of the work up to each level
    log_unmerged_cost: float  # of a search that lists, and so cannot merge
    log_most_states: float  # in any level
    log_most_paths: float
    log_solutions: float
    probe_cost: float  # of the probe itself, in nanoseconds
    exact: bool  # the probe kept every state
    died_early: bool  # its sample was too small to get far, so it says little

    @property
    def log_cost(self) -> float:
        return float(self.log_costs[-1])

    @property
    def needs_merging(self) -> bool:
        """Whether dividing the search into parts could multiply its work by four or more."""
        return self.log_unmerged_cost > self.log_cost + log2(4)


class Plan(NamedTuple):
    """An engine, with all that it needs to search a cover."""

    engine: "Engine"
    cover: Cover
    weights: Weights
    order: Order
    log_cost: float = inf
    forecast: Forecast | None = None
    pivot: int | None = None  # the item at which symmetry is broken
    finished: Search | None = None  # a trial count that reached the end during planning

    @property
    def needs_merging(self) -> bool:
        """Whether dividing it into parts could multiply its work."""
        return self.engine.has(Trait.PAIRS) or bool(self.forecast and self.forecast.needs_merging)

    def start(self, settings: Settings, *, listing: bool = False) -> Search:
        """A search that counts, or one that also returns its solutions."""
        if self.finished and not listing:
            return self.finished
        return self.engine.start(self, settings, listing)

    def breaking_symmetry(self, problem: Problem, pivot: int | None = None) -> "Plan":
        """This plan with the problem's symmetry broken, at the most promising item by default."""
        group = problem.group
        if group and pivot is None:
            pivot = next(iter(group.pivots(self.order)), None)
        if group is None or pivot is None:
            return self
        weights = group.break_symmetry(self.weights, pivot, self.order)
        return self._replace(weights=weights, pivot=pivot)


class Planning(NamedTuple):
    """The terms on which a plan is made."""

    settings: Settings
    monitor: Monitor
    budget: float  # nanoseconds of probing, for each choice
    listing: bool


class Engine(ABC):
    """A method of searching a cover."""

    name: str
    # How many times quicker and slower than its plan's cost a search may well turn out.
    cost_error: tuple[float, float] = (3, 10)

    def has(self, trait: Trait) -> bool:
        return trait in REGISTRY[self.name]

    def allowed_by(self, settings: Settings) -> bool:
        """Whether the user asked for this engine, or for none in particular."""
        return settings.engine in (AUTO, self.name)

    @abstractmethod
    def plan(self, problem: Problem, planning: Planning) -> Plan:
        """The cheapest plan that its probes can find."""

    def bid(self, problem: Problem, planning: Planning, best: Plan | None) -> Plan | None:
        """Its plan for `auto`; None if it does not suit the problem, or cannot beat `best`."""
        return self.plan(problem, planning)

    @abstractmethod
    def probe(self, plan: Plan) -> float:
        """The plan's cost, by one quick sample."""

    @abstractmethod
    def start(self, plan: Plan, settings: Settings, listing: bool) -> Search:
        """A search that has not taken its first step."""

    @abstractmethod
    def sample_counts(self, plan: Plan, generator: "Random", budget: float) -> Iterator[float]:
        """Logarithms of independent, unbiased estimates of the count, at least four of them.

        They take about `budget` nanoseconds in all.
        """


def engine_named(name: str) -> Engine:
    """The engine of a name in the registry."""
    engine: Engine = importlib.import_module(f"tiling.engines.{name}").ENGINE
    return engine


def engine_names(traits: Trait | None = None) -> list[str]:
    """The engines in the registry that have these traits."""
    return [name for name, own in REGISTRY.items() if traits is None or traits in own]


def usable_engines(traits: Trait | None = None) -> list[str]:
    """Those of `engine_names` that this install can run."""
    compiled = core.available()
    return [n for n in engine_names(traits) if compiled or Trait.COMPILED not in REGISTRY[n]]


def checked_settings(
    engine: str = AUTO,
    threads: int | None = 1,
    memory: int | str = DEFAULT_MEMORY,
    *,
    listing: bool = False,
) -> Settings:
    """A caller's arguments, once they are known to work. With no compiled core, auto is mask."""
    if engine == AUTO:
        engine = AUTO if core.available() else usable_engines(Trait.LISTS)[0]
    elif engine not in engine_names():
        raise PuzzleError(
            f"unknown engine {engine!r}; the engines are {', '.join([AUTO, *REGISTRY])}"
        )
    elif engine not in usable_engines():
        raise PuzzleError(f"the {engine} engine needs the compiled core; {core.ADVICE}")
    elif listing and Trait.LISTS not in REGISTRY[engine]:
        others = ", ".join([AUTO, *engine_names(Trait.LISTS)])
        raise PuzzleError(f"the {engine} engine only counts; to find solutions, use {others}")
    return Settings(engine, thread_count(threads), parse_size(memory))
