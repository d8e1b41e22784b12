"""Every way of drawing a board gives the board of the clean file, or says why it cannot."""

import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tiling
from tests.formats.boards import board_in
from tiling import Board, PuzzleError

ROWS = [".###.", "##.##", "####?", "##..."]
CLEAN = "\n".join(ROWS) + "\n"
BOARD = Board(CLEAN)


def sheet(delimiter, cell="#", gap="", quote=""):
    marks = {"#": cell, ".": gap, "?": "?"}
    return "".join(delimiter.join(quote + marks[m] + quote for m in row) + "\n" for row in ROWS)


FORMS = {
    **{f"cells as {mark}": CLEAN.replace("#", mark) for mark in "XxOo1*█■🟥🟦⬛"},
    **{f"gaps as {mark!r}": CLEAN.replace(".", mark) for mark in " 0-_·□⬜\xa0"},
    "mixed emoji": "⬜🟥🟧🟨⬜\n🟩🟦⬜🟪🟫\n⬛️⬛️🟥🟥?\n🟥🟥⬜️⬜⬜\n",
    "mixed case": ".XxX.\nxx.XX\nXXXX?\nxX...\n",
    "ones and zeros": CLEAN.replace("#", "1").replace(".", "0"),
    "commas": sheet(","),
    "semicolons": sheet(";", "x"),
    "tabs": sheet("\t", "1"),
    "tabs with zeros": sheet("\t", "1", "0"),
    "commas and spaces": sheet(", ", "1", "0"),
    "quoted fields": sheet(",", quote='"'),
    "floats": sheet(",", "1.0", "0.0"),
    "decimal commas": sheet(";", "1,0", "0,0"),
    "checkboxes": sheet(",", "TRUE", "FALSE"),
    "sheet with a title": "My board,,,,\n,,,,\n" + sheet(","),
    "sheet with a hint for Excel": "sep=;\n" + sheet(";"),
    "sheet with column names": "A,B,C,D,E\n" + sheet(",", "1", "0"),
    "sheet with empty rows below": sheet(",") + ",,,,\n,,,,\n",
    "rows in a sheet's first column": CLEAN.replace("\n", ",,\n"),
    "spaced": sheet(" ", gap="."),
    "spaced with blanks": sheet(" ", gap=" "),
    "ragged": ".###\n##.##\n####?\n##\n",
    "indented": "".join(f"    {row}\n" for row in ROWS),
    "indented by a tab": "".join(f"\t{row}\n" for row in ROWS),
    "trailing blanks": CLEAN.replace("\n", " \t \n"),
    "blank lines around": f"\n \n{CLEAN}\n\n",
    "double-spaced": CLEAN.replace("\n", "\n\n"),
    "no last newline": CLEAN.rstrip(),
    "slashes": "/".join(ROWS),
    "spaced slashes": " / ".join(ROWS),
    "slashes and newlines": CLEAN.replace("\n", "/\n"),
    "ellipsis": CLEAN.replace("...", "…"),
    **{
        f"title {title!r}": f"{title}\n{CLEAN}"
        for title in (
            *("My board", "Box", "# a comment", "### Tray ###", "Board 1/2, top|left", "10x10"),
            *(
                "4 x 5",
                "2024",
                "Tray 1",
                "No. 5",
                "A1",
                "X",
                "#1",
                "#27",
                "101",
                "Tray\n----",
                "Tray\n====\n",
                "size = 5",
                "Two\nlines\n",
                "# of cells",
            ),
        )
    },
    "Markdown": f"```text\n{CLEAN}```\n",
    "numpy.savetxt": sheet(" ", "1.000000000000000000e+00", "0.000000000000000000e+00"),
    "underlined, with dashes for gaps": "Its title\n---------\n" + CLEAN.replace(".", "-"),
    **{
        f"{title}emoji from a phone, parted by {gap!r}": title + sheet(gap, "⬛\ufe0f", "⬜\ufe0f")
        for title in ("", "Tray\n")
        for gap in (" ", "\t", ", ")
    },
    "spaces from a web page": sheet("\xa0", "#", "."),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "Ctrl-Z": CLEAN + "\x1a",
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32")},
    "big-endian": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "Latin-1": ("Größe\n" + CLEAN).encode("latin-1"),
    "Windows-1252": ("Größe\n" + CLEAN.replace(".", "·")).encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_board(file, form):
    assert board_in(file(FORMS[form])) == BOARD


@pytest.mark.parametrize("row", ["⬛\ufe0f ⬜\ufe0f\n", "#\xa0.\n"])
def test_unseen_characters_do_not_turn_a_drawing_into_dlx_text(file, row):
    assert board_in(file(row * 2)) == Board("#./#.")


def test_emoji_from_a_phone_on_the_command_line():
    cell = "⬛\ufe0f"
    assert (
        tiling.count(tiling.load(f"{cell * 2}/{cell * 2}", pieces=f"{cell * 2}=2")).solutions == 2
    )


@settings(max_examples=120)
@given(
    rows=st.lists(st.text("##.?", min_size=1, max_size=6), min_size=1, max_size=5),
    cell=st.sampled_from("#XxOo1*█■🟩"),
    gap=st.sampled_from(".0_·□⬜"),
    between=st.sampled_from(["", " ", ",", ";", "\t"]),
    ending=st.sampled_from(["\n", "\r\n", "  \n", "\n\n"]),
    indent=st.sampled_from(["", "  "]),
    title=st.sampled_from(["", "\n", "A title\n", "A title\n\n"]),
)
def test_forms_combine(rows, cell, gap, between, ending, indent, title):
    rows = ["#" + rows[0], *rows[1:]]
    marks = {"#": cell, ".": gap, "?": "?"}
    text = title + "".join(indent + between.join(map(marks.get, row)) + ending for row in rows)
    assert board_in(text) == Board("/".join(rows))


@pytest.mark.parametrize("text", [".../...", "000/000", "0 0 0\n0 0 0", "0,0,0\n0,0,0", "---\n---"])
def test_one_gap_mark_alone_is_all_cells(text):
    assert board_in(text) == Board.rectangle(2, 3)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("##\n#.\n---\n#.\n..\n", "##/#.|#./.."),
        ("##\n#.\n\n-----\n\n#.\n", "##/#.|#."),
        ("#,#\n#,\n---,\n#,\n", "##/#.|#."),
        ("##/#. | #./..", "##/#.|#."),
        ("##-\n---\n-##\n", "##./.../.##"),
        ("#,#\n,\n#,#\n#,#\n", "##/../##/##"),
        ("??./.??", "??./.??"),
        ("#\t\n\t#\n", "#./.#"),
        ("  #\n##.##\n  #\n", "..#/##.##/..#"),
    ],
)
def test_layers_and_rows_of_gaps(text, plain):
    assert board_in(text) == Board(plain)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("###\n###\n\n###\n", "line 3: a blank line inside"),
        ("###\n\n###\n", "line 2: a blank line inside"),
        ("###\n#a#\n###\n", "line 2: 'a' is not a mark"),
        ("##3#\n####\n", "line 1: '3' is not a mark"),
        ("###\n###\nThe end\n", "line 3: 'T' is not a mark"),
        ("1011\n##.#\n####\n", "line 1: '1011' could be a title"),
        ("NaN,1,1\n1,1,0\n", "line 1: 'N' is not a mark"),
        ("1 nan 1\n1 1 0\n", "line 1: 'n' is not a mark"),
        (",a,\nx,x,x\n", "line 1: 'a' is not a mark"),
        (",0,1,2\n0,1,1,1\n1,1,0,0\n", "line 1: '2' is not a mark"),
        ("@@@\n###\n", "line 1: '@' is not a mark"),
        (".AAA.\n#####\n", "line 1: 'A' is not a mark"),
        ("1.\n###\n", "could be a title"),
        ("XXO\nOXX\n", "could both be cells"),
        ("🟥⬛\n🟥🟥\n", "could both be cells"),
        ("##.\n  .##\n", "line 2: the spaces that start this row"),
        (" ## / ##", "line 1: the spaces that start this row"),
        ("##\n\t##\n", "line 2: tabs indent"),
        ("| # | # |\n| # | . |\n", "border"),
        ("##|#.\n##|..\n", "side by side"),
        ("11;01\n", "more than one mark"),
        ("1,1\n,\n1,0\n", "line 2: an empty row"),
        ("#,#\n,\n#,#\n,\n#,#\n", "line 2: an empty row"),
        ("# # #\n # # #\n", "--grid hex"),
        ("##||##", "layer before this is empty"),
        ("", "it is empty"),
        (" \n\n", "it is empty"),
        (",,\n,,\n", "no cells"),
        (".0\n0.\n", "no cells"),
        ("###".encode("utf-16-le"), "save it as UTF-8"),
        (b"PK\x03\x04", "save the sheet as CSV"),
        (b"{\\rtf1 ###}", "plain text"),
        (b"\0\0\0\0\1\2", "not a text file"),
        (gzip.compress(b"###", mtime=0)[:-5], "cut short"),
    ],
)
def test_what_reads_two_ways_or_not_at_all_is_refused(file, text, message):
    with pytest.raises(PuzzleError, match=f"puzzle.txt.*{message}"):
        board_in(file(text))


@pytest.mark.parametrize("text", ["..../..##/..##", ",,,\n,,#,#\n,,#,#\n"])
def test_a_board_away_from_the_corner_keeps_its_coordinates(text):
    puzzle = tiling.load(text, pieces="domino=2", given="..../..dd")
    (solution,) = tiling.solutions(puzzle)
    cells = [piece["cells"] for piece in solution.to_json()["pieces"]]
    assert cells == [[[1, 2], [1, 3]], [[2, 2], [2, 3]]]
    assert board_in(text, block="D3") == Board("..../..##/..#.")


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode("utf-16"))))
    assert board_in("-") == BOARD
