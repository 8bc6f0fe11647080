"""Proposed lexical units: gathering them, their files, and draft frames."""
