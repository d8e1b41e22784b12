"""Designing a board, or pieces for one, so that a puzzle has exactly one solution.

`api` makes a `task` of a request, and has its `runs` carried out by workers. There are three kinds:
`anneal` changes a board or a choice of pieces by `moves` on a `bitboard`, and `evaluate`s those
that a `forecast` does not rule out; `cut` walks over the `partitions` of a board; `cases` picks
pieces for every date. All count with `quick_count`, and `best` proves what they find with the
general engines.
"""
