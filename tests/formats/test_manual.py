"""The files and the limits that the manual shows are the real ones."""

import re
from pathlib import Path

import pytest

import tiling
from tiling.common import limits

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "text",
    blocks("puzzle-files.md", "toml") + blocks("other-formats.md", "(?:toml|text)"),
)
def test_each_file_shown_has_a_solution(text):
    assert tiling.count(tiling.load(text)).solutions > 0


def test_each_limit_is_stated():
    page = (DOCS / "limits.md").read_text(encoding="utf-8")
    stated = re.findall(r"\| ([0-9,]+)( MiB)? \|", page)
    numbers = [int(number.replace(",", "")) * (2**20 if unit else 1) for number, unit in stated]
    actual = [limit.most for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    assert sorted(numbers) == sorted(actual)
