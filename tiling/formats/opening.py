"""Finds what PUZZLE names: a file, an entry of the catalogue, a size or a drawing."""

import os
from typing import TYPE_CHECKING

from tiling.formats.catalogue import FOLDERS, catalogue_files
from tiling.formats.decoding import FilePath, is_file, plain_newlines
from tiling.formats.draft import Draft
from tiling.formats.drawings import is_drawn, is_size
from tiling.formats.messages import find_name, quoted, suggestion
from tiling.formats.piece_specs import read_spec, spec_reader
from tiling.formats.sources import read_content, read_file
from tiling.model.errors import PuzzleError

if TYPE_CHECKING:
    from tiling.model.cover_problem import CoverProblem

_COMMAND_FOR = {"sliding": "tiling slide", "sokoban": "tiling sokoban"}


def open_source(source: FilePath, problem: int | None = None) -> "Draft | CoverProblem":
    """A file wins over a name in the catalogue. Text of several lines is a file's content."""
    if not isinstance(source, str | os.PathLike):
        raise PuzzleError(f"a puzzle is named by text or a path, not {type(source).__name__}")
    if not isinstance(source, str) or is_file(source):
        return read_file(source, spec_reader(source), problem)
    puzzles = catalogue_files("puzzle")
    if found := find_name(source.strip(), puzzles):
        return read_file(puzzles[found], spec_reader(puzzles[found]), problem)
    if not source.strip():
        raise PuzzleError("the board is empty")
    if "\n" in source:
        return read_content(plain_newlines(source), "the text", read_spec, problem)
    if is_size(source) or "#" in source or (is_drawn(source) and not os.path.isdir(source)):
        return read_content(source, quoted(source), read_spec, problem)
    raise _unknown(source)


def _unknown(name: str) -> PuzzleError:
    if os.path.isdir(name):
        return PuzzleError(f"{name} is a folder, not a puzzle")
    for kind in FOLDERS:
        if found := find_name(name, catalogue_files(kind)):
            if kind == "pieces":
                return PuzzleError(
                    f"{found} is a set of pieces; name a board, and --pieces {found}"
                )
            return PuzzleError(f"{found} is a puzzle for `{_COMMAND_FOR[kind]}`")
    if "." in name or os.sep in name:
        return PuzzleError(f"there is no file {quoted(name)}")
    advice = suggestion(name, catalogue_files("puzzle"), "`tiling list` shows the catalogue")
    return PuzzleError(f"{quoted(name)} is not a file, a size, a drawing or a puzzle; {advice}")
