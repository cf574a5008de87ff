"""Read the column in which a person labelled a sample of the rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sentikit._io.progress import tell
from sentikit._types import Ints
from sentikit.data.options import Reading, Relabel
from sentikit.data.schema.classes import find_classes
from sentikit.errors import InputError, quoted, some
from sentikit.model.labels import match_labels, sentiment_of, sentiments


def read_checked(
    cells: Sequence[str], column: str, labels: Sequence[str], relabel: Relabel | None
) -> tuple[list[str], Ints]:
    """Return the classes, and each row's checked class or −1.

    The classes are the model's `labels`, and then neutral if only the person used it.
    """
    typed = find_classes(Counter(cells), Reading(relabel=relabel), f"The column {quoted(column)}")
    names = {cell: str(name) for cell, name in typed.labels.items()}
    if not names:
        raise InputError(
            f"The column {quoted(column)} is empty.",
            fix=f"Fill it with {some(labels)} for a random sample of rows, about 200.",
        )
    meant = _match(set(names.values()), labels)
    if unknown := sorted(set(names.values()) - meant.keys()):
        raise InputError(
            f"The column {quoted(column)} has {some(unknown, 6)}, which the model does not: "
            f"its labels are {some(labels)}.",
            fix="Correct those cells, or say what they mean, as in --relabel 1..2=neg. "
            "Leave a row blank if nobody checked it.",
        )
    classes = list(dict.fromkeys([*labels, *meant.values()]))
    if unused := [label for label in labels if label not in meant.values()]:
        tell([f"No checked row is {some(unused)}, so the corrected share of that is about 0."])
    places = {cell: classes.index(meant[name]) for cell, name in names.items()}
    return classes, np.array([places.get(cell, -1) for cell in cells], np.int64)


def _match(names: set[str], labels: Sequence[str]) -> dict[str, str]:
    """Return the label that each of `names` means, by its spelling or else by its sentiment."""
    meant = match_labels(names, labels)
    by_sentiment = {sentiment: label for label, sentiment in sentiments(labels).items()}
    if len(by_sentiment) < len(labels):  # The model's labels are not one for each sentiment.
        return meant
    by_sentiment.setdefault("neutral", "neutral")
    numbers = sentiments([name for name in names if sentiment_of(name) is None])
    for name in names - meant.keys():
        if (sentiment := sentiment_of(name) or numbers.get(name)) in by_sentiment:
            meant[name] = by_sentiment[sentiment]
    return meant
