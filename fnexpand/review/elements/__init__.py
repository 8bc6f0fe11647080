"""The frame elements and valence patterns that the page shows for a word."""
