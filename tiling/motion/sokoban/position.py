"""Boxes, goals and pushers on a board, and the rules by which they move.

With Sokoban+ *tags*, a goal is filled only by a box with its own tag. Untagged means tag 0.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from tiling.common.errors import PuzzleError
from tiling.common.text import plural
from tiling.motion.sokoban.board import OPPOSITE, Board, Cell, place
from tiling.motion.sokoban.notation import MARK, Contents, read_moves, read_xsb, write_xsb

Tags = tuple[int, ...]

OLD_BLANK = 99  # what older files write for "no tag"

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
        return bool(self.boxes) and set(tagged(self, "boxes")) == set(tagged(self, "goals"))

    @property
    def playable(self) -> bool:
        """Whether there is a pusher, a box, and as many goals as boxes."""
        return why_unplayable(self) is None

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
        goals = sorted(tagged(self, "goals"))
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
            position = _after(position, move)
        return position._with(_previous=self, _played="".join(played).replace("*", ""))

    def move_box(self, box: int, cell: Cell) -> "Position":
        """The position with the box of that id put on any free cell."""
        return self._edited(self._relocated("boxes", box, cell))

    def move_goal(self, goal: int, cell: Cell) -> "Position":
        """The position with the goal of that id put on any floor that has none."""
        return self._edited(self._relocated("goals", goal, cell))

    def move_pusher(self, pusher: int, cell: Cell) -> "Position":
        """The position with the pusher of that id put on any free cell."""
        return self._edited(self._relocated("pushers", pusher, cell))

    def swap_boxes_and_goals(self) -> "Position":
        """The start of reverse play. A pusher on a goal moves to a cell that a box has left."""
        require_playable(self)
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

    def _whole_hash(self) -> int:
        zobrist = 0
        for kind in KINDS:
            for cell, tag in tagged(self, kind):
                zobrist ^= _zobrist_key(kind, tag, cell)
        return zobrist


def why_unplayable(position: Position) -> str | None:
    if not position.pushers:
        return "there is no pusher (@)"
    if not position.boxes:
        return "there is no box ($)"
    if len(position.boxes) != len(position.goals):
        boxes = "1 box" if len(position.boxes) == 1 else f"{len(position.boxes):,} boxes"
        return f"the board has {boxes} but {plural(len(position.goals), 'goal')}"
    return None


def require_playable(position: Position) -> None:
    if fault := why_unplayable(position):
        raise PuzzleError(fault)


def tagged(position: Position, kind: Kind) -> Iterator[tuple[Cell, int]]:
    """The cell and the tag of each box, goal or pusher."""
    return zip(getattr(position, kind), position._tags(kind), strict=True)


def play_until_illegal(start: Position, moves: str) -> tuple[Position, int | None, str | None]:
    """The position reached, and the first illegal move's number and fault, if there is one."""
    legal = [move for move in read_moves(moves, start.board.grid) if move != MARK]
    position, illegal, reason = start, None, None
    for number, move in enumerate(legal, 1):
        try:
            position = _after(position, move)
        except PuzzleError as error:
            illegal, reason = number, f"move {number} ({move[:20]}) is illegal: {error}"
            del legal[number - 1 :]
            break
    return position._with(_previous=start, _played="".join(legal)), illegal, reason


def _after(position: Position, move: str) -> Position:
    """The position after one move from `read_moves`. An illegal move raises PuzzleError."""
    if move == MARK:
        return position
    pusher = position._at("pushers", position.active)
    if move[0] in "[{":
        target = position.board.follow(pusher, move[1:-1])[-1]
        return _jump(position, target) if move[0] == "[" else _select(position, target)
    ahead = _next(position, pusher, move, "the pusher")
    if move.islower():
        if ahead in position.boxes and not position.reverse:
            raise PuzzleError(f"there is a box at {place(ahead)}; a push is written {move.upper()}")
        moved = position._relocated("pushers", position.active, ahead)
    elif position.reverse:
        moved = _pull(position, pusher, ahead, move)
    else:
        moved = _push(position, ahead, move)
    return moved._with(moves=position.moves + 1, pushes=position.pushes + move.isupper())


def _next(position: Position, cell: Cell, move: str, mover: str) -> Cell:
    if (ahead := position.board.neighbour(cell, move)) is None:
        raise PuzzleError(f"{mover} at {place(cell)} has no cell in that direction")
    return ahead


def _push(position: Position, box: Cell, move: str) -> Position:
    if box not in position.boxes:
        raise PuzzleError(f"there is no box to push at {place(box)}")
    target = _next(position, box, move, "the box")
    if obstacle := position._obstacle(target, "boxes"):
        raise PuzzleError(f"the box at {place(box)} is blocked by {obstacle}")
    pushed = position._relocated("boxes", position.boxes.index(box), target)
    return pushed._relocated("pushers", position.active, box)


def _pull(position: Position, pusher: Cell, ahead: Cell, move: str) -> Position:
    box = position.board.neighbour(pusher, OPPOSITE[move.lower()])
    if box is None or box not in position.boxes:
        raise PuzzleError(f"there is no box to pull behind the pusher at {place(pusher)}")
    stepped = position._relocated("pushers", position.active, ahead)
    return stepped._relocated("boxes", position.boxes.index(box), pusher)


def _jump(position: Position, target: Cell) -> Position:
    """A jump before any step also starts reverse play."""
    if not position.reverse and not position.moves:
        position = position.swap_boxes_and_goals()
    if not position.reverse or position.pushes:
        raise PuzzleError("a jump comes only in reverse play, before the first pull")
    return position._relocated("pushers", position.active, target)


def _select(position: Position, target: Cell) -> Position:
    if target not in position.pushers:
        raise PuzzleError(f"there is no pusher to change to at {place(target)}")
    return position._with(active=position.pushers.index(target))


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
