"""Puzzles and positions as terminal text, SVG and raster pictures."""
