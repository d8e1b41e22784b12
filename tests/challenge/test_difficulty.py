import pytest

import tiling
from tiling.challenge.difficulty import LEVELS, difficulty
from tiling.cover.problem import encode


def plain_difficulty(puzzle):
    """The documented rules on lists of placements. For single pieces and required cells."""
    problem = encode(puzzle)
    options = [frozenset(option) for option in problem.cover.options]
    start = list(range(problem.cover.items)), options

    def place(state, way):
        return [s for s in state[0] if s not in way], [o for o in state[1] if not o & way]

    def ways(state, look):
        fine = [way for way in state[1] if not look or all(ways(place(state, way), False))]
        return [[way for way in fine if spot in way] for spot in state[0]]

    def follow(state, look):
        """Returns "solved", "dead", or the state and the ways of its tightest spot."""
        while state[0]:
            tightest = min(ways(state, False), key=len)
            if look and len(tightest) > 1:
                tightest = min(ways(state, True), key=len)
            if len(tightest) != 1:
                return (state, tightest) if tightest else "dead"
            state = place(state, tightest[0])
        return "solved"

    if follow(start, False) == "solved":
        return "easy"
    if (fork := follow(start, True)) == "solved":
        return "medium"
    while True:
        outcomes = [follow(place(fork[0], way), True) for way in fork[1]]
        if "solved" in outcomes:
            return "hard"
        fork, *others = [outcome for outcome in outcomes if outcome != "dead"]
        if others:
            return "expert"


def test_grades_match_a_plain_solver_at_every_level():
    puzzle = tiling.load("calendar", block="Jan,25")
    board = tiling.Board(puzzle.board.cells)
    found = tiling.challenges(puzzle.replace(board=board), 4, difficulty="all", seed=1)
    assert {challenge.difficulty for challenge in found} == set(LEVELS)
    for challenge in found:
        assert plain_difficulty(challenge.puzzle) == challenge.difficulty


@pytest.mark.parametrize(
    ("board", "pieces", "level"),
    [
        ("######", "domino=any", "easy"),  # an end cell has one way
        ("#####/#####", "pentominoes:I=2", "easy"),
        # Each cell has two ways or more, but a tromino that leaves a cell alone is implausible.
        ("###./####/.##.", "trominoes:L=any", "medium"),
    ],
)
def test_positions_graded_by_thought(board, pieces, level):
    puzzle = tiling.load(board, pieces=pieces)
    assert tiling.count(puzzle).solutions == 1
    assert difficulty(puzzle) == level


def test_a_ceiling_hides_the_levels_above_it():
    (challenge,) = tiling.challenges(tiling.load("soma"), 1, difficulty="hard", seed=2)
    grades = [difficulty(challenge.puzzle, ceiling) for ceiling in LEVELS]
    assert grades == [None, None, "hard", "hard"]
