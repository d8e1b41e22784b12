"""From a puzzle to an exact cover problem, and back."""
