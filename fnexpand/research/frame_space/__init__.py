"""How the frames of the full text lie in an embedding space."""
