"""Sliding blocks: a position is a tiling with cells open, and a solution a path between two."""
