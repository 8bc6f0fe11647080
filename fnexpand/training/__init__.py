"""Fitting and calibrating scorers. Tagging imports none of this."""
