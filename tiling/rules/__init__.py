"""Rules: conditions on a puzzle's solutions. No file outside this folder knows how one works."""
