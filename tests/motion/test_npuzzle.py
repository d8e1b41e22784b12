"""Paths are replayed by a checker of their own, and lengths compared with a plain search."""

import json
import random
from functools import cache
from itertools import permutations, product

import pytest

import tiling
from tiling import motion
from tiling.motion.npuzzle import patterns, plain_patterns

GOALS = ["blank-last", "blank-first"]


def in_rows(tiles, columns):
    return [list(tiles[first : first + columns]) for first in range(0, len(tiles), columns)]


def goal_tiles(cells, goal):
    return (*range(1, cells), 0) if goal == "blank-last" else tuple(range(cells))


def check(rows, path, goal="blank-last"):
    place = {tile: (r, c) for r, row in enumerate(rows) for c, tile in enumerate(row)}
    for tile in path:
        assert abs(place[tile][0] - place[0][0]) + abs(place[tile][1] - place[0][1]) == 1
        place[tile], place[0] = place[0], place[tile]
    assert tuple(sorted(place, key=place.get)) == goal_tiles(len(place), goal)


@cache
def distances(rows, columns, goal, most=25_000):
    """Outward from the goal, until there are `most` positions."""
    found = {goal_tiles(rows * columns, goal): 0}
    queue = list(found)
    for tiles in queue:
        blank = tiles.index(0)
        for cell in (blank - columns, blank + columns, blank - 1, blank + 1):
            in_line = cell // columns == blank // columns or cell % columns == blank % columns
            if 0 <= cell < len(tiles) and in_line and len(found) < most:
                moved = list(tiles)
                moved[blank], moved[cell] = moved[cell], 0
                if (moved := tuple(moved)) not in found:
                    found[moved] = found[tiles] + 1
                    queue.append(moved)
    return found


@pytest.fixture
def small_tables(monkeypatch):
    """Patterns of three tiles are built at once, and take the same path through the code."""

    def in_threes(rows, columns):
        homes = bytes(range(rows * columns - 1))
        return [homes[first : first + 3] for first in range(0, len(homes), 3)]

    monkeypatch.setattr(patterns, "patterns_for", in_threes)
    monkeypatch.setattr(patterns, "_loaded", {})


@pytest.mark.parametrize(("rows", "columns", "goal"), [(2, 2, GOALS[0]), (2, 3, GOALS[1])])
def test_every_position_of_a_small_board(rows, columns, goal):
    known = distances(rows, columns, goal)
    for tiles in permutations(range(rows * columns)):
        answer = motion.solve_npuzzle(motion.NPuzzle(in_rows(tiles, columns), goal=goal))
        assert answer.moves == known.get(tiles)
        assert answer.status == ("solved" if tiles in known else "unsolvable")
        if answer.solved:
            check(in_rows(tiles, columns), answer.path, goal)


@pytest.mark.parametrize(("rows", "columns"), [(3, 3), (4, 2), (3, 4), (4, 4)])
def test_optimal_lengths_match_a_plain_search(loops, request, rows, columns):
    if rows * columns > 9:
        request.getfixturevalue("small_tables")
    goal = GOALS[columns % 2]
    for tiles, length in random.Random(1).sample(list(distances(rows, columns, goal).items()), 15):
        puzzle = motion.NPuzzle(in_rows(tiles, columns), goal=goal)
        answer = motion.solve_npuzzle(puzzle, optimal=True)
        assert (answer.moves, answer.optimal) == (length, True)
        check(in_rows(tiles, columns), answer.path, goal)


def test_the_hardest_eight_puzzle_takes_31_moves(loops):
    answer = motion.solve_npuzzle(motion.NPuzzle([[8, 6, 7], [2, 5, 4], [3, 0, 1]]))
    assert (answer.moves, answer.optimal) == (31, True)


@pytest.mark.compiled
@pytest.mark.slow
def test_korfs_first_position_with_the_real_tables(cli, monkeypatch):
    monkeypatch.setattr(patterns, "_loaded", {})
    tiles = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"
    answer = json.loads(cli("npuzzle", tiles, "--goal", "blank-first", "--optimal", "--json").out)
    assert (answer["moves"], answer["optimal"]) == (57, True)
    check(in_rows([*map(int, tiles.split())], 4), answer["path"], "blank-first")


