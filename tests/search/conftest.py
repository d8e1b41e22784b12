import pytest

from tiling.engines import costs, frontier
from tiling.jobs import checkpoint, parts


@pytest.fixture
def small_steps(monkeypatch):
    """Makes a count of a fraction of a second behave like a long one."""
    monkeypatch.setattr(costs, "LOG_WORTH_THREADED_PARTS", 0)
    monkeypatch.setattr(costs, "LOG_WORTH_PARTS", 0)
    monkeypatch.setattr(parts, "PART_SECONDS", 0.02)
    monkeypatch.setattr(parts, "SHORTEST_PART", 0.02)
    monkeypatch.setattr(checkpoint, "INTERVAL", 0)
    monkeypatch.setattr(checkpoint, "TIME_SHARE", 1000)
    monkeypatch.setattr(frontier, "SLICE_NODES", 20_000)
