import gc
import random
from collections import Counter, deque
from itertools import permutations

import pytest

from tiling import Interrupted, PuzzleError
from tiling.common.monitor import Monitor
from tiling.motion import sokoban
from tiling.motion.sokoban import Board, Position, search
from tiling.motion.sokoban.bounds import Matching
from tiling.motion.sokoban.push_graph import (
    PushGraph,
    boxes_to_push,
    lost_boxes,
    members,
    occupied_by,
)

# Far too many boxes to finish.
HARD = Position.parse("@15-|4(-7($-)-|16-|)7#-8#|2(16-|-14.-|)16-")


def fewest_pushes(start):
    """The plain twin: breadth first over single steps, with no pruning. Walks cost nothing."""
    board = start.board
    ways = {
        cell: {way: to for way, to in board.neighbours(cell).items() if to not in board.walls}
        for cell in start.playable_area()
    }
    goal = frozenset(zip(start.goals, start.goal_tags, strict=True))
    queue = deque([(0, start.pushers[0], frozenset(zip(start.boxes, start.box_tags, strict=True)))])
    seen = set()
    while queue:
        pushes, pusher, boxes = queue.popleft()
        if boxes == goal:
            return pushes
        if (pusher, boxes) in seen:
            continue
        seen.add((pusher, boxes))
        tags = dict(boxes)
        for way, ahead in ways[pusher].items():
            if ahead not in tags:
                queue.appendleft((pushes, ahead, boxes))
            elif (target := ways[ahead].get(way)) and target not in tags:
                moved = boxes - {(ahead, tags[ahead])} | {(target, tags[ahead])}
                queue.append((pushes + 1, ahead, moved))
    return None


def random_level(chance, grid):
    """Most are made by pulling boxes off their goals; a box moved at random spoils some."""
    rows, columns = chance.choice([(3, 5), (4, 4), (4, 5)])
    cells = [(row, column) for row in range(rows) for column in range(columns)]
    chance.shuffle(cells)
    count = chance.randint(2, 3)
    tags = [chance.randrange(2) * chance.randrange(3) for _ in range(count)]
    board = Board(rows, columns, cells[-chance.randint(2, 5) :], grid)
    goals, boxes, pusher = sorted(cells[:count]), sorted(cells[:count]), cells[count]
    for _ in range(200):
        way = chance.choice("lrudnswe")
        around = board.neighbours(pusher)
        if (ahead := around.get(way)) and ahead not in board.walls and ahead not in boxes:
            behind = around.get(dict(zip("lrudnswe", "rldusnew", strict=True))[way])
            if behind in boxes and chance.random() < 0.7:
                boxes[boxes.index(behind)] = pusher
            pusher = ahead
    if chance.random() < 0.3:
        pusher = chance.choice([c for c in cells if c not in boxes and c not in board.walls])
        chance.shuffle(boxes)
    box_tags = [tag for _, tag in sorted(zip(boxes, tags, strict=True))]
    return Position(board, boxes, goals, [pusher], box_tags=box_tags, goal_tags=tags)


def test_the_solver_agrees_with_its_plain_twin(grid, monkeypatch):
    chance, outcomes = random.Random(grid), Counter()
    for _ in range(100):
        start = random_level(chance, grid)
        expected = fewest_pushes(start)
        outcomes[expected is None, any(start.box_tags)] += 1
        # With no perimeter the pruning is tested alone, and with a whole one the perimeter.
        for share in (0, 2, 10**6):
            monkeypatch.setattr(search, "PERIMETER_SHARE", share)
            answer = sokoban.solve(start)
            assert answer.pushes == expected, repr(start)
            assert answer.status == ("unsolvable" if expected is None else "solved")
            if answer.solved:
                assert sokoban.check(start, answer.path).solved
    assert len(outcomes) == 4, "levels with and without tags, with and without solutions"