def test_the_patterns_hold_every_tile_once():
    for rows, columns in product(range(2, 9), repeat=2):
        if rows * columns <= 16:
            homes = b"".join(patterns.patterns_for(rows, columns))
            assert sorted(homes) == list(range(rows * columns - 1))


@pytest.mark.compiled
@pytest.mark.parametrize(("rows", "columns"), [(2, 2), (2, 8), (5, 3), (4, 4)])
def test_both_builders_make_the_same_table(rows, columns):
    homes = bytes(random.Random(rows).sample(range(rows * columns - 1), 3))
    table = patterns.build_pattern(rows, columns, homes, int)
    assert table == plain_patterns.build_pattern(rows, columns, homes, int)


@pytest.mark.parametrize("goal", GOALS)
def test_placing_in_turn_solves_any_rectangle(goal):
    sizes = [*product(range(2, 7), repeat=2)] * 6 + [(2, 30), (30, 2), (10, 10), (7, 19)]
    for seed, (rows, columns) in enumerate(sizes + [(30, 30)] * (goal == "blank-last")):
        puzzle = motion.NPuzzle.shuffled(rows, columns, seed=seed, goal=goal)
        check(puzzle.table, motion.solve_npuzzle(puzzle, optimal=False).path, goal)
        swapped = [{1: 2, 2: 1}.get(tile, tile) for tile in puzzle.tiles]
        answer = motion.solve_npuzzle(motion.NPuzzle(in_rows(swapped, columns), goal=goal))
        assert (answer.status, answer.path, answer.positions) == ("unsolvable", None, 0)


def test_a_quick_path_is_called_optimal_only_if_it_is():
    claims = set()
    for tiles, length in list(distances(4, 4, "blank-last").items())[:300]:
        answer = motion.solve_npuzzle(motion.NPuzzle(in_rows(tiles, 4)))
        check(in_rows(tiles, 4), answer.path)
        assert not answer.optimal or answer.moves == length
        claims.add(answer.optimal)
    assert claims == {True, False}


class TestCache:
    PUZZLE = motion.NPuzzle([[1, 2, 3, 4], [5, 0, 6, 8], [9, 10, 7, 11]])

    @pytest.fixture
    def builds(self, small_tables, monkeypatch):
        """Solves as a new process would, and returns how many tables that built."""
        built, build = [], patterns.build_pattern
        monkeypatch.setattr(patterns, "build_pattern", lambda *a: built.append(a) or build(*a))

        def solve(progress=None):
            built.clear()
            patterns._loaded.clear()
            assert motion.solve_npuzzle(self.PUZZLE, optimal=True, progress=progress).moves == 3
            return len(built)

        return solve

    def test_tables_are_built_once_with_progress(self, builds):
        reports = []
        assert [builds(reports.append), builds()] == [4, 0]
        fractions = [report.fraction for report in reports if report.fraction is not None]
        assert fractions == sorted(fractions) and fractions[0] < 0.1 and fractions[-1] == 1

    def test_damaged_cut_or_misnamed_files_are_built_again(self, builds, cache):
        builds()
        flipped, cut, misnamed, sound = sorted(cache.iterdir())
        flipped.write_bytes(b"\0" + flipped.read_bytes()[1:])
        misnamed.write_bytes(cut.read_bytes())
        cut.write_bytes(cut.read_bytes()[:100])
        assert [builds(), builds()] == [3, 0] and sound.exists()

    def test_a_cache_that_cannot_be_written_costs_only_time(self, builds, cache):
        cache.write_text("a file, not a folder")
        assert [builds(), builds()] == [4, 4]

    def test_ctrl_c_leaves_no_part_of_a_table(self, builds, cache, loops):
        def press(progress):
            if progress.fraction > 0.4:
                raise KeyboardInterrupt

        with pytest.raises(tiling.Interrupted) as stop:
            builds(press)
        assert stop.value.result.status == "undecided"
        assert len(list(cache.iterdir())) == 1 and builds() == 3

    def test_the_command_says_when_it_builds(self, builds, cli, cache):
        notes = [cli("npuzzle", str(self.PUZZLE), "--optimal").err for _ in range(2)]
        assert [str(cache) in note for note in notes] == [True, False]

    @pytest.mark.posix("XDG_CACHE_HOME")
    def test_the_default_folder(self, builds, tmp_path, monkeypatch):
        monkeypatch.delenv("TILING_CACHE")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        assert builds() == len(list((tmp_path / "tiling").iterdir()))


