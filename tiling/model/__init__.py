"""Puzzles, their solutions and their symmetries."""
