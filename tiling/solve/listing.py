"""Every solution, one by one or in arrays."""
import numpy as np
from itertools import islice
from tiling.solve.dlx import DlxSearch
from tiling.solve.encoding import encode
from tiling.solve.mask import MaskSearch, quickest_order
from tiling.solve.orders import scan_orders
from tiling.solve.problem_encoding import encode_problem
from tiling.solve.reasons import encode_or_explain
from tiling.model.puzzle import Puzzle
from tiling.model.progress import Progress


def _encode(puzzle):
    return encode_or_explain(puzzle) if isinstance(puzzle, Puzzle) else encode_problem(puzzle)


def _search(encoding, engine, listing):
    cover = encoding.cover
    if engine != "mask":
        return DlxSearch(cover, cover.all_options, listing=listing)
    orders = scan_orders(encoding.puzzle.board.grid, encoding.cells) if hasattr(encoding, "cells") else [range(cover.cells)]
    return MaskSearch(cover, cover.all_options, quickest_order(cover, cover.all_options, orders)[0], listing=listing)


def option_rows(encoding, *, limit=None, engine="auto", memory="1G", progress=None):
    search = _search(encoding, engine, True)
    left = 2**62 if limit is None else limit
    while not search.finished and left:
        rows = np.frombuffer(search.advance(), np.int32).reshape(-1, encoding.cover.longest_solution)[:left]
        left -= len(rows)
        if progress:
            progress(Progress(search.fraction, search.solutions))
        if len(rows):
            yield rows


def solutions(puzzle, **options):
    if not isinstance(encoding := _encode(puzzle), str):
        for rows in option_rows(encoding, **options):
            yield from map(encoding.solution, rows.tolist())


def solution_arrays(puzzle, **options):
    stream = solutions(puzzle, **options)
    while batch := list(islice(stream, 1000)):
        yield np.stack([solution.to_numpy() for solution in batch])
