"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"))


@pytest.mark.compiled
@pytest.mark.parametrize("line", "".join(blocks("docs/counting.md", "sh")).splitlines())
def test_the_counting_commands_run(cli, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, _ = cli(*shlex.split(line)[1:])
    assert status == 0
    assert out or any(tmp_path.iterdir())


@pytest.mark.compiled
@pytest.mark.parametrize("code", blocks("docs/python.md", "python") + blocks("README.md", "python"))
def test_the_python_examples_run(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
