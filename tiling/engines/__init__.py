"""The methods of searching a cover. `engine.py` is their interface."""
