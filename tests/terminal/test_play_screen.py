"""`tiling play` in a pseudo-terminal."""

import tiling

SMALL = ("play", "2x4", "--pieces", "tetrominoes:L=2")


def test_the_keys_solve_it_and_the_position_is_kept(terminal, tmp_path):
    session = terminal(*SMALL, "-o", "kept.txt", cwd=tmp_path)
    session.wait_for("take a piece")
    session.press("c")
    session.wait_for("2 solutions")
    session.press("L", " ")
    session.wait_for("exactly 1 solution")
    session.press("tab", "rr", "right", "right", "right", " ")
    session.wait_for("Solved!")
    session.press("u")
    session.wait_for(lambda text: "Solved!" not in text)
    session.press("y", "q")
    assert session.finish() == 0
    assert session.restored
    kept = (tmp_path / "kept.txt").read_text()
    assert kept.strip() in session.text
    puzzle = tiling.load("2x4", pieces="tetrominoes:L=2", given=kept)
    tiling.verify(tiling.Solution(puzzle, puzzle.givens))


def test_the_mouse_solves_it(terminal):
    session = terminal(*SMALL, env={"NO_COLOR": "1"})
    session.wait_for("take a piece")

    def places(text):
        lines = enumerate(session.lines)
        return [(r, c) for r, line in lines for c in range(80) if line.startswith(text, c)]

    tray, corner = places("#")[0], places(" . ")[-1]
    session.drag(tray, places("[.]")[0])
    session.wait_for("x1")
    session.click(*tray)
    session.wait_for("r turn")
    session.click(*places("r turn")[0])
    session.press(f"\x1b[<35;{corner[1] + 1};{corner[0] + 1}M")  # no button is down
    session.wait_for("D2")
    session.press("\x1b[<2;1;1M")  # the right button
    session.click(*corner)
    session.wait_for("Solved!")
    session.press("ctrl-c")
    assert session.finish() == 130
    assert session.restored
    assert "L:1 L:1 L:1 L:2" in session.text


def test_a_dead_position_says_what_to_lift_and_hints_finish_it(terminal):
    session = terminal("play", "1x4", "--pieces", "domino=2", "--given", ".dd.")
    session.wait_for("take a piece")
    session.press("c")
    session.wait_for("dead end: lift d at B1")
    session.press("i")
    session.wait_for("space lift")
    session.press("x")
    for left in ("x2", "x1"):
        session.wait_for(left)
        session.press("i")
        session.wait_for("d goes here")
        session.press(" ")
    session.wait_for("Solved!")


def test_an_empty_board_does_not_replace_a_kept_game(terminal, tmp_path):
    (tmp_path / "kept.txt").write_text("LLL.\nL...\n")
    session = terminal(*SMALL, "-o", "kept.txt", cwd=tmp_path)
    session.wait_for("take a piece")
    session.press("q")
    assert session.finish() == 0
    assert (tmp_path / "kept.txt").read_text() == "LLL.\nL...\n"


def test_refusals(cli):
    assert "needs a terminal" in cli("play", "lonpos").err
    assert "count 0" in cli("play", "2x2", "--pieces", "domino=0").err
    assert "must end in .txt, .html" in cli("play", "lonpos", "-o", "game.png").err
