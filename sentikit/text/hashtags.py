"""Split a hashtag into its words: at capitals and underscores, and by a list of known words."""

import re
from functools import lru_cache
from math import inf, log

# It starts at the #, which is quick to search for. That of an address or of &#39; is passed over.
_HASHTAG = re.compile(r"#(?<![/&]#)(\w{3,60})\b")
_BETWEEN_WORDS = re.compile(r"_+|(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])")


def split_hashtags(text: str, known_words: str = "") -> str:
    r"""Spell out each hashtag. A line break follows it, so that a negation ends with the tag.

    `known_words` are in lower case, commonest first, with spaces between them.

    >>> split_hashtags("#WorstAirlineEver"), split_hashtags("#neveragain", "a again never gain")
    ('#Worst Airline Ever\n', '#never again\n')
    """

    def spell_out(match: re.Match[str]) -> str:
        words = _BETWEEN_WORDS.split(match[1])
        if known_words:
            words = [word for run in words for word in _likeliest_words(run.lower(), known_words)]
        return f"#{' '.join(words)}\n" if len(words) > 1 else match[0]

    return _HASHTAG.sub(spell_out, text)


@lru_cache(maxsize=4096)
def _likeliest_words(letters: str, known_words: str) -> tuple[str, ...]:
    """Return the known words of least total cost that spell `letters`, or else `letters` whole."""
    costs = _costs(known_words)
    if letters in costs:
        return (letters,)
    best: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]  # For the first 0, 1, 2 ... letters.
    for end in range(1, len(letters) + 1):
        splits = [
            (cost + costs[word], (*words, word))
            for start, (cost, words) in enumerate(best)
            if (word := letters[start:end]) in costs
        ]
        best.append(min(splits, default=(inf, ())))
    return best[-1][1] if best[-1][0] < inf else (letters,)


@lru_cache(maxsize=4)
def _costs(known_words: str) -> dict[str, float]:
    """Return each word's −log probability. By Zipf's law, that of rank r is about 0.1 / r."""
    return {word: log(10 * rank) for rank, word in enumerate(known_words.split(), 1)}
