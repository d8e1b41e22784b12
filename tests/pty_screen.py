"""The `terminal` fixture: runs the real command in a pseudo-terminal, and reads its screen."""

import os
import re
import select
import struct
import subprocess
import sys
import time
from pathlib import Path

import pyte
import pytest

import tiling

if sys.platform != "win32":
    import fcntl
    import termios

PATIENCE = 60  # seconds; a test waits for a condition, never for a time
KEYS = {
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "pageup": "\x1b[5~",
    "pagedown": "\x1b[6~",
    "delete": "\x1b[3~",
    "backtab": "\x1b[Z",
    "enter": "\r",
    "tab": "\t",
    "escape": "\x1b",
    "backspace": "\x7f",
    "ctrl-c": "\x03",
}
ALTERNATE_SCREEN = 1049 << 5  # as pyte numbers private modes
MOUSE = 1002 << 5


class Emulator(pyte.Screen):
    """Adds the alternate screen, as far as tests need it: entering or leaving it clears."""

    def set_mode(self, *modes, **kwargs):
        super().set_mode(*modes, **kwargs)
        self._switch(modes)

    def reset_mode(self, *modes, **kwargs):
        super().reset_mode(*modes, **kwargs)
        self._switch(modes)

    def _switch(self, modes):
        if 1049 in modes:
            self.erase_in_display(2)
            self.cursor_position()


class Session:
    """One command in one terminal. `output` is every byte that it has sent."""

    def __init__(self, command, rows, columns, env, cwd, stdin):
        self._master, self._slave = os.openpty()
        self.screen = Emulator(columns, rows)
        self.screen.write_process_input = lambda reply: os.write(self._master, reply.encode())
        self._stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.resize(rows, columns)
        self._modes = termios.tcgetattr(self._slave)
        inherited = {k: v for k, v in os.environ.items() if not re.match("LC_|.*COLOR", k)}
        usual = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
        usual["PYTHONPATH"] = str(Path(tiling.__file__).parents[1])
        self.process = subprocess.Popen(
            command,
            stdin=self._slave if stdin is None else subprocess.PIPE,
            stdout=self._slave,
            stderr=self._slave,
            env={k: v for k, v in (inherited | usual | env).items() if v is not None},
            cwd=cwd,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0),
        )
        if stdin is not None:
            with self.process.stdin as pipe:
                pipe.write(stdin.encode())

    @property
    def lines(self):
        return [line.rstrip() for line in self.screen.display]

    @property
    def text(self):
        return "\n".join(self.lines).rstrip()

    @property
    def restored(self):
        """Whether echo, line editing, the cursor, the mouse and the main screen are as found."""
        return (
            termios.tcgetattr(self._slave) == self._modes
            and not self.screen.cursor.hidden
            and not {ALTERNATE_SCREEN, MOUSE} & self.screen.mode
            and self.screen.cursor.attrs[1:3] == ("default", "default")
        )

    def backgrounds(self):
        """The set of background colours on the screen, as pyte names them."""
        return {char.bg for line in self.screen.buffer.values() for char in line.values()}

    def press(self, *keys):
        """Each key is a name from KEYS, or text to type."""
        os.write(
            self._master,
            "".join(KEYS.get(key, key) for key in keys).encode(errors="surrogateescape"),
        )

    def click(self, row, column):
        where = f"\x1b[<0;{column + 1};{row + 1}"
        self.press(f"{where}M{where}m")

    def drag(self, start, end):
        """Press at one (row, column), move to the other, and let go."""
        first, last = (f"{column + 1};{row + 1}" for row, column in (start, end))
        self.press(f"\x1b[<0;{first}M\x1b[<32;{last}M\x1b[<0;{last}m")

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def wait_for(self, wanted):
        """Until the screen has this text or pattern, or `wanted(screen's text)` is true."""
        test = wanted if callable(wanted) else getattr(wanted, "search", lambda t: wanted in t)
        deadline = time.monotonic() + PATIENCE
        while True:
            ended = self.process.poll() is not None
            read = self._read()
            if found := test(self.text):
                return found
            if (ended and not read) or time.monotonic() > deadline:
                pytest.fail(f"never saw {wanted!r} on:\n{self.text}")

    def finish(self):
        """Wait for the command to end; returns its status."""
        self.wait_for(lambda _: self.process.poll() is not None)
        while self._read():
            pass
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        os.close(self._slave)

    def _read(self):
        data = b""
        while (
            len(data) < 2**16 and select.select([self._master], [], [], 0.004 if data else 0.02)[0]
        ):
            data += os.read(self._master, 2**16)
        self.output += data
        self._stream.feed(data)
        return bool(data)


@pytest.fixture
def terminal():
    """Starts `tiling ARGUMENTS`, or the Python source in `script`. A None in `env` unsets."""
    if sys.platform == "win32":
        pytest.skip("needs a pseudo-terminal")
    sessions = []

    def start(*arguments, rows=24, columns=80, env=None, cwd=None, stdin=None, script=None):
        program = ["-c", script] if script else ["-m", "tiling"]
        command = [sys.executable, *program, *map(str, arguments)]
        sessions.append(Session(command, rows, columns, env or {}, cwd, stdin))
        return sessions[-1]

    yield start
    for session in sessions:
        session.close()
