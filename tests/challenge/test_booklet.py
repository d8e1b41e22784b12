from xml.etree import ElementTree

import pytest

import tiling
from tests.samples import SAMPLES
from tiling.challenge.ladder import ladder
from tiling.export.booklet import _in_common_colors
from tiling.render.scene import SceneBuilder


def parsed(path):
    """The body is also well-formed XML, so a strict parser checks it."""
    text = path.read_text(encoding="utf-8")
    return ElementTree.fromstring(text[text.index("<body>") : text.index("</html>")])


def letters(card, part):
    texts = [text.text for text in card.findall(f"div[@class='{part}']//{{*}}text")]
    return sorted(text for text in texts if text.isupper())


def test_challenges_then_answers(cli, tmp_path):
    path = tmp_path / "booklet.html"
    outcome = cli("challenge", "calendar", "--title", "Days", "--count", 7, "--seed", 1, "-o", path)
    assert (outcome.status, outcome.out) == (0, "")
    pages = parsed(path).findall("section")
    assert [page[0][0].text for page in pages] == ["Days", "Days", "Answers"]
    assert [len(page.findall(".//article")) for page in pages] == [6, 1, 7]
    cards = [card for page in pages for card in page.iter("article")]
    found = tiling.challenges(tiling.load("calendar"), 7, seed=1)
    for challenge, card, answer in zip(found, cards[:7], cards[7:], strict=True):
        assert card[0].text == answer[0].text
        assert letters(card, "board") == sorted(name for name, _ in challenge.puzzle.givens)
        assert sorted(letters(card, "board") + letters(card, "tray")) == list("LNOPUVYZ")
        assert letters(answer, "board") == list("LNOPUVYZ")


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("a limit on open cells", "At most 1 cell may stay open"),
        ("colours", "cell of its colour"),
        ("no flips", "may not be flipped"),
        ("cube", "layers"),
        ("sphere", "layers"),
        ("hex", "exactly one answer"),
        ("triangle", "exactly one answer"),
    ],
)
def test_the_rules_are_printed(name, rule, tmp_path):
    tiling.booklet(tiling.challenges(SAMPLES[name], 1, seed=1), tmp_path / "b.html")
    assert rule in parsed(tmp_path / "b.html").find(".//header/p").text


@pytest.mark.parametrize(
    "puzzle",
    [
        tiling.load("...#./#.###/#####/#####/#####", pieces="tetrominoes"),
        tiling.load("5x5", pieces="pentominoes:NPUYZ"),
    ],
)
def test_one_solution_gets_one_page_a_ladder_and_one_answer(puzzle, tmp_path):
    assert tiling.count(puzzle, distinct=True).distinct == 1
    found = tiling.challenges(puzzle, 4, clues=2, seed=1)
    tiling.booklet(found, path := tmp_path / "b.html")
    (front,), hints, (answer,) = (p.findall(".//article") for p in parsed(path).findall("section"))
    names = sorted(piece.name for piece in puzzle.pieces)
    assert (letters(front, "board"), letters(front, "tray")) == ([], names)
    told = [name for card in hints for name in letters(card, "board")]
    assert len(told) == len(set(told)) == len(hints) == 3
    assert letters(answer, "board") == names
    steps = ladder(puzzle)
    assert {rung.piece for rung in steps.rungs} < set(steps.answer.placements)
    tiling.verify(steps.answer)


def test_a_piece_keeps_its_colour_where_pieces_vary():
    found = tiling.challenges(tiling.load("5x3", pieces="pentominoes"), 4, vary="pieces", seed=1)
    painted = [SceneBuilder(each.puzzle).colors for each in _in_common_colors(found)]
    pairs = {pair for colors in painted for pair in colors.items()}
    assert len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values())) < 12


def test_text_stays_text(tmp_path):
    title = "</title><script>alert(1)</script> & é"
    piece = tiling.Piece("<b>", "##", "any", flip=False)
    puzzle = tiling.Puzzle(tiling.Board.rectangle(2, 2), [piece, tiling.Piece("x", "###", 0)])
    tiling.booklet(tiling.challenges(puzzle, 1), path := tmp_path / "b.html", title=title)
    assert parsed(path).find(".//h1").text == title
    assert "<script" not in path.read_text(encoding="utf-8")
    assert "<b>" not in path.read_text(encoding="utf-8")


def test_no_challenges_leave_an_old_booklet_alone(cli, tmp_path):
    (path := tmp_path / "b.html").write_text("old")
    assert cli("challenge", "4x5", "--pieces", "tetrominoes", "-o", path).status == 0
    with pytest.raises(tiling.PuzzleError, match="at least one"):
        tiling.booklet([], path)
    assert path.read_text() == "old"
