"""The beam search; native/beam.h explains it."""

FULLY_OPEN: int

def beam(cover: object, table_memory: int, /) -> object:
    """A search of the cover that `engines.compiled.native_cover` gave."""

def beam_pieces(beam: object, /) -> dict[int, tuple[int, int]]:
    """The items of the pieces that must be used: how many options each has; their mean outline."""

def beam_restart(beam: object, rewards: bytes, seed: int, noise: int, /) -> None:
    """Begin a pass. `rewards` has a 32-bit number for each item."""

def beam_advance(beam: object, width: int, /) -> tuple[int, int, int]:
    """Make a level. Returns its size, its best state's empty cells, and all the work so far."""

def beam_solution(beam: object, /) -> list[int]:
    """The options of the solution that this pass has reached, if any."""

def beam_left_over(beam: object, /) -> dict[int, float]:
    """For each piece's item, the mean uses that the last level still needs."""
