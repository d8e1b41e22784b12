"""`SET[:NAMES][=COUNT],...`: pieces picked from the catalogue and from files."""

import os
from collections.abc import Sequence
from itertools import count

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.reading import FilePath, is_file, source_name
from tiling.common.text import find_name, quoted, suggestion
from tiling.formats.catalogue import catalogue_files
from tiling.formats.draft import Draft
from tiling.formats.drawings import is_drawn, is_size
from tiling.formats.sources import read_content, read_file
from tiling.formats.toml import SpecReader
from tiling.model.grid import Grid
from tiling.model.piece import Copies, Piece

_MOST_DEPTH = 8


def spec_reader(path: FilePath, parents: tuple[str, ...] = ()) -> SpecReader:
    """Reads the specs written in a file: their paths start from that file's folder."""
    chain = (*parents, os.path.realpath(path))
    if chain[-1] in parents or len(parents) > _MOST_DEPTH:
        raise PuzzleError(f"{source_name(path)} takes its pieces from itself")
    return lambda spec, grid: read_spec(spec, grid, os.path.dirname(path), chain)


def read_spec(
    spec: str, grid: Grid | None, folder: str = "", parents: tuple[str, ...] = ()
) -> list[Piece]:
    """The pieces named. Where two sets share a name, the later piece gains its size: `L4`."""
    terms = [spec] if is_file(os.path.join(folder, spec)) else spec.split(",")
    limits.PIECES.check(len(terms))
    sets: dict[str, Sequence[Piece]] = {}
    picked: dict[tuple[str, str], Piece] = {}
    for term in terms:
        name, names, copies = _parts(term.strip(), folder)
        path = _path_of(name, folder, parents)
        origin = os.path.realpath(path) if path else name
        if origin not in sets:
            sets[origin] = _read_set(name, path, grid, parents)
        for piece in sets[origin] if names is None else _pick(names, sets[origin], name):
            if (origin, piece.name) in picked:
                raise PuzzleError(
                    f"piece {piece.name} of {name} is picked twice; "
                    f"pick it once, with a count such as {name}:{piece.name}=2"
                )
            picked[origin, piece.name] = piece if copies is None else piece.replace(count=copies)
        limits.PIECES.check(len(picked))
    return _with_unique_names(list(picked.values()))


def _parts(term: str, folder: str) -> tuple[str, str | None, Copies | None]:
    """The set, the names and the count. A file's own name may hold `:` or `=`."""
    names = copies = None
    if "=" in term and not is_file(os.path.join(folder, term)):
        term, _, text = term.rpartition("=")
        copies = Copies.parse(text)
    if ":" in term and not is_file(os.path.join(folder, term.strip())):
        before, _, after = term.rpartition(":")
        if not after.startswith(("\\", "/")):
            term, names = before, after.strip()
    if not term.strip() or names == "":
        raise PuzzleError("pieces are named as SET[:NAMES][=COUNT], such as pentominoes:PUV=2")
    return term.strip(), names, copies


def _path_of(name: str, folder: str, parents: tuple[str, ...]) -> str | None:
    """The file of a set; None if the name is itself a drawing or a size."""
    if name == "-" and not parents:
        return name
    path = os.path.join(folder, name)
    sets = catalogue_files("puzzle") | catalogue_files("pieces")
    found = find_name(name, sets)
    # Only the command line may name a pipe: a puzzle file must not make us wait on one.
    if os.path.isfile(path) or (is_file(path) and not parents):
        # A puzzle in a file called `soma` may still use the set of that name.
        return sets[found] if found and os.path.realpath(path) in parents else path
    if found:
        return sets[found]
    if is_size(name) or (is_drawn(name) and not name.isalnum()):
        return None
    advice = suggestion(name, catalogue_files("pieces"), "`tiling list` shows the sets")
    if len(name) <= 3:
        advice = "names of pieces follow their set and are joined by +, as in pentominoes:P+U"
    raise PuzzleError(f"there is no file or set of pieces {quoted(name)}; {advice}")


def _read_set(
    name: str, path: str | None, grid: Grid | None, parents: tuple[str, ...]
) -> Sequence[Piece]:
    if path is None:
        draft = read_content(name, quoted(name), read_spec, None)
    else:
        draft = read_file(path, spec_reader(path, parents), None)
    if not isinstance(draft, Draft) or draft.pieces is None:
        raise PuzzleError(f"{source_name(name)} has no pieces")
    return draft.pieces(draft.grid or grid)


def _pick(names: str, pieces: Sequence[Piece], source: str) -> list[Piece]:
    by_name = {piece.name: piece for piece in pieces}
    picked = []
    for word in [names] if names in by_name else map(str.strip, names.split("+")):
        singly = word and not find_name(word, by_name) and any(len(n) == 1 for n in by_name)
        for name in word if singly else [word]:
            if (found := find_name(name, by_name)) is None:
                advice = suggestion(word, by_name)
                raise PuzzleError(f"{source} has no piece {quoted(name)}; {advice}")
            picked.append(by_name[found])
    return picked


def _with_unique_names(pieces: list[Piece]) -> list[Piece]:
    taken = {piece.name for piece in pieces}
    unique: dict[str, Piece] = {}
    for piece in pieces:
        if piece.name in unique:
            sized = f"{piece.name}{len(piece.cells)}"
            names = (sized if number == 1 else f"{sized}_{number}" for number in count(1))
            piece = piece.replace(name=next(name for name in names if name not in taken))
            taken.add(piece.name)
        unique[piece.name] = piece
    return list(unique.values())
