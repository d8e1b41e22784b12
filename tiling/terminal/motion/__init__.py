"""The screens that play and replay puzzles whose pieces move."""
