"""Exact figures as they go into JSON."""

from fractions import Fraction


def ratio(value: Fraction) -> str:
    """Always with a denominator, so that a reader needs one pattern: `0/1`, `13/25`."""
    return f"{value.numerator}/{value.denominator}"
