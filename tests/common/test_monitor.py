from math import inf

import pytest

from tiling import Progress
from tiling.common.monitor import Monitor, Stopped


def test_reports_reach_the_callback_and_those_of_a_side_task_do_not():
    seen = []
    monitor = Monitor(seen.append)
    monitor.report(0.5, 3)
    monitor.aside().report(0.9, 100)
    assert seen == [Progress(0.5, 3)] * 2


def test_an_interval_spares_the_callback():
    seen = []
    monitor = Monitor(seen.append, interval=inf)
    monitor.report(None, 1)
    monitor.report(None, 2)
    assert seen == [Progress(None, 1)]


def test_a_limit_stops_the_work():
    monitor = Monitor(limit=2)
    monitor.report(None, 1)
    with pytest.raises(Stopped):
        monitor.report(None, 2)


def test_a_deadline_ends_only_its_own_block():
    monitor, reached = Monitor(), []
    with monitor.within(inf):
        with monitor.within(0):
            with monitor.within(inf):
                monitor.aside().tick()
            reached.append("the block whose time is up")
        monitor.tick()
        reached.append("the block around it")
    assert reached == ["the block around it"]


def test_cancelling_passes_through_a_deadline():
    monitor = Monitor()
    monitor.cancel()
    with pytest.raises(Stopped), monitor.within(0):
        monitor.tick()