def test_ctrl_c_stops_a_long_search(small_tables, loops):
    def press(progress):
        if progress.found > 20_000:
            raise KeyboardInterrupt

    puzzle = motion.NPuzzle(in_rows([0, *range(15, 0, -1)], 4))
    with pytest.raises(tiling.Interrupted) as stop:
        motion.solve_npuzzle(puzzle, optimal=True, progress=press)
    assert stop.value.result.positions > 20_000


@pytest.mark.parametrize(
    "data",
    [
        b"[[1,2,3],[4,5,6],[7,0,8]]",
        b'[[1, 2, 3],\n [4, 5, 6],\n [7, "_", 8]]',
        b"[[1,2,3],[4,5,6],[7,_,8]]",
        b"[1,2,3,4,5,6,7,null,8]",
        b"1 2 3\n4 5 6\n7 _ 8\n",
        b"The 8 puzzle, nearly done\n\n  1  2  3\n  4  5  6\n  7  0  8",
        b"1,2,3\r\n4,5,6\r\n7,,8\r\n",
        b',,,\n,"1","2","3",\n,4,5,6,\n,7,0.0,8,',
        b"a;b;c\n1;2;3\n4;5;6\n7;0;8",
        "1\t2\t3\r\n4\t5\t6\r\n7\t\t8".encode("utf-16"),
        b"# a comment\n1 2 3 / 4 5 6 / 7 0 8",
    ],
)
def test_ways_to_write_a_position(cli, tmp_path, data):
    (path := tmp_path / "tiles").write_bytes(data)
    status, out, _ = cli("npuzzle", path)
    assert (status, out) == (0, "[8]\n1 move, the fewest possible\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1 2 3/4 5 5/7 0 8"], "tile 5 is repeated; tile 6 is missing"),
        (["1 2/3 4"], "tile 4 is not between 1 and 3; the blank (0 or _) is missing"),
        (["1 2\n3 x"], "line 2: 'x' is not a tile's number"),
        (["1 2 3\n4 0"], "line 2: row 2 has 2 numbers, but row 1 has 3"),
        (["[[1,2],[0]]"], "row 2 has 1 number"),
        (["[[1,2],[3,-1]]"], "'-1' is not a tile's number"),
        (["[[1,2],[3,false]]"], "array of rows of numbers"),
        (["[[1,2],\n[3,0]"], "line 2: not valid JSON"),
        (["[" * 100_000], "nested too deeply"),
        (["[]"], "no rows"),
        (["1 2 0"], "at least 2 rows"),
        (["missing.txt"], "cannot read missing.txt"),
        ([], "either a FILE"),
        (["--random", "5"], "such as 5x5"),
        (["--random", "9999x9999"], "at most 10,000 cells"),
        (["--random", "5x5", "--optimal"], "up to 16 cells"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    status, out, err = cli("npuzzle", *arguments)
    assert (status, out) == (2, "") and message in err


def test_an_unsolvable_position_says_why(cli):
    status, out, _ = cli("npuzzle", "1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0", "--optimal", "--json")
    answer = json.loads(out)
    assert (status, answer["status"], answer["path"]) == (1, "unsolvable", None)
    assert "parity" in answer["reason"] and "blank-first" in answer["reason"]


def test_a_shuffle_names_its_seed_and_repeats(cli):
    _, out, err = cli("npuzzle", "--random", "3x5", "--json")
    first = json.loads(out)
    check(first["start"], first["path"])
    assert f"seed {first['seed']}" in err and len(first["start"]) == 3
    again = json.loads(cli("npuzzle", "--random", "3x5", "--json", "--seed", first["seed"]).out)
    assert again["start"] == first["start"]
