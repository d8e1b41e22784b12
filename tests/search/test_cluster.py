"""Real Dask workers, on loopback."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import distributed
import psutil
import pytest

import tiling
from tiling import PuzzleError
from tiling.jobs import cluster

HOME = os.path.dirname(os.path.dirname(tiling.__file__))
ON_LOCAL_WORKERS = ("3x20", "--pieces", "pentominoes", "--cluster", "local", "--threads", 2)


@pytest.fixture
def farm(tmp_path):
    """A client, and a function that starts a worker process for its scheduler."""
    with ExitStack() as cleanup:
        scheduler = distributed.LocalCluster(
            n_workers=0,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        )
        cleanup.enter_context(scheduler)
        client = cleanup.enter_context(distributed.Client(scheduler))

        def hire(name, path=HOME, *more):
            options = ["--name", name, "--nthreads", "1", "--no-nanny", "--no-dashboard"]
            options += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", "worker", scheduler.scheduler_address]
            environment = {**os.environ, "PYTHONPATH": str(path)}
            worker = subprocess.Popen(
                [*command, *options, *more],
                cwd=tmp_path,
                env=environment,
                stderr=subprocess.DEVNULL,
            )
            cleanup.callback(worker.wait)
            cleanup.callback(worker.kill)
            return worker

        yield client, hire


def test_workers_join_late_and_die_in_mid_run(farm, small_steps, tmp_path):
    client, hire = farm
    first = hire("first")
    killed_at = []

    def progress(report):
        if not killed_at and (report.fraction or 0) > 0.2:
            first.kill()
            hire("second")
            killed_at.append(report.fraction)

    puzzle = tiling.load("soma")
    options = {"client": client, "checkpoint": tmp_path / "c", "progress": progress}
    result = tiling.count(puzzle, distinct=True, engine="mask", **options)
    assert (result.solutions, result.distinct) == (11_520, 240)
    assert killed_at[0] < 1


def test_unfit_workers_are_named_and_left_out(farm, small_steps, tmp_path):
    client, hire = farm
    for name, source in (("old", "__version__ = '0.0.1'"), ("bare", "raise ImportError")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "tiling.py").write_text(source)
        hire(name, tmp_path / name)
    other_python = "import platform; platform.python_version = lambda: '3.99.0'"
    (tmp_path / "other_python.py").write_text(other_python)
    hire("other", HOME, "--preload", "other_python.py")
    client.wait_for_workers(3, timeout=120)
    puzzle = tiling.load("3x20", pieces="pentominoes")
    with pytest.raises(PuzzleError) as refusal:
        tiling.count(puzzle, client=client)
    assert sorted(re.findall(r"worker (\w+) at \S+ ([^;]+)", str(refusal.value))) == [
        ("bare", "does not have tiling installed"),
        ("old", "has tiling 0.0.1"),
        ("other", "has Python 3.99"),
    ]
    hire("fit")
    client.wait_for_workers(4, timeout=120)
    with pytest.warns(cluster.UnfitWorkerWarning, match="other at .* has Python 3.99"):
        assert tiling.count(puzzle, client=client).solutions == 8


@pytest.mark.compiled
def test_a_count_that_needs_merging_stays_here(farm):
    result = tiling.count(tiling.load("12x12", pieces="domino=any"), client=farm[0])
    assert result.solutions == 53_060_477_521_960_000
    assert "stayed on this machine" in result.note


def test_local_workers_count(cli):
    assert cli("count", *ON_LOCAL_WORKERS).out == "8 solutions\n"


def test_local_workers_listen_on_loopback_only(cli, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)):
        if not psutil.Process().net_connections():
            pytest.skip("Wine does not say which process has a socket")
    addresses = set()

    def look(bar, progress):
        if not addresses:
            family = [psutil.Process(), *psutil.Process().children(recursive=True)]
            sockets = (each for process in family for each in process.net_connections())
            addresses.update(each.laddr.ip for each in sockets if each.status == "LISTEN")

    monkeypatch.setattr("tiling.cli.output.ProgressBar.__call__", look)
    assert cli("count", *ON_LOCAL_WORKERS).status == 0
    assert addresses == {"127.0.0.1"}


@pytest.mark.posix("process groups")
def test_ctrl_c_stops_local_workers_quietly(tmp_path):
    path = tmp_path / "c"
    command = [sys.executable, "-m", "tiling", "count", "9x10", "--pieces", "one-sided-pentominoes"]
    command += ["--cluster", "local", "--threads", "1", "--checkpoint", path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        while process.poll() is None and not (path.exists() and path.stat().st_size):
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=120)
    assert process.returncode == 130
    assert "incomplete" in out
    assert "Traceback" not in err


def test_an_unreachable_scheduler_is_one_message(cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        status, out, err = cli("count", "lonpos", "--cluster", address)
    assert (status, out) == (2, "")
    assert f"cannot reach a Dask scheduler at {address}" in err
