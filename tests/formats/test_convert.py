"""A round trip through any format keeps the count."""

import json
import re
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import tiling
from tests.formats.boards import board_in
from tiling import Board, Piece, Puzzle, PuzzleError
from tiling.common.reading import decode
from tiling.files.save import file_bytes
from tiling.formats.sets import load_pieces
from tiling.shapes.grid import GRIDS

NAMES = ["A", "a", "B1", "open", "title", "long name", "é", '"\\', "x|y", "-", "=1+1", "<&>"]


@st.composite
def puzzles(draw, grids=tuple(GRIDS), bound=True):
    grid = GRIDS[draw(st.sampled_from(grids))]
    box = list(
        product(range(2), range(2), range(2)) if grid.solid else product(*map(range, (3, 3, 1)))
    )
    cells = sorted(set(box) - draw(st.sets(st.sampled_from(box), max_size=3)))
    some = st.sampled_from(cells)
    colors = st.sampled_from(draw(st.sampled_from([("r", "g"), ("r", "R", "dark blue", "none")])))
    board = Board(
        cells,
        grid=grid,
        optional=draw(st.sets(some)),
        labels=draw(st.dictionaries(some, st.sampled_from(["Jan", "7", "a-b"]), max_size=2)),
        cell_colors=draw(st.dictionaries(some, st.frozensets(colors, max_size=2), max_size=3)),
    )
    pieces = []
    for name in draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=3, unique=True)):
        shape = draw(st.lists(some, min_size=1, max_size=3, unique=True))
        flip, rotate = draw(st.tuples(st.booleans(), st.booleans())) if bound else (True, True)
        count = draw(st.sampled_from(["any", "any", "0-1", "0-2", "1-any", 1, 2, 0]))
        painted = draw(st.dictionaries(st.sampled_from(shape), colors, max_size=1))
        pieces.append(Piece(name, shape, count, flip=flip, rotate=rotate, cell_colors=painted))
    puzzle = Puzzle(board, pieces, max_open=draw(st.sampled_from([None, None, 0, 1, 3])))
    first = next(tiling.solutions(puzzle), None)
    if first and len(first.placements) > 1 and draw(st.booleans()):
        return puzzle.replace(givens=first.placements[:1])
    return puzzle


def solutions(puzzle):
    return tiling.count(puzzle, threads=1).solutions


def round_trip(puzzle, format):
    return tiling.load(decode(file_bytes(puzzle, format)))


@settings(max_examples=60)
@given(puzzles())
def test_toml_and_dlx_text_keep_the_count(puzzle):
    copy, problem = round_trip(puzzle, "toml"), round_trip(puzzle, "dlx")
    assert solutions(copy) == solutions(problem) == solutions(puzzle)
    assert (copy.board.cells, copy.board.labels) == (puzzle.board.cells, puzzle.board.labels)
    assert copy.givens == puzzle.givens
    assert round_trip(problem, "dlx") == problem
    assert all(len(item.name.encode()) <= 8 for item in problem.items)


def fits_burrtools(puzzle):
    """Whether a piece is left to place, and a limit on open cells is one that BurrTools heeds."""
    left = puzzle.copies_left()
    if puzzle.max_open is None or any(least < most for least, most in left.values()):
        return any(most for _, most in left.values())
    area = sum(len(piece.cells) * left[piece.name][0] for piece in puzzle.pieces)
    return area and len(puzzle.free_cells()) - area <= puzzle.max_open


@settings(max_examples=50)
@given(puzzles(grids=("square", "cube", "sphere"), bound=False))
def test_burrtools_keeps_the_count(puzzle):
    assume(fits_burrtools(puzzle))
    as_burrtools_sees_it = re.sub(
        "(?s)<comment.*</comment>", "", decode(file_bytes(puzzle, "xmpuzzle"))
    )
    assert solutions(tiling.load(as_burrtools_sees_it)) == solutions(puzzle)


