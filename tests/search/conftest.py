import pytest

from tiling.engines import sweep
from tiling.search import checkpoint, parts, plan


@pytest.fixture
def small_steps(monkeypatch):
    """Makes a count of a fraction of a second behave like a long one."""
    monkeypatch.setattr(plan, "LONGEST_THREADED_SEARCH", 0)
    monkeypatch.setattr(plan, "LONGEST_WHOLE_SEARCH", 0)
    monkeypatch.setattr(parts, "PART_SECONDS", 0.02)
    monkeypatch.setattr(parts, "SHORTEST_PART", 0.02)
    monkeypatch.setattr(checkpoint, "INTERVAL", 0)
    monkeypatch.setattr(checkpoint, "TIME_SHARE", 1000)
    monkeypatch.setattr(sweep, "SLICE_NODES", 20_000)
