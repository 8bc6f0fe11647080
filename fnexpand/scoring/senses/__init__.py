"""The second stage: which of WordNet's senses is meant, and where the table puts it."""
