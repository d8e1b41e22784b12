import pytest

from tiling.design.cases import CasesTask
from tiling.design.cut import CutTask
from tiling.design.request import DesignRequest


@pytest.fixture
def short_runs(monkeypatch):
    """A unit of work is a twentieth of the real one, and a run has two."""
    for module in ("api", "best", "runs"):
        monkeypatch.setattr(f"tiling.design.{module}.STEPS_PER_WORK", 50_000)
    for kind in (DesignRequest, CutTask, CasesTask):
        monkeypatch.setattr(kind, "run_work", 2)
