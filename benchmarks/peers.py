"""The other exact cover solvers, each behind one call.

A peer gets the options that tiling made, as lists of item numbers; every item is covered once.
Each function builds the peer's problem and returns a call that counts, so building is not timed.
"""

import warnings
from collections.abc import Callable

Options = list[tuple[int, ...]]


def miniexact_counter(items: list[int], options: Options) -> Callable[[], int]:
    import miniexact

    solver = miniexact.miniexacts_x()
    handles = {item: solver.primary(str(item)) for item in items}
    for option in options:
        solver.add([handles[item] for item in option])

    def count() -> int:
        solutions = 0
        while solver.solve() == 10:  # the SAT convention for "found one"
            solutions += 1
        return solutions

    return count


def pyxcc_counter(items: list[int], options: Options) -> Callable[[], int]:
    import pyxcc

    rows = [pyxcc.Option(str(n), list(map(str, option)), []) for n, option in enumerate(options)]
    problem = pyxcc.Problem(list(map(str, items)), [], rows)
    return lambda: pyxcc.solve(problem, True).count()


def xcover_counter(items: list[int], options: Options) -> Callable[[], int]:
    with warnings.catch_warnings(action="ignore"):
        import xcover

        list(
            xcover.covers([[0, 1], [0], [1]], primary=[0, 1])
        )  # numba compiles here, off the clock
    rows = [list(option) for option in options]
    return lambda: sum(1 for _ in xcover.covers(rows, primary=items))


PEERS = {"miniexact": miniexact_counter, "pyxcc": pyxcc_counter, "xcover": xcover_counter}
