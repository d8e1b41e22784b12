"""Whatever is skipped, inferred or likely a slip gets a note, and a clean file gets none."""

import warnings

import pytest

import tiling
from tiling import Board, Piece, PuzzleError
from tiling.formats.catalogue import catalogue_files
from tiling.formats.sets import load_pieces

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def noted(pattern, source, **changes):
    with pytest.warns(UserWarning, match=pattern) as caught:
        puzzle = tiling.load(source, **changes)
    assert [str(each.message) for each in caught] == list(puzzle.notes)
    return puzzle


def solutions(puzzle):
    return tiling.count(puzzle).solutions


def drawn(pieces):
    return {piece.name: str(piece).replace("\n", "/") for piece in pieces}


def test_the_catalogue_gets_no_note():
    assert all(tiling.load(name).notes == () for name in catalogue_files("puzzle"))
    assert all(load_pieces(name) for name in catalogue_files("pieces"))


def test_the_command_prints_a_note_and_a_zero_repeats_it(cli, file):
    status, out, err = cli("count", "2x3", "--pieces", file("##...#\n#...##\n"))
    assert status == 0 and err.startswith("note: ") and err.count("\n") == 1
    assert out.startswith("0 solutions: piece A fits nowhere; ") and err[6:] in out
    assert "line 1: piece A was read as 2 separate parts" in err


def test_a_piece_in_parts_is_noted_wherever_it_is_drawn():
    noted("line 3: piece g was read as 2", 'board = "###"\n[pieces]\ng = "#.#"')
    noted("pieces.g: .* taken for coordinates", '{"board": "###", "pieces": {"g": [[0,0],[0,2]]}}')
    noted("'#.#', .*2 separate parts", "###", pieces="#.#")
    with pytest.warns(UserWarning, match="3 separate parts"):
        Piece("g", "#.#.#")


def test_many_notes_are_cut_short(file):
    assert noted(".", "###", pieces=file("#.#/#\n\n" * 9)).notes[4:] == (
        "further notes are left out",
    )


@pytest.mark.parametrize(
    ("header", "row", "rows"),
    [
        ("10 10", "1 " * 10, 10),
        ("10,10", "1," * 10, 10),
        ("10", "1" * 10, 10),
        ("10\n10", "1" * 10, 10),
        ("11 10", "1 " * 10, 11),
        ("10\n2", "#" * 10, 2),
        ("3 2", "1 1", 3),
        ("2 12", "1" * 12, 2),
    ],
)
def test_a_size_above_a_drawing_is_skipped(header, row, rows):
    puzzle = noted(
        "line 1: .* the board's size", "\n".join([header, *[row] * rows]), pieces="domino"
    )
    assert puzzle.board == Board.rectangle(rows, row.count(row[0]))


def test_ten_by_ten_under_its_size():
    puzzle = noted("size", "10 10\n" + "1 1 1 1 1 1 1 1 1 1\n" * 10, pieces="domino=any")
    assert solutions(puzzle) == 258_584_046_368
    noted("is not the size", "10 10\n" + "1 1 1 1 1 1 1 1 1 1\n" * 9, pieces="domino=any")


def test_a_skipped_line_is_quoted(file):
    assert (
        solutions(noted(r"line 1: '\+\+' was", "  ++\n######\n######\n", pieces="domino=any")) == 13
    )
    noted("'My set' was skipped", "##", pieces=file("My set\n\nd\n##\n"))
    noted("'Start' was skipped", "##", pieces="domino", given="Start\ndd\n")
    noted("line 2: 'Tray' was skipped", 'board = """\nTray\n##\n"""\npieces = "domino"')


@pytest.mark.parametrize(
    "text", ["....\n.**.\n....", "0,0,0,0\n0,1,1,0\n0,0,0,0", "[[0,0,0,0],[0,1,1,0],[0,0,0,0]]"]
)
def test_a_board_that_looks_inverted(text):
    assert solutions(noted("--invert", text, pieces="domino=any")) == 1
    assert solutions(tiling.load(text, pieces="domino=any", invert=True)) == 2


def test_coordinates_in_plain_text(file):
    puzzle = noted('like coordinates; .*"cells"', "0,0\n1,0\n0,1\n1,1\n", pieces="domino=2")
    assert "coordinates" in tiling.count(puzzle).reason
    for text in ("2,0\n1,0\n1,1\n", "x,y\n0,0\n0,2\n", "(0, 0)\n(0, -1)\n", "0 0 0\n0 0 2\n"):
        with pytest.raises(PuzzleError, match="look like coordinates"):
            tiling.load(text, pieces="domino")
    with pytest.raises(PuzzleError, match="look like coordinates"):
        load_pieces(file("L\n0,0\n1,0\n2,0\n2,1\n"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RR\nR\n\n G\nGG\n", {"R": "##/#.", "G": ".#/##"}),
        ("RR\nR\nG\nGG\n", {"R": "##/#.", "G": "#./##"}),
        (
            "I\nI\nOO\nOO\n.X.\nXXX\n.X.\nm\n",
            {"I": "#/#", "O": "##/##", "X": ".#./###/.#.", "m": "#"},
        ),
        ("I\nI\nI\nI\n\nL L\n", {"I": "#/#/#/#", "L": "##"}),
        ("VV\nV.\n\nTTT/.T.\n", {"V": "##/#.", "T": "###/.#."}),
        ("L,L\nL,\n\nd\n##\n", {"L": "##/#.", "d": "##"}),
        ("AA\n---\nA.\nBB\n", {"A": "##/---/#.", "B": "##"}),
        ("XX\nX\n\nOO\nOO\n", {"A": "##/#.", "B": "##/##"}),
        ("II\nXX\n\nLL\nXX\nX\n", {"II": "##", "LL": "##/#."}),
    ],
)
def test_a_piece_in_its_own_letter(file, text, expected):
    assert drawn(load_pieces(file(text))) == expected


