"""The games' rules without a screen, and then the screens in a pseudo-terminal."""

import random

import pytest

from tiling import PuzzleError, motion
from tiling.common.monitor import Monitor
from tiling.motion.game import History, Replay
from tiling.motion.npuzzle.game import NPuzzleGame
from tiling.motion.sliding.game import SlidingGame


def sliding_game(source, metric="moves", **options):
    return SlidingGame(motion.load_sliding(source, **options), metric)


def after(game, *keys):
    state = game.start
    for key in keys:
        state = game.press(state, key)
    return state


def follow_hints(game, state):
    for _ in range(1000):
        if game.solved(state):
            return state
        state = game.hint(state, Monitor())
    pytest.fail("the hints go in circles")


@pytest.mark.parametrize(
    ("metric", "score", "left"), [("moves", "1 move", "0 to go"), ("steps", "2 steps", "2 to go")]
)
def test_a_move_under_way_goes_on_at_no_cost(metric, score, left):
    game = sliding_game("A#./...", metric, goal="..A/...")
    state = after(game, "down", "right")
    assert (game.status(state), game.outlook(state)) == (score, left)
    assert game.press(state, "up") is None
    assert follow_hints(game, state).score == motion.slide(game.puzzle, metric=metric).moves


def test_hints_take_as_many_moves_as_are_said_to_be_left():
    game = sliding_game("huarongdao-13")
    state = after(game, "h", "down")
    left = int(game.outlook(state).split()[0])
    assert follow_hints(game, state).score == 1 + left >= 13


def test_picking_pieces():
    game = sliding_game("huarongdao")
    picked = [after(game, *["tab"] * presses).selected for presses in range(1, 6)]
    assert [game.puzzle.start[index].name for index in picked] == list("GHIJG")
    state = game.click(game.start, (4, 0, 0))
    assert not game.is_move(game.start, state)
    assert game.click(state, (4, 2, 0)) == after(game, "i", "right", "right")


def test_no_hint_without_a_solution():
    games = [sliding_game("AB.", goal=".BA"), NPuzzleGame(motion.NPuzzle([[2, 1], [3, 0]]))]
    for game in games:
        assert game.outlook(game.start) == "no solution"
        assert game.hint(game.start, Monitor()) == "No hint: there is no solution"


def test_the_moves_left_are_not_shown_when_the_search_is_long():
    game = sliding_game("ABCD/EFGH/IJKL/MON.", goal="ABCD/EFGH/IJKL/MNO.")
    assert game.outlook(game.start) is None


def test_tiles_slide_the_way_of_the_arrow_and_a_click_slides_a_run():
    game = NPuzzleGame(motion.NPuzzle([[1, 2, 3], [4, 5, 6], [0, 7, 8]]))
    assert game.outlook(game.start) == "2 to go"
    assert game.press(game.start, "right") is game.click(game.start, (0, 1, 0)) is None
    assert game.solved(after(game, "left", "left"))
    assert game.click(game.start, (2, 2, 0)) == after(game, "left", "left")


def test_hints_finish_a_large_board():
    game = NPuzzleGame(motion.NPuzzle.shuffled(5, 5, seed=1))
    assert game.outlook(game.start) is None
    state = game.hint(game.start, Monitor())
    assert game.outlook(state) == f"at most {follow_hints(game, state).moves - 1} to go"


def test_history():
    history = History(0)
    for state in (1, 2):
        history.add(state)
    history.restart()
    history.undo()
    history.redo()
    assert history.played == [0, 1]
    history.add(5)
    history.redo()
    assert history.played == [0, 1, 5]


def test_a_replay_gives_any_state_in_any_order():
    game = sliding_game("huarongdao")
    game.start = 0
    replay = Replay(game, range(1, 1001), lambda total, move: total + move)
    for index in random.Random(1).choices(range(1001), k=100):
        assert replay[index] == index * (index + 1) // 2
    assert (len(replay), replay[-1]) == (1001, 500_500)


@pytest.mark.parametrize(
    ("arguments", "frames"),
    [(["slide", "A#./...", "--goal", "..A/..."], 5), (["npuzzle", "1 2 3/0 4 5"], 3)],
)
def test_a_gif_has_a_frame_for_each_step(cli, tmp_path, arguments, frames):
    image = pytest.importorskip("PIL.Image")
    assert cli(*arguments, "-o", tmp_path / "solution.gif").status == 0
    with image.open(tmp_path / "solution.gif") as gif:
        assert gif.n_frames == frames


def test_no_gif_without_a_solution(cli, tmp_path):
    pytest.importorskip("PIL")
    status, _, err = cli("npuzzle", "2 1/3 0", "-o", tmp_path / "none.gif")
    assert status == 1 and "not written" in err
    with pytest.raises(PuzzleError, match="no solution"):
        motion.animate(motion.solve_npuzzle(motion.load_npuzzle("2 1/3 0")), tmp_path / "none.gif")
    assert not (tmp_path / "none.gif").exists()


def test_watch_without_a_terminal_still_answers(cli):
    status, out, err = cli("npuzzle", "1 2/0 3", "--watch")
    assert status == 0 and out.startswith("[3]") and "needs a terminal" in err


def test_playing_on_the_screen(terminal):
    screen = terminal("slide", "AB./...", "--goal", "BA./...", "--play")
    screen.wait_for("0 moves, 3 to go")
    screen.wait_for("goal")
    screen.press("a", "down", "b", "left")
    screen.wait_for("2 moves, 1 to go")
    screen.press("u")
    screen.wait_for("1 move, 2 to go")
    screen.resize(5, 20)
    screen.wait_for("too small")
    screen.resize(24, 80)
    screen.press("y", "?")
    screen.wait_for("Solved!")
    screen.press("q")
    assert screen.finish() == 0 and screen.restored and "Solved in 3 moves" in screen.text


def test_a_large_board_scrolls_and_ctrl_c_restores_the_terminal(terminal):
    rows = [[(30 * row + column + 1) % 900 for column in range(30)] for row in range(30)]
    rows[-1][-2:] = 0, 899
    screen = terminal("npuzzle", "-", "--play", stdin=str(rows))
    screen.wait_for("899")
    screen.press("down", "down")
    screen.wait_for(lambda text: "2 moves" in text and "898" in text and "101" not in text)
    screen.press("ctrl-c")
    assert screen.finish() == 130 and screen.restored and "Stopped after 2 moves" in screen.text


def test_watching_steps_and_ends(terminal):
    screen = terminal("slide", "huarongdao-13", "--watch", "--speed", "0.01")
    screen.wait_for("0 moves")
    screen.press("right")
    screen.wait_for(lambda text: "1 move\n" in text and "Paused" in text)
    screen.press("+" * 20, " ")
    screen.wait_for("Solved!")
    screen.press("q")
    assert screen.finish() == 0 and screen.restored and "13 moves, the fewest" in screen.text


def test_watching_ends_by_itself(terminal):
    screen = terminal("npuzzle", "1 2/0 3", "--watch")
    assert screen.finish() == 0 and b"Solved!" in screen.output and "[3]" in screen.text
