"""Challenges with other blocks or other pieces, each counted again by the mask engine."""

import json
from itertools import combinations

import pytest

import tiling

SMALL = "pentominoes:LPY,tetrominoes:T"


def recount(puzzle):
    return tiling.count(puzzle, distinct=True, engine="mask", threads=1)


def varied(puzzle, vary, count=3, **options):
    found = tiling.challenges(puzzle, count, vary=vary, seed=1, **options)
    for challenge in found:
        counted = recount(challenge.puzzle)
        assert (counted.solutions if challenge.clues or vary == "blocks" else counted.distinct) == 1
        tiling.verify(challenge.answer)
    assert len({challenge.source for challenge in found}) == len(found)
    return found


@pytest.mark.parametrize(
    ("board", "pieces", "grid", "blocks"),
    [
        ("5x5", SMALL, None, 6),
        (
            "4x4",
            "trihexes,tetrahexes:" + tiling.load("9x9", pieces="tetrahexes").pieces[0].name,
            "hex",
            3,
        ),
        ("2x3x3", "soma:TZA", None, 6),
    ],
)
def test_free_blocks_leave_one_solution_with_no_clues(board, pieces, grid, blocks):
    found = varied(tiling.load(board, pieces=pieces, grid=grid), "blocks", 2)
    assert [(each.clues, len(each.blocked)) for each in found] == [(0, blocks)] * 2


def test_blocks_keep_to_the_optional_cells():
    puzzle = tiling.load("?????/#####/#####/?????", pieces="pentominoes:LPY,domino")
    for each in varied(puzzle, "blocks"):
        assert len(each.puzzle.board.blocked.keys() & puzzle.board.optional) == 3


def test_dice_block_a_cell_each_and_the_json_loads_again(cli, monkeypatch):
    monkeypatch.setattr("tiling.challenge.variants.CASES_SCANNED", 10)
    dice = tiling.load("genius-square")
    arguments = ["challenge", "genius-square", "--vary", "blocks", "--count", 1, "--seed", 1]
    (entry,) = json.loads(cli(*arguments, "--json").out)["challenges"]
    for cells in dice.groups.values():
        assert len(set(entry["blocked"]).intersection(map(dice.board.name_of, cells))) == 1
    again = tiling.load("genius-square", block=entry["blocked"], given="\n".join(entry["given"]))
    assert tiling.count(again, engine="dlx").solutions == 1


def test_with_no_clues_every_case_that_has_one_solution_is_found():
    top, bottom = [(0, c) for c in range(4)], [(3, c) for c in range(4)]
    puzzle = tiling.load("4x4", pieces="pentominoes:LP,tetrominoes:L")
    puzzle = puzzle.replace(groups={"top": top, "bottom": bottom})
    unique = {case.cells for case in tiling.survey(puzzle).cases if case.solutions == 1}
    found = varied(puzzle, "blocks", 99, clues=0)
    assert {tuple(sorted(each.puzzle.board.blocked)) for each in found} == unique != set()


def test_pieces_vary_and_get_clues_only_when_they_must():
    pool = tiling.load("5x4", pieces="pentominoes:LPUVYW")
    counts = [recount(pool.replace(pieces=four)).distinct for four in combinations(pool.pieces, 4)]
    found = varied(pool, "pieces", counts.count(1) + 1)
    assert sum(not each.clues for each in found) == counts.count(1) == len(found) - 1 > 0


def test_a_level_and_a_number_of_clues_are_kept():
    pool = tiling.load("5x3", pieces="pentominoes:FLNPUV")
    assert [each.difficulty for each in varied(pool, "pieces", 1, difficulty="easy")] == ["easy"]
    assert [each.clues for each in varied(pool, "pieces", 2, clues=2)] == [2, 2]


@pytest.mark.parametrize(
    ("board", "pieces", "vary", "message"),
    [
        ("lonpos", None, "pieces", "more pieces than fill"),
        ("lonpos", None, "blocks", "more cells than the pieces cover"),
        ("4x4", "domino=any", "blocks", "a count for each piece"),
        ("###?/####", "domino", "blocks", "leave 6 cells, but only 1"),
        ("genius-square", None, "pieces", "--block a cell of each group"),
        ("lonpos", None, "colours", "clues, blocks or pieces"),
    ],
)
def test_what_cannot_vary_is_refused(board, pieces, vary, message):
    with pytest.raises(tiling.PuzzleError, match=message):
        tiling.challenges(tiling.load(board, pieces=pieces), vary=vary)
