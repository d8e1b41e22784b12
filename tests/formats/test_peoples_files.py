"""Forms that people's own projects have: each is read as it was meant, or refused with advice."""

import json

import pytest

import tiling
from tiling import Piece, PuzzleError

RHOMBUS = [[q, r] for q in range(3) for r in range(3)]
HEXAGONS = [[[0, 0], [1, 0], [2, 0]], [[0, 0], [1, 0], [0, 1], [1, 1]], [[0, 0], [0, 1]]]


def count(source, **changes):
    return tiling.count(tiling.load(source, **changes)).solutions


@pytest.mark.parametrize(
    ("board", "solutions"),
    [
        ("1.0 1.0\n1.0 1.0", 2),
        ("1.00 1.00 0.00\n1.00 1.00 0.00", 2),
        (" 1  1 -1\n 1  1 -1", 2),
        ("1  1  0\n1  1  0", 2),
        ("[(0,0), (0,1), (1,0), (1,1), (2,0), (2,1)]", 3),
        ("{(0, 0), (0, 1), (0, 2), (0, 3)}", 1),
        ("### My board\n##\n##", 2),
    ],
)
def test_boards(file, board, solutions):
    assert count(file(board), pieces="domino=any") == solutions


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#### # top\n####\n##..", "line 1: 't' is not a mark"),
        ("##.. the top\n####", "line 1: 't' is not a mark"),
        ("111\n1O1\n011", "line 2: the letter O at B2"),
        ("0 0 -1 0\n0 0 0 0", "0 could be a cell or a gap"),
        ('board = "2x3"\nlabels = "1,000 b c/d e f"', "either spaces or ','"),
        ('board = "2x3"\nlabels = "1,000 b c/2,000 e f"', "either spaces or ','"),
        ("2 4\n3\n2 2\nA\nAA\n1 3\nBBB\n", "scheme of its own; tiling reads"),
        ("job = {\n  size = { 2, 3 }\n}", "scheme of its own; tiling reads"),
        ("#\n" * 250_001, "250,000 rows"),
    ],
    ids=lambda text: text[:20],
)
def test_doubtful_boards(file, text, message):
    with pytest.raises(PuzzleError, match=message):
        tiling.load(file(text), pieces="domino=any")


def test_pieces_side_by_side(file):
    with pytest.warns(UserWarning, match="3 pieces were read side by side"):
        assert count("2x4", pieces=file("##   ###   ##\n#\n")) == 4


@pytest.mark.parametrize("text", ["P\n## #.\n#. ..", "##  ##\n#   ##", "A   B\n##  ###"])
def test_a_blank_column_that_may_part_layers(file, text):
    with pytest.raises(PuzzleError, match="blank column could part pieces or layers"):
        tiling.load("2x2x2", pieces=file(text))


def test_two_faces_under_one_name(file):
    with pytest.warns(UserWarning, match="`shapes`"):
        tiling.load("3x4", pieces=file("a\n###\n#\n\n###\n##\n\nb\n###\n\n##\n"))


def test_spare_keys_in_json(file):
    def pieces(**more):
        return file(json.dumps([{"name": "d", "cells": [[0, 0], [0, 1]], "count": 3, **more}]))

    with pytest.warns(UserWarning, match="left aside: id, rarity"):
        assert count("2x3", pieces=pieces(id=7, rarity="rare")) == 3
    for key in ("filp", "qty", "rotations"):
        with pytest.raises(PuzzleError, match=f"unknown key '{key}'"):
            count("2x3", pieces=pieces(**{key: 1}))


def test_a_mask_with_its_pivot_marked():
    with pytest.warns(UserWarning, match="from_mask"):
        Piece("p", [[0, 0, 1], [2, 1, 1]])


def test_axial_coordinates(file):
    puzzle = {"board": RHOMBUS, "pieces": HEXAGONS}
    with pytest.warns(UserWarning, match="offset .* axial"):
        assert count(file(json.dumps(puzzle)), grid="hex") == 4
    assert count(file(json.dumps(puzzle)), axial=True) == 8
    assert count(file(json.dumps(puzzle | {"axial": True}))) == 8
    cubic = [[q - 5, r - 3, 8 - q - r] for q, r in RHOMBUS]
    assert count(cubic, pieces=file(json.dumps(HEXAGONS)), axial=True) == 8
    with pytest.raises(PuzzleError, match="whole only in axial"):
        count("3x3", pieces=file("[[[0, 2], [1, 1], [2, 0]]]"), grid="hex")


@pytest.mark.parametrize("given", ["RRRR/R", "BBBB/B", "####/#"])
def test_a_given_is_matched_by_shape_if_its_letter_does_not_fit(given):
    with pytest.warns(UserWarning, match="by shape, . is piece F"):
        puzzle = tiling.load("iq-puzzler-pro", given=given)
    assert puzzle.givens == tiling.load("iq-puzzler-pro", given="FFFF/F").givens


def test_blank_lines_between_the_layers_of_a_pyramid():
    solution = next(tiling.solutions(tiling.load("lonpos-pyramid")))
    layers = [text.split("\n") for text in str(solution).split("\n---\n")]
    stack = "\n\n".join(
        "\n".join(r[: 5 - z] for r in rows[: 5 - z]) for z, rows in enumerate(layers)
    )
    assert set(tiling.load("lonpos-pyramid", given=stack).givens) == set(solution.placements)


def with_weekdays(names):
    """The calendar with weekdays, labelled so from Sunday on."""
    puzzle = tiling.load("calendar-weekday")
    words = dict(zip(["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"], names.split(), strict=True))
    labels = {cell: words.get(text, text) for cell, text in puzzle.board.labels.items()}
    board = tiling.Board(puzzle.board.cells, optional=puzzle.board.optional, labels=labels)
    return {"source": board, "pieces": puzzle.pieces, "date": "2026-12-25"}


@pytest.mark.parametrize("names", ["S M T W T F S", "Su M Tu W Th F Sa", "s m t w th f s"])
def test_weekdays_by_their_initials(names):
    assert count(**with_weekdays(names)) == count("calendar-weekday", date="Dec 25, 2026")


def test_weekdays_that_are_not_read_are_not_ignored():
    with pytest.raises(PuzzleError, match="may be weekdays"):
        count(**with_weekdays("日 月 火 水 木 金 土"))
    friday = count(**with_weekdays("日 月 火 水 木 金 土"), block="金")
    assert friday == count("calendar-weekday", date="2026-12-25")


def test_a_date_in_words():
    assert count("calendar", date="6 October") == count("calendar", date="Oct 6th") == 7
    with pytest.raises(PuzzleError, match="needs its year"):
        count("calendar-weekday", date="Dec 29")


@pytest.mark.parametrize("name", ["a-puzzle-a-day", "katamino", "iq-puzzler-pro-pyramid"])
def test_a_puzzle_under_its_shop_name_gets_the_command(cli, name):
    advice = cli("solve", name).err.rpartition(": ")[2]
    assert cli("solve", *advice.split()).status == 0
