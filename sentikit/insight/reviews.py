"""Decide which rows count, and what gives each its class: a check, a rating or the model."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Floats, Ints, Samples
from sentikit.data.dataset import Dataset, take
from sentikit.data.names import is_id_name
from sentikit.data.options import Name, Reading, Relabel
from sentikit.data.schema.classes import find_classes
from sentikit.data.schema.roles import added_columns, find_column
from sentikit.data.table import RawTable
from sentikit.errors import InputError
from sentikit.insight import checked
from sentikit.insight.rating_column import Rated, find_rated, read_rated
from sentikit.learners.metrics import wilson
from sentikit.model.answers import Answers
from sentikit.model.declining import MULTILINGUAL_HINT
from sentikit.model.model import Model
from sentikit.model.opening import load_model
from sentikit.model.sentiments import are_stars, direction_of, scale_of, sides_of, unclear_direction
from sentikit.text.copies import is_distinctive

_SIDE_NAMES = {-1: "neg", 0: "neutral", 1: "pos"}
_UNIQUE_TEXT = 0.9  # A column identifies reviews if this share of its values have only one text.
_WHOSE_IDS = (
    "Took 'id' for the row numbers that predict adds, so rows that differ only in it count once. "
    "If it tells your reviews apart, give --id-column id."
)


@dataclass(frozen=True)
class Choices:
    """The options that decide where the classes come from."""

    rating_column: Name | None
    checked_column: Name | None
    relabel: Relabel | None
    own_model: bool


@dataclass(frozen=True, eq=False, repr=False)
class Reviews:
    """The rows of `inputs` that count. Those that count by their rating alone come last."""

    inputs: Dataset
    answers: Answers  # The model's, for every row of `inputs`.
    rows: Ints
    written: int  # The number of `rows` whose text the model could read.
    classes: Sequence[str]
    given: Ints  # Each row's place in `classes`.
    sides: Mapping[str, int] = field(default_factory=dict)  # −1, 0 or 1, if they are sentiments.
    basis: str = "model"  # Or "ratings", "labels" or "checked".
    rated: Rated | None = None
    checks: Ints | None = None  # The class that a person gave each row, or −1.
    doubt: Floats | None = None  # (rows, classes): the chance that a filled-in row is wrong.
    warnings: Sequence[str] = ()

    @property
    def samples(self) -> Samples:
        """The written rows, as the model read them."""
        return take(self.inputs.samples, self.rows[: self.written].tolist())

    @property
    def ratings(self) -> Floats | None:
        """Each row's rating, or NaN, if the file has ratings. Higher is better."""
        ratings = self.rated.ratings if self.rated else None
        return None if ratings is None else ratings[self.rows]

    @property
    def filled_in(self) -> int:
        """The number of rows that take the model's class because they have no rating."""
        return 0 if self.doubt is None else int(self.doubt.any(axis=1).sum())

    @property
    def left_out(self) -> dict[str, int]:
        """The number of other rows, by reason: "copy", or why the model gave no label."""
        others = np.setdiff1d(np.arange(len(self.answers)), self.rows).tolist()
        reasons = Counter(self.answers.no_label_because[row] or "copy" for row in others)
        return dict(reasons.most_common())


def find_reviews(
    inputs: Dataset, table: RawTable, model: Model, answers: Answers, choices: Choices
) -> Reviews:
    """Take the classes from checked rows, or else from ratings or labels, or else the model."""
    checked_at = checked.position(table, choices.checked_column)
    added = added_columns(table)
    if "id_column" in inputs.reading and table.named_column(inputs.reading["id_column"]) == 0:
        added.pop("id", None)  # The user vouches for these ids.
    ours = {*chain(*added.values()), table.named_column(checked.COLUMN), checked_at}
    first = _first_rows(inputs, table, ours)
    if added.get("id") and not table.marks and len(set(first.tolist())) < len(first):
        tell([_WHOSE_IDS])
    original = first == np.arange(len(first))
    places = {label: place for place, label in enumerate(answers.classes)}
    given = np.array([places.get(label, -1) for label in answers.labels], np.int64)
    rows = np.flatnonzero(original & (given >= 0))
    reviews = Reviews(inputs, answers, rows, len(rows), answers.classes, given[rows])
    named = None if str(choices.rating_column).lower() == "none" else choices.rating_column
    if named is None:
        _require_readable(reviews)

    direction, relabel = 0, choices.relabel
    if checked_at is not None:
        typed = zip(first.tolist(), table.cells[checked_at], strict=True)
        cells = {row: cell for row, cell in typed if cell.strip()}  # A copy's check counts too.
        reviews, direction = _by_checks(reviews, cells, table.header[checked_at], model, choices)
        relabel = None
    if (sides := _sides(reviews, direction, relabel if named is None else None)) is None:
        if named is None:
            return reviews
        raise InputError(
            "The model's labels are not sentiments, so they cannot be set beside ratings.",
            fix="Leave out -m, or --rating-column.",
        )
    by_label = dict.fromkeys(reviews.classes, 0)  # Checks may have added a neutral class.
    by_label.update(zip(answers.classes, sides.tolist(), strict=True))
    rated, leaning = None, np.where(given >= 0, answers.probabilities @ sides, np.nan)
    if named is not None:
        rated = read_rated(table, find_column(named, table), leaning, relabel)
    elif choices.rating_column is None:
        rated = find_rated(table, leaning, ours)
    reviews = replace(reviews, sides=by_label, rated=rated)
    if rated is None or checked_at is not None:
        return reviews
    unread = np.flatnonzero(original & (given < 0) & np.isfinite(rated.sides))
    return _by_ratings(replace(reviews, rows=np.append(rows, unread)), rated)


