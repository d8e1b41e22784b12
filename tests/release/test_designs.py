"""A designed board of the catalogue is made again by the command in its first line."""

import json

import pytest

from tests.release.stored import FOLDER


# The two Lonpos designs take too long for every run of the tests.
@pytest.mark.compiled
@pytest.mark.parametrize("name", ["hexiamonds-unique", "pentominoes-unique"])
@pytest.mark.slow
def test_a_seed_gives_the_same_design(cli, name):
    text = (FOLDER.parents[1] / "boards" / f"{name}.toml").read_text(encoding="utf-8")
    command = text.splitlines()[0].removeprefix("# Made by: tiling ").split()
    made = json.loads(cli(*command, "--json").out)
    shown = json.loads(cli("show", name, "--json").out)
    assert made["solutions"] == 1
    assert [[mark != "." for mark in row] for row in made["board"]] == [
        [mark != "." for mark in row] for row in shown["board"]
    ]
