"""Which of a model's classes are negative, neutral and positive."""

import re
from collections.abc import Sequence

import numpy as np

from sentikit._types import Ints
from sentikit.model.labels import sentiment_of

_SIDES = {"neg": -1, "neutral": 0, "pos": 1}
_DEGREE = re.compile(r"^(very|strongly|somewhat|slightly|extremely)[ _-]", re.IGNORECASE)
_SCORE = re.compile(r"([+-]?\d+(?:\.\d+)?)[ _-]?(?:stars?|/\d+)?", re.IGNORECASE)
_TRUTH = {"false": -1, "no": -1, "true": 1, "yes": 1}


def sides_of(labels: Sequence[str]) -> Ints | None:
    """Return −1, 0 or 1 for each label; or None if they are not sentiments.

    Numbers are a scale on which higher is better, and the middle is neutral.

    >>> sides_of(["Negative", "very positive"]).tolist(), sides_of("12345").tolist()
    ([-1, 1], [-1, -1, 0, 1, 1])
    """
    scores = [float(found[1]) for label in labels if (found := _SCORE.fullmatch(label))]
    if len(scores) == len(labels):
        sides = np.sign(np.array(scores) - (min(scores) + max(scores)) / 2).astype(np.int64)
    else:
        sides = np.array([_side(label) for label in labels])
    return sides if sides.min() < 0 < sides.max() else None


def _side(label: str) -> int:
    sentiment = sentiment_of(_DEGREE.sub("", label))
    return _SIDES[sentiment] if sentiment else _TRUTH.get(label.lower(), 0)
