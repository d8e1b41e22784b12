"""The compiled module of the engines, and what it keeps for each cover."""

import os
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from tiling.common import native
from tiling.common.errors import PuzzleError
from tiling.cover.cover import Cover, Weights
from tiling.cover.problem import Problem

if TYPE_CHECKING:
    from tiling.engines import _native as core
else:
    core = native.load("tiling.engines")

__all__ = ["core", "instruction_set", "native_cover", "pruned_weights"]

_covers: WeakKeyDictionary[Cover, object] = WeakKeyDictionary()
_weights: WeakKeyDictionary[Problem, Weights] = WeakKeyDictionary()


def instruction_set() -> str:
    """The best that this processor has, unless TILING_ISA names another."""
    available = core.kernels()
    wanted = os.environ.get("TILING_ISA", "").strip().lower() or available[0]
    if wanted not in available:
        raise PuzzleError(f"TILING_ISA is {wanted}, but this machine runs {', '.join(available)}")
    return wanted


def native_cover(cover: Cover) -> object:
    """The core's copy of a cover, which all its searches share."""
    if cover not in _covers:
        quotas, options = tuple(cover.quotas), tuple(cover.options)
        _covers[cover] = core.cover(cover.cells, quotas, options, cover.longest_solution)
    return _covers[cover]


def pruned_weights(problem: Problem) -> Weights:
    """The problem's weights, with a ban on each option that would leave a cell uncoverable."""
    if problem not in _weights:
        _weights[problem] = core.pruned(native_cover(problem.cover), problem.weights)
    return _weights[problem]
