"""Boards, pieces and placements: immutable values, with no input or output."""
