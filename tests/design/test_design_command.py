import json
import signal

import tiling

QUICK = ("design", "4x5", "--pieces", "tetrominoes", "--seed", 3, "--threads", 1)


def test_saved_files_are_the_boards_in_the_json(cli, tmp_path):
    status, out, err = cli(*QUICK, "--count", 2, "--json", "-o", tmp_path / "a.toml")
    answer = json.loads(out)
    assert (status, answer["seed"], answer["found"]) == (0, 3, True)
    assert "seed 3" in err
    assert answer["boards"][0].items() <= answer.items()
    for name, board in zip(["a.toml", "a-2.toml"], answer["boards"], strict=True):
        puzzle = tiling.load(tmp_path / name)
        assert str(puzzle.board).split() == board["board"]
        assert tiling.count(puzzle, engine="mask").solutions == board["solutions"] == 1


def test_text_shows_the_board_its_solution_and_how_to_repeat_it(cli):
    status, out, err = cli(*QUICK)
    board, solution, summary = out.split("\n\n")
    assert (status, board.count("#"), set(solution)) == (0, 20, set("IOTLS.\n"))
    assert summary == "1 solution, perimeter 22, no holes, 2 cells changed\n"
    assert "--seed 3 --work 1 " in err


def test_a_miss_is_status_1_and_saves_nothing(cli, tmp_path):
    arguments = ["design", "--pieces", "domino=4", "--within", "2x4", "--work", 1]
    status, out, err = cli(*arguments, "-o", tmp_path / "a.toml")
    assert (status, list(tmp_path.iterdir())) == (1, [])
    assert out.startswith("Nearest miss:\n####\n####\n")
    assert "5 solutions" in out
    assert "did not find a board with exactly 1 solution" in err
    answer = json.loads(cli(*arguments, "--json").out)
    assert (answer["board"], answer["boards"], answer["nearest"]["solutions"]) == (None, [], 5)


def test_a_cut_is_saved_with_the_shapes_in_the_json(cli, tmp_path):
    arguments = ["design", "4x5", "--cut", 4, "--sizes", "4-6", "--seed", 1, "--work", 1]
    answer = json.loads(cli(*arguments, "--json", "-o", path := tmp_path / "cut.toml").out)
    puzzle = tiling.load(path)
    assert {piece.name: str(piece).split() for piece in puzzle.pieces} == answer["shapes"]
    assert tiling.count(puzzle, distinct=True, engine="mask").distinct == answer["distinct"] == 1
    assert f"(1 distinct), hardness {answer['hardness']:.2f}\n" in cli(*arguments).out


def test_the_best_so_far_is_shown_live_and_kept(terminal, tmp_path):
    arguments = ["--pieces", "tetrominoes", "--seconds", 600, "--threads", 1, "-o", "a.toml"]
    session = terminal("design", *arguments, cwd=tmp_path, rows=40)
    session.wait_for("Best so far: 1 solution")
    session.process.send_signal(signal.SIGINT)
    assert (session.finish(), session.restored) == (130, True)
    assert "1 solution, perimeter" in session.text
    assert tiling.count(tiling.load(tmp_path / "a.toml"), engine="mask").solutions == 1


def test_sigterm_keeps_the_best_without_a_terminal_too(cli, tmp_path, monkeypatch):
    def stop_at_first(_, progress):
        if progress.boards:
            assert callable(signal.getsignal(signal.SIGTERM))
            signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr("tiling.cli.output.ProgressBar.__call__", stop_at_first)
    arguments = ["--pieces", "tetrominoes", "--seconds", 600, "--threads", 1]
    assert cli("design", *arguments, "-o", path := tmp_path / "a.toml").status == 130
    assert tiling.count(tiling.load(path), engine="mask").solutions == 1
