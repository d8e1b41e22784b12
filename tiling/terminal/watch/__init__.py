"""The screen that shows a search while it runs."""
