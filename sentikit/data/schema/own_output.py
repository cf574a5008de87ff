"""Recognise the columns that `sentikit predict` added to a table."""

from sentikit.data.table import RawTable

_ADDED = ("label", "confidence", "no_known_terms", "no_label_because", "explanation")
_PREFIX = "predicted_"  # An added column gains this for as long as its name is taken.


def added_columns(table: RawTable) -> dict[str, list[int]]:
    """Return the positions of each kind of added column, with the latest run of `predict` last."""
    positions: dict[str, list[int]] = {name: [] for name in _ADDED}
    probabilities: list[int] = []
    for position, name in enumerate(table.header):
        kind = name.lower().replace(_PREFIX, "")
        (probabilities if kind.startswith("probability_") else positions.get(kind, [])).append(
            position
        )
    runs = len(positions["no_known_terms"])  # Only we write this one.
    added = {name: found[-runs:] if runs else [] for name, found in positions.items()}
    return added | {"probability": probabilities if runs else []}
