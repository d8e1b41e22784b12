"""The editor without a terminal: its keys, its drawing and its background work."""

import threading
import time
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tiling
from tests.samples import SAMPLES
from tiling.common.monitor import Monitor
from tiling.common.settings import Settings
from tiling.engines.registry import checked_settings
from tiling.render.canvas import Canvas, TerminalCaps
from tiling.terminal.background import BackgroundJob, FinishedCount
from tiling.terminal.edit import moves as edit_moves
from tiling.terminal.edit.analysis import DraftFindings
from tiling.terminal.edit.draft import CELL, Draft
from tiling.terminal.edit.moves import after, moves_adding, suggestions
from tiling.terminal.edit.screen import carry_out
from tiling.terminal.edit.state import Editor, click, drag, press
from tiling.terminal.edit.view import draw
from tiling.terminal.window import Page

CAPS = [TerminalCaps(), TerminalCaps(16, True), TerminalCaps(0, True), TerminalCaps(0, False)]
NAMED_KEYS = ["up", "down", "left", "right", "tab", "enter", "escape", "backspace"]


def opened(source, pieces="domino=any", **options):
    return Editor.start(Draft.of(tiling.load(source, pieces=pieces)), **options)


def pressed(editor, *keys):
    for key in keys:
        for each in [key] if key in NAMED_KEYS else key:
            editor = carry_out(press(editor, each))
    return editor


def drawn(editor, findings=DraftFindings(), caps=CAPS[2], rows=24, columns=80):  # noqa: B008
    return draw(editor, findings, caps, rows, columns, Page(Canvas(0, 0)))


def count(draft):
    return tiling.count(draft.puzzle).solutions


@settings(max_examples=25)
@given(
    st.sampled_from(list(SAMPLES)),
    st.lists(st.sampled_from([*"hjkl[]  o#.uy+-vm1", "tab"]), max_size=30),
    st.sampled_from(CAPS),
    st.tuples(st.integers(1, 30), st.integers(1, 90)),
)
def test_any_keys_can_be_drawn_undone_and_redone(name, keys, caps, size):
    start = Editor.start(Draft.of(SAMPLES[name]))
    editor = pressed(start, *keys)
    assert drawn(editor, DraftFindings(), caps, *size).canvas.rows == size[0]
    undone = pressed(editor, "u" * len(editor.past))
    assert undone.draft.puzzle == SAMPLES[name]
    assert not undone.unsaved
    assert pressed(undone, "y" * len(editor.past)).draft == editor.draft


@pytest.mark.parametrize(("name", "caps"), list(product(SAMPLES, [CAPS[0], CAPS[3]])))
def test_every_position_can_be_clicked(name, caps):
    editor = Editor.start(Draft.of(SAMPLES[name]))
    canvas = drawn(editor, caps=caps).canvas
    reached = {canvas.cell_at(row, column) for row in range(24) for column in range(80)}
    assert reached > editor.draft.cells


@pytest.mark.parametrize("name", ["hex", "triangle", "sphere", "cube", "givens", "colours"])
@pytest.mark.parametrize("place", [(-1, 0, 0), (0, -1, 0), (-2, -3, 0), (-3, -3, 0)])
def test_drawing_above_or_left_of_the_board_keeps_its_shape(name, place):
    draft = Draft.of(SAMPLES[name])
    grown = draft.marked(place, CELL)
    (added,) = (cell for cell in grown.puzzle.board.cells if grown.from_puzzle(cell) == place)
    moved = grown.puzzle.replace(board=grown.puzzle.board.without([added]))
    assert tiling.count(moved).solutions == count(draft) > 0
    for cell in moved.board.cells:
        around = set(map(grown.from_puzzle, draft.grid.neighbours(cell)))
        assert around == set(draft.grid.neighbours(grown.from_puzzle(cell)))


def test_a_stroke_of_the_mouse_is_one_step():
    editor = click(start := opened("2x2"), (0, 2, 0))
    for cell in [(0, 1, 0), (1, 2, 0)]:
        editor = drag(editor, cell)
    assert str(editor.draft.puzzle.board) == "###\n###"
    assert pressed(editor, "u").draft == start.draft
    assert drag(pressed(editor, "u"), (5, 5, 0)).draft == start.draft


def test_pieces_are_switched_and_recounted():
    editor = pressed(opened("2x4", "trominoes,domino=0-2"), "tab", " ", "l", "++", "l", "-")
    assert [str(piece.count) for piece in editor.draft.puzzle.pieces] == ["0", "3", "0-1"]
    assert editor.draft.balance() == ("board 8 cells, pieces 9 to 11", -1)
    assert Draft.of(editor.draft.puzzle) == editor.draft


