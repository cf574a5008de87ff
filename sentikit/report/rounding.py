"""Scores as a report prints them. A half is always rounded up, as it is by hand."""

from decimal import ROUND_HALF_UP, Decimal


def rounded(value: float, places: int) -> str:
    """Format `value`. A float holds a half only roughly, so its last digits are dropped first.

    >>> rounded(85.05, 1), rounded(82.15, 1), rounded(0.0625, 3)
    ('85.1', '82.2', '0.063')
    """
    return str(Decimal(f"{value:.12g}").quantize(Decimal(10) ** -places, ROUND_HALF_UP))


def percent(share: float) -> str:
    """Format a share as a percentage."""
    return f"{rounded(100 * share, 1)}%"


def figure(value: float | None) -> str:
    """Format a score to three places."""
    return "undefined" if value is None else rounded(value, 3)
