"""The page to play, opened as a file in headless Chromium."""

import os
import shutil
import sys

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

import tiling
from tiling import Board, Piece, Puzzle
from tiling.cover.problem import encode

DESKTOP, PHONE = (1280, 800), (360, 640)
FLAGS = "headless disable-gpu disable-quic no-first-run disable-background-networking"
FLAGS += " disable-component-update disable-sync disable-dev-shm-usage"
FLAGS += " force-prefers-reduced-motion"
ON_SCREEN = """
const [selector, x, y] = arguments;
const point = new DOMPoint(x, y).matrixTransform(document.querySelector(selector).getScreenCTM());
return [point.x, point.y];
"""


@pytest.fixture(scope="module")
def chromium():
    if sys.platform == "win32":
        pytest.skip("the browser tests are for Linux and macOS")
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (browser and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in FLAGS.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        yield session


class Player:
    """Works the page with a mouse, a finger or the keys."""

    def __init__(self, browser, path, size):
        self.browser, self.touch = browser, size == PHONE
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1}
        self.send("Emulation.setDeviceMetricsOverride", **metrics, mobile=self.touch)
        self.send("Emulation.setTouchEmulationEnabled", enabled=self.touch)
        browser.get(path.as_uri())
        self.puzzles = self.run("return JSON.parse(data.textContent).puzzles")

    def send(self, command, **arguments):
        self.browser.execute_cdp_cmd(command, arguments)

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0]).textContent", selector)

    def count(self, selector):
        return self.run("return document.querySelectorAll(arguments[0]).length", selector)

    def point(self, selector, x=0, y=0):
        return self.run(ON_SCREEN, selector, x, y)

    def stroke(self, *points):
        """Down at the first point, and up at the last."""
        steps = [(0, points[0]), *((1, point) for point in points[1:]), (2, points[-1])]
        for step, (x, y) in steps:
            if self.touch:
                kind = ("touchStart", "touchMove", "touchEnd")[step]
                touches = [{"x": x, "y": y}] * (step < 2)
                self.send("Input.dispatchTouchEvent", type=kind, touchPoints=touches)
            else:
                kind = ("mousePressed", "mouseMoved", "mouseReleased")[step]
                self.send(
                    "Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1
                )

    def click(self, name):
        self.browser.find_element("id", name).click()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def drag_in(self, puzzle, placement):
        """Turns a piece in the tray until it lies as it should, and drags it to near its place."""
        problem, data = encode(puzzle), self.puzzles[0]
        option = next(o for o in range(len(problem.names)) if problem.placement(o) == placement)
        index = [piece["name"] for piece in data["pieces"]].index(placement.name)
        shapes = data["pieces"][index]["orientations"]
        wanted = next(shape for shape in shapes if option in shape["options"])
        card = f".card[data-piece='{index}']"
        self.stroke(self.point(f"{card} .piece"))
        outline = f"return document.querySelector(`{card} .body`).getAttribute('d')"
        routes = {self.run(outline): []}
        by_outline = {shape["outline"]: shape for shape in shapes}
        for start in (queue := list(routes)):
            for move, image in by_outline[start]["moves"].items():
                if move != "back" and (end := shapes[image]["outline"]) not in routes:
                    routes[end] = [*routes[start], move]
                    queue.append(end)
        for move in routes[wanted["outline"]]:
            self.click(move)
        centres = [data["cells"][problem.cells.index(cell)]["centre"] for cell in placement.cells]
        x, y = (sum(axis) / len(centres) for axis in zip(*centres, strict=True))
        self.stroke(self.point(f"{card} .piece"), self.point("#board", x + 7, y - 6))


@pytest.fixture
def page(chromium, tmp_path):
    def start(puzzles, size=DESKTOP, **options):
        tiling.play_page(puzzles, tmp_path / "page.html", **options)
        return Player(chromium, tmp_path / "page.html", size)

    yield start
    chromium.execute_script("localStorage.clear()")
    assert chromium.get_log("browser") == []