def test_a_given_goes_with_its_cell_and_says_so():
    editor = pressed(Editor.start(Draft.of(SAMPLES["givens"])), "jl ")
    assert (editor.draft.givens, editor.message) == ((), "lifted the given d")


def test_a_large_board_scrolls_with_the_cursor():
    editor = pressed(opened("60x60"), "j" * 40, "l" * 50)
    page = drawn(editor)
    assert page.window.high == editor.cursor
    assert draw(pressed(editor, "hk"), DraftFindings(), CAPS[2], 24, 80, page).window == page.window


def test_a_long_reason_takes_two_lines():
    reason = tiling.count(tiling.load("4x5", pieces="tetrominoes")).reason
    screen = CAPS[2].text(
        drawn(opened("4x5", "tetrominoes"), DraftFindings(FinishedCount(0, reason))).canvas
    )
    assert f"no solution: {reason}" in " ".join(screen.split())


def test_a_huge_count_is_never_cut_short():
    assert "about 1.23e+80 solutions" in CAPS[2].text(
        drawn(opened("2x2"), DraftFindings(FinishedCount(123 * 10**78))).canvas
    )


@pytest.mark.parametrize("name", SAMPLES)
def test_moves_have_the_counts_of_the_boards_they_make(name):
    draft = Draft.of(SAMPLES[name])
    add = max(draft.grid.neighbours(max(draft.cells)))
    free = sorted(draft.cells.difference(*(given.cells for given in draft.givens)))
    plain = {remove: count(after(draft, remove, add)) for remove in [None, *free]}
    moves = moves_adding(draft, add, checked_settings(), Monitor())
    assert {move.remove: move.solutions for move in moves} == {k: n for k, n in plain.items() if n}


def test_suggestions_are_the_best_moves_that_keep_the_board_whole():
    draft = opened("2x3").draft
    *_, (moves, fraction) = suggestions(draft, checked_settings(), Monitor())
    assert fraction == 1
    assert [move.solutions for move in moves] == [1] * 5
    for number in "12345":
        made = press(pressed(opened("2x3"), "m"), number, moves).draft
        assert (count(made), len(made.grid.regions(made.cells))) == (1, 1)


def test_sifting_drops_moves_and_changes_no_suggestion(monkeypatch):
    draft = opened("4x4", "tetrominoes:LS=any,trominoes=0-2").draft
    sizes = []

    def watched(tried, add, settings, monitor, removable):
        sizes.append(len(removable))
        return moves_adding(tried, add, settings, monitor, removable)

    monkeypatch.setattr(edit_moves, "moves_adding", watched)
    monkeypatch.setattr(edit_moves, "HELD", (2, 1))
    monkeypatch.setattr(edit_moves, "WORTH_SIFTING", 0)
    sifted = list(suggestions(draft, checked_settings(), Monitor()))
    assert min(sizes) < 16
    monkeypatch.setattr(edit_moves, "HELD", ())
    assert sifted == list(suggestions(draft, checked_settings(), Monitor()))


def test_saving_asks_before_it_replaces_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (other := tmp_path / "other.toml").write_text("mine")
    editor = pressed(opened("2x3"), " ", "s", "other", "enter")
    assert editor.question == "overwrite"
    assert pressed(editor, "n", "escape").unsaved
    assert other.read_text() == "mine"
    saved = pressed(editor, "y")
    assert not saved.unsaved
    assert tiling.load(other).board == editor.draft.puzzle.board
    assert not pressed(saved, " s").unsaved


def test_a_failed_save_does_not_quit(tmp_path):
    editor = pressed(opened("2x3", path=str(tmp_path / "no/such.toml"), path_agreed=True), " qy")
    assert (editor.request, editor.unsaved) == (None, True)
    assert "not saved" in editor.message
    assert pressed(replace(editor, path=str(tmp_path / "a.toml")), "qy").request == "quit"


def test_a_worker_drops_old_work_and_remembers_finished_work():
    slow, quick, refused = (opened(size).draft for size in ("2x2", "2x3", "2x4"))
    started, runs = threading.Event(), []

    def job(draft, settings, monitor):
        runs.append(draft)
        started.set()
        while draft == slow:
            monitor.tick()
        if draft == refused:
            raise tiling.PuzzleError("too large")
        yield "done"

    def answer(draft):
        deadline = time.monotonic() + 60
        while not any(outcome := worker.ask(draft)) and time.monotonic() < deadline:
            time.sleep(0.001)
        return outcome

    worker = BackgroundJob(job, Settings())
    worker.ask(slow)
    assert started.wait(60)
    assert answer(quick) == ("done", "")
    assert answer(refused) == (None, "too large")
    assert worker.ask(quick) == ("done", "")
    worker.__exit__()
    assert runs == [slow, quick, refused]
