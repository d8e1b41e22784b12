"""The searches, against a checker and a naive solver that share nothing with them."""

import json
import random
import re
from itertools import pairwise, product

import pytest

import tiling
from tiling import core, motion

CLASSIC = "ABBC/ABBC/DEEF/DGHF/I..J"
EXIT = "..../..../..../.BB./.BB."
STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def grid_of(drawing):
    rows = drawing.replace("\n", "/").split("/")
    return {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}


def drawing_of(grid):
    return "/".join(
        "".join(mark for (r, _), mark in grid.items() if r == row)
        for row in range(max(grid)[0] + 1)
    )


def cells_of(grid, name):
    return frozenset(cell for cell, mark in grid.items() if mark == name)


def names_in(grid):
    return sorted(set(grid.values()) - set(".#"))


def stepped(grid, name, direction):
    """The grid after one step, or None if the piece cannot take it."""
    down, right = STEPS[direction]
    after = {(r + down, c + right) for r, c in cells_of(grid, name)}
    if after and all(grid.get(cell) in (".", name) for cell in after):
        return {c: name if c in after else "." if m == name else m for c, m in grid.items()}
    return None


def meets(grid, goal, by_shape=()):
    pieces = {cells_of(grid, name) for name in names_in(grid)}
    return all(
        cells_of(goal, name) in (pieces if name in by_shape else {cells_of(grid, name)})
        for name in names_in(goal)
    )


def check(start, goal, path, metric="moves", by_shape=()):
    grid = grid_of(start)
    for name, directions in path:
        assert len(directions) == 1 or (metric == "moves" and directions)
        for direction in directions:
            grid = stepped(grid, name, direction)
            assert grid, f"{name} cannot go {direction}"
    assert meets(grid, grid_of(goal), by_shape)


def fewest(start, goal, metric, by_shape=()):
    """Every piece keeps its name, and a move is a run of steps by one piece."""
    level, seen, moves = [grid_of(start)], {start}, 0
    while level and not any(meets(grid, grid_of(goal), by_shape) for grid in level):
        following = []
        for grid, name in product(level, names_in(level[0])):
            run = [grid]
            for here in run if metric == "moves" else [grid]:
                there = (stepped(here, name, direction) for direction in STEPS)
                run += [other for other in there if other and other not in run]
            following += [other for other in run if drawing_of(other) not in seen]
            seen.update(map(drawing_of, run))
        level, moves = following, moves + 1
    return moves if level else None


def layouts(tray, shapes):
    """Every way to put the named shapes in the tray."""
    if not shapes:
        yield tray
        return
    (name, shape), *rest = shapes
    for row, column in tray:
        cells = [(row + r, column + c) for r, c in shape]
        if all(tray.get(cell) == "." for cell in cells):
            yield from layouts(tray | dict.fromkeys(cells, name), rest)


def random_puzzle(chance, pieces):
    forms = ["#", "#", "##", "#/#", "##/#.", ".#/##"]
    rows, columns = chance.choice([(2, 4), (3, 3), (4, 2)])
    while True:
        tray = {(r, c): chance.choice("#" + "." * 9) for r in range(rows) for c in range(columns)}
        shapes = [(name, cells_of(grid_of(chance.choice(forms)), "#")) for name in "ABCD"[:pieces]]
        if len(every := list(layouts(tray, shapes))) > 1:
            break
    placed = chance.sample("ABCD"[:pieces], chance.randint(1, pieces))
    goal = {cell: m if m in placed else "." for cell, m in chance.choice(every).items()}
    by_shape = [name for name in placed if chance.random() < 0.4]
    return drawing_of(chance.choice(every)), drawing_of(goal), by_shape, every


