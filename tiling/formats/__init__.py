"""The readers of each format, from text to boards, pieces and rules; and the catalogue."""
