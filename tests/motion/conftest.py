import pytest

from tiling import core


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Keeps every test, and every command that it starts, out of the user's own cache."""
    monkeypatch.setenv("TILING_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(params=["compiled", "plain"])
def loops(request, monkeypatch):
    """Runs a test with the compiled inner loops, and again without them."""
    if request.param == "plain":
        monkeypatch.setattr(core, "ENABLED", False)
    elif not core.available():
        pytest.skip("the package was built without a compiler")
    return request.param
