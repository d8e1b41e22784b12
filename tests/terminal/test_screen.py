import os
import re
import signal

import pytest

ECHO = """
from tiling.render.scene import Scene
from tiling.render.text import scene_canvas
from tiling.terminal.screen import Screen

scene = Scene("square", [(r, c, 0) for r in range(3) for c in range(3)])
seen = []
with Screen(mouse=True) as screen:
    while True:
        canvas = screen.canvas()
        canvas.write(0, 0, f"ready {screen.rows}x{screen.columns} 日本")
        canvas.write(1, 0, " ".join(seen))
        canvas.paste(5, 10, scene_canvas(scene, screen.caps, 6, 12))
        screen.show(canvas)
        event = screen.read()
        if event.key == "!":
            raise RuntimeError("on purpose")
        seen.append(event.key + "".join(map(str, event.cell or ())))
"""


def test_keys_clicks_and_resizes_arrive_by_name(terminal):
    session = terminal(script=ECHO, columns=120)
    session.wait_for("ready 24x120 日本")
    session.press("a", "up", "enter", "tab", "backtab", "backspace", "pagedown", "delete", "é")
    session.click(9, 14)
    session.click(20, 50)
    session.wait_for("a up enter tab backtab backspace pagedown delete é click210 click")
    session.press("escape")
    session.wait_for("click escape")
    session.resize(20, 110)
    session.wait_for("ready 20x110")


@pytest.mark.parametrize(
    "env", [{"FORCE_COLOR": "1"}, {"TERM": "no-such-terminal"}, {"TERM": None}, {"TERM": "vt100"}]
)
def test_any_terminal_is_cleared_and_none_is_queried(terminal, env):
    session = terminal(script="print('\\n' * 20, 'left over')" + ECHO, env=env)
    session.screen.write_process_input = lambda reply: None
    session.wait_for("ready")
    session.press("up", "\x1bOB", "home", "\x1b[4~", "backtab", "pageup", "delete")
    session.wait_for("up down home end backtab pageup delete")
    session.resize(24, 60)
    session.wait_for("ready 24x60")
    assert session.output.count(b"\x1b[2J") == 2
    assert "left over" not in session.text
    assert b"Warning" not in session.output
    # Every query is a device string, or ends in one of n, c, q, p, t and u.
    assert set(re.findall(rb"\x1b(?:\[[ -?]*)?(.)", session.output)) <= set(
        map(str.encode, "hlHJm")
    )
    session.press("!")
    session.finish()
    assert session.restored


def test_only_changes_are_sent(terminal):
    session = terminal(script=ECHO)
    session.wait_for("ready")
    session.press("@")
    session.wait_for("@")
    sent = len(session.output)
    session.press("%")
    session.wait_for("@ %")
    assert session.output[sent:] == b"\x1b[2;3H%"


@pytest.mark.parametrize("ending", ["!", "SIGTERM", "SIGHUP"])
def test_the_terminal_is_restored_after_an_error_or_a_signal(terminal, ending):
    session = terminal(script=ECHO)
    session.wait_for("ready")
    assert not session.restored
    if ending == "!":
        session.press(ending)
    else:
        os.kill(session.process.pid, getattr(signal, ending))
    assert session.finish() != 0
    assert session.restored
    assert ("RuntimeError: on purpose" if ending == "!" else "KeyboardInterrupt") in session.text


def test_bad_bytes_are_ignored_and_an_old_mouse_report_is_a_click(terminal):
    session = terminal(script=ECHO, columns=200)
    session.wait_for("ready")
    # Column 81 is the byte q, and column 168 is no UTF-8.
    for data in ("\udcff", "a", "\x1b[M q!", "\x1b[M#q!", "\x1b[M \udcc8!", "\x1b[M /*", "b"):
        session.press(data)
    session.wait_for("b")
    assert session.lines[1].strip() == "a click click click210 b"
