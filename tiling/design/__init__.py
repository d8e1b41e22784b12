"""Designing a board, or choosing pieces, so that a puzzle has exactly one solution.

`api` checks a `request` and has `runs` of simulated annealing (`anneal`) carried out by workers.
A run changes a candidate by `moves` on a `bitboard`, and `evaluate`s it with `quick_count`.
`best` proves what the runs find, with the general engines.
"""
