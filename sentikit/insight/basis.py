"""Decide which rows count, and what gives each its class: a rating, a check or the model."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Bools, Floats, Ints
from sentikit.data.dataset import Dataset, take
from sentikit.data.options import Name, Reading, Relabel
from sentikit.data.schema.classes import find_classes
from sentikit.data.schema.roles import added_columns, find_column
from sentikit.data.table import RawTable
from sentikit.errors import InputError
from sentikit.insight.breakdown import FilledIn, LabelledRows
from sentikit.insight.checked import (
    CHECKED_COLUMN,
    Checks,
    read_checked,
    sample_warnings,
    without_training_rows,
)
from sentikit.insight.rating_column import Rated, find_rated, read_rated
from sentikit.insight.reviews import first_rows
from sentikit.insight.share_correction import Correction
from sentikit.learners.metrics import wilson
from sentikit.model.answers import Answers
from sentikit.model.declining import MULTILINGUAL_HINT
from sentikit.model.direction import are_stars, direction_of, scale_of, sides_of, unclear_direction
from sentikit.model.model import Model

_OUR_COLUMNS = ("counted_as", "period", "topics", "to_check", CHECKED_COLUMN)
_SIDE_NAMES = {-1: "neg", 0: "neutral", 1: "pos"}


@dataclass(frozen=True)
class Choices:
    """The options that bear on the basis."""

    rating_column: Name | None
    checked_column: Name | None
    relabel: Relabel | None
    own_model: bool


@dataclass(frozen=True, eq=False)
class Basis:
    """The rows that count, with their classes."""

    name: str  # "ratings", "labels", "checked" or "model".
    labelled: LabelledRows
    read: Bools  # Of those rows, the ones whose text the model could read.
    left_out: dict[str, int]
    model_sides: Ints | None  # −1, 0 or 1 for each of the model's labels, if they are sentiments.
    sides: dict[str, int]  # The same by name, also for any further classes.
    rated: Rated | None
    warnings: list[str]


def find_basis(inputs: Dataset, model: Model, answers: Answers, choices: Choices) -> Basis:
    """Checked rows come first, then the file's ratings or labels, and then the model alone."""
    ours = _our_columns(inputs.table)
    at = _checked_position(inputs, choices.checked_column)
    first = first_rows(inputs, {*ours, at})
    original = first == np.arange(len(first))
    read = np.array([label is not None for label in answers.labels], np.bool_)
    rows, named = np.flatnonzero(read & original), _is_named(choices.rating_column)
    if not named:
        _require_readable(inputs.name, answers, len(rows))
    checks = None if at is None else _checks(inputs, at, model, rows, first, choices)
    sides = _sides(inputs, answers, rows, checks, None if checks or named else choices.relabel)

    rated = None
    if sides is not None:
        leaning = np.where(read, answers.probabilities @ sides, np.nan)
        rated = _rated(inputs, leaning, {*ours, at}, choices, None if checks else choices.relabel)
    elif named:
        raise InputError(
            "The model's labels are not sentiments, so they cannot be set beside ratings.",
            fix="Leave out -m, or --rating-column.",
        )
    signs = {} if sides is None else dict(zip(answers.classes, sides.tolist(), strict=True))
    name, warnings = "model", []
    if rated and sides is not None and not checks:
        name = "labels" if rated.ratings is None else "ratings"
        rows = np.flatnonzero(original & (read | np.isfinite(rated.sides)))
        labelled, more = _by_ratings(answers, rows, read[rows], sides, rated)
        signs |= more
    else:
        places = {label: place for place, label in enumerate(answers.classes)}
        given = np.array([places[answers.labels[row]] for row in rows.tolist()], np.int64)
        labelled = LabelledRows(answers.classes, rows, given)
    if checks:
        name, added = "checked", len(checks.classes) - len(answers.classes)
        f = np.pad(answers.probabilities[rows], ((0, 0), (0, added)))
        labelled = replace(labelled, classes=checks.classes, truth=Correction(f, checks.checked))
        signs = dict.fromkeys(checks.classes if signs else (), 0) | signs
        tell(warnings := sample_warnings(checks.classes, labelled.given, checks.checked))
    if rated and rated.ratings is not None:
        labelled = replace(labelled, ratings=rated.ratings[rows])
    return Basis(
        name, labelled, read[rows], _left_out(answers, rows), sides, signs, rated, warnings
    )


def table_of(inputs: Dataset, option: str) -> RawTable:
    """Return the table in which `option` names a column."""
    if inputs.table is None:
        raise InputError(
            f"{inputs.name} has no other columns, so {option} cannot name one.",
            fix="Give a table: a workbook, a CSV file or a DataFrame.",
        )
    return inputs.table


def _is_named(rating_column: Name | None) -> bool:
    return rating_column is not None and str(rating_column).lower() != "none"