def _by_checks(
    reviews: Reviews, cells: Mapping[int, str], column: str, model: Model, choices: Choices
) -> tuple[Reviews, int]:
    """Add the checked `cells`. Also return the direction that they show for numbered labels."""
    samples, typed = reviews.samples, [cells.get(row, "") for row in reviews.rows.tolist()]
    classes, checks, direction = checked.read(typed, column, model, samples, choices.relabel)
    if choices.own_model and reviews.inputs.kind == "text":
        checks = checked.without_training_rows(checks, model, samples)
    tell(warnings := checked.sample_warnings(classes, reviews.given, checks))
    reviews = replace(reviews, basis="checked", classes=classes, checks=checks, warnings=warnings)
    return reviews, direction


def _by_ratings(reviews: Reviews, rated: Rated) -> Reviews:
    """Give each row its rating's class. The model fills in for a row with no rating."""
    own, sides = rated.sides[reviews.rows], np.array(list(reviews.sides.values()))
    used = [-1, 1] if rated.ratings is None and 0 not in own else [-1, 0, 1]
    classes = []
    for side in used:  # Keep the model's own word for a side, if it has just one.
        labels = [label for label in reviews.classes if reviews.sides[label] == side]
        classes.append(labels[0] if len(labels) == 1 else _SIDE_NAMES[side])
    by_side = reviews.answers.probabilities[reviews.rows] @ (sides[:, None] == used)
    guessed, missing = by_side.argmax(axis=1), np.isnan(own)
    given = np.where(missing, guessed, np.searchsorted(used, own))

    both, one_hot = np.flatnonzero(~missing[: reviews.written]), np.eye(len(used))
    wrong = one_hot[given[both]] != one_hot[guessed[both]]
    _, error = wilson(wrong.sum(axis=0) / max(len(wrong), 1), len(wrong))
    return replace(
        reviews,
        basis="labels" if rated.ratings is None else "ratings",
        classes=classes,
        given=given,
        sides={**reviews.sides, **dict(zip(classes, used, strict=True))},
        doubt=np.outer(missing, error),
    )


def _sides(reviews: Reviews, direction: int, relabel: Relabel | None) -> Ints | None:
    """Return −1, 0 or 1 for each of the model's labels, or None if they are not sentiments."""
    labels = reviews.answers.classes
    if relabel:
        names = find_classes(Counter(labels), Reading(relabel=relabel), "The model").labels
        return sides_of([str(names.get(label, "neutral")) for label in labels])
    if (scale := scale_of(labels)) is None or are_stars(labels):
        return sides_of(labels)
    if not direction and reviews.inputs.kind == "text":  # The texts show which end is good.
        direction = direction_of(scale[reviews.given], reviews.samples, load_model())
        if not direction:
            raise unclear_direction(labels, "the model's")
    return sides_of(labels, direction)


def _require_readable(reviews: Reviews) -> None:
    """Many who fill in a survey write nothing, so only rows with an answer must be mostly read."""
    name, reasons = reviews.inputs.name, Counter(reviews.answers.no_label_because)
    foreign, unknown = reasons["other language"], reasons["no known terms"]
    if foreign + unknown > reasons[None]:
        raise InputError(
            f"The model cannot read most of {name}: {foreign:,} of its texts are in another "
            f"language, and {unknown:,} have no word that the model knows.",
            fix=f"{MULTILINGUAL_HINT} For shares from ratings alone, give --rating-column. If the "
            "wrong column was read, give --text-column.",
        )
    if not reviews.written:
        raise InputError(
            f"{name} has no review to summarise: every row is blank, or a non-answer such as N/A.",
            fix="Name the column of reviews with --text-column.",
        )


def _first_rows(inputs: Dataset, table: RawTable, ignored: Collection[int | None]) -> Ints:
    """Return, for each row, the first row that holds the same review.

    A copy shares a merged cell with an earlier row; or its id and text; or every cell, if the text
    is long enough that two people would not both write it.
    """
    texts = inputs.samples
    if inputs.kind != "text" or len(set(texts)) == len(texts):
        return np.arange(len(inputs))
    # A column with no name is an index that was added on saving.
    named = [
        at for at, name in enumerate(table.header) if name and not name.startswith("Unnamed: ")
    ]
    rows = zip(texts, *(table.cells[at] for at in named if at not in ignored), strict=True)
    first = _firsts(cells if is_distinctive(cells[0]) else row for row, cells in enumerate(rows))
    for name, ids in zip(table.header, table.cells, strict=True):
        pairs = list(zip(ids, texts, strict=True)) if is_id_name(name) else []
        if pairs and len(set(ids)) > _UNIQUE_TEXT * len(set(pairs)):
            keys = (pair if pair[0].strip() else row for row, pair in enumerate(pairs))
            first = np.minimum(first, _firsts(keys))
    for row in _merged_upwards(table, texts):
        first[row] = first[row - 1]
    return np.asarray(first[first])


def _firsts(keys: Iterable[Hashable]) -> Ints:
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(key, row) for row, key in enumerate(keys)], np.int64)


def _merged_upwards(table: RawTable, texts: Sequence[str]) -> Iterator[int]:
    """Yield the rows whose text is that of the row above, through a merged cell."""
    for row in range(1, len(texts)):
        if texts[row] and texts[row] == texts[row - 1]:
            sheet, own = table.locate(row)
            spanned = sheet.merged.get(sheet.numbers[own], ()) if sheet.numbers else ()
            values = (sheet.cells[at][own].strip() for at in spanned)
            if any(value and texts[row].endswith(value) for value in values):
                yield row
