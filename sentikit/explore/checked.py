"""Read the column in which a person labelled a sample of the rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sentikit._io.progress import tell
from sentikit._types import Ints
from sentikit._wilson import wilson
from sentikit.data.options import Reading, Relabel
from sentikit.data.schema.classes import find_classes
from sentikit.errors import InputError, quoted, some
from sentikit.model.labels import match_labels, sentiment_of, sentiments

_STARS = "--relabel 1..2=neg --relabel 3=neutral --relabel 4..5=pos"
_UNLIKELY_Z = 3.5  # Standard errors.
_FEW_ROWS = 5  # For a rare class, so few rows can lie outside the interval by chance.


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
        example = _STARS if all(map(str.isdecimal, unknown)) else "--relabel OLD=NEW"
        raise InputError(
            f"The column {quoted(column)} has {some(unknown, 6)}, "
            f"but the model's labels are {some(labels)}.",
            fix=f"Correct those cells, or say what they mean, as in {example}. "
            "Leave a row blank if nobody checked it.",
        )
    classes = list(dict.fromkeys([*labels, *meant.values()]))
    if unused := [label for label in labels if label not in meant.values()]:
        tell([f"No checked row is {some(unused)}, so the corrected share of that is about 0."])
    places = {cell: classes.index(meant[name]) for cell, name in names.items()}
    return classes, np.array([places.get(cell, -1) for cell in cells], np.int64)


def sample_warnings(labels: Sequence[str], predicted: Ints, checked: Ints) -> list[str]:
    """Return a warning if the model reads the checked rows very differently from all the rows."""
    sample = predicted[checked >= 0]
    ours, overall = (np.bincount(p, minlength=len(labels)) / len(p) for p in (sample, predicted))
    low, high = wilson(ours, len(sample), _UNLIKELY_Z)
    surplus = (ours - overall) * len(sample)
    if not (((overall < low) | (overall > high)) & (abs(surplus) > _FEW_ROWS)).any():
        return []
    at = int(surplus.argmax())
    return [
        f"The checked rows do not look random: the model calls {ours[at]:.0%} of them "
        f"{quoted(labels[at])}, against {overall[at]:.0%} of all rows. Unless they were chosen "
        "at random, the corrected shares cannot be trusted."
    ]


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