def _our_columns(table: RawTable | None) -> list[int]:
    """Return the columns that `predict` or `summarise` added. They hold no writer's opinion."""
    added = [at for own in added_columns(table).values() for at in own] if table else []
    if table is None or not added:
        return []
    names = [name.replace("predicted_", "") for name in table.header]
    if names[0] == "id" and "counted_as" in names:
        # We number the rows of a file with no ids. That must not hide the copies that we found.
        pairs = zip(*(table.cells[at] for at in (added[0], names.index("counted_as"))), strict=True)
        added += [0] if any(label and not counted for label, counted in pairs) else []
    return added + [at for at, name in enumerate(names) if name in _OUR_COLUMNS]


def _checked_position(inputs: Dataset, column: Name | None) -> int | None:
    """Return the column that was named; or else our own, once somebody has filled it in."""
    if column is not None:
        return find_column(column, table_of(inputs, "--checked-column"))
    if inputs.table is None or (at := inputs.table.named_column(CHECKED_COLUMN)) is None:
        return None
    return at if any(map(str.strip, inputs.table.cells[at])) else None


def _require_readable(name: str, answers: Answers, counted: int) -> None:
    """Many who fill in a survey write nothing, so only rows with an answer must be mostly read."""
    reasons = Counter(answers.no_label_because)
    foreign, unknown = reasons["other language"], reasons["no known terms"]
    if foreign + unknown > reasons[None]:
        raise InputError(
            f"The model cannot read most of {name}: {foreign:,} of its texts are in another "
            f"language, and {unknown:,} have no word that the model knows.",
            fix=f"{MULTILINGUAL_HINT} For shares from ratings alone, give --rating-column. If the "
            "wrong column was read, give --text-column.",
        )
    if not counted:
        raise InputError(
            f"{name} has no review to summarise: every row is blank, or a non-answer such as N/A.",
            fix="Name the column of reviews with --text-column.",
        )


def _left_out(answers: Answers, rows: Ints) -> dict[str, int]:
    others = np.setdiff1d(np.arange(len(answers)), rows).tolist()
    return dict(Counter(answers.no_label_because[row] or "copy" for row in others).most_common())


def _checks(
    inputs: Dataset, column: int, model: Model, rows: Ints, first: Ints, choices: Choices
) -> Checks:
    """Read the checked column. A check of a copy counts for its review."""
    table = table_of(inputs, "--checked-column")
    typed = zip(first.tolist(), table.cells[column], strict=True)
    filled = {row: cell for row, cell in typed if cell.strip()}
    cells = [filled.get(row, "") for row in rows.tolist()]
    samples = take(inputs.samples, rows.tolist())
    checks = read_checked(cells, table.column_name(column), model, samples, choices.relabel)
    if choices.own_model and inputs.kind == "text":
        return replace(checks, checked=without_training_rows(checks.checked, model, samples))
    return checks


def _sides(
    inputs: Dataset, answers: Answers, rows: Ints, checks: Checks | None, relabel: Relabel | None
) -> Ints | None:
    """Say which of the model's labels are negative and which positive, if they are sentiments."""
    labels = answers.classes
    if relabel:
        names = find_classes(Counter(labels), Reading(relabel=relabel), "The model").labels
        return sides_of([str(names.get(label, "neutral")) for label in labels])
    if (scale := scale_of(labels)) is None or are_stars(labels):
        return sides_of(labels)
    direction = checks.direction if checks else 0
    if not direction and inputs.kind == "text":
        values = scale[answers.probabilities[rows].argmax(axis=1)]
        direction = direction_of(values, take(inputs.samples, rows.tolist()))
    if not direction and inputs.kind == "text":
        raise unclear_direction(labels, "the model's")
    return sides_of(labels, direction)


def _rated(
    inputs: Dataset, leaning: Floats, taken: set[int | None], choices: Choices,
    relabel: Relabel | None,
) -> Rated | None:  # fmt: skip
    if choices.rating_column is None:
        return find_rated(inputs.table, leaning, taken) if inputs.table else None
    if not _is_named(choices.rating_column):
        return None
    table = table_of(inputs, "--rating-column")
    return read_rated(table, find_column(choices.rating_column, table), leaning, relabel)


def _by_ratings(
    answers: Answers, rows: Ints, read: Bools, sides: Ints, rated: Rated
) -> tuple[LabelledRows, dict[str, int]]:
    """Give each row its rating's class, or else the model's. Also return each class's side."""
    own = rated.sides[rows]
    used = [-1, 1] if rated.ratings is None and 0 not in own else [-1, 0, 1]
    names = []
    for side in used:  # Keep the model's own word for a side, if it has just one.
        labels = [label for label, s in zip(answers.classes, sides, strict=True) if s == side]
        names.append(labels[0] if len(labels) == 1 else _SIDE_NAMES[side])
    guessed = (answers.probabilities[rows] @ (sides[:, None] == used)).argmax(axis=1)
    missing = np.isnan(own)
    given = np.where(missing, guessed, np.searchsorted(used, own))
    both, classes = read & ~missing, np.arange(len(used))
    wrong = (given[both, None] == classes) != (guessed[both, None] == classes)
    _, error = wilson(wrong.sum(axis=0) / max(len(wrong), 1), len(wrong))
    labelled = LabelledRows(names, rows, given, FilledIn(missing, error))
    return labelled, dict(zip(names, used, strict=True))
