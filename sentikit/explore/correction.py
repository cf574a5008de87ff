"""Correct a model's shares with a random sample that a person checked.

This is prediction-powered inference (Angelopoulos et al. 2023), with the weight that PPI++ tunes
(Angelopoulos, Duchi and Zrnic 2023). For one class, y is 1 where the person chose it and f is the
model's probability of it. Of N rows, n are checked:

    β     = cov(y, f) / var(f), over the checked rows                          (1)
    share = mean_n(y) + β · (mean_N(f) − mean_n(f))                            (2)
    var   = var_n(y − βf) · (1/n − 1/N) + share · (1 − share) / N              (3)

PPI++'s λ is β · (N − n) / N. Its normal interval is too short for a small share, so we give
Wilson's for the number of rows that (3) is worth, share · (1 − share) / var.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sentikit._io.progress import tell
from sentikit._types import Floats, Ints
from sentikit.data.labels import label_key
from sentikit.data.options import Reading, Relabel
from sentikit.data.schema.classes import find_classes
from sentikit.errors import InputError, quoted, some
from sentikit.explore.shares import wilson
from sentikit.model.labels import sentiment_of, sentiments

ENOUGH = 30  # Checked rows, for a group to be corrected by its own alone.
_UNSEEN_ERRORS = 1.0  # Added to (3), since a small sample may show none.


@dataclass(frozen=True, eq=False)
class Correction:
    """The model's probabilities for all rows, and the person's class for some."""

    f: Floats  # (rows, classes)
    checked: Ints  # Each row's class, or −1.

    def shares(self, group: Ints, groups: int) -> tuple[Floats, Floats, Floats]:
        """Return the share, low and high of each class in each group.

        A group with few checked rows takes the whole sample's correction for its share. Its
        interval always rests on its own checked rows, so with none it is 0 to 1.
        """
        rows = np.flatnonzero(self.checked >= 0)
        y, f, own = np.eye(self.f.shape[1])[self.checked[rows]], self.f[rows], group[rows]
        N, n = (np.bincount(each, minlength=groups)[:, None] for each in (group, own))
        beta = _slope(y, f)  # (1)
        errors = y - beta * f
        predicted, bias = beta * _means(self.f, group, N), _means(errors, own, n)
        share = np.clip(predicted + bias, 0, 1)  # (2)

        squares = n * _means((errors - bias[own]) ** 2, own, n) + _UNSEEN_ERRORS
        spread = (share * n + 1) * ((1 - share) * n + 1) / (n + 2) ** 2  # Never 0.
        sampled = squares / np.maximum(n - 1, 1) * (1 / np.maximum(n, 1) - 1 / N)
        worth = np.clip(spread / (sampled + spread / N), n, N)  # (3)
        low, high = wilson(share, np.where(n < ENOUGH, n, worth))

        borrows = (n < ENOUGH) & (n < N)
        share = np.where(borrows, np.clip(predicted + errors.mean(axis=0), 0, 1), share)
        share /= share.sum(axis=1, keepdims=True)
        return share, np.minimum(low, share), np.maximum(high, share)


def _slope(y: Floats, f: Floats) -> Floats:
    """Return (1), within bounds: a handful of rows can give it any value."""
    f = f - f.mean(axis=0)
    return np.asarray(np.clip((y * f).sum(axis=0) / np.maximum((f * f).sum(axis=0), 1e-12), 0, 2))


def _means(values: Floats, group: Ints, sizes: Ints) -> Floats:
    sums = [np.bincount(group, column, len(sizes)) for column in values.T]
    return np.column_stack(sums) / np.maximum(sizes, 1)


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
    by_key = {label_key(label): label for label in labels}
    meant = {name: by_key[label_key(name)] for name in names if label_key(name) in by_key}
    ours = sentiments(labels)
    by_sentiment = {sentiment: label for label, sentiment in ours.items()}
    if len(by_sentiment) < len(labels):  # The model's labels are not one for each sentiment.
        return meant
    by_sentiment.setdefault("neutral", "neutral")
    numbers = sentiments([name for name in names if sentiment_of(name) is None])
    for name in names - meant.keys():
        if (sentiment := sentiment_of(name) or numbers.get(name)) in by_sentiment:
            meant[name] = by_sentiment[sentiment]
    return meant
