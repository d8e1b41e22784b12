"""BurrTools `.xmpuzzle` files on the cubic and sphere grids, read and written.

A file lists shapes, then problems that each take one shape as the board and others as pieces.
Its x, y and z are our column, row and layer.
"""

import colorsys
import gzip
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, indent, tostring

from tiling.common import limits
from tiling.common.errors import PuzzleError
from tiling.common.notes import note
from tiling.common.text import at_line, plural, printable, quoted, within
from tiling.model.board import Board
from tiling.model.grid import CUBE, SPHERE, SQUARE, Cell, Grid
from tiling.model.notation import Extent, as_word, extent_of, in_corner
from tiling.model.piece import Piece
from tiling.model.puzzle import Puzzle

GRID_TYPES = {0: CUBE, 2: SPHERE}
MOST_COLORS = 63  # all that BurrTools has
MOST_COPIES = 65_535  # of one piece; BurrTools keeps the number in 16 bits
_MOST_SOLUTION_LISTS = 5_000  # that are cut out before parsing; a problem has one
_OTHER_GRIDS = {1: "triangular prism", 3: "rhombic tetrahedra", 4: "tetrahedra-octahedra"}


class BurrToolsProblem(NamedTuple):
    """One problem of a file."""

    board: Board
    pieces: list[Piece]
    max_open: int | None
    title: str
    problems_in_file: int


class _Voxel(NamedTuple):
    optional: bool
    color: int  # 0 for none


class _Shape(NamedTuple):
    voxels: dict[Cell, _Voxel]
    extent: Extent = (1, 1, 1)


# Reading


def read_burrtools(text: str, number: int | None) -> BurrToolsProblem:
    """One problem, counting from 1; the first if none is asked for."""
    root = _parse(text)
    grid = _grid(root)
    problems = root.findall("problems/problem")
    if not problems:
        raise PuzzleError("it holds no problem; set one up on BurrTools' Puzzle tab")
    if number is not None and number not in range(1, len(problems) + 1):
        raise PuzzleError(f"it holds {plural(len(problems), 'problem')}, so no problem {number}")
    problem = problems[(number or 1) - 1]
    shapes = root.findall("shapes/voxel")
    with within(f"problem {number or 1}"):
        pieces = _pieces(problem, shapes, grid)
        board = _board(problem, shapes, grid)
        max_open = _number(problem, "maxHoles") if "maxHoles" in problem.attrib else None
        if max_open is not None and _is_unheeded(max_open, len(board.cells), _sizes(pieces)):
            max_open = _stale_limit(max_open, text)
    if grid is CUBE and board.extent[2] == 1 and all(piece.flat for piece in pieces):
        # Turning a solid piece over in a flat tray is a flip.
        board, pieces = board.on_grid(SQUARE), [piece.replace(grid=SQUARE) for piece in pieces]
    return BurrToolsProblem(board, pieces, max_open, problem.get("name", ""), len(problems))


def _sizes(pieces: list[Piece]) -> list[tuple[int, int, int | None]]:
    return [(len(piece.cells), *piece.count) for piece in pieces]


def _is_unheeded(max_open: int, area: int, sizes: Sequence[tuple[int, int, int | None]]) -> bool:
    """Whether the limit rules out every solution, while BurrTools pays it no heed.

    It looks at `maxHoles` only if some piece has a range. `sizes` are (cells, least, most).
    """
    fixed = all(least == most for _, least, most in sizes)
    return fixed and area - sum(cells * least for cells, least, _ in sizes) > max_open


def _stale_limit(max_open: int, text: str) -> int | None:
    """What becomes of such a limit. Release 0.1.0 wrote it and meant it."""
    why = f"BurrTools ignores maxHoles={max_open} when no piece has a range"
    # BurrTools puts no space in an empty tag, and 0.1.0 always wrote this one.
    if "<comment />" in text and 'name="board"' in text:
        note(f"{why}, but tiling seems to have written this file, so the limit was kept")
        return max_open
    note(f"{why}, so it was left out")
    return None


