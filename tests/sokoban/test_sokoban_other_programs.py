"""Levels as other programs key them, and rows that a slip would have dropped."""

import pytest

from tiling import PuzzleError
from tiling.motion.sokoban.sok import read_sok, write_sok

BEE = "  # # # # #\n # @ $ . #\n  # # # # #\n"
ROOM = ["######", "#@$ .#", "# $ .#", "######"]


@pytest.mark.parametrize("key", ["Game: Hexoban", "game=hexoban", "Game = Hexoban", "Variant: hex"])
def test_the_game_sets_the_grid(key):
    for text in (f"Bee\n{BEE}{key}\n", f"{key}\n\nBee\n{BEE}"):
        level = read_sok(text).level(1)
        assert (level.start.board.grid, level.title, level.notes) == ("hex", "Bee", ())


def test_the_bee_takes_one_push(cli, tmp_path):
    (path := tmp_path / "bee.sok").write_text(f"Bee\n{BEE}Game: Hexoban\n")
    assert "1 move, 1 push" in cli("sokoban", "solve", path).out


@pytest.mark.parametrize("key", ["Collection: Hive", "Collection=Hive", "Title: Hive"])
def test_the_title_and_the_game_are_written_as_sokoenginepy_reads_them(key):
    collection = read_sok(f"{key}\n\n{BEE}Variant: Hexoban\n")
    lines = write_sok(collection).split("\n")
    assert {"Collection: Hive", "Game: Hexoban"} <= set(lines)
    assert read_sok("\n".join(lines)) == collection


def test_an_unknown_game_stays_a_note_and_is_pointed_out():
    with pytest.warns(UserWarning, match="level 1: 'Game: Hexobon' was kept as a note"):
        level = read_sok(f"{BEE}Game: Hexobon\n").level(1)
    assert level.notes == ("Game: Hexobon",)


@pytest.mark.parametrize("row", range(4))
@pytest.mark.parametrize("spoilt", ["{} <- tricky", "{}x", "x{}", "{} ; why"])
def test_a_spoilt_row_is_never_dropped(row, spoilt):
    rows = [spoilt.format(text) if index == row else text for index, text in enumerate(ROOM)]
    with pytest.raises(PuzzleError, match=f"line {row + 1}: .*looks like a row"):
        read_sok("\n".join(rows))


@pytest.mark.parametrize("text", ["## Level 1", "#1 of #9 (easy)"])
def test_a_note_with_walls_in_it_may_touch_a_closed_board(text):
    assert len(read_sok("\n".join([text, *ROOM, text])).level(1).start.boxes) == 2


@pytest.mark.parametrize(
    ("title", "line"), [("The hive", "The hive"), ("", "Title:"), ("lull", "Title: lull")]
)
def test_every_board_is_written_under_a_title_line(title, line):
    collection = read_sok(f"{BEE}Title: {title}\nGame: Hexoban\n\n" * 2)
    text = write_sok(collection)
    assert [block.split("\n")[0] for block in text.split("\n\n")[1:]] == [line, line]
    assert read_sok(text) == collection


def test_titles_and_saved_games_stay_as_they_were(cli, tmp_path):
    room = "\n".join(ROOM)
    games = "Saved game 1\nR\nDate: then\n\nMy best\nRRlldRR\nSolver: me"
    titles = ["First", "Microban: the third", "Needle", "Rules"]
    (path := tmp_path / "a.sok").write_text(
        "".join(f"\n{t}\n\n{room}\n\n{games}\n" for t in titles)
    )
    assert cli("sokoban", "solve", path, "--save", path).status == 0
    levels = read_sok(text := path.read_text())
    assert [level.title for level in levels] == titles
    assert all(level.solutions[0] == "RRlldRR" and not level.notes for level in levels)
    assert text.count(games) == 4
