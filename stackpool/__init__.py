"""Optimal play and odds for the Tasks of tabletop games."""