@pytest.mark.parametrize(("metric", "moves"), [("moves", 81), ("steps", 116)])
def test_the_classic(cli, metric, moves):
    status, out, _ = cli("slide", "huarongdao", "--metric", metric, "--json")
    answer = json.loads(out)
    assert (status, answer["status"], answer["moves"]) == (0, "solved", moves)
    assert answer["solved"] and answer["optimal"] and answer["metric"] == metric
    assert len(answer["path"]) == moves
    check(CLASSIC, EXIT, [(move["piece"], move["directions"]) for move in answer["path"]], metric)


def test_the_printed_moves_replay_and_say_how_they_are_counted(cli):
    out = cli("slide", CLASSIC).out
    moves = re.findall(r"^ *\d+\. (\w) (.*)$", out, re.M)
    check(CLASSIC, EXIT, [(name, ways.split()) for name, ways in moves])
    assert out.endswith("81 moves, the fewest possible (a move takes one piece any distance)\n")


def test_random_puzzles_agree_with_the_naive_solver(monkeypatch):
    chance, outcomes = random.Random(1), []
    for metric in ["moves", "steps"] * 30:
        start, goal, by_shape, _ = random_puzzle(chance, chance.randint(2, 4))
        puzzle = motion.load_sliding(start, goal=goal, by_shape=by_shape)
        answers = [motion.slide(puzzle, metric=metric)]
        with monkeypatch.context() as patch:
            patch.setattr(core, "ENABLED", False)
            answers.append(motion.slide(puzzle, metric=metric))
        assert answers[0].moves == answers[1].moves == fewest(start, goal, metric, by_shape)
        assert answers[0].positions == answers[1].positions
        for answer in answers:
            if answer.solved:
                check(start, goal, answer.path, metric, by_shape)
        outcomes.append(answers[0].status)
    assert outcomes.count("solved") > 15 and outcomes.count("unsolvable") > 10


def test_random_censuses_agree_with_solving_every_layout(loops):
    chance = random.Random(2)
    for metric in ["moves", "steps"] * 4:
        start, goal, by_shape, every = random_puzzle(chance, 3)
        named = set(names_in(grid_of(goal))).difference(by_shape)
        distinct = {
            frozenset((cells_of(grid, n), n in named and n) for n in names_in(grid)): grid
            for grid in every
        }
        options = {"goal": goal, "by_shape": by_shape}
        puzzles = [motion.load_sliding(drawing_of(grid), **options) for grid in distinct.values()]
        lengths = [motion.slide(puzzle, metric=metric).moves for puzzle in puzzles]
        solvable = [length for length in lengths if length is not None]
        row = motion.census(motion.load_sliding(start, **options), metric=metric)
        assert (row.layouts, row.solvable) == (len(distinct), len(solvable))
        assert row.most_moves == max(solvable) == motion.slide(row.hardest, metric=metric).moves


@pytest.mark.parametrize(
    ("layout", "row"),
    [
        ("ABCD/EB.D/EFGG/HFGG/HIJ.", (15_660, 7_462, 19)),
        (".AAB/CAAB/DEEF/DG.F/HGIJ", (65_880, 53_954, 93)),
        ("ABCD/AEFF/GEFF/GHHI/..JJ", (109_260, 83_972, 138)),
        ("AABC/AA.C/.DEE/FDGG/HIJJ", (106_800, 82_835, 135)),
        ("ABCC/DDCC/.EFF/GGHI/JJH.", (51_660, 30_778, 97)),
        ("AABC/AADD/EEFF/GHH./IIJ.", (14_220, 8_114, 56)),
    ],
)
@pytest.mark.compiled
def test_the_census_matches_kaili_caos(cli, layout, row):
    census = json.loads(cli("slide", layout, "--census", "--json").out)
    assert (census["layouts"], census["solvable"], census["most_moves"]) == row
    for hardest in (layout, census["hardest"]):
        assert motion.slide(motion.load_sliding(hardest)).moves == row[2]


def test_a_census_with_no_solvable_layout(cli):
    status, out, _ = cli("slide", "AAB/..B/CCC", "--goal", ".../CCC/...", "--census")
    assert (status, out.split("\n")[1:]) == (0, ["0 solvable", ""])


