import compileall
import os
import signal
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import tiling
from tiling.cli.main import main
from tiling.common import native

pytest_plugins = ["tests.pty_screen"]

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "posix(what): needs something that Windows lacks")
    if not hasattr(config, "workerinput"):
        # Hundreds of tests start the command, and each would compile it if bytecode is not kept.
        compileall.compile_dir(os.path.dirname(tiling.__file__), quiet=2)


def pytest_runtest_setup(item):
    if (posix := item.get_closest_marker("posix")) and os.name != "posix":
        pytest.skip(f"Windows has no {posix.args[0]}")
    if item.get_closest_marker("compiled") and not native.available():
        pytest.skip("needs the compiled core")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs `tiling` with the given arguments, in this process."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run
