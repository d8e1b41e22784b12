"""Text and files to the model and back, and the catalogue."""
