"""Every released flag is still taken, and every JSON key still printed. Additions are allowed."""

import json
import shlex

import pytest

from tests.release.stored import records

JSON_TYPES = {str: "text", bool: "boolean", int: "integer", float: "number"}


def keys(value, path=""):
    """The path of every key, alone and with its type: `.pieces[].name`, `.pieces[].name: text`."""
    if isinstance(value, dict):
        return {path}.union(*(keys(each, f"{path}.{key}") for key, each in value.items()))
    if isinstance(value, list):
        return {path, f"{path}[]"}.union(*(keys(each, f"{path}[]") for each in value))
    return {path} if value is None else {path, f"{path}: {JSON_TYPES[type(value)]}"}


@pytest.mark.parametrize(("command", "flags"), records("flags"))
def test_a_command_takes_the_same_flags(cli, command, flags):
    # The parser names what it does not know only once it has accepted the rest, and nothing runs.
    for flag in flags:
        status, _, err = cli(*command.split(), *flag.split(), "--unheard-of")
        assert status == 2
        assert "unrecognized arguments: --unheard-of " in err, flag


@pytest.mark.parametrize(("line", "released"), records("json"))
def test_a_command_prints_the_same_keys(cli, line, released, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, _ = cli(*shlex.split(line))
    assert status == released["status"]
    assert set(released["keys"]) - keys(json.loads(out)) == set()


@pytest.mark.parametrize("flag", ["--help", "-h", "help", "--version"])
def test_the_bare_command_takes_the_same_flags(cli, flag):
    status, out, _ = cli(flag)
    assert status == 0
    assert "tiling" in out


@pytest.mark.parametrize(("kind", "names"), records("catalogue"))
def test_the_catalogue_has_the_same_names(cli, kind, names):
    entries = json.loads(cli("list", "--json").out)["entries"]
    assert set(names) <= {entry["name"] for entry in entries if entry["kind"] == kind}
