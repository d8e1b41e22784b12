"""`tiling edit` in a pseudo-terminal."""

import signal

import tiling


def position_of(session, text):
    row = next(number for number, line in enumerate(session.lines) if text in line)
    return row, session.lines[row].index(text)


def test_draw_count_suggest_and_save(terminal, tmp_path):
    session = terminal("edit", "--pieces", "domino=any", cwd=tmp_path)
    session.wait_for("draw a board")
    session.press(" l l j h h ")
    session.wait_for("3 solutions")
    bare = session.backgrounds()
    session.press("v")
    session.wait_for(lambda _: session.backgrounds() - bare)
    session.press("m")
    session.wait_for("a digit makes the move")
    session.press("1")
    session.wait_for("exactly 1 solution")
    session.press("q")
    session.wait_for("Save your changes")
    session.press("y", "mine", "enter")
    assert session.finish() == 0
    assert session.restored
    assert tiling.count(tiling.load(tmp_path / "mine.toml"), engine="mask").solutions == 1


def test_the_mouse_and_a_resize(terminal):
    session = terminal("edit", "2x3", "--pieces", "domino=any", env={"NO_COLOR": "1"})
    session.wait_for("3 solutions")
    session.click(*position_of(session, "#"))
    session.wait_for("board 5 cells")
    session.click(*position_of(session, "[x]d"))
    session.wait_for("5 too many")
    session.resize(8, 30)
    session.wait_for("too small")
    session.press("uuq")
    assert session.finish() == 0


def test_a_key_cancels_an_endless_count_and_ctrl_c_asks(terminal):
    session = terminal("edit", "16x16", "--pieces", "tetrominoes=any", "--engine", "mask")
    session.wait_for("counting...")
    session.press(" ")
    session.wait_for("no solution")
    session.press("ctrl-c")
    session.wait_for("Save your changes")
    session.press("ctrl-c")
    assert session.finish() == 130
    assert session.restored


def test_unsaved_work_is_printed_when_the_editor_is_ended(terminal):
    session = terminal("edit", "2x3", "--pieces", "domino=any")
    session.wait_for("3 solutions")
    session.press(" ")
    session.wait_for("(unsaved)")
    session.process.send_signal(signal.SIGTERM)
    assert session.finish() == 130
    assert ".##\n###" in session.text


def test_refusals(cli):
    assert "needs a terminal" in cli("edit", "lonpos").err
    assert "must end in .toml" in cli("edit", "lonpos", "-o", "board.png").err
    assert "needs a PUZZLE" in cli("edit", "--block", "A1").err