def _parse(text: str) -> Element:
    if "<!DOCTYPE" in text or "<!ENTITY" in text:
        raise PuzzleError("it declares XML entities or a document type, which BurrTools never does")
    text = _without_solutions(text.lstrip())
    limits.XML_ELEMENTS.check(max(text.count("<") - text.count("</"), text.count("=") // 8))
    try:
        root = fromstring(text)
    except ParseError as error:
        raise at_line(error.position[0], f"not valid XML: {str(error).split(':')[0]}") from None
    except ValueError:
        raise PuzzleError("not valid XML") from None
    if root.tag != "puzzle":
        raise PuzzleError(f"it is XML, but not from BurrTools: it starts with {quoted(root.tag)}")
    if (version := root.get("version", "2")) not in ("1", "2"):
        raise PuzzleError(f"BurrTools files of version 1 and 2 are read, not {quoted(version)}")
    return root


def _without_solutions(text: str) -> str:
    """The XML without its saved solutions, which are most of a large file. Line numbers stay."""
    kept: list[str] = []
    position = 0
    while (start := text.find("<solutions>", position)) >= 0 and len(
        kept
    ) < 2 * _MOST_SOLUTION_LISTS:
        if (end := text.find("</solutions>", start)) < 0:
            break
        kept += [text[position:start], "\n" * text.count("\n", start, end)]
        position = end + len("</solutions>")
    return "".join([*kept, text[position:]])


def _grid(root: Element) -> Grid:
    element = root.find("gridType")
    kind = 0 if element is None else _number(element, "type", 0)
    if kind not in GRID_TYPES:
        name = _OTHER_GRIDS.get(kind, f"unknown type {kind}")
        raise PuzzleError(f"it is on the {name} grid; only cubes and spheres are read")
    return GRID_TYPES[kind]


def _number(element: Element, attribute: str, default: int | None = None) -> int:
    text = element.get(attribute)
    if text is None and default is not None:
        return default
    if text is None or not re.fullmatch(r"\s*[0-9]{1,18}\s*", text):
        found = "none" if text is None else quoted(text)
        raise PuzzleError(
            f"<{element.tag}> needs a whole number as its {attribute}, and has {found}"
        )
    return int(text)


def _shape_index(reference: Element, shapes: list[Element]) -> int:
    if (index := _number(reference, "id")) >= len(shapes):
        raise PuzzleError(f"<{reference.tag}> names the shape with id {index}, which is not there")
    return index


def _shape(element: Element, grid: Grid) -> _Shape:
    columns, rows, layers = (_number(element, axis) for axis in "xyz")
    limits.POSITIONS.check(max(columns, 1) * max(rows, 1) * max(layers, 1))
    text = (element.text or "").strip()
    limits.CELLS.check(text.count("#") + text.count("+"))
    if (drawn := sum(map(text.count, "#+_"))) != columns * rows * layers:
        raise PuzzleError(f"it is {columns}x{rows}x{layers}, but has {plural(drawn, 'voxel')}")
    if stray := re.search(r"[^#+_0-9\s]|^[0-9]|[0-9]{3}|\s[0-9]", text):
        raise PuzzleError(f"{quoted(stray[0])} is not a voxel or its colour")
    voxels, index, position = {}, -1, 0
    for match in re.finditer(r"([#+])([0-9]*)", text):
        index += 1 + text.count("_", position, match.start())
        position = match.end()
        x, y, z = index % columns, index // columns % rows, index // (columns * rows)
        if grid is SPHERE and (x + y + z) % 2:
            raise PuzzleError(f"the sphere grid has no sphere at x={x}, y={y}, z={z}")
        if (color := int(match[2] or 0)) > MOST_COLORS:
            raise PuzzleError(f"a colour is at most {MOST_COLORS}, not {color}")
        voxels[grid.to_cell((x, y, z)) if grid is SPHERE else (y, x, z)] = _Voxel(
            match[1] == "+", color
        )
    if not voxels:
        raise PuzzleError("it is empty")
    if grid is SPHERE:
        return _Shape(dict(zip(in_corner(voxels), voxels.values(), strict=True)))
    return _Shape(voxels, (rows, columns, layers))


def _board(problem: Element, shapes: list[Element], grid: Grid) -> Board:
    result = problem.find("result")
    # BurrTools writes the largest unsigned number for "none yet".
    if result is None or result.get("id") in ("4294967295", "-1"):
        raise PuzzleError("it has no result shape to fill")
    index = _shape_index(result, shapes)
    with within(f"shape S{index + 1}"):
        voxels, extent = _shape(shapes[index], grid)
    fitting: dict[int, set[str]] = {}
    for pair in problem.findall("bitmap/pair"):
        fitting.setdefault(_number(pair, "result") + 1, set()).add(str(_number(pair, "piece") + 1))
    return Board.from_cells(
        voxels,
        grid=grid,
        optional=[cell for cell, voxel in voxels.items() if voxel.optional],
        cell_colors={cell: fitting.get(v.color, ()) for cell, v in voxels.items() if v.color},
        extent=extent,
    )


def _pieces(problem: Element, shapes: list[Element], grid: Grid) -> list[Piece]:
    entries = problem.findall("shapes/shape")
    if not entries:
        raise PuzzleError("it has no pieces")
    limits.PIECES.check(len(entries))
    indices = [_shape_index(entry, shapes) for entry in entries]
    texts = [shapes[index].text or "" for index in indices]
    limits.FILE_BYTES.check(sum(map(len, texts)))
    limits.PIECE_CELLS.check(sum(text.count("#") for text in texts))
    pieces = []
    for entry, index, name in zip(entries, indices, _names(indices, shapes), strict=True):
        with within(f"shape S{index + 1}"):
            voxels = _shape(shapes[index], grid).voxels
            if any(voxel.optional for voxel in voxels.values()):
                raise PuzzleError("it is a piece, and only a result may have variable voxels")
            cells = in_corner(voxels)
            painted = zip(cells, voxels.values(), strict=True)
            colors = {cell: str(voxel.color) for cell, voxel in painted if voxel.color}
            pieces.append(
                Piece.from_cells(name, cells, _copies(entry), grid=grid, cell_colors=colors)
            )
    return pieces


def _copies(entry: Element) -> tuple[int, int]:
    if "count" not in entry.attrib and ("min" in entry.attrib or "max" in entry.attrib):
        return _number(entry, "min"), _number(entry, "max")
    return _number(entry, "count", 1), _number(entry, "count", 1)


def _names(indices: list[int], shapes: list[Element]) -> list[str]:
    """The shapes' own names, or else S1, S2 and so on, as BurrTools shows them."""
    own = [(shapes[i].get("name") or "").strip()[: limits.NAME_LENGTH.most] for i in indices]
    names = [name or f"S{index + 1}" for name, index in zip(own, indices, strict=True)]
    if len(set(map(as_word, names))) == len(names):
        return names
    seen: Counter[int] = Counter()
    names = []
    for index in indices:
        seen[index] += 1
        names.append(f"S{index + 1}" + (f"_{seen[index]}" if seen[index] > 1 else ""))
    return names


# Writing


# The number of each piece's colour, and of each set of colours that a cell of the board allows.
_ColorNumbers = dict[str | frozenset[str], int]


def burrtools_bytes(puzzle: Puzzle) -> bytes:
    """The gzipped file. BurrTools has no givens, so their cells and copies are left out."""
    board = puzzle.board
    grid = CUBE if board.grid is SQUARE else board.grid
    kind = next((kind for kind, known in GRID_TYPES.items() if known is grid), None)
    if kind is None:
        raise PuzzleError(f"BurrTools files hold cubes and spheres, not the {grid.name} grid")
    free = puzzle.free_cells()
    if not free:
        raise PuzzleError("the givens cover the whole board, so nothing is left for BurrTools")
    numbers = _color_numbers(puzzle)
    root = Element("puzzle", version="2")
    SubElement(root, "gridType", type=str(kind))
    _add_colors(SubElement(root, "colors"), len(numbers))
    shapes = SubElement(root, "shapes")
    for piece in puzzle.pieces:
        _check_free_to_turn(piece, board.grid)
        marks = ["#" + str(numbers.get(piece.cell_colors.get(c, ""), "")) for c in piece.cells]
        voxels = dict(zip(in_corner(piece.cells), marks, strict=True))
        _add_shape(shapes, piece.name, voxels, extent_of(voxels), grid)
    colors = {cell: str(numbers[allowed]) for cell, allowed in board.cell_colors.items()}
    voxels = {c: ("+" if c in board.optional else "#") + colors.get(c, "") for c in free}
    _add_shape(shapes, "board", voxels, board.extent, grid)
    _add_problem(SubElement(root, "problems"), puzzle, numbers)
    SubElement(root, "comment")
    indent(root)
    text = f'<?xml version="1.0"?>\n{tostring(root, encoding="unicode")}\n'
    # BurrTools keeps one byte of a character reference, and passes UTF-8 through.
    return gzip.compress(text.encode(), mtime=0)


def _check_free_to_turn(piece: Piece, grid: Grid) -> None:
    if not (piece.flip and piece.rotate):
        unbound = piece.replace(flip=True, rotate=True)
        if len(piece.orientations(grid)) < len(unbound.orientations(grid)):
            raise PuzzleError(
                f"BurrTools turns every piece every way, and piece {piece.name} may not be; "
                "write .toml or .dlx instead"
            )


def _color_numbers(puzzle: Puzzle) -> _ColorNumbers:
    numbers: _ColorNumbers = {}
    for piece in puzzle.pieces:
        for color in piece.cell_colors.values():
            numbers.setdefault(color, len(numbers) + 1)
    for allowed in puzzle.board.cell_colors.values():
        numbers.setdefault(allowed, len(numbers) + 1)
    if len(numbers) > MOST_COLORS:
        raise PuzzleError(f"BurrTools has {MOST_COLORS} colours, and this needs {len(numbers)}")
    return numbers


def _add_colors(parent: Element, amount: int) -> None:
    for index in range(amount):
        shares = colorsys.hsv_to_rgb(index / amount, 0.7, 0.9)
        red, green, blue = (str(round(255 * share)) for share in shares)
        SubElement(parent, "color", red=red, green=green, blue=blue)


def _add_shape(
    parent: Element, name: str, voxels: Mapping[Cell, str], extent: Extent, grid: Grid
) -> None:
    if grid is SPHERE:
        points = in_corner(map(grid.to_point, voxels))
        odd = sum(points[0]) % 2  # spheres lie where x + y + z is even
        marks = zip(points, voxels.values(), strict=True)
        voxels = {(y, x + odd, z): mark for (x, y, z), mark in marks}
        extent = extent_of(voxels)
    limits.POSITIONS.check(prod(extent))
    rows, columns, layers = extent
    sizes = {"x": str(columns), "y": str(rows), "z": str(layers)}
    shape = SubElement(parent, "voxel", sizes, type="0", name=printable(name))
    everywhere = product(range(layers), range(rows), range(columns))
    shape.text = "".join(voxels.get((row, column, z), "_") for z, row, column in everywhere)


def _add_problem(parent: Element, puzzle: Puzzle, numbers: _ColorNumbers) -> None:
    problem = SubElement(parent, "problem", name=printable(puzzle.title), state="0")
    left = puzzle.copies_left()
    if not any(most for _, most in left.values()):
        raise PuzzleError("no piece is left to place, so nothing is left for BurrTools")
    if puzzle.max_open is not None:
        sizes = [(len(piece.cells), *left[piece.name]) for piece in puzzle.pieces]
        if _is_unheeded(puzzle.max_open, len(puzzle.free_cells()), sizes):
            raise PuzzleError(
                "these pieces leave more cells open than max_open allows, and BurrTools ignores "
                "that limit when no piece has a range; write .toml or .dlx instead"
            )
        problem.set("maxHoles", str(min(puzzle.max_open, len(puzzle.board.cells))))
    entries = SubElement(problem, "shapes")
    for index, (least, most) in enumerate(left.values()):
        if most > MOST_COPIES:
            raise PuzzleError(f"BurrTools takes {MOST_COPIES:,} copies of a piece, not {most:,}")
        bounds = {"count": str(least)} if least == most else {"min": str(least), "max": str(most)}
        if most:  # BurrTools would count a shape with no copies once
            SubElement(entries, "shape", {"id": str(index)} | bounds)
    SubElement(problem, "result", id=str(len(puzzle.pieces)))
    pairs = SubElement(problem, "bitmap")
    for (color, piece), (allowed, result) in product(numbers.items(), repeat=2):
        if isinstance(allowed, frozenset) and color in allowed:
            SubElement(pairs, "pair", piece=str(piece - 1), result=str(result - 1))
