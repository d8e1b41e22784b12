"""One count split into parts, for threads, checkpoints and clusters."""
