"""Training the labeller of frame elements."""
