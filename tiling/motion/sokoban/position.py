"""Boxes, goals and pushers on a board, with their ids, tags and hash."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from tiling.common.errors import PuzzleError
from tiling.common.text import plural
from tiling.motion.sokoban.board import Board
from tiling.motion.sokoban.lurd import read_moves
from tiling.motion.sokoban.rules import after
from tiling.motion.sokoban.tags import Tags, matched_tags
from tiling.motion.sokoban.tessellations import Cell, place
from tiling.motion.sokoban.xsb import Contents, read_xsb, write_xsb

Kind = Literal["boxes", "goals", "pushers"]
KINDS: tuple[Kind, ...] = ("boxes", "goals", "pushers")


@lru_cache(maxsize=2**14)
def _zobrist_key(kind: Kind, tag: int, cell: Cell) -> int:
    """64 random-looking bits that are the same in every run."""
    return int.from_bytes(hashlib.blake2b(f"{kind}{tag}{cell}".encode(), digest_size=8).digest())


@dataclass(frozen=True, init=False, repr=False)
class Position:
    """One moment of a game. It never changes: a move returns a new position.

    An id is an index into `boxes`, `goals` or `pushers`. Ids are given in reading order and stay
    with their owners, as do the Sokoban+ tags, which are listed in reading order too.
    """

    board: Board
    boxes: tuple[Cell, ...]
    goals: tuple[Cell, ...]
    pushers: tuple[Cell, ...]
    box_tags: Tags
    goal_tags: Tags
    zobrist: int = field(compare=False)  # blind to ids: like pieces may trade places
    active: int = 0  # the id of the pusher that steps
    reverse: bool = False  # boxes are pulled
    moves: int = field(default=0, compare=False)  # steps so far, pushes included
    pushes: int = field(default=0, compare=False)
    _previous: "Position | None" = field(default=None, compare=False)
    _played: str | None = field(default=None, compare=False)  # since then; None after an edit

    def __init__(
        self,
        board: Board,
        boxes: Iterable[Cell] = (),
        goals: Iterable[Cell] = (),
        pushers: Iterable[Cell] = (),
        *,
        box_tags: Iterable[int] | str = (),
        goal_tags: Iterable[int] | str = (),
    ) -> None:
        vars(self).update(board=board)
        for kind, cells in zip(KINDS, (boxes, goals, pushers), strict=True):
            vars(self)[kind] = tuple(sorted(map(board._cell, cells)))
        for layer in (self.boxes + self.pushers, self.goals):
            taken = set(board.walls)
            for cell in layer:
                if cell in taken:
                    raise PuzzleError(f"{place(cell)} is taken twice")
                taken.add(cell)
        tags = matched_tags(box_tags, goal_tags, len(self.boxes), len(self.goals))
        vars(self).update(box_tags=tags[0], goal_tags=tags[1])
        vars(self).update(zobrist=self._whole_hash())

    @classmethod
    def parse(
        cls,
        text: str,
        *,
        grid: str = "square",
        box_tags: Iterable[int] | str = (),
        goal_tags: Iterable[int] | str = (),
    ) -> "Position":
        """Read one board in XSB, with or without run lengths."""
        board, marks = read_xsb(text, grid)
        boxes = [cell for cell in marks if marks[cell].box]
        goals = [cell for cell in marks if marks[cell].goal]
        pushers = [cell for cell in marks if marks[cell].pusher]
        return cls(board, boxes, goals, pushers, box_tags=box_tags, goal_tags=goal_tags)

    def to_text(self, *, run_lengths: bool = False) -> str:
        """The board in XSB; with run lengths, on one line."""
        return write_xsb(self.board, self._marks(), run_lengths=run_lengths)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Position {self.board.grid} {self.to_text(run_lengths=True)}>"

    def __getitem__(self, cell: Cell) -> Contents:
        """What is on a cell: `wall`, `box`, `goal` and `pusher`, each true or false."""
        cell = self.board._cell(cell)
        layers = self.board.walls, self.boxes, self.goals, self.pushers
        return Contents(*(cell in layer for layer in layers))

    def _marks(self) -> dict[Cell, Contents]:
        layers = self.board.walls, set(self.boxes), set(self.goals), set(self.pushers)
        cells = frozenset[Cell]().union(*layers)
        return {cell: Contents(*(cell in layer for layer in layers)) for cell in cells}

    # Questions

    @property
    def solved(self) -> bool:
        """Whether every box is on a goal with its tag, and no goal is empty."""
        return bool(self.boxes) and set(self._tagged("boxes")) == set(self._tagged("goals"))

    @property
    def playable(self) -> bool:
        """Whether there is a pusher, a box, and as many goals as boxes."""
        return self._fault() is None

    def _fault(self) -> str | None:
        if not self.pushers:
            return "there is no pusher (@)"
        if not self.boxes:
            return "there is no box ($)"
        if len(self.boxes) != len(self.goals):
            boxes = "1 box" if len(self.boxes) == 1 else f"{len(self.boxes):,} boxes"
            return f"the board has {boxes} but {plural(len(self.goals), 'goal')}"
        return None

    def _require_playable(self) -> None:
        if fault := self._fault():
            raise PuzzleError(fault)

    def playable_area(self) -> frozenset[Cell]:
        """The cells that some pusher could walk to if there were no boxes."""
        return self.board.region(self.pushers)

    def reachable(self, pusher: int | None = None) -> frozenset[Cell]:
        """The cells that a pusher, by default the active one, can walk to without pushing."""
        start = self._at("pushers", self.active if pusher is None else pusher)
        return self.board.region([start], avoid=self.boxes + self.pushers)

    def normalised_pusher(self, pusher: int | None = None) -> Cell:
        """The first reachable cell in reading order: the same wherever the pusher walks."""
        return min(self.reachable(pusher))

    def solved_arrangements(self) -> Iterator[tuple[Cell, ...]]:
        """Every value of `boxes` that is solved, lazily: n like boxes have n! of them."""
        if not self.boxes or len(self.boxes) != len(self.goals):
            return
        goals = sorted(self._tagged("goals"))
        chosen: list[tuple[Cell, int]] = []  # a goal and its tag for each of the first boxes
        choices = [iter(goals)]
        while choices:
            tag = self.box_tags[len(chosen)]
            goal = next((g for g in choices[-1] if g[1] == tag and g not in chosen), None)
            if goal is None:
                del choices[-1], chosen[-1:]
            elif len(chosen) + 1 == len(self.boxes):
                yield tuple(cell for cell, _ in [*chosen, goal])
            else:
                chosen.append(goal)
                choices.append(iter(goals))

    # Changes

    def play(self, moves: str) -> "Position":
        """After these moves in LURD, by the rules of the game. One `undo` takes them all back."""
        position, played = self, read_moves(moves, self.board.grid)
        for move in played:
            position = after(position, move)
        return position._with(_previous=self, _played="".join(played).replace("*", ""))

    def move_box(self, box: int, cell: Cell) -> "Position":
        """With the box of that id put on any free cell."""
        return self._edited(self._relocated("boxes", box, cell))

    def move_goal(self, goal: int, cell: Cell) -> "Position":
        """With the goal of that id put on any floor that has none."""
        return self._edited(self._relocated("goals", goal, cell))

    def move_pusher(self, pusher: int, cell: Cell) -> "Position":
        """With the pusher of that id put on any free cell."""
        return self._edited(self._relocated("pushers", pusher, cell))

    def swap_boxes_and_goals(self) -> "Position":
        """The start of reverse play. A pusher on a goal moves to a cell that a box has left."""
        self._require_playable()
        vacated = iter(sorted(set(self.boxes) - {*self.goals}))
        swapped = self._with(
            boxes=self.goals,
            goals=self.boxes,
            box_tags=self.goal_tags,
            goal_tags=self.box_tags,
            pushers=tuple(next(vacated) if cell in self.goals else cell for cell in self.pushers),
            reverse=not self.reverse,
            moves=0,
            pushes=0,
        )
        return self._edited(swapped._with(zobrist=swapped._whole_hash()))

    def undo(self) -> "Position":
        """The position before the last change."""
        if self._previous is None:
            raise PuzzleError("there is nothing to undo")
        return self._previous

    @property
    def lurd(self) -> str:
        """The moves played since the start, or since the last change that was not a move."""
        parts, position = [], self
        while position._previous is not None and position._played is not None:
            parts.append(position._played)
            position = position._previous
        return "".join(reversed(parts))

    def _with(self, **changes: Any) -> "Position":
        changed = object.__new__(Position)
        vars(changed).update(vars(self), **changes)
        return changed

    def _edited(self, changed: "Position") -> "Position":
        return changed._with(_previous=self, _played=None)

    def _relocated(self, kind: Kind, number: int, cell: Cell) -> "Position":
        origin, cell = self._at(kind, number), self.board._cell(cell)
        if cell != origin and (obstacle := self._obstacle(cell, kind)):
            raise PuzzleError(f"there is {obstacle} at {place(cell)}")
        cells = getattr(self, kind)
        tag = self._tags(kind)[number]
        return self._with(
            **{kind: (*cells[:number], cell, *cells[number + 1 :])},
            zobrist=self.zobrist ^ _zobrist_key(kind, tag, origin) ^ _zobrist_key(kind, tag, cell),
        )

    def _obstacle(self, cell: Cell, kind: Kind) -> str | None:
        """What keeps one of this kind off the cell."""
        if cell in self.board.walls:
            return "a wall"
        if kind == "goals":
            return "a goal" if cell in self.goals else None
        return "a box" if cell in self.boxes else "a pusher" if cell in self.pushers else None

    def _at(self, kind: Kind, number: int) -> Cell:
        cells: tuple[Cell, ...] = getattr(self, kind)
        if not isinstance(number, int) or not 0 <= number < len(cells):
            raise PuzzleError(f"none of the {len(cells)} {kind} has the id {number!r}")
        return cells[number]

    def _tags(self, kind: Kind) -> Tags:
        if kind == "pushers":
            return (0,) * len(self.pushers)
        return self.box_tags if kind == "boxes" else self.goal_tags

    def _tagged(self, kind: Kind) -> Iterator[tuple[Cell, int]]:
        return zip(getattr(self, kind), self._tags(kind), strict=True)

    def _whole_hash(self) -> int:
        zobrist = 0
        for kind in KINDS:
            for cell, tag in self._tagged(kind):
                zobrist ^= _zobrist_key(kind, tag, cell)
        return zobrist
