"""SVG, PNG, GIF and posters."""

import io
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import tiling
from tiling.common.monitor import Monitor
from tiling.cover.problem import encode
from tiling.engines.registry import checked_settings
from tiling.export import gif as animation
from tiling.export.mosaic import mosaic_image, mosaic_layout
from tiling.export.pictures import picture_bytes
from tiling.export.poster import poster_content
from tiling.export.poster_layout import PosterContent, filling_curve
from tiling.render.palette import PALETTE, hex_code
from tiling.render.scene import Region, Scene
from tiling.search.listing import solution_matrices

SVG = "{http://www.w3.org/2000/svg}"
DOMINOES = ("4x4", "--pieces", "domino=any")


def colors_in(image):
    return {color for _, color in image.convert("RGB").getcolors(2**24)}


@pytest.mark.parametrize(
    "name", ["lonpos", "soma", "tetrahexes-4x7", "hexiamonds-6x6", "lonpos-pyramid"]
)
def test_every_piece_is_in_the_svg_and_the_png(name):
    puzzle = tiling.load(name)
    solution = next(tiling.solutions(puzzle, engine="dlx"))
    colors = PALETTE[: len(puzzle.pieces)]
    for thing in (puzzle, solution):
        root = ElementTree.fromstring(thing._repr_svg_())
        assert {element.get("fill") for element in root.iter()} >= set(map(hex_code, colors))
        assert {e.text for e in root.iter(f"{SVG}text")} >= {p.name for p in puzzle.pieces}
    assert colors_in(Image.open(io.BytesIO(picture_bytes(solution, "png")))) >= set(colors)


