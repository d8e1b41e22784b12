"""Grids, and the one reader of shapes: drawings, sizes, masks and coordinates."""
