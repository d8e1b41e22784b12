"""Starting positions that have exactly one solution."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any

from tiling.challenge.clues import UniquenessCheck, single_clues, varied_solutions
from tiling.challenge.completions import REPORT_SECONDS, Completer, Pieces
from tiling.challenge.difficulty import LEVELS
from tiling.challenge.difficulty import difficulty as grade
from tiling.common.errors import Interrupted, PuzzleError, check_kind, check_whole
from tiling.common.monitor import Monitor, ProgressCallback
from tiling.cover.problem import encode
from tiling.engines.engine import checked_settings
from tiling.model.puzzle import Puzzle
from tiling.model.solution import Solution
from tiling.model.symmetry import symmetries

USUAL_COUNT = 6
# The search gives up after solutions with this many pieces in all have brought nothing new.
# Work, unlike time, is the same on every machine, and so is what a seed gives.
STALE_PIECES = 3000
FEWEST_TRIES = 10  # solutions, however large they are
LEAST_CHARGE = 4  # pieces for a solution, however small it is
MINIMAL_SHARE = 5  # one part in this many goes to minimal sets of a fixed size, which may not exist
GRADES_KEPT = 64  # sets of clues; the last one graded while thinning is asked for again


@dataclass(frozen=True)
class Challenge:
    """A puzzle whose givens leave exactly one solution."""

    puzzle: Puzzle = field(repr=False)
    answer: Solution = field(repr=False)
    clues: int  # the givens that were added
    difficulty: str
    minimal: bool  # without any one of the clues there would be another solution

    @property
    def start(self) -> Solution:
        """The board with the givens alone."""
        return Solution(self.puzzle, self.puzzle.givens)

    def to_json(self) -> dict[str, Any]:
        """One entry of what `challenge --json` prints."""
        return {
            "given": str(self).split("\n"),
            "clues": self.clues,
            "difficulty": self.difficulty,
            "minimal": self.minimal,
            "answer": str(self.answer).split("\n"),
        }

    def __str__(self) -> str:
        return str(self.start)

    def _repr_svg_(self) -> str:
        return self.puzzle._repr_svg_()


def challenges(
    puzzle: Puzzle,
    count: int | None = None,
    *,
    clues: int | None = None,
    difficulty: str | Iterable[str] | None = None,
    seed: int | None = None,
    engine: str = "auto",
    memory: int | str = "1G",
    progress: ProgressCallback | None = None,
) -> list[Challenge]:
    """Up to `count` different challenges, the easiest first, each proved by a complete search.

    By default there are six, with no clue to spare. `clues` fixes the number of clues; for 1 the
    search is exhaustive, and the default is all there are. `difficulty` is one level, several that
    share the count, or `"all"`. On Ctrl-C, `Interrupted.result` holds those found so far.
    """
    check_kind(puzzle, Puzzle)
    levels: Sequence[str | None] = parse_levels(difficulty)
    if count is not None:
        check_whole("count", count, 1)
    if clues is not None:
        check_whole("clues", clues, 0)
    if count is None and clues != 1:
        count = USUAL_COUNT
    if (problem := encode(puzzle)).reason:
        return []
    settings = checked_settings(engine, memory=memory, listing=True)
    monitor = Monitor(progress, interval=REPORT_SECONDS)
    generator = ChallengeGenerator(
        Completer(problem, settings, monitor), clues, random.Random(seed)
    )
    found: list[Challenge] = []
    try:
        for challenge in islice(_in_turn(map(generator.stream, levels or [None])), count):
            found.append(challenge)
            monitor.report(len(found) / count if count else None, len(found))
    except KeyboardInterrupt:
        raise Interrupted(_easiest_first(found)) from None
    return _easiest_first(found)


def parse_levels(difficulty: str | Iterable[str] | None) -> list[str]:
    """The levels in `"hard"`, `"easy,hard"`, `"all"` or a list, from the easiest."""
    if difficulty is None:
        return []
    names = difficulty.split(",") if isinstance(difficulty, str) else difficulty
    asked = {str(name).strip().lower() for name in names}
    if unknown := asked - {*LEVELS, "all"}:
        raise PuzzleError(f"a difficulty is {', '.join(LEVELS)} or all, not {min(unknown)!r}")
    return [level for level in LEVELS if asked & {level, "all"}]


def _easiest_first(found: list[Challenge]) -> list[Challenge]:
    return sorted(found, key=lambda each: (LEVELS.index(each.difficulty), -each.clues))


def _in_turn(streams: Iterable[Iterator[Challenge]]) -> Iterator[Challenge]:
    """One from each stream, round and round, until all have run out."""
    queue = list(streams)
    while queue:
        stream = queue.pop(0)
        if challenge := next(stream, None):
            yield challenge
            queue.append(stream)


class ChallengeGenerator:
    """Generates the challenges of one puzzle, with `size` clues each if that is not None."""

    def __init__(self, completer: Completer, size: int | None, rng: random.Random) -> None:
        self._completer, self._size, self._rng = completer, size, rng
        self._puzzle = completer.problem.puzzle
        self._symmetries = symmetries(self._puzzle)
        self._solutions = varied_solutions(completer, rng.getrandbits(32))
        self._grade = lru_cache(GRADES_KEPT)(self._graded)
        self._seen: set[Pieces] = set()
        self._classes: set[Any] = set()

    def stream(self, level: str | None) -> Iterator[Challenge]:
        """The challenges of a level. Turned or mirrored copies of earlier ones come last."""
        copies = []
        for challenge in self._fresh(level):
            if (shape := self._class_of(challenge)) in self._classes:
                copies.append(challenge)
            else:
                self._classes.add(shape)
                yield challenge
        yield from copies

    def _fresh(self, level: str | None) -> Iterator[Challenge]:
        first = self._completer.completions((), 2)
        pairs: Iterable[tuple[Pieces, Pieces]] = ()
        if len(first) == 1 and (self._size == 0 or (self._size, level) == (None, None)):
            pairs = [(frozenset(), first[0])]
        elif self._size == 1:
            pairs = single_clues(self._completer, self._rng)
        elif first and self._size != 0:
            yield from self._sampled(level)
        for clues, pieces in pairs:
            if challenge := self._accept(clues, UniquenessCheck(self._completer, pieces), level):
                yield challenge

    def _sampled(self, level: str | None) -> Iterator[Challenge]:
        """Minimal challenges, then ones with clues to spare. Easy levels go straight to those."""
        if level not in ("easy", "medium"):
            yield from self._until_stale(level, spare=False)
        if self._size is not None or level not in (None, "expert"):
            yield from self._until_stale(level, spare=True)

    def _until_stale(self, level: str | None, spare: bool) -> Iterator[Challenge]:
        """Challenges from random solutions, until many in a row bring nothing new."""
        budget = STALE_PIECES // MINIMAL_SHARE if self._size and not spare else STALE_PIECES
        tries = work = 0
        while tries < FEWEST_TRIES or work < budget:
            pieces = next(self._solutions)
            tries, work = tries + 1, work + max(len(pieces), LEAST_CHARGE)
            if challenge := self._attempt(UniquenessCheck(self._completer, pieces), level, spare):
                tries = work = 0
                yield challenge

    def _attempt(self, check: UniquenessCheck, level: str | None, spare: bool) -> Challenge | None:
        def easy_enough(clues: Pieces) -> bool:
            return not (spare and level) or self._grade(clues, level) is not None

        size = self._size
        # Where cells may stay open, a solution can be part of a larger one, and no clues fix it.
        if len(check.pieces) <= (size or 0) or not check.follows_from(check.pieces):
            return None
        clues: Pieces | None = check.thinned(self._rng, size or 0, easy_enough)
        if clues and size and len(clues) > size:
            clues = check.guessed(self._rng, size)
        if clues is None or not (spare or check.needs_all(clues)):
            return None
        return self._accept(clues, check, level)

    def _accept(self, clues: Pieces, check: UniquenessCheck, level: str | None) -> Challenge | None:
        """The challenge, if it is new, leaves a piece to place and has the level."""
        if clues in self._seen or clues == check.pieces:
            return None
        found = self._grade(clues, level)
        if found is None or level not in (None, found):
            return None
        self._seen.add(clues)
        puzzle = self._completer.position(clues)
        solution = Solution(puzzle, self._completer.problem.solution(check.pieces).placements)
        return Challenge(puzzle, solution, len(clues), found, check.needs_all(clues))

    def _graded(self, clues: Pieces, ceiling: str | None) -> str | None:
        return grade(
            self._completer.position(clues), ceiling or LEVELS[-1], self._completer.monitor
        )

    def _class_of(self, challenge: Challenge) -> Any:
        """The same value for challenges that a symmetry of the puzzle maps onto each other."""
        return min(
            tuple(
                sorted(
                    (symmetry.pieces[name], tuple(sorted(symmetry.cells[c] for c in cells)))
                    for name, cells in challenge.puzzle.givens
                )
            )
            for symmetry in self._symmetries
        )
