import pytest

from tiling import PuzzleError
from tiling.motion import sokoban
from tiling.motion.sokoban import Collection, Level, Position, read_moves, read_sok, write_sok

BOARD = "######\n#@$ .#\n# *  #\n######"


@pytest.mark.parametrize(
    "text",
    [
        BOARD.replace(" ", "-"),
        BOARD.replace(" ", "_"),
        BOARD.replace(" ", "\N{NO-BREAK SPACE}"),
        BOARD.replace("\n", "  \r\n"),
        BOARD.replace("\n", "\n\n"),
        "   " + BOARD.replace("\n", "\n   "),
        "WWWWWW\nWpb .W\nW B  W\nWWWWWW",
        "6#|#@$-.#|#-*2-#|2(3#)",
        "6#|#@$-.#|\n#-*2-#|6#|",
        f"1.\n{BOARD}\n------",
        f"#########\n# Title #\n#########\n\n{BOARD}",
        f"{BOARD}\nComment:\n#####\n#@$.#\nComment-End:",
    ],
)
def test_spellings_of_one_board(text):
    assert [str(level.start) for level in read_sok(text)] == [BOARD]


def test_a_collection():
    collection = read_sok(
        f""":: A comment
Title: Both
Author: The project

First
{BOARD}
Date: today
boxorder: 1 10
goalorder 10 1

Solution 2/2
R
R
Solution: 2R

; 2
'Second'

{BOARD}
Variant: trioban

{BOARD}
title: Third

RR
"""
    )
    first, second, third = collection
    assert (collection.title, collection.notes) == ("Both", (":: A comment", "Author: The project"))
    assert [level.title for level in collection] == ["First", "'Second'", "Third"]
    assert (first.notes, first.solutions) == (("Date: today",), ("RR", "2R"))
    assert (first.start.box_tags, first.start.goal_tags) == ((1, 10), (10, 1))
    assert (second.notes, third.solutions) == (("; 2",), ("RR",))
    assert [level.start.board.grid for level in collection] == ["square", "triangle", "square"]


def test_titles_without_blank_lines():
    assert [level.title for level in read_sok(f"One\n{BOARD}\nTwo\n{BOARD}")] == ["One", "Two"]


@pytest.mark.parametrize("above", ["", "Title: T\n\n", "A title\n"])
def test_tags_above_a_board_are_its_own(above):
    level = read_sok(f"{above}boxorder: 1 2\ngoalorder: 2 1\n{BOARD}").level(1)
    assert level.start.box_tags == (1, 2)


def test_the_file_outranks_the_grid_asked_for(tmp_path):
    both = read_sok(f"Variant: Octoban\n{BOARD}\n\n{BOARD}", "triangle")
    assert [level.start.board.grid for level in both] == ["octagon", "octagon"]
    assert read_sok(BOARD, "triangle").level(1).start.board.grid == "triangle"
    (tmp_path / "a.tsb").write_text(BOARD, "utf-16")
    assert sokoban.load(tmp_path / "a.tsb").level(1).start.board.grid == "triangle"


def test_hexagons_take_two_columns_whichever_rows_are_indented():
    assert Position.parse("# # #\n @ $ .", grid="hex").boxes == ((1, 1),)
    other = Position.parse(" @ # #\n# $ #\n # . #", grid="hex")
    assert other.play("D").solved
    with pytest.raises(PuzzleError, match="row 1, column 2 lies between two hexagons"):
        Position.parse(BOARD, grid="hex")


def test_an_odd_indentation_keeps_the_shape_of_triangles():
    assert Position.parse("   @$.", grid="triangle").pushers == ((0, 1),)


def test_a_note_cannot_pass_for_a_board_a_key_or_moves():
    level = Level(Position.parse(BOARD), "a\n#@$.#", notes=("#@$.#\nVariant: hex", "rrr"))
    (again,) = read_sok(write_sok(Collection((level,))))
    assert (again.start, again.solutions, len(again.notes)) == (level.start, (), 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Just words", "no Sokoban level"),
        ("\n#####\n#@x.#\n#####", "line 2: level 1: 'x' at row 2, column 3"),
        ("#####\n#@$.#\n#\t#\n#####", r"'\\t' at row 3"),
        (f"{BOARD}\nVariant: cube", "line 5: unknown grid 'cube'"),
        (f"{BOARD}\nboxorder: 1", "level 1: the tag 1 occurs"),
        ("@$.999999999999#", "limit of"),
        ("@$.99(99(99(99(#))))", "limit of"),
        ("@$." + "9" * 10_000 + "#", "limit of"),
        ("@$.300#", "1 to 256 rows and columns"),
        ("@$." + "(" * 200 + "#" + ")" * 200, "nested"),
        ("@$.2(#", "never closed"),
        ("@$.#)", "closes no group"),
        ("@$.(#2)", "nothing to repeat"),
        ("@$.0#", "1 or more"),
        ("@$.253-255(|-)\n\n" * 70, "cells in all the levels"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files(text, cause):
    with pytest.raises(PuzzleError, match=cause):
        read_sok(text)


def test_moves():
    assert read_moves("[2u] 2(l2R)\n*{d}") == ["[uu]", *"lRRlRR*", "{d}"]
    assert sokoban.write_moves("lllRRu", run_lengths=True) == "3l2Ru"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lx", "'x' is no direction"),
        ("[u", "no partner"),
        ("{U}", "only lower-case"),
        ("l**", "only one"),
        ("3", "nothing to repeat"),
        ("9999(9999r)", "limit of 1,000,000"),
    ],
)
def test_bad_moves(text, cause):
    with pytest.raises(PuzzleError, match=cause):
        read_moves(text)