@pytest.mark.parametrize(
    "entry", [e for e in tiling.catalogue() if e.kind == "sliding"], ids=lambda e: e.name
)
@pytest.mark.compiled
def test_the_catalogue_takes_the_moves_in_its_titles(entry):
    puzzle = motion.load_sliding(entry.name)
    answer = motion.slide(puzzle)
    assert f" {answer.moves} moves" in entry.title
    check(str(puzzle), puzzle.picture(puzzle.goal), answer.path, by_shape=puzzle.by_shape)
    assert all(one.piece != other.piece for one, other in pairwise(answer.path))


def test_like_pieces_are_interchangeable_unless_named(loops):
    assert motion.slide(motion.load_sliding("AB.", goal=".BA")).status == "unsolvable"
    answer = motion.slide(motion.load_sliding("AB.", goal=".BA", by_shape=True))
    assert answer.path == (("B", ("right",)), ("A", ("right",)))
    row = motion.census(motion.load_sliding("ABC.", goal="...A"))
    assert (row.layouts, row.solvable) == (4 * 3, 4)


def test_a_move_goes_round_corners_and_walls(loops):
    puzzle = motion.load_sliding("A#./...", goal="..A/...")
    assert motion.slide(puzzle).path == (("A", ("down", "right", "right", "up")),)
    assert motion.slide(puzzle, metric="steps").moves == 4


def test_positions_wider_than_a_word(loops):
    names = "ABCDEFGHIJKLMNOPQRSTUVWX"
    start = f"{names}/{'.' + '#' * 23}" + f"/{'#' * 24}" * 10
    goal = f"{names[1:]}./{'A' + '.' * 23}" + f"/{'.' * 24}" * 10
    answer = motion.slide(motion.load_sliding(start, goal=goal))
    assert answer.moves == 24
    check(start, goal, answer.path)


def test_a_solved_start_needs_no_moves(cli):
    status, out, _ = cli("slide", EXIT, "--json")
    assert (status, json.loads(out)["path"], json.loads(out)["moves"]) == (0, [], 0)


def test_an_unsolvable_layout_gives_its_positions_and_no_path(cli, loops):
    status, out, _ = cli("slide", "..AA/BCAA/BDDE/FGHE/FGIJ", "--json")
    answer = json.loads(out)
    assert (status, answer["status"], answer["positions"]) == (1, "unsolvable", 201)
    assert not answer["solved"] and answer["path"] is None and answer["moves"] is None
    assert "201 positions" in cli("slide", "..AA/BCAA/BDDE/FGHE/FGIJ").out


VAST = ("ABCD/EFGH/IJKL/MON.", "--goal", "ABCD/EFGH/IJKL/MNO.")


def test_running_out_of_memory_is_undecided(cli, loops):
    status, out, _ = cli("slide", *VAST, "--memory", "1M", "--json")
    answer = json.loads(out)
    assert (status, answer["status"], answer["path"]) == (1, "undecided", None)
    assert 1000 < answer["positions"] < 2**20 / 8
    status, out, _ = cli("slide", *VAST, "--memory", "1M", "--census", "--json")
    assert (status, json.loads(out)["complete"], json.loads(out)["solvable"]) == (1, False, None)


def test_ctrl_c_keeps_the_count_so_far(loops):
    def press(progress):
        raise KeyboardInterrupt

    puzzle = motion.load_sliding(VAST[0], goal=VAST[2])
    with pytest.raises(tiling.Interrupted) as stop:
        motion.slide(puzzle, progress=press)
    assert stop.value.result.status == "undecided" and stop.value.result.positions > 0
    with pytest.raises(tiling.Interrupted) as stop:
        motion.census(puzzle, progress=press)
    assert not stop.value.result.complete


def test_an_unknown_metric_is_refused():
    with pytest.raises(tiling.PuzzleError, match="moves or steps"):
        motion.slide(motion.load_sliding(CLASSIC), metric="pushes")
