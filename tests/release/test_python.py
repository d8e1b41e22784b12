"""Every released name is still there, and takes the calls that it took. Additions are allowed."""

import dataclasses
import inspect
from collections.abc import Hashable, Iterable, Iterator, Sized
from importlib import import_module

import pytest

from tests.release.samples import PUBLIC, SAMPLES
from tests.release.stored import records

TRAITS = {
    "hashable": lambda value: isinstance(value, Hashable),
    "iterable": lambda value: isinstance(value, Iterable),
    "iterator": lambda value: isinstance(value, Iterator),
    "sized": lambda value: isinstance(value, Sized),
    "dataclass": dataclasses.is_dataclass,
    "ValueError": lambda value: isinstance(value, ValueError),
    "KeyboardInterrupt": lambda value: isinstance(value, KeyboardInterrupt),
}


def public(name):
    module, _, attribute = name.rpartition(".")
    assert attribute in import_module(module).__all__
    return getattr(import_module(module), attribute)


def breaks(released, function):
    """The parameters at fault if a call that suits `released`, a signature, might now differ."""
    old = inspect.signature(eval(f"lambda {released[1:-1]}: None")).parameters
    new = inspect.signature(function).parameters
    faults = [name for name in new if name not in old and is_required(new[name])]
    for place, (name, was) in enumerate(old.items()):
        now = new.get(name)
        moved = was.kind < was.VAR_POSITIONAL and list(new)[place : place + 1] != [name]
        if not now or moved or now.kind != was.kind or was.default not in (was.empty, now.default):
            faults.append(name)
    return faults


def is_required(parameter):
    variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    return parameter.default is parameter.empty and not variadic


@pytest.mark.parametrize(
    ("function", "faults"),
    [
        (lambda a, b=1, *, c=2: 0, []),
        (lambda a=0, b=1, d=3, *, e=4, c=2, **more: 0, []),
        (lambda a, *, c=2: 0, ["b"]),
        (lambda a, d=3, b=1, *, c=2: 0, ["b"]),
        (lambda a, *, b=1, c=2: 0, ["b"]),
        (lambda a, b, *, c=2: 0, ["b"]),
        (lambda a, b=1, *, c=3: 0, ["c"]),
        (lambda a, b=1, *, c=2, d: 0, ["d"]),
    ],
)
def test_only_additions_pass_for_the_same_signature(function, faults):
    assert breaks("(a, b=1, *, c=2)", function) == faults


@pytest.mark.parametrize(("name", "signature"), records("names"))
def test_a_name_takes_the_same_calls(name, signature):
    assert callable(public(name))
    if signature:
        assert breaks(signature, public(name)) == []


@pytest.mark.parametrize(("name", "released"), records("classes"))
def test_a_value_has_the_same_members(name, released, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    value = SAMPLES[name]()
    if name in PUBLIC:
        assert isinstance(value, public(name))
    assert [trait for trait in released["traits"] if not TRAITS[trait](value)] == []
    for attribute in released["attributes"]:
        assert not inspect.ismethod(getattr(value, attribute)), attribute
    for owner, kind in (value, "methods"), (type(value), "class methods"):
        for method, signature in released.get(kind, {}).items():
            assert breaks(signature, getattr(owner, method)) == [], method
    if "tuple" in released:  # a program may unpack it, so it cannot even grow
        assert tuple(value) == tuple(getattr(value, field) for field in released["tuple"])