@pytest.mark.parametrize("name", ["lonpos", "calendar", "soma", "tetrahexes-4x7", "hexiamonds-4x9"])
def test_the_catalogue_comes_back_whole(name):
    puzzle = tiling.load(name)
    copy = round_trip(puzzle, "toml")
    assert (copy.title, copy.board) == (puzzle.title, puzzle.board)
    assert [piece.cells for piece in copy.pieces] == [piece.cells for piece in puzzle.pieces]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("calendar --block Oct,6", 7),
        ("5x5 --pieces pentominoes=0-1", 856),
        ("4x4 --pieces tetrominoes:L=any", 10),
    ],
)
def test_another_solver_counts_an_exported_problem(cli, arguments, expected):
    miniexact = pytest.importorskip("miniexact")
    text = cli("convert", *arguments.split(), "--format", "dlx", "-o", "-").out
    _, header, *options = text.splitlines()
    primary, _, secondary = header.partition(" | ")
    solver = miniexact.miniexacts_x()
    items = {name: solver.primary(name) for name in primary.split()}
    items |= {name: solver.secondary(name) for name in secondary.split()}
    for option in options:
        solver.add([items[name] for name in option.split()])
    found = 0
    while solver.solve() == 10:
        found += 1
    assert found == expected


def test_convert_writes_by_suffix(cli, tmp_path):
    source = "calendar"
    for name in ("a.TOML", "b.xmpuzzle", "c.toml", "d.dlx"):
        block = ["--block", "Oct,6"] if source == "calendar" else []
        status, out, _ = cli("convert", source, *block, "-o", source := tmp_path / name, "--json")
        assert (status, json.loads(out)["format"]) == (0, name[2:].lower())
    assert solutions(tiling.load(source)) == 7


def test_a_board_or_pieces_alone_convert_too(cli, file, tmp_path):
    assert cli("convert", file("x,x\nx,\n"), "-o", tmp_path / "board.txt").status == 0
    assert (tmp_path / "board.txt").read_text() == "##\n#.\n"
    assert board_in(cli("convert", "^v^", "-o", "-").out) == board_in("^v^")
    assert cli("convert", "--pieces", "soma", "-o", tmp_path / "set.toml").status == 0
    assert load_pieces(tmp_path / "set.toml") == load_pieces("soma")


@pytest.mark.parametrize(
    ("source", "options", "name", "message"),
    [
        ("lonpos", {"flip": False}, "out.xmpuzzle", "piece A may not be"),
        ("tetrahexes-4x7", {}, "out.xmpuzzle", "not the hex grid"),
        ("lonpos", {}, "out.txt", "no room for pieces"),
        ("lonpos", {}, "out.pdf", "must end in"),
        ("a b\na\nb\n", {}, "out.toml", "only as .dlx"),
    ],
)
def test_what_a_format_cannot_hold_is_refused_and_the_old_file_stays(
    file, source, options, name, message
):
    path = file("old", name)
    with pytest.raises(PuzzleError, match=message):
        tiling.save(tiling.load(source, **options), path)
    with open(path) as stream:
        assert stream.read() == "old"


@pytest.mark.parametrize(
    "puzzle",
    [
        tiling.load("lonpos"),
        tiling.load("lonpos-pyramid"),
        tiling.load("3x4x5", pieces="pentominoes"),
        Puzzle(Board("##/##", grid="hex"), [Piece("d", "##", 2)]),
        Puzzle(
            Board.rectangle(2, 3),
            [Piece("d", "../.#/.#", 3)],
            givens=[("d", [(1, 0), (1, 1)]), ("d", [(0, 0), (0, 1)])],
        ),
    ],
)
def test_a_saved_puzzle_equals_the_original(puzzle, tmp_path):
    tiling.save(puzzle, path := tmp_path / "saved.toml")
    assert {tiling.load(path), puzzle} == {puzzle}
    first, *others = puzzle.pieces
    for change in ({"flip": False}, {"count": 7}, {"color": "red"}, {"name": "new"}):
        start = puzzle.replace(givens=())
        assert start.replace(pieces=[first.replace(**change), *others]) != start
    assert start.replace(pieces=[first.replace(shape="#"), *others]) != start
