"""Frame elements: finding them in a sentence, and the valence patterns that they make."""
