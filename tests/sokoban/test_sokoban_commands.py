import json

import pytest

from tiling.common.monitor import Monitor
from tiling.motion import sokoban
from tiling.motion.sokoban import Position
from tiling.motion.sokoban.game import SokobanGame

MIXED = "Easy\n6#|#@$-.#|6#\n\nLost\n5#|#$@.#|5#\n\nPair\n6#|#@$.@#|6#\n"


@pytest.fixture
def mixed(tmp_path):
    (tmp_path / "mixed.sok").write_text(MIXED)
    return tmp_path / "mixed.sok"


def test_what_show_prints_reads_back(cli):
    shown = sokoban.read_sok(cli("sokoban", "show", "starter").out)
    assert [level.start for level in shown] == [level.start for level in sokoban.load("starter")]


def test_show_as_json_and_as_a_picture(cli, mixed, tmp_path):
    (level,) = json.loads(cli("sokoban", "show", mixed, "--level", 2, "--json").out)["levels"]
    assert (level["level"], level["title"], level["boxes"]) == (2, "Lost", [[1, 1]])
    for number in range(4, 8):
        cli("sokoban", "show", "starter", "--level", number, "-o", tmp_path / f"{number}.svg")
    assert len({path.read_text() for path in tmp_path.glob("*.svg")}) == 4


def test_a_title_cannot_steer_the_terminal(cli):
    assert "\x1b" not in cli("sokoban", "show", "\x1b[2Jtitle\n#@$.#").out


def test_notes_about_the_grid(cli):
    assert "--grid hex" in cli("sokoban", "show", "# # # #| @ $ .|# # # #").err
    assert "is not used" in cli("sokoban", "show", "starter", "--level", 5, "--grid", "square").err


@pytest.mark.parametrize(
    ("moves", "status", "text"),
    [
        ("2R", 0, "Level 1, Easy: solved in 2 moves, 2 pushes"),
        ("R", 1, "not solved after 1 move, 1 push"),
        ("RuR", 1, "move 2 (u) is illegal: there is a wall at row 1, column 3"),
    ],
)
def test_check(cli, mixed, moves, status, text):
    outcome = cli("sokoban", "check", mixed, "--moves", moves)
    assert (outcome.status, text in outcome.out) == (status, True)
    verdict = json.loads(cli("sokoban", "check", mixed, "--moves", moves, "--json").out)
    assert (verdict["solved"], verdict["legal"]) == (status == 0, "illegal" not in text)


def test_solve_one_level(cli, mixed):
    outcome = cli("sokoban", "solve", mixed, "--level", 1, "--json")
    expected = {"status": "solved", "moves": 2, "pushes": 2, "optimal": True, "path": "RR"}
    assert (outcome.status, json.loads(outcome.out).items() >= expected.items()) == (0, True)
    outcome = cli("sokoban", "solve", mixed, "--level", 2)
    assert (outcome.status, outcome.out[:12]) == (1, "No solution:")


def test_solve_a_collection_and_save_it(cli, mixed):
    outcome = cli("sokoban", "solve", mixed, "--save", mixed)
    assert outcome.status == 1
    assert outcome.out.endswith("Solved 1 of 3 levels, 1 with no solution, 1 undecided\n")
    assert [level.solutions for level in sokoban.load(mixed)] == [("RR",), (), ()]
    assert cli("sokoban", "check", mixed).status == 0
    levels = json.loads(cli("sokoban", "solve", mixed, "--json").out)["levels"]
    assert [level["status"] for level in levels] == ["solved", "unsolvable", "undecided"]


def test_a_gif_has_a_frame_for_each_move(cli, tmp_path):
    image = pytest.importorskip("PIL.Image")
    assert cli("sokoban", "solve", "starter", "--level", 1, "-o", tmp_path / "a.gif").status == 0
    with image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "show|check|play|solve"),
        (["show", "startre"], "did you mean starter?"),
        (["show", "starter", "--level", 99], "no level 99, only 7 levels"),
        (["show", "starter", "--level", 0], "1 or more"),
        (["show", "starter", "--grid", "cube"], "invalid choice"),
        (["check", "starter"], "add --moves"),
        (["check", "starter", "--moves", "rx"], "--moves: 'x' is no direction"),
        (["solve", "starter", "--watch"], "add --level"),
        (["solve", "two-hands"], "one pusher"),
        (["play", "#@$#"], "1 box but 0 goals"),
    ],
)
def test_bad_input(cli, arguments, cause):
    outcome = cli("sokoban", *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err


def test_every_direction_has_a_key(grid):
    game = SokobanGame(Position.parse("$-.|-----|--@--|-----", grid=grid))
    reached = (game.press(game.start, key) for key in ["left", "right", "up", "down", *"wezx"])
    expected = game.start.board.neighbours(game.start.pushers[0])
    assert {state.lurd for state in reached if state} == set(expected)


def test_hints_lead_to_the_goal_in_the_fewest_pushes():
    game = SokobanGame(sokoban.load("starter").level(3).start)
    state = game.start
    for _ in range(sokoban.solve(state).pushes):
        state = game.hint(state, Monitor())
    assert sokoban.check(game.start, state.lurd).solved


def test_clicks_and_tab():
    game = SokobanGame(Position.parse("@-$.|---@"))
    state = game.click(game.click(game.start, (0, 1, 0)), (0, 2, 0))
    assert (state.lurd, state.solved) == ("rR", True)
    assert game.click(game.start, (0, 2, 0)) is None
    assert game.start.play(game.press(game.press(game.start, "tab"), "left").lurd).pushers[1] == (
        1,
        2,
    )


def test_play(terminal):
    session = terminal("sokoban", "play", "starter")
    session.wait_for("First push")
    session.press("up", "right", "down")
    session.wait_for("is stuck")
    session.press("uuu", "right", "right", "u")
    session.wait_for("1 move, 1 push")
    session.press("y")
    session.wait_for("Solved!")
    session.press("q")
    assert session.finish() == 0
    assert session.text.endswith("Solved in 2 moves, 2 pushes\nRR")
