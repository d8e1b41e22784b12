"""Any position may be the goal."""

import random

import pytest

from tiling import PuzzleError, motion

SPIRAL = "1 2 3/8 0 4/7 6 5"


def moves_from(tiles, columns):
    blank = tiles.index(0)
    for cell, tile in enumerate(tiles):
        if abs(cell // columns - blank // columns) + abs(cell % columns - blank % columns) == 1:
            yield tile, tuple(0 if t == tile else t or tile for t in tiles)


def rows_of(tiles, columns):
    return [tiles[first : first + columns] for first in range(0, len(tiles), columns)]


def test_the_spiral(cli):
    assert "[4]\n1 move, the fewest" in cli("npuzzle", "1 2 3/8 4 0/7 6 5", "--goal", SPIRAL).out
    # Nilsson's example.
    assert "5 moves, the fewest" in cli("npuzzle", "2 8 3/1 6 4/7 0 5", "--goal", SPIRAL).out
    assert cli("npuzzle", "1 2 3/4 5 6/7 8 0", "--goal", SPIRAL).status == 1


@pytest.mark.parametrize("columns", [2, 3])
@pytest.mark.parametrize("blank", range(6))
def test_the_fewest_moves_are_those_of_a_plain_search(columns, blank):
    chance = random.Random(blank)
    goal = chance.sample(range(1, 6), 5)
    goal = (*goal[:blank], 0, *goal[blank:])
    distance, queue = {goal: 0}, [goal]
    for tiles in queue:
        for _, moved in moves_from(tiles, columns):
            if moved not in distance:
                distance[moved] = distance[tiles] + 1
                queue.append(moved)
    for _ in range(8):
        start = tuple(chance.sample(range(6), 6))
        puzzle = motion.NPuzzle(rows_of(start, columns), goal=rows_of(goal, columns))
        path = motion.solve_npuzzle(puzzle).path
        assert (None if path is None else len(path)) == distance.get(start)


@pytest.mark.parametrize("seed", range(15))
def test_a_path_ends_at_the_goal(seed):
    chance = random.Random(seed)
    rows, columns = chance.randint(2, 5), chance.randint(2, 5)
    goal = tuple(chance.sample(range(rows * columns), rows * columns))
    puzzle = motion.NPuzzle.shuffled(rows, columns, seed=seed, goal=rows_of(goal, columns))
    tiles = puzzle.tiles
    for tile in motion.solve_npuzzle(puzzle, optimal=False).path:
        tiles = dict(moves_from(tiles, columns))[tile]
    assert tiles == goal


@pytest.mark.parametrize(
    ("goal", "message"), [("1 2/3 0", "goal is 2x2"), ("1 1 3/8 0 4/7 6 5", "goal: .*repeated")]
)
def test_a_bad_goal(goal, message):
    with pytest.raises(PuzzleError, match=message):
        motion.load_npuzzle(SPIRAL, goal=goal)
