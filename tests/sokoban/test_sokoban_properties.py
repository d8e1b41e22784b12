"""Laws that hold for any position, on every tessellation."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tiling import PuzzleError
from tiling.motion.sokoban import (
    Board,
    Collection,
    Level,
    Position,
    read_moves,
    read_sok,
    write_moves,
    write_sok,
)

DIRECTIONS = {"square": "lurd", "hex": "lurdns", "triangle": "lurdns", "octagon": "lurdnswe"}
some = settings(max_examples=30)


@st.composite
def positions(draw, grid):
    random = draw(st.randoms(use_true_random=True))
    rows, columns = draw(st.integers(1, 6)), draw(st.integers(5, 7))
    cells = [(row, column) for row in range(rows) for column in range(columns)]
    random.shuffle(cells)
    count, pushers = draw(st.integers(1, 3)), draw(st.integers(1, 2))
    floor = len(cells) - random.randint(0, len(cells) - count - pushers)
    tags = [random.choice([0, 1, 12]) for _ in range(count)]
    return Position(
        Board(rows, columns, cells[floor:], grid),
        cells[:count],
        random.sample(cells[:floor], count),
        cells[count : count + pushers],
        box_tags=tags,
        goal_tags=random.sample(tags, count),
    )


def rebuilt(position):
    """The same position made from nothing, with new ids."""
    return read_sok(write_sok(Collection((Level(position),)))).level(1).start


def wander(position, random):
    """Positions after random changes of every kind."""
    board, trail = position.board, [position]
    for _ in range(30):
        cell = random.randrange(board.rows), random.randrange(board.columns)
        now, way = trail[-1], random.choice(DIRECTIONS[board.grid])
        change, *arguments = random.choice(
            [(now.play, way), (now.play, way.upper())] * 3
            + [(move, 0, cell) for move in (now.move_box, now.move_goal, now.move_pusher)]
            + [(now.swap_boxes_and_goals,)]
        )
        with suppress(PuzzleError):
            trail.append(change(*arguments))
    return trail


@some
@given(data=st.data(), random=st.randoms(use_true_random=True))
def test_the_running_hash_is_the_hash_of_the_position(grid, data, random):
    trail = wander(data.draw(positions(grid)), random)
    fresh = [rebuilt(position) for position in trail]
    assert [position.zobrist for position in trail] == [position.zobrist for position in fresh]
    assert len({position.zobrist for position in trail}) == len(set(fresh))
    assert all(0 <= position.zobrist < 2**64 for position in trail)


@some
@given(data=st.data(), random=st.randoms(use_true_random=True))
def test_undo_restores_everything(grid, data, random):
    *earlier, position = wander(data.draw(positions(grid)), random)
    for before in reversed(earlier):
        position = position.undo()
        assert (position, position.zobrist, position.moves) == (
            before,
            before.zobrist,
            before.moves,
        )


@some
@given(data=st.data())
def test_like_pieces_trade_places_without_changing_the_hash(grid, data):
    start = data.draw(positions(grid))
    spare = start.board.region(start.pushers) - {*start.boxes, *start.pushers}
    for move, cells, alike in (
        (Position.move_box, start.boxes, len(set(start.box_tags[:2])) == 1),
        (Position.move_pusher, start.pushers, True),
    ):
        if spare and len(cells) > 1:
            traded = move(move(move(start, 0, min(spare)), 1, cells[0]), 0, cells[1])
            assert traded != start
            assert (traded.zobrist == start.zobrist) == alike


@some
@given(data=st.data(), run_lengths=st.booleans())
def test_a_board_reads_back(grid, data, run_lengths):
    start = data.draw(positions(grid))
    text = start.to_text(run_lengths=run_lengths)
    assert (
        Position.parse(text, grid=grid, box_tags=start.box_tags, goal_tags=start.goal_tags) == start
    )


@some
@given(data=st.data(), run_lengths=st.booleans())
def test_a_collection_reads_back(grid, data, run_lengths):
    titles = st.text("ab1#$@:; é", max_size=6).map(str.strip)
    notes = st.lists(st.sampled_from(["Author: A", "; a", ":: b", "In one go."]), max_size=2).map(
        tuple
    )
    moves = st.text(DIRECTIONS[grid] + DIRECTIONS[grid].upper(), min_size=1, max_size=8)
    levels = st.builds(
        Level, positions(grid), titles, notes, st.lists(moves, max_size=2).map(tuple)
    )
    collection = data.draw(
        st.builds(Collection, st.lists(levels, min_size=1, max_size=3).map(tuple), titles, notes)
    )
    assert read_sok(write_sok(collection, run_lengths=run_lengths)) == collection


@some
@given(data=st.data(), run_lengths=st.booleans())
def test_moves_read_back(grid, data, run_lengths):
    letters = DIRECTIONS[grid]
    path = st.text(letters, max_size=4)
    move = (
        st.sampled_from(letters + letters.upper())
        | path.map("[{}]".format)
        | path.map("{{{}}}".format)
    )
    moves = data.draw(st.lists(move, max_size=12))
    moves.insert(len(moves) // 2, "*")
    assert read_moves(write_moves(moves, run_lengths=run_lengths), grid) == moves


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from([*"##@$.* -|()29W:;r\n\n", "Title:", "boxorder 1", "Variant: hex"]))
)
def test_any_text_is_read_or_refused(pieces):
    with suppress(PuzzleError):
        collection = read_sok("".join(pieces))
        again = read_sok(write_sok(collection))
        assert [level.start for level in again] == [level.start for level in collection]
