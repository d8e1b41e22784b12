"""Whole puzzles from files and to files."""
