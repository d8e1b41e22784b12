"""The interactive screens."""
