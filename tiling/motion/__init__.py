"""Puzzles whose pieces move: sliding blocks, numbered tiles and Sokoban."""
