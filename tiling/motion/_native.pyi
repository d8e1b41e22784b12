from collections.abc import Callable

def explore_blocks(
    walls: bytes,
    stride: int,
    pieces: int,
    kinds: bytes,
    goal: bytes,
    starts: bytes,
    whole_moves: bool,
    memory: int,
    on_positions: Callable[[int], None],
    /,
) -> tuple[int, int, list[bytes]]:
    """The outcome, the positions seen, and the path back from the last of them."""

def build_pattern(
    rows: int, columns: int, homes: bytes, on_entries: Callable[[int], None], /
) -> bytes:
    """The table for the tiles with these home cells; the blank's home is the last cell."""

def search_tiles(
    tiles: bytes,
    columns: int,
    tables: tuple[bytes, ...],
    views: bytes,
    budget: int,
    on_nodes: Callable[[int], None],
    /,
) -> tuple[bytes | None, int]:
    """The tiles to slide, if `budget` moves are enough, and the positions generated."""
