"""Grids, pieces, boards, puzzles and solutions: immutable values that do no I/O."""