def test_the_matching_is_the_cheapest_after_every_push():
    chance = random.Random(1)
    for _ in range(30):
        costs = [[chance.randrange(9) for _ in range(4)] for _ in range(4)]
        matching = Matching.cheapest(list(costs), Monitor())
        for _ in range(10):
            orders = permutations(range(4))
            assert matching.total == min(sum(map(list.__getitem__, costs, o)) for o in orders)
            box = chance.randrange(4)
            costs[box] = [cost + chance.randint(-1, 2) for cost in costs[box]]
            matching = matching.pushed(box, costs[box])


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("$--|-@.", [(0, 0)]),  # in a corner
        ("-$--|-@.-|----", [(0, 1)]),  # along an edge with no goal
        ("-$$..|@----", [(0, 1), (0, 2)]),  # frozen side by side
        ("-*$.-|@----", [(0, 2)]),
        ("-**--|@----", []),
        ("-$-$..|@-----", []),
    ],
)
def test_stuck_boxes(text, lost):
    position = Position.parse(text)
    assert lost_boxes(PushGraph(position), position) == lost


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("$@.", "the box at row 1, column 1 can never reach a goal"),
        ("@$.#-$.", "the box at row 1, column 6 is walled off from the pusher"),
        ("@$-#.", "the goal at row 1, column 5 is walled off from the pusher"),
        ("-$.@", "no order of pushes fills every goal"),
    ],
)
def test_no_solution_has_a_reason(text, reason):
    answer = sokoban.solve(Position.parse(text))
    assert (answer.status, answer.path, answer.reason) == ("unsolvable", None, reason)


def test_ornaments_outside_the_walls_and_a_solved_start():
    assert sokoban.solve(Position.parse("@$.#*")).path == "R"
    answer = sokoban.solve(Position.parse("@*"))
    assert (answer.solved, answer.path, answer.moves, answer.pushes) == (True, "", 0, 0)


@pytest.mark.parametrize(
    ("limit", "reason"), [({"seconds": 0.01}, "out of time"), ({"memory": "2M"}, "out of memory")]
)
def test_running_out_is_undecided(limit, reason):
    answer = sokoban.solve(HARD, **limit)
    assert (answer.status, answer.path, answer.optimal) == ("undecided", None, False)
    assert answer.reason.startswith(reason)
    assert gc.isenabled()


def test_ctrl_c_keeps_what_is_known():
    def interrupt(progress):
        if progress.found:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stop:
        sokoban.solve(HARD, progress=interrupt)
    assert stop.value.result.status == "undecided"
    assert stop.value.result.positions > 0
    assert gc.isenabled()


def test_what_solve_refuses_is_undecided_in_a_collection():
    starts = [Position.parse(text) for text in ("@$.@", "@$..", "$.", "@$.")]
    for start, cause in zip(starts, ("one pusher", "1 box but 2 goals", "no pusher"), strict=False):
        with pytest.raises(PuzzleError, match=cause):
            sokoban.solve(start)
    heard = []
    answers = list(sokoban.solve_all(starts, progress=heard.append))
    assert [answer.status for answer in answers] == ["undecided"] * 3 + ["solved"]
    assert sorted({progress.fraction for progress in heard}) == [0, 0.25, 0.5, 0.75]


def test_the_catalogue():
    starter = sokoban.load("starter")
    assert len({level.start.board.grid for level in starter}) == 4
    for level, answer in zip(starter, sokoban.solve_all(starter), strict=True):
        assert answer.pushes == fewest_pushes(level.start) > 0
        assert sokoban.check(level, answer.path).solved
    (duet,) = sokoban.load("two-hands")
    assert sokoban.check(duet, duet.solutions[0]).solved


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        ("#.###|-$#.-|---$-|@----", [(1, 1)]),
        ("#.###|-$-.-|---$-|@----", [(1, 1), (2, 3)]),  # the fence can also go sideways
        ("#-###|-*#.-|---$-|@----", [(1, 1), (2, 3)]),  # the corral may stay shut
    ],
)
def test_a_corral_comes_first_only_if_it_must_be_pushed_in(text, chosen):
    position = Position.parse(text)
    graph = PushGraph(position)
    boxes, reach = graph.boxes(position), sum(1 << graph.number(c) for c in position.reachable())
    cells = boxes_to_push(graph, boxes, occupied_by(boxes), reach)
    assert sorted(map(graph.cell, members(cells))) == chosen
