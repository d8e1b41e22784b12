"""The records of each release, in the folder named for its version.

A release wrote its own records, and they are never written again: a test here that fails has found
a program or a file that the change would break. A later release adds a folder of its own.
"""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent


def records(topic):
    """A test's parameters, (key, record), from `topic`.json of every release."""
    paths = sorted(FOLDER.glob(f"*/{topic}.json"))
    assert paths, f"no release has a {topic}.json"
    return [
        pytest.param(key, record, id=f"{path.parent.name} {key}")
        for path in paths
        for key, record in json.loads(path.read_text(encoding="utf-8")).items()
    ]
