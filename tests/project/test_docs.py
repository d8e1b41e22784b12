"""The manual's examples run and print what it says that they print, and its links lead somewhere.

An example states its output in one of three ways. In a `console` block, the lines under a command
are all that it prints. In a `sh` block, each figure in a comment is printed, with the word after
it. In a `python` block, a comment with a figure, or of `True` or `False`, is its line's whole
output or value. Other comments are prose. Long and interactive commands state no output.
"""

import ast
import io
import re
import shlex
import tokenize
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
QUICK_PAGES = [ROOT / "docs/counting.md"]  # every command runs, even if it states nothing
SHELL_LINE = re.compile(r"""((?:'.*?'|".*?"|.)*?)(?:\s+# (.*))?""")  # a drawing's # is in quotes
FIGURE = re.compile(r"\[[\d, ]+\]|\d+(?:[,.]\d+)*(?: [a-z]+)?")

pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TILING_CACHE", str(tmp_path / "cache"))


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text(encoding="utf-8"))


def commands():
    """Each line of a `sh` block that is to run, with the figures in its comment."""
    for page in PAGES:
        for line in "".join(blocks(page, "sh")).splitlines():
            command, comment = SHELL_LINE.fullmatch(line).groups("")
            if (figures := FIGURE.findall(comment)) or page in QUICK_PAGES:
                yield pytest.param(command, figures, id=f"{page.name} {command}")


def transcripts():
    """Each command of a `console` block that has output under it, with that output."""
    for page in PAGES:
        text = "".join(blocks(page, "console"))
        for command, output in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)+)", text):
            yield pytest.param(command, output, id=f"{page.name} {command}")


def programs():
    for page in PAGES:
        for number, code in enumerate(blocks(page, "python"), 1):
            yield pytest.param(code, id=f"{page.name} {number}")


def arguments(command):
    program, *rest = shlex.split(command)
    assert program == "tiling", "only a tiling command's output can be checked"
    return rest


def stated_values(code):
    """By line number."""
    tokens = tokenize.generate_tokens(io.StringIO(code).readline)
    comments = {t.start[0]: t.string.lstrip("# ") for t in tokens if t.type == tokenize.COMMENT}
    return {line: text for line, text in comments.items() if re.search(r"\d|^(True|False)$", text)}


@pytest.mark.compiled
@pytest.mark.parametrize(("command", "figures"), list(commands()))
def test_a_command_prints_the_figures_in_its_comment(cli, command, figures):
    status, out, _ = cli(*arguments(command))
    assert status == 0
    assert out or any(Path().iterdir())
    for figure in figures:  # neither part of a longer number, nor the number of a move
        assert re.search(rf"(?<![\d,.]){re.escape(figure)}(?!\w|,\d|\.)", out), figure


@pytest.mark.parametrize(("command", "output"), list(transcripts()))
def test_a_transcript_is_exact(cli, command, output):
    _, out, err = cli(*arguments(command))
    assert out + err == output


@pytest.mark.slow
@pytest.mark.compiled
@pytest.mark.parametrize("code", list(programs()))
def test_a_program_gives_the_values_in_its_comments(code, capsys):
    stated, names, given = stated_values(code), {}, {}
    for statement in ast.parse(code).body:
        # As at Python's prompt, an expression prints its value.
        exec(compile(ast.Interactive([statement]), "<example>", "single"), names)
        given[statement.end_lineno] = capsys.readouterr().out.strip()
    assert {line: given.get(line) for line in stated} == stated


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
