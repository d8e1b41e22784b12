import pytest

import tiling
from tiling import PuzzleError
from tiling.files.load import load_puzzle


def covers(text):
    return sorted(solution.options for solution in tiling.solutions(tiling.load(text)))


def test_the_first_option_may_be_part_of_the_only_cover():
    assert covers("a b c d e\nd\na b\nc e\n") == [(0, 1, 2)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| top\n\na b | s\n| between\n  a s\r\nb s\nb\n", [(0, 2)]),
        ("p q | s\np s:red\nq s:red\nq s:blue\nq s\n", [(0, 1)]),
        ("2|a b\na\na b\na\n", [(0, 1), (1, 2)]),
        ("0:2|a b\na\nb\na\n", [(0, 1), (0, 1, 2), (1,), (1, 2)]),
        ("1 2 3\n1 2\n3\n", [(0, 1)]),
        ("| marks as items\nx o\nx\no\n", [(0, 1)]),
        ("a b\na\n", []),
    ],
)
def test_secondary_items_colours_and_multiplicities(text, expected):
    assert covers(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b a\na\n", "line 1: the item a is named twice"),
        ("a | b | c\na\n", "line 1: one |"),
        ("a|b\na\n", "line 1: 'a|b' is not like"),
        ("a | 2|s\na\n", "cannot have a multiplicity"),
        ("3:2|a\na\n", "upper bound"),
        ("a b\n\n| note\na c\n", "line 4: there is no item 'c'"),
        ("a b\na a\n", "line 2: this option names an item twice"),
        ("a b\na:red\n", "only secondary ones take a colour"),
        ("a | s\na s:\n", "not like item:colour"),
        ("| only a comment\n", "no items"),
    ],
)
def test_broken_text_is_refused(file, text, message):
    with pytest.raises(PuzzleError, match=message.replace("|", r"\|")):
        tiling.load(file(text, "problem.dlx"))


def test_it_has_no_board_to_change_or_draw():
    with pytest.raises(PuzzleError, match="no board or pieces to change"):
        tiling.load("a b\na\nb\n", block="A1")
    with pytest.raises(PuzzleError, match="count or solve it"):
        load_puzzle("a b\na\nb\n")
