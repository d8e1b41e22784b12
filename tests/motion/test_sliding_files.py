import pytest

from tiling import PuzzleError, motion

CLASSIC = "ABBC/ABBC/DEEF/DGHF/I..J"
ROWS = CLASSIC.split("/")


def content(puzzle):
    return puzzle.board, puzzle.start, puzzle.goal, puzzle.by_shape


@pytest.mark.parametrize(
    "data",
    [
        "\n".join(ROWS).encode(),
        "\r\n".join(ROWS).encode("utf-16"),
        "\n\n".join(f"   {row} " for row in ROWS).encode("utf-8-sig"),
        "\n".join(" ".join(row) for row in ROWS).encode(),
        "\n".join(",".join(row).replace(".", "") for row in ROWS).encode(),
        "\n".join("\t".join(row).replace(".", "") for row in ROWS).encode(),
        "\n".join(ROWS).replace(".", " ").encode(),
        "\n".join(ROWS).replace(".", "_").encode(),
        "\n".join(["The classic", "", *ROWS]).encode(),
        "\n".join([",,,,,", *(f",{','.join(row)}," for row in ROWS)]).encode(),
        " / ".join(ROWS).encode(),
        f'format = 1\n[slide]\nstart = "{CLASSIC}"'.encode(),
        f'[Slide]\nStart = {ROWS}\ngoal = "..../..../..../.bb./.bb."'.encode(),
    ],
)
def test_ways_to_write_the_classic(tmp_path, data):
    (path := tmp_path / "puzzle").write_bytes(data)
    assert content(motion.load_sliding(path)) == content(motion.load_sliding("HuaRongDao"))


def test_longer_names_are_spaced_and_print_as_they_are_read():
    puzzle = motion.load_sliding("Cao Cao 1/# . .", goal=". . ./. Cao Cao")
    assert [name for name, _ in puzzle.start] == ["Cao", "1"]
    again = motion.load_sliding(str(puzzle), goal=puzzle.picture(puzzle.goal))
    assert content(again) == content(puzzle)


def test_a_file_wins_over_the_catalogue_and_a_goal_over_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = '[slide]\nstart = "AB./..."\ngoal = "BA./..."\nby_shape = ["a"]'
    (tmp_path / "huarongdao").write_text(text)
    (tmp_path / "goal.txt").write_text("...\n..A\n")
    assert motion.load_sliding("huarongdao").by_shape == {"A"}
    puzzle = motion.load_sliding("huarongdao", goal="goal.txt")
    assert (puzzle.goal, puzzle.by_shape) == ((("A", ((1, 2, 0),)),), set())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ABBA/ABBA/DEEF/DGHF/I..J"], "piece A of the layout is in 2 parts, at A1 and D1"),
        (["ABBC/ABB/DEEF/DGHF/I..J"], "row 2 has 3 of 4 cells"),
        (["ABBC/ABBC/DEEF/DGHF/I.?J"], "'?' means nothing here"),
        (["ABBC/ABBC/DEEF/DEEF/I..J"], "one 2x2 block"),
        (["AB/.."], "--goal"),
        (["###/##."], "no pieces"),
        (["A./..|../.."], "one layer"),
        (["A,,/B,B,", "--goal", ".A./..."], "open cells or a margin"),
        ([""], "empty"),
        (["A" + "." * 250], "at most 250"),
        (["huarongdo"], "did you mean huarongdao?"),
        (["lonpos"], "tiling puzzle"),
        (["missing.toml"], "there is no file 'missing.toml'"),
        (["AA/..", "--goal", "A./A."], "pieces do not turn"),
        (["AA/..", "--goal", "../ZZ"], "the goal places Z"),
        (["AA/..", "--goal", "../.."], "the goal has no pieces"),
        (["AA/..", "--goal", ".../AA."], "the goal is 2x3, but the layout is 2x2"),
        (["A./#.", "--goal", "../A."], "no room at A2"),
        (["A./..", "--goal", ".#/A."], "a wall where the layout has none"),
        ([CLASSIC, "--census", "--watch"], "cannot be combined"),
        ([CLASSIC, "--play", "--json"], "cannot be combined"),
        ([CLASSIC, "--play"], "needs a terminal"),
        ([CLASSIC, "-o", "solution.png"], "gif"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    status, out, err = cli("slide", *arguments)
    assert (status, out) == (2, "") and message in err.splitlines()[-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[slide]\nstart = "A."\ngaol = ".A"', "line 3: unknown key 'gaol'; did you mean goal?"),
        ('[slide]\nstart = """\nA.\n.?\n"""', "line 4: '?' means nothing"),
        ('[slide]\nstart = "A."\ngoal = ".B"', "line 3: the goal places B"),
        ('[slide]\ngoal = ".A"', "line 1: [slide] needs start"),
        ('[slide]\nstart = "A."\ngoal = ".A"\nby_shape = "A"', "line 4: by_shape is true, false"),
        ('[slide]\nstart = "AB."\ngoal = "..A"\nby_shape = ["B"]', "line 4: B is to be matched"),
        ('format = 2\n[slide]\nstart = "A."', "line 1: this release reads format 1"),
        ('board = "##"', "no [slide] table"),
    ],
)
def test_a_bad_file_names_its_line(tmp_path, text, message):
    (path := tmp_path / "bad.toml").write_text(text)
    with pytest.raises(PuzzleError, match=r"bad\.toml") as error:
        motion.load_sliding(path)
    assert message in str(error.value)
