"""The n-puzzle: numbered tiles in a rectangle with one blank."""
