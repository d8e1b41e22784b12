"""Long counts: their terms and parts, the workers that share them, and checkpoints."""
