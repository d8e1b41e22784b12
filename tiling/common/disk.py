"""How much of a disk a long count may take."""

import os

MOST_SPARED = 16 * 2**30


def room_in(folder: str | os.PathLike[str], held: int = 0) -> int:
    """The bytes that a file may have, if it has `held` now. A quarter of the space stays free."""
    import shutil  # start-up: few counts write much

    space = shutil.disk_usage(folder).free + held
    return space - min(space // 4, MOST_SPARED)
