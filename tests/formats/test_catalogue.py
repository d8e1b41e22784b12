import json

import pytest

import tiling
from tests.formats.boards import board_in
from tiling import Board, PuzzleError
from tiling.formats.sets import load_pieces


@pytest.mark.parametrize(
    ("name", "pieces", "size", "orientations"),
    [
        # With every orientation counted, these are the numbers of fixed shapes of that size.
        ("monomino", 1, 1, 1),
        ("domino", 1, 2, 2),
        ("trominoes", 2, 3, 6),
        ("tetrominoes", 5, 4, 19),
        ("one-sided-tetrominoes", 7, 4, 19),
        ("pentominoes", 12, 5, 63),
        ("one-sided-pentominoes", 18, 5, 63),
        ("hexominoes", 35, 6, 216),
        ("tetrahexes", 7, 4, 44),
        ("hexiamonds", 12, 6, 94),
    ],
)
def test_a_set_holds_every_shape_of_its_size_once(name, pieces, size, orientations):
    found = load_pieces(name)
    turned = [turn for piece in found for turn in piece.orientations(piece.grid)]
    assert (len(found), len(turned), len(set(turned))) == (pieces, orientations, orientations)
    assert all(list(map(len, piece.grid.regions(piece.cells))) == [size] for piece in found)


def test_every_puzzle_loads_with_room_for_its_pieces():
    entries = [entry for entry in tiling.catalogue() if entry.kind == "puzzle"]
    assert len(entries) >= 13
    for entry in entries:
        puzzle = tiling.load(entry.name.upper())
        area = sum(len(piece.cells) * piece.count.least for piece in puzzle.pieces)
        assert 0 <= len(puzzle.board.cells) - area <= len(puzzle.board.optional), entry.name
        assert puzzle.title == entry.title != ""


@pytest.mark.parametrize(
    ("name", "solutions", "distinct"),
    [("tetrahexes-4x7", 18, 9), ("lonpos-pyramid", 2448, 306), ("hexiamonds-4x9", 148, 74)],
)
def test_counts_on_the_other_grids(name, solutions, distinct):
    count = tiling.count(tiling.load(name), distinct=True)
    assert (count.solutions, count.distinct) == (solutions, distinct)


def test_list(cli):
    assert "lonpos-pyramid" in cli("list").out
    entries = json.loads(cli("list", "--json").out)["entries"]
    assert {("lonpos", "puzzle"), ("lonpos", "pieces")} <= {(e["name"], e["kind"]) for e in entries}


def test_a_file_wins_over_a_name_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lonpos").write_text("##\n")
    (tmp_path / "soma").mkdir()
    assert board_in("lonpos") == Board("##")
    assert len(board_in("soma").cells) == 27


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("lonpso", {}, "did you mean lonpos"),
        ("pentominoes", {}, "is a set of pieces"),
        ("huarongdao", {}, "tiling slide"),
        ("missing.toml", {}, "there is no file"),
        ("6x10", {}, "has no pieces"),
        ("0x10", {"pieces": "domino"}, "no cells"),
        ("", {}, "the board is empty"),
        ("calendar", {"block": "Octt"}, "--block: .*did you mean Oct"),
        ("lonpos", {"block": "I1"}, "I1 is not a cell"),
        ("lonpos", {"block": "4"}, "column and row"),
        ("##", {"block": "A1,B1", "pieces": "domino"}, "no cells"),
        ("kanoodle", {"invert": True}, "no gaps"),
        ("lonpos", {"problem": 2}, "BurrTools"),
    ],
)
def test_a_slip_gets_a_message(source, options, message):
    with pytest.raises(PuzzleError, match=message):
        tiling.load(source, **options)


def test_block_and_invert():
    assert board_in("2x2x2", block="a1,B2:2") == Board(".#/##|##/#.")
    assert board_in("2x2", block=[(0, 1), "A2"]) == Board("#./.#")
    assert board_in("1001/1?00/1", invert=True) == Board(".##./.?##/.###")


def test_repeated_options_add_up(cli):
    arguments = "convert 2x3 -o - --block A1 --block A2 --pieces domino --pieces monomino=2"
    puzzle = tiling.load(cli(*arguments.split()).out)
    assert (str(puzzle.board), len(puzzle.pieces)) == (".##\n.##", 2)


def test_twins_are_pointed_out(cli):
    assert "pieces d and A have the same shape" in cli("count", "2x2", "--pieces", "domino,#/#").err
    assert tiling.load("3x30", pieces="one-sided-pentominoes").twins() == []


def test_too_few_cells_of_pieces_get_a_reason_at_once():
    count = tiling.count(
        tiling.load("9x9", pieces="hexominoes:" + "+".join(f"h{n}" for n in range(1, 14)))
    )
    assert count.solutions == 0
    assert all(text in count.reason for text in ("78", "81", "?"))
