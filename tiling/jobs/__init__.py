"""Whole counts, estimates and draws: on threads, with checkpoints, on a cluster."""
