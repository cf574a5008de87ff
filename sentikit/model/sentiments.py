"""Match a user's labels with a model's: `Negative`, `NEG` and `bad` all mean `neg`.

A 1 means praise in a column called `recommended`, and blame in one called `is_complaint`. So
numbers, true and false, and yes and no get their direction from how their texts read.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from math import atanh, sqrt

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Floats, Ints, Samples
from sentikit.data.cells import as_rating
from sentikit.data.dataset import take
from sentikit.data.labels import as_numbers, in_class_order, label_key
from sentikit.errors import InputError, some
from sentikit.model.model import Model

_WORDS = {
    "neg": "neg negative - -ve bad unfavourable unfavorable dissatisfied unhappy dislike rotten",
    "neutral": "neu neut neutral mixed",
    "pos": "pos positive + +ve good favourable favorable satisfied happy like fresh",
}
_SENTIMENTS = {word: sentiment for sentiment, words in _WORDS.items() for word in words.split()}
# Other numbers, such as stars or 0, 1 and 2, are used in too many ways to guess.
_NUMBERINGS = (
    {"0": "neg", "1": "pos"},
    {"false": "neg", "true": "pos"},
    {"no": "neg", "yes": "pos"},
    {"-1": "neg", "1": "pos"},
    {"-1": "neg", "0": "neutral", "1": "pos"},
)
_OPPOSITES = {"neg": "pos", "neutral": "neutral", "pos": "neg"}
_SIDES = {"neg": -1, "neutral": 0, "pos": 1}
_DEGREE = re.compile(r"^(very|strongly|somewhat|slightly|extremely)[ _-]", re.IGNORECASE)
_TRUTH = {"false": 0.0, "no": 0.0, "true": 1.0, "yes": 1.0}
_ROWS_READ = 600  # The sample's size. Each label gets an equal part of it.
_LEAST_CORRELATION, _LEAST_Z = 0.2, 2.0


def sentiment_of(label: str) -> str | None:
    """Return "neg", "neutral" or "pos" for a word that means one of them."""
    return _SENTIMENTS.get(label_key(label))


def sentiments(labels: Collection[str]) -> dict[str, str]:
    """Return the sentiment of each of `labels` that has one, as if higher numbers were better.

    >>> sentiments(["Negative", "spam"]), sentiments(["1", "0"])
    ({'Negative': 'neg'}, {'1': 'pos', '0': 'neg'})
    """
    keys = {label: label_key(label) for label in labels}
    meanings = next((each for each in _NUMBERINGS if set(each) == set(keys.values())), _SENTIMENTS)
    return {label: meanings[key] for label, key in keys.items() if key in meanings}


def match_labels(
    labels: Collection[str], known: Sequence[str], direction: int = 0
) -> dict[str, str]:
    """Return the one of `known` that each of `labels` means. Those that mean none are left out.

    Numbers match by sentiment only in a known `direction`: see `matching_direction`.
    """
    by_key = {label_key(label): label for label in known}
    matched = {label: by_key[label_key(label)] for label in labels if label_key(label) in by_key}
    ours, theirs = sentiments(labels), sentiments(known)
    if not direction and not all(map(sentiment_of, [*ours, *theirs])):
        return matched
    if any(len(set(side.values())) < len(side) for side in (ours, theirs)):
        return matched  # One side tells apart such words as "good" and "positive".
    by_sentiment = {_OPPOSITES[s] if direction < 0 else s: label for label, s in theirs.items()}
    return matched | {label: by_sentiment[s] for label, s in ours.items() if s in by_sentiment}


def map_classes(classes: Sequence[str], known: Sequence[str], owner: str, direction: int) -> Floats:
    """Return the matrix that turns scores for the `known` labels into scores for `classes`.

    Ratings lie between neg and pos. Any other class that matches none takes the mean of the rest.

    >>> map_classes(["1", "2", "5"], ["neg", "neutral", "pos"], "english", 1).tolist()
    [[1.0, 0.0, 0.0], [0.5, 0.5, 0.0], [0.0, 0.0, 1.0]]
    """
    matched, values = match_labels(classes, known, direction), as_numbers(classes)
    places = {sentiment: known.index(label) for label, sentiment in sentiments(known).items()}
    unmatched = [label for label in classes if label not in matched]
    if unmatched and values is not None and np.ptp(values) and {"neg", "pos"} <= places.keys():
        worst, *_, best = sorted(classes, key=float, reverse=direction < 0)
        tell([f"For {owner}, read the labels as ratings, from {worst} (neg) to {best} (pos)."])
        scale = sorted(places, key=list(_WORDS).index)  # Each is evenly spaced along the ratings.
        steps, rows = np.linspace(values.min(), values.max(), len(scale)), np.eye(len(known))
        corners = rows[[places[sentiment] for sentiment in scale[:: direction or 1]]]
        return np.column_stack([np.interp(values, steps, column) for column in corners.T])
    opposites = [f"not {label}" for label in matched]  # As --positive makes them.
    if len(matched) < 2 and unmatched != opposites:
        raise InputError(
            f"{owner} tells apart {some(known)}, but the data has {some(classes)}.",
            fix=f"Match them with --relabel, as in --relabel '{unmatched[0]}={known[0]}'; or leave "
            "out --start-from.",
        )
    note_matches(matched, owner)
    if unmatched and unmatched != opposites:
        tell([f"{owner} does not know {some(unmatched)}, so that is learned from your labels."])
    mapping = np.array([[matched.get(label) == own for own in known] for label in classes], float)
    rest = ~mapping.any(axis=0) if unmatched == opposites else np.ones(len(known))
    mapping[~mapping.any(axis=1)] = rest / rest.sum()
    return mapping


def note_matches(matched: Mapping[str, str], owner: str) -> None:
    """Tell the user which labels were taken to mean others of `owner`."""
    pairs = [f"{a!r} as {b!r}" for a, b in matched.items() if label_key(a) != label_key(b)]
    if pairs:
        tell([f"For {owner}, read {', '.join(pairs)}."])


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


def direction_of(values: Floats, samples: Samples, model: Model) -> int:
    """Return 1 if the samples with higher `values` read better, −1 if worse, and 0 if unclear.

    The judge is `model`, whose labels must have sides.
    """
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
