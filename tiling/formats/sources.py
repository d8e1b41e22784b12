"""Tells the formats apart by their content."""

import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from tiling.common.errors import PuzzleError
from tiling.common.reading import FilePath, read_text, source_name
from tiling.common.text import within
from tiling.formats.draft import Draft
from tiling.formats.drawings import is_drawn, is_size, read_drawing, read_size
from tiling.formats.toml import SpecReader, looks_like_toml, parse_toml, read_puzzle_toml
from tiling.model.grid import Grid
from tiling.model.piece import Piece

if TYPE_CHECKING:
    from tiling.model.cover_problem import CoverProblem

A = TypeVar("A")
R = TypeVar("R")

_SAVETXT = r"\b([01])\.0+[eE]\+00\b"  # how numpy.savetxt spells 0 and 1


def read_file(path: FilePath, read_spec: SpecReader, problem: int | None) -> "Draft | CoverProblem":
    """What a file holds."""
    suffix = os.path.splitext(path)[1].lower()
    return read_content(read_text(path), source_name(path), read_spec, problem, suffix)


def read_content(
    text: str, name: str, read_spec: SpecReader, problem: int | None, suffix: str = ""
) -> "Draft | CoverProblem":
    """What a text holds. Its errors start with `name`, those of parts that are read later too."""

    def named(read: Callable[[A], R] | None) -> Callable[[A], R] | None:
        return read and within(name)(read)

    with within(name):
        draft = _recognised(text, suffix, read_spec, problem)
    if not isinstance(draft, Draft):
        return draft
    return draft._replace(
        board=named(draft.board), pieces=named(draft.pieces), givens=named(draft.givens)
    )


def _recognised(
    text: str, suffix: str, read_spec: SpecReader, problem: int | None
) -> "Draft | CoverProblem":
    """The suffix only decides which format's errors a broken file gets."""
    if not text or text.isspace():
        raise PuzzleError("it is empty")
    if re.match(r"\s*<[?!a-zA-Z]", text) and (suffix == ".xmpuzzle" or "<puzzle" in text):
        from tiling.formats.burrtools import read_burrtools

        return read_burrtools(text, problem)
    if problem not in (None, 1):
        raise PuzzleError("--problem picks a problem of a BurrTools file, and this is not one")
    if looks_like_toml(text) or (suffix == ".toml" and "=" in text):
        table = parse_toml(text)
        if isinstance(table.raw("pieces"), list):
            from tiling.formats.gyndlf import read_gyndlf

            return read_gyndlf(table)
        return read_puzzle_toml(table, read_spec)
    if re.search(_SAVETXT, text[:200]):
        text = re.sub(_SAVETXT, r"\1", text)
    if suffix == ".dlx" or not is_drawn(text[:100_000].replace("\n", " ")):
        from tiling.formats.dlx_text import looks_like_dlx, read_dlx

        if suffix == ".dlx" or looks_like_dlx(text):
            return read_dlx(text)
    return _drawn(text)


def _drawn(text: str) -> Draft:
    """Plain text is a board or a set of pieces, whichever is asked for."""
    read = read_size if len(text) < 100 and is_size(text) else read_drawing

    def pieces(grid: Grid | None) -> list[Piece]:
        from tiling.formats.piece_files import read_piece_file

        if read is read_size:
            return [Piece("A", read_size(text, grid).cells(), grid=grid)]
        return read_piece_file(text, grid)

    return Draft(board=lambda grid: read(text, grid).board(), pieces=pieces, plain=True)
