"""Shapes as data: every form reads the same in Python, TOML and JSON, or gets a message."""

import json
import random
import warnings

import numpy as np
import pytest

import tiling
from tiling import Board, Piece, Puzzle, PuzzleError
from tiling.files.save import file_bytes
from tiling.formats.sets import load_pieces
from tiling.shapes.grid import GRIDS
from tiling.shapes.notation import extent_of, in_corner

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def random_shape(chance, grid):
    cells = {(0, 0, 0)}
    for _ in range(chance.randrange(9)):
        cells.add(chance.choice(grid.neighbours(chance.choice(sorted(cells)))))
    return sorted(in_corner(cells, grid))


def forms(cells, chance):
    """Each way to write the cells, and whether it leaves no doubt."""
    rows, columns, layers = extent_of(cells)
    array = np.zeros((rows, columns, layers), int)
    array[tuple(zip(*cells, strict=True))] = 1
    mask = (array if layers > 1 else array[:, :, 0]).tolist()
    listed = [list(cell[: 3 if layers > 1 else 2]) for cell in chance.sample(cells, len(cells))]
    yield from ((table, False) for table in (mask, listed))
    yield from (({"mask": mask}, True), ({"cells": listed}, True))
    yield np.array(mask, bool).tolist(), True
    for gap, mark in (".#", "01", "·█", "_X"):
        texts = [
            ["".join((gap, mark)[n] for n in row) for row in z] for z in array.transpose(2, 0, 1)
        ]
        yield "|".join(map("/".join, texts)), True
        yield "\n---\n".join(map("\n".join, texts)), True
        yield (
            (
                texts
                if layers > 1 and columns > 1
                else "/---/".join(map("/".join, texts)).split("/")
            ),
            True,
        )
    if layers == 1:
        yield [[".#"[n] for n in row] for row in mask], True


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k} = {as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def readers(grid):
    def from_file(table, key):
        text = "\n".join(f"{k} = {as_toml(v)}" for k, v in table.items())
        yield lambda: key(tiling.load(text + "\n"))
        yield lambda: key(tiling.load(json.dumps(table)))

    def each(shape):
        yield lambda: Board(shape, grid=grid).cells
        yield lambda: Piece("p", shape, grid=grid).cells
        head = {"grid": grid.name, "axial": False}
        yield from from_file(head | {"board": shape, "pieces": {"p": "#"}}, lambda p: p.board.cells)
        head["board"] = "#"
        for pieces in ({"p": shape}, [{"name": "p", "shape": shape}]):
            yield from from_file(head | {"pieces": pieces}, lambda p: p.pieces[0].cells)
        yield from from_file(
            head | {"pieces": {"p": {"shapes": ["#", shape]}}},
            lambda p: p.pieces[0].alternatives[0].cells,
        )

    return each


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
@pytest.mark.parametrize("seed", range(3))
def test_a_random_shape_reads_the_same_in_every_form_or_gets_a_message(grid, seed):
    chance = random.Random(f"{grid.name}{seed}")
    cells = random_shape(chance, grid)
    for shape, plain in forms(cells, chance):
        for read in readers(grid)(shape):
            try:
                assert sorted(read()) == cells, shape
            except (PuzzleError, UserWarning) as doubt:
                assert not plain and "mask" in str(doubt), shape


def test_python_takes_a_list_for_coordinates_and_an_array_for_a_mask():
    tee = [[0, 1, 0], [1, 1, 1]]
    for table in (
        tee,
        tuple(map(tuple, tee)),
        [[0, 1, 0], [1, 1, 1], [0, 0, 0]],
        [[1, 0], [1, 1]],
        [[0, 0, 1], [2, 1, 1]],
    ):
        with pytest.warns(UserWarning, match="looks like a mask; from_mask") as caught:
            assert len(Piece("t", table).cells) == len(table)
        assert caught[0].filename == __file__
    assert Piece.from_mask("t", tee, 2) == Piece("t", ".#./###", 2) == Piece("t", np.array(tee), 2)
    assert Piece.from_cells("t", tee).cells == ((0, 1, 0), (1, 1, 1))
    square = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    with pytest.warns(UserWarning, match="looks like coordinates"):
        assert len(Board(square).cells) == 4
    assert Board.from_cells(square) == Board.from_mask([[7, 7], [7, 7]]) == Board([[1, 1], [1, 1]])
    assert Board([(1, 0), (1, 1)]).cells == ((1, 0, 0), (1, 1, 0))
    with pytest.warns(UserWarning, match="was read as a mask"):
        Board([(0, 0), (0, 1), (0, 1)])


@pytest.mark.parametrize(
    ("shape", "plain"),
    [
        (["##", "#."], "##/#."),
        ("XX\nX ", "##/#."),
        ("###\n # ", "###/.#."),
        (" #\n##", ".#/##"),
        ("###\n        #", "###/#"),
        ("## / ## / #", "##/##/#"),
        ("2x2", "##/##"),
    ],
)
def test_python_takes_what_a_file_takes(shape, plain):
    assert (Piece("v", shape), Board(shape)) == (Piece("v", plain), Board(plain))


def test_what_a_file_refuses_python_refuses():
    with pytest.raises(PuzzleError, match="gaps or indentation") as caught:
        Board("###\n #.#\n###")
    assert caught.value.remark.line == 2


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_a_board_may_have_negative_coordinates(grid):
    cells = [(0, 0, 0), *grid.neighbours((0, 0, 0))]
    board = Board(cells, grid=grid, optional=[(0, 0)], labels={(0, 0, 0): "hub"})
    (hub,) = board.optional
    assert board.labels == {hub: "hub"} and {hub, *grid.neighbours(hub)} == set(board.cells)


def test_a_board_and_a_spec_go_together_either_way():
    twin = tiling.load("2x4", pieces="domino=any")
    board = Board.rectangle(2, 4)
    assert Puzzle(board, "domino=any") == tiling.load(board, pieces="domino=any") == twin
    assert tiling.load([[1] * 4] * 2, pieces="domino=any") == twin
    assert len(tiling.load(board, pieces="domino=any", block="A1").board.cells) == 7


ELLS = [[[0, 0], [1, 0], [2, 0], [2, 1]], [[0, 0], [0, 1], [0, 2], [1, 2]]]


@pytest.mark.parametrize(
    ("value", "names"),
    [
        ({"red": ELLS[0], "blue": ELLS[1]}, "red blue"),
        (ELLS, "A B"),
        (np.array(ELLS, float).tolist(), "A B"),
        (["###/#..", "###/..#"], "A B"),
        ([["###", "#.."], ["###", "..#"]], "A B"),
        ([[[1, 1, 1], [1, 0, 0]], [[1, 0], [1, 0], [1, 1]]], "A B"),
        ([{"name": "A", "shape": ELLS[0]}, ELLS[1]], "A B"),
        ([{"name": 1, "cells": ELLS[0]}, {"name": 2, "mask": [[1, 1, 1], [1, 0, 0]]}], "1 2"),
        ({"pieces": {"x": {"cells": ELLS[0], "color": None}, "y": "###/#"}}, "x y"),
    ],
)
def test_pieces_in_json(file, value, names):
    for spec in (file(json.dumps(value), "set.json"), json.dumps(value)):
        puzzle = tiling.load("2x4", pieces=spec)
        assert [piece.name for piece in puzzle.pieces] == names.split()
        assert tiling.count(puzzle).solutions == 4


@pytest.mark.parametrize(
    "value", [[[1] * 4] * 2, ["####"] * 2, {"mask": [[1] * 4] * 2}, {"board": "2x4"}]
)
def test_a_board_in_json(file, value):
    puzzle = tiling.load(file(json.dumps(value, indent=1), "b.json"), pieces="domino=4")
    assert tiling.count(puzzle).solutions == 5


def test_json_has_the_keys_of_toml():
    table = {
        "board": [[1] * 4],
        "labels": [["a b", 2, None, "c"]],
        "groups": {"g": ["a b", [0, 3]]},
        "pieces": {"p": {"shapes": [{"mask": [[1, 1]]}, {"cells": [[0, 0]]}], "count": 2}},
    }
    puzzle = tiling.load(json.dumps(table))
    assert list(puzzle.board.labels.values()) == ["a b", "2", "c"]
    assert tiling.count(puzzle).solutions == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[0, 1], [1, 1]]", "could be a mask .* `mask` or `cells`"),
        ('{"a": [[1, 1], [1, 1]], "b": [[0, 1], [0, 2]]}', "can only be a mask"),
        ('{"a": [[0, 2], [0, 2]]}', "pieces.a: .* is neither"),
        ('{"a": "##", "a": "#"}', "'a' is there twice"),
        ('[{"name": "a", "shape": "#"}, {"name": "a", "shape": "##"}]', "two pieces are named a"),
        ('{"a": {"mask": [[1]], "cells": [[0, 0]]}}', "both mask and cells"),
        ('{"a": ["####/#...", "####/#..#"]}', "a row has no /"),
        ('[pieces]\nA = { shape = ["####/#...", "####/#..#"] }', "line 2: .*a row has no /"),
        ('{"width": 5, "tiles": []}', "scheme of its own, with the key 'width'; tiling reads"),
        ("[puzzle]\nwidth = 5\n\n[L]\nshape = 1,2\n", "scheme of its own; tiling reads"),
        ('[puzzle]\nname = "x"\n', "scheme of its own; tiling reads"),
        ("size: 5\ntiles:\n  - L\n", "scheme of its own; tiling reads"),
        ('{"a": [(0, 0), (0, 2)]}', "not valid JSON: .*square brackets"),
        ("[" * 50_000 + "]" * 50_000, "nested too deeply"),
        ("[[" + "1," * 100_001 + "1]]", "100,000 values"),
        ("[[" + "9" * 5000 + ", 0]]", "far too long"),
        ("[[1]" + " " * 2**21 + "]", "2,097,152 characters"),
        ("[[999999999, 0], [0, 0]]", "1,000,000 positions"),
    ],
    ids=lambda text: text[:24],
)
def test_what_is_refused(file, text, message):
    with pytest.raises(PuzzleError, match=message):
        load_pieces(file(text))


def test_one_reading_holds_for_a_whole_file():
    doubtful = [[0, 1], [1, 1]]
    for other, cells in (([[1, 1, 1, 1]], 3), ([[0, 1], [0, 2]], 2)):
        assert len(load_pieces(json.dumps([doubtful, other]))[0].cells) == cells


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("seed", range(12))
def test_any_label_survives_saving(grid, seed):
    chance = random.Random(f"{grid}{seed}")
    bits = [
        *"ab19",
        *chance.sample([*" :/|,;.\"'\\#?-_\n\t\xa0é月🟥…\x7f", "---", "TRUE", "1.0"], 2),
    ]
    cells = random_shape(chance, GRIDS[grid])
    labels = {c: "".join(chance.choices(bits, k=chance.randint(1, 3))) for c in cells[seed % 2 :]}
    puzzle = Puzzle(Board.from_cells(cells, grid=grid, labels=labels), [Piece("m", "#", "any")])
    with warnings.catch_warnings(action="ignore"):
        assert tiling.load(file_bytes(puzzle, "toml").decode()).board.labels == labels