def test_a_doubled_letter_above_a_drawing_in_x_is_its_name(file):
    assert drawn(load_pieces(file("AA\nXX\n"))) == {"AA": "##"}


@pytest.mark.parametrize("name", ["O", "X", "1", "T", "square"])
def test_a_name_starts_the_next_piece(file, name):
    puzzle = noted("line 4: .* name", "2x4", pieces=file(f"L\n###\n#..\n{name}\n##\n##\n"))
    assert drawn(puzzle.pieces) == {"L": "###/#..", name: "##/##"}


@pytest.mark.parametrize(
    ("board", "spec", "expected"),
    [
        ("2x4", "tetrominoes:LL", 2),
        ("2x4", "tetrominoes:L+L", 2),
        ("2x4", "domino:dd=2", 5),
        ("2x4", "domino:dd=any", 5),
        ("3x4", "one-sided-tetrominoes:JLO", 2),
        ("#../###", "one-sided-tetrominoes:J", 1),
        ("#../###", "one-sided-tetrominoes:L", 0),
        ("##./.##", "one-sided-tetrominoes:z", 1),
        ("##./.##", "tetrominoes:Z", 1),
    ],
)
def test_tetris_letters(board, spec, expected):
    assert solutions(tiling.load(board, pieces=spec)) == expected
    assert solutions(tiling.load("#../###", pieces="tetrominoes:J", flip=False)) == 1


def test_every_name_is_offered():
    with pytest.raises(PuzzleError, match="L, l, S, s"):
        load_pieces("one-sided-tetrominoes:Q")


@pytest.mark.parametrize("given", ["####/####", "1110/1000", "🟦🟦🟦🟦/🟦🟦🟦🟦"])
def test_a_given_with_no_piece(given):
    assert noted("no piece was found", "2x4", pieces="tetrominoes:LL", given=given).givens == ()


@pytest.mark.parametrize(
    "given", ["🟥🟥🟥⬛/🟥⬛⬛⬛", "🟥🟥🟥⬜\n🟥⬜⬜⬜", "🔴🔴🔴⚪/🔴", "🟥🟥🟥🟦/🟥🟦🟦🟦"]
)
def test_cells_in_one_colour_are_a_piece(given):
    puzzle = tiling.load("2x4", pieces="tetrominoes:T=0-1,tetrominoes:LL", given=given)
    assert puzzle.givens[0] == ("L", ((0, 0, 0), (0, 1, 0), (0, 2, 0), (1, 0, 0)))
    assert solutions(puzzle) == 1


def test_a_colour_may_serve_two_pieces_but_must_be_pieces():
    assert len(tiling.load("2x4", pieces="domino=4", given="🟥🟥⬛🟥/⬛⬛⬛🟥").givens) == 2
    with pytest.raises(PuzzleError, match="🟥 at A1 has the shape of no piece"):
        tiling.load("2x4", pieces="domino=4", given="🟥🟥🟥⬛")


@pytest.mark.parametrize(
    ("board", "pieces"), [("soma", None), ("2x3x2", "domino=6"), ("1x2x3", "domino=3")]
)
@pytest.mark.parametrize("title", ["", "My position\n"])
def test_blank_lines_may_part_the_layers_of_a_given(board, pieces, title):
    solution = next(iter(tiling.solutions(tiling.load(board, pieces=pieces))))
    with warnings.catch_warnings(action="ignore" if title else "error"):
        again = tiling.load(board, pieces=pieces, given=title + str(solution).replace("---", ""))
    assert set(again.givens) == set(solution.placements)


def test_blank_lines_may_part_the_layers_of_labels():
    text = 'board = "2x2x2"\npieces = "domino"\nlabels = """\na b\nc d\n\ne f\ng h\n"""'
    assert tiling.load(text).board.labels[1, 0, 1] == "g"


@pytest.mark.parametrize("block", ["January,04", "jan. 4th", ["JANUARY", 4]])
def test_a_date_may_be_spelled_out(block):
    assert tiling.load("calendar", block=block) == tiling.load("calendar", block="Jan,4")


def test_a_label_with_a_space_can_be_blocked():
    board = Board("###", labels={(0, 0, 0): "New Year", (0, 1, 0): "9:00"})
    assert tiling.load(board, pieces="monomino", block="new year, 9:00").board.cells == ((0, 2, 0),)


def test_an_exact_cover_matrix(cli, file):
    path = file("1 0 0\n0 1 1\n1 1 0\n0 0 1\n")
    assert "--matrix" in cli("count", path).err
    assert cli("count", path, "--matrix") == (0, "2 solutions\n", "")
    assert solutions(noted("line 2: .* all zeros", "1,0\n0,0\n0,1\n", matrix=True)) == 1
    with pytest.raises(PuzzleError, match="line 2: this row has 2 columns"):
        tiling.load("100\n01\n", matrix=True)