def nearly_solved(name, left, **options):
    """The puzzle with all but a few pieces of one solution given, and those few."""
    puzzle = tiling.load(name, **options)
    placements = next(tiling.solutions(puzzle, limit=1)).placements
    return puzzle.replace(givens=placements[left:]), placements[:left]


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("lonpos", DESKTOP),
        ("lonpos", PHONE),
        ("hexiamonds-4x9", DESKTOP),
        ("tetrahexes-4x7", PHONE),
    ],
)
def test_dragging_solves_it_and_a_reload_keeps_it(page, name, size):
    puzzle, missing = nearly_solved(name, 3 if name == "lonpos" else 2)
    player = page(puzzle, size)
    for number, placement in enumerate(missing, 1):
        assert player.text("#status") != "Solved!"
        player.drag_in(puzzle, placement)
        assert player.count("#placed .piece") == number
    assert player.text("#status") == "Solved!"
    player.browser.refresh()
    assert player.text("#status") == "Solved!"
    player.click("undo")
    assert player.count("#placed .piece") == len(missing) - 1
    player.click("redo")
    assert player.text("#status") == "Solved!"


def test_everything_is_in_sight_on_a_phone(page):
    player = page(tiling.challenges(tiling.load("4x5", pieces="pentominoes:LPUVY=0-1"), 2), PHONE)
    boxes = player.run(
        "return [...document.querySelectorAll('#floor, h1, select, button:not([hidden])')]"
        ".map((element) => element.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 8
    for box in boxes:
        assert 0 <= box["left"] < box["right"] <= PHONE[0]
        assert 0 <= box["top"] < box["bottom"] <= PHONE[1]


def test_the_keys_alone_find_either_solution(page):
    player = page(tiling.load("2x2", pieces="domino=2"))
    assert player.count("#hint[hidden]") == 1
    player.press(Keys.TAB, Keys.ENTER, Keys.ENTER, Keys.ENTER, Keys.ENTER)
    assert player.text("#status") == "Solved!"
    first = player.run("return placed.innerHTML")
    player.press("uu", Keys.ENTER, "r", Keys.ENTER, Keys.ENTER, Keys.LEFT, Keys.ENTER)
    assert player.text("#status") == "It does not fit there."
    player.press(Keys.RIGHT, Keys.ENTER)
    assert player.text("#status") == "Solved!"
    assert player.run("return placed.innerHTML") != first


def test_a_piece_is_moved_in_one_change_and_dragged_off_even_once_solved(page):
    player = page(tiling.load("1x4", pieces="domino=1-2", fit=True))
    first, second, *_, last = (player.point("#board", 40 * column, 0) for column in range(4))
    player.stroke(player.point(".card .piece"))
    player.stroke(first)
    player.stroke(first, second)
    assert player.count("[aria-label$='on B1 C1']") == 1
    player.click("undo")
    assert player.count("[aria-label$='on A1 B1']") == 1
    player.stroke(second, last, player.point(".card .piece"))
    assert player.count("#placed .piece, #held .piece") == 0


def test_groups_and_other_shapes_are_honoured(page):
    piece = Piece("a", "#", alternatives=["##"])
    groups = {"ends": [(0, 0), (0, 3)], "middle": [(0, 1), (0, 2)]}
    player = page(Puzzle(Board("####"), [piece], groups=groups))
    player.press(Keys.TAB, Keys.ENTER, Keys.ENTER)
    assert player.text("#status") == "The wrong cells are open."
    player.press("u", Keys.ENTER, "a", Keys.RIGHT, Keys.ENTER)
    assert player.count("[aria-label$='on B1 C1']") == 1
    assert player.text("#status") == "The wrong cells are open."
    player.press(Keys.TAB)
    player.press(Keys.ENTER, Keys.RIGHT, Keys.ENTER)
    assert player.text("#status") == "Solved!"


def test_hints_name_a_wrong_piece_and_then_solve_each_challenge(page):
    player = page([tiling.load("1x4", pieces="domino=2"), tiling.load("1x2", pieces="domino")])
    player.press(Keys.TAB, Keys.TAB, Keys.ENTER, Keys.RIGHT, Keys.ENTER, "i")
    assert player.text("#status").startswith("Lift the")
    assert player.count(".wrong") == 1
    player.press("uii")
    assert player.text("#status") == "Solved!"
    player.click("next")
    player.browser.refresh()
    assert player.text("#puzzles") == "1 of 2 ✓2 of 2"
    player.click("hint")
    assert player.text("#puzzles") == "1 of 2 ✓2 of 2 ✓"


def test_titles_names_and_labels_stay_text(page):
    text = "</script><!--<b>$title&amp;\"'"
    board = Board("###", labels={(0, 0, 0): text})
    player = page(Puzzle(board, [Piece(text, "###")], title=text))
    assert player.browser.title == player.text("h1") == player.text("#cells") == text
    assert player.run("return document.querySelector('.card').title") == text
    assert player.count("b") == 0
