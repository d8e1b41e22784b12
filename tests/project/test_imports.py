"""Imports run one way."""

import re
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "tiling"
MAY_USE = {
    "model": "",
    "formats": "model",
    "solve": "model",
    "jobs": "model formats solve",
    "design": "model formats solve jobs",
    "render": "model formats solve jobs design",
    "motion": "model formats solve render",
    "terminal": "model formats solve jobs design render motion",
}


@pytest.mark.parametrize("folder", MAY_USE)
def test_a_folder_uses_only_those_below_it(folder):
    sources = "".join(path.read_text("utf-8") for path in (PACKAGE / folder).rglob("*.py"))
    used = set(re.findall(r"(?m)^ *(?:from|import) tiling\.(\w+)", sources))
    notebook_display = {"render"} if folder == "model" else set()
    assert folder in used
    assert used <= {folder, "lazy", *MAY_USE[folder].split(), *notebook_display}
