"""What each move of LURD does to a position, and why it may not be played."""

from typing import TYPE_CHECKING

from tiling.common.errors import PuzzleError
from tiling.motion.sokoban.lurd import MARK
from tiling.motion.sokoban.tessellations import OPPOSITE, Cell, place

if TYPE_CHECKING:
    from tiling.motion.sokoban.position import Position


def after(position: "Position", move: str) -> "Position":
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


def _next(position: "Position", cell: Cell, move: str, mover: str) -> Cell:
    if (ahead := position.board.neighbour(cell, move)) is None:
        raise PuzzleError(f"{mover} at {place(cell)} has no cell in that direction")
    return ahead


def _push(position: "Position", box: Cell, move: str) -> "Position":
    if box not in position.boxes:
        raise PuzzleError(f"there is no box to push at {place(box)}")
    target = _next(position, box, move, "the box")
    if obstacle := position._obstacle(target, "boxes"):
        raise PuzzleError(f"the box at {place(box)} is blocked by {obstacle}")
    pushed = position._relocated("boxes", position.boxes.index(box), target)
    return pushed._relocated("pushers", position.active, box)


def _pull(position: "Position", pusher: Cell, ahead: Cell, move: str) -> "Position":
    box = position.board.neighbour(pusher, OPPOSITE[move.lower()])
    if box is None or box not in position.boxes:
        raise PuzzleError(f"there is no box to pull behind the pusher at {place(pusher)}")
    stepped = position._relocated("pushers", position.active, ahead)
    return stepped._relocated("boxes", position.boxes.index(box), pusher)


def _jump(position: "Position", target: Cell) -> "Position":
    """A jump before any step also starts reverse play."""
    if not position.reverse and not position.moves:
        position = position.swap_boxes_and_goals()
    if not position.reverse or position.pushes:
        raise PuzzleError("a jump comes only in reverse play, before the first pull")
    return position._relocated("pushers", position.active, target)


def _select(position: "Position", target: Cell) -> "Position":
    if target not in position.pushers:
        raise PuzzleError(f"there is no pusher to change to at {place(target)}")
    return position._with(active=position.pushers.index(target))
