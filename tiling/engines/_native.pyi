STATES_PER_BUCKET: int

def cover(
    cells: int,
    quotas: tuple[tuple[int, int], ...],
    options: tuple[tuple[int, ...], ...],
    longest_solution: int,
    /,
) -> object: ...
def pruned(cover: object, weights: bytes, /) -> bytes: ...
def dlx(cover: object, weights: bytes, /) -> object: ...
def dlx_advance(
    search: object, steps: int, updates: int, rows: int, /
) -> tuple[bytes, int, int, int, int, int, int, float]:
    """Rows, steps taken, finished, solutions, nodes, dead ends, updates, fraction."""

def dlx_position(search: object, /) -> tuple[list[int], int, int]:
    """The path, the next item or -1, and its ways."""

def dlx_dive(search: object, seed: int, /) -> tuple[float, float, int]:
    """Logarithms of the estimated updates and solutions; the updates made so far."""

def kernels() -> list[str]: ...
def sweep(
    cover: object, weights: bytes, order: tuple[int, ...], kernel: str, settings: tuple[int, ...], /
) -> object: ...
def sweep_layout(search: object, /) -> tuple[bytes, list[int]]:
    """The key of the empty board, and the bit at which each quota's room starts."""

def sweep_add(search: object, level: int, records: bytes, /) -> bool:
    """Whether it now wants a scratch file."""

def sweep_spill_to(search: object, file: int, /) -> None:
    """`file` is a descriptor, or on Windows a handle."""

def sweep_advance(search: object, nodes: int, /) -> tuple[int, int, int, int, int, int]:
    """Finished, overflowed, wants a file, bytes held, the lowest level with states, nodes."""

def sweep_results(search: object, /) -> bytes:
    """Takes out the records that have reached the end."""

def sweep_records(search: object, level: int, bucket: int, /) -> tuple[bytes, int]:
    """A copy of some buckets from this one on, and the next bucket; 0 after the last."""

def sweep_forecast(search: object, /) -> tuple[bytes, float, float, float, float, int, int]:
    """The costs and totals of `Forecast`, the last level reached, and whether it was thinned."""

def trails(records: bytes, size: int, offset: int, digit_bits: int, digits: int, /) -> bytes: ...
def bitset(
    cover: object, weights: bytes, kernel: str, threads: int, shared_depth: int, rows: int, /
) -> object: ...
def bitset_advance(search: object, work: int, /) -> tuple[bytes, int, int, int, float]:
    """Rows, finished, solutions, nodes, fraction."""

def bitset_sample(search: object, walks: int, seed: int, /) -> tuple[float, float, bytes, int]:
    """Logarithms of the estimated work, solutions and nodes at each depth; the sample's work."""
