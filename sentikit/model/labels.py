"""Match a user's labels with a model's: `Negative`, `NEG` and `-1` all mean `neg`."""

from collections.abc import Collection, Sequence

from sentikit.data.labels import label_key

_WORDS = {
    "neg": "neg negative - -ve bad unfavourable unfavorable dissatisfied unhappy dislike rotten",
    "neutral": "neu neut neutral mixed",
    "pos": "pos positive + +ve good favourable favorable satisfied happy like fresh",
}
_SENTIMENTS = {word: sentiment for sentiment, words in _WORDS.items() for word in words.split()}
# Other numbers, such as stars or 0, 1 and 2, are used in too many ways to guess.
_NUMBERINGS = (
    {"0": "neg", "1": "pos"},
    {"-1": "neg", "1": "pos"},
    {"-1": "neg", "0": "neutral", "1": "pos"},
)


def sentiment_of(label: str) -> str | None:
    """Return "neg", "neutral" or "pos" for a word that means one of them."""
    return _SENTIMENTS.get(label_key(label))


def sentiments(labels: Collection[str]) -> dict[str, str]:
    """Return the sentiment of each of `labels` that has one.

    >>> sentiments(["Negative", "spam"]), sentiments(["1", "0"])
    ({'Negative': 'neg'}, {'1': 'pos', '0': 'neg'})
    """
    keys = {label: label_key(label) for label in labels}
    meanings = next((each for each in _NUMBERINGS if set(each) == set(keys.values())), _SENTIMENTS)
    return {label: meanings[key] for label, key in keys.items() if key in meanings}


def match_labels(labels: Collection[str], known: Sequence[str]) -> dict[str, str]:
    """Return the one of `known` that each of `labels` means. Those that mean none are left out."""
    by_key = {label_key(label): label for label in known}
    matched = {label: by_key[label_key(label)] for label in labels if label_key(label) in by_key}
    ours, theirs = sentiments(labels), sentiments(known)
    if any(len(set(side.values())) < len(side) for side in (ours, theirs)):
        return matched  # One side tells apart such words as "good" and "positive".
    by_sentiment = {sentiment: label for label, sentiment in theirs.items()}
    return {label: by_sentiment[s] for label, s in ours.items() if s in by_sentiment} | matched
