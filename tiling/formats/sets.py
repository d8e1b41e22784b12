"""Sets of pieces: from a file, or from a spec that picks them."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notes import gathered, within
from tiling.common.reading import FilePath, read_text, source_name
from tiling.common.text import quoted
from tiling.formats import toml_shapes
from tiling.formats.catalogue import read_entry
from tiling.formats.generated import Family
from tiling.formats.pieces import read_piece_file
from tiling.formats.recognise import ParsedFile, parse_file, unless_foreign
from tiling.formats.specs import SetFile, find_set, pick, repeated, split_spec, with_unique_names
from tiling.formats.toml import TomlTable
from tiling.geometry.piece import Piece, checked_pieces
from tiling.geometry.polyforms import polyforms
from tiling.shapes.grid import HEX, Grid, grid_named

PieceSpec = FilePath | Iterable[Piece]

_MOST_NESTED_FILES = 8  # a longer chain of files that name each other's pieces is taken for a loop


def load_pieces(
    spec: PieceSpec,
    grid: str | Grid | None = None,
    *,
    flip: bool = True,
    rotate: bool = True,
    axial: bool = False,
) -> tuple[Piece, ...]:
    """The pieces of a `SPEC`. Drawings that name no grid are read on `grid`."""
    if isinstance(spec, str | os.PathLike):
        with gathered():
            pieces = _read_spec(
                os.fspath(spec), grid_named(grid) if grid else HEX if axial else None, axial
            )
        return restricted(pieces, flip, rotate)
    return restricted(checked_pieces(spec), flip, rotate)


def pieces_in(parsed: ParsedFile, grid: Grid | None, axial: bool = False) -> Sequence[Piece]:
    """The pieces of a file, read on that grid."""
    part = parsed.pieces
    with within(parsed.name):
        if isinstance(part, str):
            with unless_foreign(part):
                return read_piece_file(part, grid)
        if not isinstance(part, TomlTable):
            return part or ()
        if not isinstance(spec := part.raw("pieces"), str):
            return toml_shapes.read_pieces(part, grid, axial)
        with part.reading("pieces"):
            return _read_spec(spec, grid, axial, parsed.paths)


def _read_spec(
    spec: str, grid: Grid | None, axial: bool, paths: tuple[str, ...] = ()
) -> list[Piece]:
    """The pieces of `SET[:NAMES][=COUNT],...`, as written in the last of `paths`, if any."""
    folder = os.path.dirname(paths[-1]) if paths else ""
    sets: dict[str, Sequence[Piece]] = {}
    picked: dict[tuple[str, str], Piece] = {}
    for name, names, copies in split_spec(spec, folder):
        file = find_set(name, folder, paths)
        origin = os.path.realpath(file.path) if isinstance(file, SetFile) else name
        if origin not in sets:
            sets[origin] = _read_set(name, file, grid, axial, paths)
        tetris = isinstance(file, SetFile) and file.entry.endswith("tetrominoes")
        chosen = sets[origin] if names is None else pick(names, sets[origin], name, tetris)
        times = Counter(piece.name for piece in chosen)
        for piece in {piece.name: piece for piece in chosen}.values():
            if (origin, piece.name) in picked:
                raise PuzzleError(
                    f"piece {piece.name} of {name} is picked twice; "
                    f"pick it once, with a count such as {name}:{piece.name}=2"
                )
            counted = piece if copies is None else piece.replace(count=copies)
            picked[origin, piece.name] = repeated(counted, times[piece.name])
        limits.PIECES.check(len(picked))
    return with_unique_names(list(picked.values()))


def _read_set(
    name: str, file: SetFile | Family | None, grid: Grid | None, axial: bool, paths: tuple[str, ...]
) -> Sequence[Piece]:
    """The pieces in a file; with no file, the name is itself their drawing."""
    if isinstance(file, Family):
        return polyforms(file.grid, file.size, file.one_sided)
    if file is None:
        parsed = parse_file(name, quoted(name), (), for_pieces=True)
    elif len(paths) > _MOST_NESTED_FILES or file.is_among(paths):
        raise PuzzleError(f"{source_name(file.path)} takes its pieces from itself")
    else:
        text = read_entry(file.path) if file.entry else read_text(file.path)
        parsed = parse_file(text, source_name(file.path), (*paths, file.path), for_pieces=True)
    if parsed.pieces is None:
        raise PuzzleError(f"{source_name(name)} has no pieces")
    return pieces_in(parsed, parsed.grid or grid, axial)


def restricted(pieces: Sequence[Piece], flip: bool, rotate: bool) -> tuple[Piece, ...]:
    """The pieces, turning no more freely than `flip` and `rotate` allow."""
    if flip and rotate:
        return tuple(pieces)
    return tuple(p.replace(flip=p.flip and flip, rotate=p.rotate and rotate) for p in pieces)
