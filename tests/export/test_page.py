"""The page to play, as a file."""

import json
import re

import pytest

import tiling


def data_of(path):
    return json.loads(re.search(r'id="data".*?>(.*?)</script>', path.read_text("utf-8"))[1])


def test_a_date_makes_one_file_with_no_link_outside(cli, tmp_path):
    path = tmp_path / "page.html"
    assert cli("play", "calendar", "--date", "2026-12-25", "-o", path).status == 0
    assert not re.search(r"://|href|src=|url\(|@import", path.read_text("utf-8"))
    (puzzle,) = data_of(path)["puzzles"]
    assert [cell["label"] for cell in puzzle["blocked"]] == ["Dec", "25"]
    assert puzzle["hints"] is None


def test_challenges_have_hints_and_no_answer_on_show(cli, tmp_path):
    path = tmp_path / "page.html"
    assert cli("challenge", "soma", "--play", "-o", path).status == 2
    assert "-o FILE.html" in cli("challenge", "lonpos", "--play").err
    cli("challenge", "tetrahexes-4x7", "--count", 2, "--seed", 1, "--play", "-o", path)
    puzzles = data_of(path)["puzzles"]
    assert len(puzzles) == 2
    assert all(re.fullmatch("[A-Za-z0-9+/=]+", puzzle["hints"]) for puzzle in puzzles)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["soma"], "flat puzzles only"),
        (["3x3", "--pieces", "domino=any"], "has no solution: "),
        (["3x4", "--pieces", "tetrominoes:T=3"], "has no solution"),
        (["60x60", "--pieces", "domino=any"], "2,500 cells"),
    ],
)
def test_refusals_write_nothing(cli, tmp_path, arguments, cause):
    assert cause in cli("play", *arguments, "-o", tmp_path / "page.html").err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("things", [[], "lonpos", None])
def test_only_puzzles_make_a_page(tmp_path, things):
    with pytest.raises(tiling.PuzzleError, match="needs a puzzle"):
        tiling.play_page(things, tmp_path / "page.html")
