"""Tiling by hand."""