def test_a_hole_in_a_piece_stays_empty():
    ring = tiling.Board("###/#.#/###").cells
    image = Image.open(
        io.BytesIO(picture_bytes(Scene("square", ring, [Region(ring, PALETTE[2])]), "png"))
    )
    assert image.getpixel((image.width // 2, image.height // 2)) == (255, 255, 255)
    assert image.getpixel((image.width // 2, image.height // 4)) == PALETTE[2]


def test_cell_colours_and_a_chosen_paint_are_drawn():
    board = tiling.Board("##", cell_colors={(0, 0, 0): "red", (0, 1, 0): "anything"})
    piece = tiling.Piece("d", "##", color="#123456", cell_colors={(0, 0, 0): "red"})
    root = ElementTree.fromstring(tiling.Puzzle(board, [piece])._repr_svg_())
    fills = [element.get("fill") for element in root.iter(f"{SVG}path")]
    assert fills[0] != fills[1]
    assert "#123456" in fills
    assert [disc.get("fill") for disc in root.iter(f"{SVG}circle")] == ["#e94e36"]


def test_titles_names_and_labels_stay_text(tmp_path):
    text = "<script>&\"'\x1b\x00\ufffe</script>"
    board = tiling.Board("##?", labels={(0, 2, 0): text})
    puzzle = tiling.Puzzle(board, [tiling.Piece(text, "##")], title=text)
    tiling.draw(puzzle, tmp_path / "a.svg")
    tiling.poster(puzzle, tmp_path / "b.svg")
    for name in ("a.svg", "b.svg"):
        root = ElementTree.parse(tmp_path / name).getroot()
        assert not any("script" in element.tag for element in root.iter())
        assert root.find(f"{SVG}title").text.startswith("<script>&\"'</script>")


def test_the_extension_picks_the_format(cli, tmp_path):
    assert cli("show", "soma", "-o", tmp_path / "a.SVG").status == 0
    assert cli("show", "soma", "-o", tmp_path / "a.png").status == 0
    assert (tmp_path / "a.SVG").read_text().startswith("<svg")
    assert Image.open(tmp_path / "a.png").format == "PNG"
    outcome = cli("show", "soma", "-o", tmp_path / "a.jpg")
    assert (outcome.status, ".svg or .png" in outcome.err) == (2, True)
    assert len(list(tmp_path.iterdir())) == 2


def test_an_endless_stream_is_refused():
    with pytest.raises(tiling.PuzzleError, match="at most 1,000"):
        picture_bytes(tiling.solutions(tiling.load("10x10", pieces="domino=any")), "svg")


def test_without_pillow_the_message_says_how_to_install_it(tmp_path):
    script = f"""
import sys
sys.modules["PIL"] = None
sys.path.insert(0, {str(Path(tiling.__file__).parents[1])!r})
from tiling.cli.main import main
lines = ["show soma -o a.png", "poster soma -o b.png", "watch soma --record c.gif"]
lines.append("show soma -o d.svg")
print([main(line.split()) for line in lines])
"""
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.stdout == "[2, 2, 2, 0]\n"
    assert run.stderr.count("pip install") >= 3
    assert [path.name for path in tmp_path.iterdir()] == ["d.svg"]


@pytest.mark.parametrize("length", [1, 8, 15, 16, 30])
def test_a_long_animation_is_thinned_but_keeps_its_ends(length, tmp_path, monkeypatch):
    monkeypatch.setattr(animation, "MOST_FRAMES", 8)
    cell = (0, 0, 0)
    scenes = [Scene("square", [cell], [Region((cell,), (8 * n, 0, 0))]) for n in range(length)]
    count = animation.write_gif(scenes, tmp_path / "a.gif")
    assert min(length, 4) <= count <= 8
    with Image.open(tmp_path / "a.gif") as gif:
        middle = gif.width // 2, gif.height // 2
        assert gif.convert("RGB").getpixel(middle) == (0, 0, 0)
        gif.seek(gif.n_frames - 1)
        assert gif.convert("RGB").getpixel(middle) == (8 * (length - 1), 0, 0)


def test_a_recording_ends_with_the_search_or_at_its_bound(cli, tmp_path):
    path = tmp_path / "search.gif"
    assert (
        cli("watch", *DOMINOES, "--record", path, "--frames", 8).out == "36 solutions (complete)\n"
    )
    outcome = cli("watch", "lonpos", "--record", path, "--frames", 4, "--speed", 2)
    assert outcome.out == "0 solutions so far (incomplete)\n"
    with Image.open(path) as gif:
        assert (gif.n_frames, gif.info["duration"]) == (4, 500)


def test_the_curve_visits_every_place_once_by_short_steps():
    for width in range(1, 20):
        for height in range(1, 20):
            curve = filling_curve(width, height)
            assert sorted(curve.tolist()) == [[x, y] for x in range(width) for y in range(height)]
            assert np.abs(np.diff(curve, axis=0)).max(initial=1) == 1


def read_back(content: PosterContent, cell):
    """Paints a poster of square cells; returns the colours at each place, cell by cell."""
    page = mosaic_layout(content, len(content.rows), cell, 1.5)
    pixels = np.asarray(mosaic_image(content, page, cell, Monitor()).convert("RGB"))
    return {
        (x, y): tuple(
            tuple(
                pixels[
                    page.top + y * page.pitch[1] + r * cell,
                    page.left + x * page.pitch[0] + c * cell,
                ]
            )
            for r, c, _ in content.bare.cells
        )
        for x, y in page.places(len(content.rows)).tolist()
    }


@pytest.mark.parametrize("cell", [1, 7])
def test_a_poster_shows_each_solution_once_beside_similar_ones(cell):
    puzzle = tiling.load("5x5", pieces="pentominoes=0-1")
    problem = encode(puzzle)
    shown = read_back(
        poster_content(
            problem, np.concatenate([*solution_matrices(problem, checked_settings(), Monitor())])
        ),
        cell,
    )
    wanted = [
        tuple(PALETTE[number - 1] for number in solution.to_numpy().ravel())
        for solution in tiling.solutions(puzzle)
    ]
    assert len(wanted) == 856
    assert sorted(shown.values()) == sorted(wanted)

    def likeness(distance):
        pairs = [(shown[x, y], shown.get((x, y + distance))) for x, y in shown]
        return np.mean([sum(map(tuple.__eq__, a, b)) for a, b in pairs if b])

    assert likeness(1) > 2 * likeness(12)


def test_a_poster_has_the_aspect_asked_for_whatever_the_engine(cli, tmp_path):
    for engine in ("auto", "mask"):
        path = tmp_path / f"{engine}.png"
        options = ("--aspect", "16:9", "--cell", 10, "--engine", engine, "--json")
        answer = json.loads(cli("poster", *DOMINOES, "-o", path, *options).out)
        assert answer["solutions"] == 36
        assert Image.open(path).size == (answer["width"], answer["height"])
        assert answer["width"] == round(answer["height"] * 16 / 9)
    assert (tmp_path / "auto.png").read_bytes() == path.read_bytes()


def test_an_svg_poster_refers_to_every_piece(tmp_path):
    tiling.poster(tiling.load("4x4", pieces="domino=any"), tmp_path / "a.svg", limit=10)
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    solutions = {frozenset(use.get("href") for use in group) for group in root.findall(f"{SVG}g")}
    assert [len(solution) for solution in solutions] == [1 + 8] * 10
    assert set().union(*solutions) == {f"#{group.get('id')}" for group in root.find(f"{SVG}defs")}


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (("4x5", "--pieces", "tetrominoes"), 0, "0 solutions, so no poster"),
        (("12x12", "--pieces", "domino=any", "--memory", "8M"), 2, "use --limit"),
        (("soma", "--aspect", "wide"), 2, "aspect ratio"),
        (("soma", "--aspect", "1:0"), 2, "aspect ratio"),
        (("soma", "--cell", "5000"), 2, "1 to 100 pixels"),
    ],
)
def test_a_poster_that_cannot_be_made_leaves_the_file_alone(
    cli, tmp_path, arguments, status, words
):
    path = tmp_path / "a.png"
    path.write_text("precious")
    outcome = cli("poster", *arguments, "-o", path)
    assert (outcome.status, words in outcome.out + outcome.err) == (status, True)
    assert path.read_text() == "precious"


def test_a_set_a_piece_and_a_board_have_pictures(cli, tmp_path):
    assert cli("show", "hexominoes", "-o", path := tmp_path / "set.svg").status == 0
    assert all(f">h{number}<" in path.read_text() for number in range(1, 36))
    assert cli("show", "--pieces", "soma").out.startswith("7 pieces")
    assert ">hook<" in tiling.Piece("hook", "###/#..")._repr_svg_()
    assert ">Jan<" in tiling.load("calendar").board._repr_svg_()
