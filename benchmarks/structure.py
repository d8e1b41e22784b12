"""Times what is drawn from a puzzle's structure: colourings, scan orders and determinants.

    python benchmarks/structure.py [colourings] [orders] [determinant]

Figures are CPU seconds on one thread. `colourings` and `determinant` time whole commands, start-up
included. `orders` times `tiling.count`, planning included, with the sweep named, so that dominoes
are not left to a determinant. It sets a shuffled or bent problem against the same problem in the
best of the listings that were written by hand, with that order alone to plan for.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from unittest import mock

from installs import isolated_python

sys.path.insert(0, str(Path(__file__).parents[1]))

import tiling
from tests.boards import aztec_diamond, corridors, dlx_problem, hexagon_of_triangles, torus
from tiling.cover import problem as encoding

ZEROS = [
    "30x30 --pieces 1x4=any",
    "10x10x10 --pieces 1x1x4=any",
    "14x14 --pieces tetrominoes:L=49",
    "23x23 --pieces 2x2=any,monomino=0-44",
    "6x6x6 --pieces 1x1x4=53,monomino=4",
]
# Each letter is a square block of cells, and the listing by hand takes them alphabetically.
ROUTES = {
    "L": ["a....", "b....", "c....", "d....", "efghi"],
    "spiral": ["abcde", "....f", "opq.g", "n...h", "mlkji"],
    "cross": ["..a..", "..b..", "cdefg", "..h..", "..i.."],
    "comb": ["a.f.k.t", "b.g.l.s", "c.h.m.r", "deijnpq"],
}
BENT = [
    ("L", 12, "domino=any"),
    ("L", 6, "tetrominoes=any"),
    ("spiral", 10, "domino=any"),
    ("spiral", 6, "trominoes=any"),
    ("cross", 6, "domino=any"),
    ("comb", 6, "domino=any"),
    ("comb", 4, "tetrominoes=any"),
]
# The child reports its own CPU time, which every system can do.
TIMED = """import atexit, sys, time
atexit.register(lambda: print(time.process_time(), file=sys.stderr))
from tiling.cli.main import main
main(sys.argv[1:])"""


def run(*arguments):
    """A command's CPU seconds, and all that it printed."""
    command = [*isolated_python(), "-c", TIMED, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    *notes, seconds = done.stderr.splitlines()
    return float(seconds), done.stdout + "".join(notes)


def colourings():
    for puzzle in ZEROS:
        times = []
        for command in ("count --threads 1", "solve", "count --estimate --threads 1"):
            seconds, printed = run(*f"{command} {puzzle}".split())
            if "colouring" not in printed:
                sys.exit(f"no proof for {command} {puzzle}: {printed}")
            times.append(seconds)
        print("{:<44} count {:5.2f} s  solve {:5.2f} s  estimate {:5.2f} s".format(puzzle, *times))


def swept(puzzle):
    """The least CPU seconds of two counts, and the count."""
    times = []
    for _ in range(2):
        started = time.process_time()
        solutions = tiling.count(puzzle, engine="sweep", threads=1).solutions
        times.append(time.process_time() - started)
    return min(times), solutions


def compare(name, listings, others):
    with mock.patch.object(encoding, "cover_orders", lambda cover: [range(cover.cells)]):
        best, solutions = min(map(swept, listings))
    results = list(map(swept, others))
    if {count for _, count in results} != {solutions}:
        sys.exit(f"the counts of {name} differ")
    ratios = " ".join(f"{seconds / best:5.2f}x" for seconds, _ in results)
    print(f"{name:<40} best listing {best:6.3f} s   {ratios}", flush=True)


def as_dlx(puzzle, key):
    """A puzzle whose pieces are used once or any number of times, with cells listed by a key."""
    problem = encoding.encode(puzzle)
    cells = sorted(range(len(problem.cells)), key=lambda item: key(problem.cells[item]))
    return [*cells, *range(len(cells), problem.cover.items)], problem.cover.options


def shuffled(items, options, seed):
    chance = random.Random(seed)
    return dlx_problem(chance.sample(items, len(items)), chance.sample(options, len(options)))


def orders():
    print("shuffled items and options, with three seeds:")
    listed = {f"dominoes on a {n}x{m} torus": torus(m, n) for n, m in ((3, 50), (8, 50))}
    for board, pieces in [
        ("16x40", "domino=any"),
        ("40x7", "tetrominoes=any"),
        ("10x6", "pentominoes"),
        ("20x4x3", "trominoes:L=any"),
    ]:
        puzzle = tiling.load(board, pieces=pieces)
        axes = sorted(range(3), key=lambda axis: -puzzle.board.extent[axis])
        listed[f"{pieces} on {board}"] = as_dlx(puzzle, lambda c, axes=axes: [c[a] for a in axes])
    hexagons = tiling.Board(product(range(40), range(12), [0]), grid="hex")
    pairs = tiling.Puzzle(hexagons, [tiling.Piece("d", "##", "any")])
    listed["pairs on 40x12 hexagons"] = as_dlx(pairs, tuple)
    for name, (items, options) in listed.items():
        others = [shuffled(items, options, seed) for seed in range(3)]
        compare(name, [dlx_problem(items, options)], others)

    print("bent and branching boards, as a board and as shuffled text:")
    for name, width, pieces in BENT:
        puzzle = tiling.Puzzle(corridors(ROUTES[name], width), pieces)
        items, options = as_dlx(puzzle, along(ROUTES[name], width))
        others = [puzzle, shuffled(items, options, 0)]
        compare(f"{pieces}, {name} {width} wide", [dlx_problem(items, options)], others)


def along(route, width):
    """The key that lists a board block by block, each with a straight front that moves on."""

    def key(cell):
        row, column = cell[0] // width, cell[1] // width
        letter = route[row][column]
        near = [(0, 1), (1, 0), (0, -1), (-1, 0)]
        letters = {(r, c): own for r, line in enumerate(route) for c, own in enumerate(line)}
        later = [(y, x) for y, x in near if letters.get((row + y, column + x), ".") > letter]
        earlier = [(-y, -x) for y, x in near if letters.get((row + y, column + x), ".") != "."]
        y, x = [*later, *earlier][0]
        return letter, y * cell[0] + x * cell[1], cell

    return key


def with_holes(puzzle, holes):
    """Without two cells of opposite colours for each hole, a few steps apart."""
    board, chance = puzzle.board, random.Random(1)
    middle = [sum(axis) / len(axis) for axis in zip(*board.cells, strict=True)]
    inner = sorted(board.cells, key=lambda c: abs(c[0] - middle[0]) + abs(c[1] - middle[1]) / 2)
    cells = [cell for cell in inner[: len(inner) // 4] if cell[0] % 3 == 0 and cell[1] % 6 == 0]
    firsts = chance.sample(cells, holes)
    return puzzle.replace(board=board.without([*firsts, *((r, c + 3, 0) for r, c, _ in firsts)]))


def determinant():
    puzzles = {
        "dominoes on 64x64": tiling.load("64x64", pieces="domino=any"),
        "the Aztec diamond of order 40": aztec_diamond(40),
        "lozenges in a hexagon of side 20": hexagon_of_triangles(20),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "puzzle.toml")
        for name, whole in puzzles.items():
            for holes, flags in ((0, []), (0, ["--distinct"]), (10, [])):
                tiling.save(with_holes(whole, holes), path)
                seconds, printed = run("count", path, "--threads", 1, "--json", *flags)
                answer = json.JSONDecoder().raw_decode(printed)[0]
                what = " ".join([name, *flags, *[f"with {2 * holes} holes"] * bool(holes)])
                digits = len(str(answer["solutions"]))
                print(f"{what:<50} {seconds:5.2f} s  {answer['engine']}, {digits} digits")


if __name__ == "__main__":
    SECTIONS = {section.__name__: section for section in (colourings, orders, determinant)}
    for chosen in sys.argv[1:] or SECTIONS:
        SECTIONS[chosen]()
