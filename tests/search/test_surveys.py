import csv
import json
from collections import Counter
from datetime import date, timedelta
from math import factorial

import pytest
from hypothesis import given, settings

import tiling
from tests import plain
from tests.samples import SAMPLES, every_solution
from tiling import Board, Piece, Puzzle


def test_the_calendar(cli):
    answer = json.loads(cli("survey", "calendar", "--json").out)
    counts = {tuple(case["open"]): case["solutions"] for case in answer["cases"]}
    assert answer["solutions"] == sum(counts.values()) == 59_787
    months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
    days = [date(2024, 1, 1) + timedelta(number) for number in range(366)]
    dates = sorted((counts[key], key) for key in ((months[d.month - 1], str(d.day)) for d in days))
    assert sum(number for number, _ in dates) == 24_405
    assert (dates[0], dates[-1]) == ((7, ("Oct", "6")), (216, ("Jan", "25")))


@pytest.mark.parametrize("name", SAMPLES)
def test_cases_agree_with_the_list_of_all_solutions(name):
    board = SAMPLES[name].board
    optional = board.optional or board.cells[::3]
    loose = Board(board.cells, grid=board.grid, optional=optional, cell_colors=board.cell_colors)
    puzzle = SAMPLES[name].replace(board=loose)
    expected = Counter(
        loose.optional.difference(*(piece.cells for piece in solution))
        for solution in every_solution(puzzle)
    )
    cases = tiling.survey(puzzle).cases
    assert {frozenset(case.cells): case.solutions for case in cases} == expected


def test_far_too_many_solutions_to_list():
    board = Board(Board.rectangle(9, 13).cells, optional=[(0, 0), (4, 6), (0, 1)])
    puzzle = Puzzle(board, [Piece("d", "##", "any")])
    corner, *_ = tiling.survey(puzzle).cases
    assert corner.names == ("A1",)
    blocked = tiling.load("9x13", pieces="domino=any", block="A1")
    assert corner.solutions == tiling.count(blocked).solutions > 10**12


def test_each_format(cli, tmp_path):
    puzzle = ["?#?/###/##?", "--pieces", "trominoes=any,domino=1"]
    table = cli("survey", *puzzle, "--sort", "solutions").out.splitlines()
    cases = json.loads(cli("survey", *puzzle, "--format", "json").out)["cases"]
    assert [case["open"] for case in cases] == [[[0, 0]], [[0, 2]], [[2, 2]]]
    number = str(cases[0]["solutions"])
    assert [line.split() for line in table[:2]] == [["solutions", "open"], [number, "A1"]]
    assert table[-2] == f"most: {number} (A1 and 2 other cases)"
    assert cli("survey", *puzzle, "-o", tmp_path / "cases.CSV").out == ""
    rows = list(csv.reader((tmp_path / "cases.CSV").read_text().splitlines()))
    assert rows == [["open 1", "solutions"], ["A1", number], ["C1", number], ["C3", number]]
    assert cli("survey", *puzzle, "--json", "--format", "csv").status == 2


def test_labels_stay_text():
    labels = {(0, 0): "=1+1", (0, 2): 'a,"b\x1b[31m'}
    result = tiling.survey(Puzzle(Board("?#?", labels=labels), [Piece("d", "##")]))
    rows = list(csv.reader(result.to_csv().splitlines()))
    assert rows[1:] == [["'=1+1", "1"], ['a,"b[31m', "1"]]
    assert "\x1b" not in str(result)


def test_nothing_optional_and_nothing_found(cli):
    outcome = cli("survey", "2x2", "--pieces", "domino=any", "--json")
    assert json.loads(outcome.out)["cases"] == [{"open": [], "solutions": 2}]
    assert "no optional cells" in outcome.err
    outcome = cli("survey", "?#", "--pieces", "trominoes")
    assert (outcome.status, outcome.out) == (0, "0 solutions\n")
    assert "the pieces cover 6 cells" in outcome.err


@settings(max_examples=25)
@given(plain.puzzles_where(lambda puzzle: puzzle.with_twins_merged()[1] > 1))
def test_twins_are_counted_as_copies_of_one_piece(puzzle):
    solutions = len(plain.all_solutions(puzzle))
    assert tiling.count(puzzle).solutions == tiling.survey(puzzle).solutions == solutions


def test_many_twins_cost_no_more_than_copies():
    twins = [tiling.Piece(f"d{number}", "##") for number in range(32)]
    puzzle = tiling.load("8x8", pieces=twins)
    assert tiling.survey(puzzle).solutions == 12_988_816 * factorial(32)
