"""Match a user's labels with a model's: `Negative`, `NEG` and `bad` all mean `neg`."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Floats
from sentikit.data.labels import as_numbers, label_key
from sentikit.errors import InputError, some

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

    Numbers match by sentiment only in a known `direction`: see `direction.py`.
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
