"""Read the column in which a person labelled a sample of the rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sentikit._support.types import Ints, Samples
from sentikit.data.dataset import take
from sentikit.data.options import Name, Reading, Relabel
from sentikit.data.schema.classes import find_classes
from sentikit.data.schema.roles import find_column
from sentikit.data.table import RawTable
from sentikit.errors import InputError, quoted, some
from sentikit.learners.metrics import wilson
from sentikit.model.model import Model
from sentikit.model.sentiments import match_labels, matching_direction, sentiment_of, sentiments

COLUMN, ROWS_TO_CHECK = "your_label", 200
_STARS = "--relabel 1..2=neg --relabel 3=neutral --relabel 4..5=pos"
_SEEN_BY_CHANCE = 0.05  # Up to this share of checked texts may be stock phrases in both sets.
_UNLIKELY_Z = 3.5  # Standard errors.
_FEW_ROWS = 5  # For a rare class, so few rows can lie outside the interval by chance.


def position(table: RawTable, column: Name | None) -> int | None:
    """Return the column that was named; or else our own, once somebody has filled it in."""
    if column is not None:
        return find_column(column, table)
    at = table.named_column(COLUMN)
    return at if at is not None and any(map(str.strip, table.cells[at])) else None


def read(
    cells: Sequence[str], column: str, model: Model, samples: Samples, relabel: Relabel | None
) -> tuple[list[str], Ints, int]:
    """Match the `cells` of the checked column, one for each of `samples`, to the model's labels.

    Return the classes: the model's, and then neutral if only the person used it. Also return each
    cell's class or −1, and the direction of the model's numbered labels if the cells show it.
    """
    typed = find_classes(Counter(cells), Reading(relabel=relabel), f"The column {quoted(column)}")
    names, labels = {cell: str(name) for cell, name in typed.labels.items()}, model.labels
    if not names:
        raise InputError(
            f"The column {quoted(column)} is empty.",
            fix=f"Fill it with {some(labels)} for about {ROWS_TO_CHECK} rows, chosen at random.",
        )
    used, direction = sorted(set(names.values())), 0
    if sentiments(used):
        rows = [row for row, cell in enumerate(cells) if cell in names]
        given = [names[cells[row]] for row in rows]
        direction = matching_direction(model, used, take(samples, rows), given)
    meant = match_labels(used, labels, direction)
    for name in filter(sentiment_of, used):  # Singly, since "bad" and "negative" may both occur.
        meant |= match_labels([name], labels, direction)
    if meant:
        meant = {name: "neutral" for name, s in sentiments(used).items() if s == "neutral"} | meant
    if unknown := sorted(set(used) - meant.keys()):
        example = _STARS if all(map(str.isdecimal, unknown)) else "--relabel OLD=NEW"
        raise InputError(
            f"The column {quoted(column)} has {some(unknown, 6)}, "
            f"but the model's labels are {some(labels)}.",
            fix=f"Correct those cells, or say what they mean, as in {example}. "
            "Leave a row blank if nobody checked it.",
        )
    classes = list(dict.fromkeys([*labels, *meant.values()]))
    places = {cell: classes.index(meant[name]) for cell, name in names.items()}
    checks = np.array([places.get(cell, -1) for cell in cells], np.int64)
    return classes, checks, direction if all(map(sentiment_of, used)) else 0


def without_training_rows(checks: Ints, model: Model, texts: Sequence[str]) -> Ints:
    """Set aside the checks of texts that `model` was trained on, and refuse more than a few."""
    rows = np.flatnonzero(checks >= 0)
    seen = rows[model.has_seen([texts[row] for row in rows.tolist()])]
    if len(seen) > _SEEN_BY_CHANCE * len(rows):
        raise InputError(
            f"The model was trained on {len(seen):,} of the {len(rows):,} checked rows, so they "
            "cannot show how often it is wrong.",
            fix="Check a new random sample of rows, or leave out -m to use the built-in model.",
        )
    return np.where(np.isin(np.arange(len(checks)), seen), -1, checks)


def sample_warnings(labels: Sequence[str], predicted: Ints, checks: Ints) -> list[str]:
    """Return a warning if the model reads the checked rows very differently from all the rows."""
    sample = predicted[checks >= 0]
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
