import pytest

from tiling import PuzzleError
from tiling.motion.sokoban import Board, Position, check

ROOM = """\
#######
#@$ . #
# $#. #
#     #
#######"""


def room(**tags):
    return Position.parse(ROOM, **tags)


def test_ids_are_given_in_reading_order_and_kept():
    position = room().move_box(0, (3, 5)).move_goal(1, (1, 1))
    assert room().boxes == ((1, 2), (2, 2))
    assert position.boxes == ((3, 5), (2, 2))
    assert position.goals == ((1, 4), (1, 1))
    assert position[1, 1]._asdict() == {"wall": False, "box": False, "goal": True, "pusher": True}
    assert position[0, 0].wall


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda p: p.move_box(0, (2, 2)), "a box at row 3, column 3"),
        (lambda p: p.move_box(0, (1, 1)), "a pusher"),
        (lambda p: p.move_pusher(0, (0, 0)), "a wall"),
        (lambda p: p.move_goal(0, (2, 4)), "a goal"),
        (lambda p: p.move_box(0, (9, 9)), "off the board"),
        (lambda p: p.move_box(2, (3, 3)), "the id 2"),
        (lambda p: p.move_box(-1, (3, 3)), "the id -1"),
        (lambda p: p.play("dR"), "blocked by a wall"),
        (lambda p: p.undo(), "nothing to undo"),
        (lambda p: Position(p.board, [(1, 1)], [], [(1, 1)]), "taken twice"),
    ],
)
def test_a_refused_change_changes_nothing(change, cause):
    position = room()
    with pytest.raises(PuzzleError, match=cause):
        change(position)
    assert (position, position.zobrist) == (room(), room().zobrist)


def test_areas():
    position = Position.parse("#######|#  $  #|# @#  #|#######| #")
    assert len(position.playable_area()) == 9
    assert position.reachable() == {(1, 1), (1, 2), (2, 1), (2, 2)}
    assert position.normalised_pusher() == position.play("u").normalised_pusher() == (1, 1)
    assert Position.parse("-@@-").reachable(1) == {(0, 2), (0, 3)}


@pytest.mark.parametrize(
    ("text", "playable", "solved"),
    [
        ("@$.", True, False),
        ("@*", True, True),
        ("@*.", False, False),
        ("@", False, False),
        ("$.", False, False),
    ],
)
def test_playable_and_solved(text, playable, solved):
    assert (Position.parse(text).playable, Position.parse(text).solved) == (playable, solved)


def test_solved_arrangements():
    a, b, c = (0, 4), (0, 5), (0, 6)
    assert len(set(Position.parse("@$$$...").solved_arrangements())) == 6
    tagged = Position.parse("@$$$...", box_tags=[1, 2, 1], goal_tags=[2, 1, 1])
    assert list(tagged.solved_arrangements()) == [(b, a, c), (c, a, b)]
    assert list(Position.parse("@$..").solved_arrangements()) == []
    assert len(next(Position.parse("@40$40.").solved_arrangements())) == 40


def test_tags_change_what_is_solved_and_the_hash():
    plain = Position.parse("@**")
    matching = Position.parse("@**", box_tags="1 10", goal_tags="1 10")
    crossed = Position.parse("@**", box_tags="1 10", goal_tags="10 1")
    assert (plain.solved, matching.solved, crossed.solved) == (True, True, False)
    assert len({plain.zobrist, matching.zobrist, crossed.zobrist}) == 3


def test_missing_tags_and_99_are_0():
    assert room(box_tags="7", goal_tags="99 7").box_tags == (7, 0)
    assert room(box_tags="99 99 0") == room()
    assert Position.parse("@99$99.", box_tags="99", goal_tags="99").box_tags[0] == 99


@pytest.mark.parametrize(
    ("boxes", "goals", "cause"),
    [
        ("1 1 2", "1 2 2", "tag 1 occurs 2 times in boxorder but 1 time in goalorder"),
        ("1", "", "tag 1 occurs"),
        ("1 2 3 4", "1 2 3 4", "needs only 3"),
        ("-1", "-1", "whole numbers"),
        ("a", "a", "whole numbers"),
    ],
)
def test_bad_tags(boxes, goals, cause):
    with pytest.raises(PuzzleError, match=cause):
        Position.parse("@$$$...", box_tags=boxes, goal_tags=goals)


def test_the_hash_is_the_same_in_every_run():
    assert Position(Board(1, 3), [(0, 1)], [(0, 2)], [(0, 0)]).zobrist == 0x139B14DC8C85EB55


def test_swapping_keeps_ids_and_tags_and_moves_a_pusher_off_a_goal():
    start = room(box_tags="1 2", goal_tags="2 1")
    swapped = start.swap_boxes_and_goals()
    assert (swapped.boxes, swapped.box_tags) == (start.goals, (2, 1))
    assert swapped.swap_boxes_and_goals() == swapped.undo() == start
    assert str(Position.parse("#+$ #").swap_boxes_and_goals()) == "#$+ #"


def test_a_long_game_can_be_read_back_and_dropped():
    position = room()
    for _ in range(3000):
        position = position.play("du")
    assert position.lurd == "du" * 3000
    assert position.move_box(0, (3, 3)).play("r").lurd == "r"


@pytest.mark.parametrize(
    ("board", "moves", "illegal", "reason"),
    [
        (ROOM, "RRu", 3, "there is a wall at row 1, column 4"),
        (ROOM, "r", 1, "a push is written R"),
        (ROOM, "D", 1, "no box to push at row 3, column 2"),
        (ROOM, "2d*rU", 4, "blocked by a box"),
        (ROOM, "d[u]", 2, "only in reverse play"),
        (ROOM, "{d}", 1, "no pusher to change to"),
        ("@$.", "RR", 2, "no cell in that direction"),
        ("@$@.", "R", 1, "blocked by a pusher"),
        ("-@$.-", "[]L", 2, "no box to pull"),
        ("-@$.-", "[r]L[l]", 3, "before the first pull"),
    ],
)
def test_the_first_illegal_move_is_named(board, moves, illegal, reason):
    verdict = check(Position.parse(board), moves)
    assert (verdict.solved, verdict.illegal) == (False, illegal)
    assert f"move {illegal} " in str(verdict)
    assert reason in str(verdict)


def test_legal_moves_may_or_may_not_solve():
    assert str(check(room(), "2R")) == "not solved after 2 moves, 2 pushes: 1 goal still to fill"
    assert str(check(Position.parse("@$..$@"), "R{4r}L")) == "solved in 2 moves, 2 pushes"


def test_reverse_play_must_end_where_the_start_can_be_reached():
    assert str(check(Position.parse("@$-."), "[rr]LL")) == "solved in 2 moves, 2 pulls"
    assert "cannot walk back" in check(Position.parse("-$-.@"), "[ll]LL").reason
    assert check(Position.parse("-$-+|----"), "[l]LL").solved  # the jump starts under a box
