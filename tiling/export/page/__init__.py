"""One HTML file in which a puzzle is played."""
