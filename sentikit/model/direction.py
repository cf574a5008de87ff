"""Say which classes are negative and which positive, asking the texts if the names do not tell.

A 1 means praise in a column called `recommended`, and blame in one called `is_complaint`. So
numbers, true and false, and yes and no get their direction from how their texts read.
"""

import re
from collections.abc import Sequence
from math import atanh, sqrt

import numpy as np

from sentikit._support.types import Floats, Ints, Samples
from sentikit.data.cells import as_rating
from sentikit.data.dataset import take
from sentikit.data.labels import in_class_order, label_key
from sentikit.errors import InputError, some
from sentikit.model.model import Model
from sentikit.model.opening import load_model
from sentikit.model.sentiments import sentiment_of

_SIDES = {"neg": -1, "neutral": 0, "pos": 1}
_DEGREE = re.compile(r"^(very|strongly|somewhat|slightly|extremely)[ _-]", re.IGNORECASE)
_TRUTH = {"false": 0.0, "no": 0.0, "true": 1.0, "yes": 1.0}
_ROWS_READ = 600  # The sample's size. Each label gets an equal part of it.
_LEAST_CORRELATION, _LEAST_Z = 0.2, 2.0


def scale_of(labels: Sequence[str]) -> Floats | None:
    """Return each label's number, if all are numbers, ratings or truth values."""
    values = [_TRUTH.get(label_key(label), as_rating(label)) for label in labels]
    return None if None in values else np.array(values, float)


def are_stars(labels: Sequence[str]) -> bool:
    """Whether the labels are worded as stars, where higher always means better."""
    return all(re.search("star|[★⭐]", label, re.IGNORECASE) for label in labels)


def sides_of(labels: Sequence[str], direction: int = 1) -> Ints | None:
    """Return −1, 0 or 1 for each label; or None if they are not sentiments.

    The middle of a scale is neutral. Higher is better if `direction` is 1, and worse if it is −1.

    >>> sides_of(["Negative", "very positive"]).tolist(), sides_of("12345", -1).tolist()
    ([-1, 1], [1, 1, 0, -1, -1])
    """
    if (scale := scale_of(labels)) is not None:
        sides = direction * np.sign(scale - (scale.min() + scale.max()) / 2).astype(np.int64)
    else:
        sides = np.array([named_side(label) or 0 for label in labels])
    return sides if sides.min() < 0 < sides.max() else None


def named_side(label: str) -> int | None:
    """Return −1, 0 or 1 for a word such as "very negative", and None for any other label."""
    return _SIDES.get(sentiment_of(_DEGREE.sub("", label.strip())) or "")


def direction_of(values: Floats, samples: Samples, model: Model | None = None) -> int:
    """Return 1 if the samples with higher `values` read better, −1 if worse, and 0 if unclear.

    The judge is `model`, whose labels must have sides; by default, the built-in English one.
    """
    model = model or load_model()
    order, kinds = np.random.default_rng(0).permutation(len(values)), np.unique(values)
    each = max(_ROWS_READ // max(len(kinds), 1), 1)
    rows = [row for kind in kinds for row in order[values[order] == kind][:each].tolist()]
    answers = model.answer(take(samples, rows))
    read = np.array([label is not None for label in answers.labels], np.bool_)
    leaning = answers.probabilities @ np.asarray(sides_of(model.labels))
    return clear_sign(values[rows][read], leaning[read])


def clear_sign(values: Floats, leaning: Floats) -> int:
    """Return the sign of their correlation; or 0 if it is weak, or within chance by Fisher's z."""
    if len(values) <= 3 or not (np.ptp(values) and np.ptp(leaning)):
        return 0
    r = float(np.corrcoef(values, leaning)[0, 1])
    z = atanh(min(abs(r), 0.999)) * sqrt(len(values) - 3)
    return int(np.sign(r)) if abs(r) >= _LEAST_CORRELATION and z >= _LEAST_Z else 0


def matching_direction(
    model: Model, classes: Sequence[str], samples: Samples, labels: Sequence[str]
) -> int:
    """Return the `direction` in which to match `classes` with the labels of `model`.

    `labels` are those of `samples`. Numbers that the samples do not settle are refused.
    """
    numbered = [own for own in (classes, model.labels) if scale_of(own) is not None]
    same = set(map(label_key, classes)) <= set(map(label_key, model.labels))
    sides = sides_of(classes)
    if same or not numbered or sides is None or sides_of(model.labels) is None:
        return 0
    if all(map(are_stars, numbered)):
        return 1
    side_of = dict(zip(classes, sides.tolist(), strict=True))
    values = np.array([side_of[label] for label in labels], float)
    if direction := direction_of(values, samples, model):
        return direction
    if numbered[0] is classes:
        raise unclear_direction(classes)
    raise InputError(
        f"The texts do not show which of the model's labels {some(model.labels)} is positive.",
        fix=f"Rename {some(classes)} to the model's labels with --relabel OLD=NEW.",
    )


def unclear_direction(labels: Sequence[str], whose: str = "the") -> InputError:
    """Return the refusal to guess which end of some numbers is the good one."""
    first, *middle, last = in_class_order(labels)
    low, high = (f"{first}..{middle[0]}", f"{middle[-1]}..{last}") if middle[1:] else (first, last)
    return InputError(
        f"The texts do not show which of {whose} labels {some(labels)} is positive.",
        fix=f"Say what they mean, as in --relabel {low}=neg --relabel {high}=pos.",
    )
