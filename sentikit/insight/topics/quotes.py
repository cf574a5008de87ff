"""Show what people say of a topic: the words that they use most, and quotes that show it."""

import re
from collections import Counter

import numpy as np

from sentikit._support.types import Floats, Ints
from sentikit.insight.topics.clauses import Clauses
from sentikit.insight.topics.words import Role

_WORDS_SHOWN, _SHORTLIST = 3, 150
_SHORTEST, _LONGEST = 36, 110  # Characters in a quote that reads well.
_LONGEST_QUOTE = 200
_CONJUNCTION = re.compile(r"^(?:(?:and|but|yet|also|however|though|although|plus)\b[ ,]*)+", re.I)
_ROUGH = re.compile(r"^(so|which|that|or|as|with|because|if|while|except)\b|[@#*()\n]|http| but ")


def typical_words(clauses: Clauses, own: Ints) -> list[str]:
    """Return the describing words, such as "slow", that the clauses `own` use most."""
    found = np.flatnonzero(clauses.role == Role.QUALITY)
    negated = (clauses.role[found - 1] == Role.NEGATOR) | (clauses.role[found - 2] == Role.NEGATOR)
    found = found[np.isin(clauses.clause[found], own) & ~negated]
    counts = Counter(clauses.word[found].tolist()).most_common(_WORDS_SHOWN)
    return [clauses.words[word] for word, count in counts if count >= max(2, len(own) / 20)]


def choose_quotes(
    clauses: Clauses, own: Ints, strength: Floats, term: str, count: int
) -> list[tuple[int, str]]:
    """Return up to `count` reviews and their clauses: clear, short, whole and unlike each other.

    `strength` is how well each of the clauses `own` makes the point. A long one is cut near `term`.
    """
    length = clauses.stops[own] - clauses.starts[own]
    merit = strength + 0.4 * clauses.whole[own]
    merit -= np.maximum(1 - length / _SHORTEST, 0) + np.maximum(length / _LONGEST - 1, 0)
    best = np.argsort(-merit, kind="stable")[:_SHORTLIST]

    texts = [_CONJUNCTION.sub("", text) or text for text in clauses.texts(own[best])]
    merit = merit[best] - [0.4 * bool(_ROUGH.search(text.lower())) for text in texts]
    merit += [0.3 * (term in text.lower()) for text in texts]
    reviews, bags = clauses.review[own[best]], [set(text.lower().split()) for text in texts]
    chosen: list[tuple[int, str]] = []
    while len(chosen) < count and np.isfinite(merit).any():
        top = int(merit.argmax())
        chosen.append((int(reviews[top]), _excerpt(texts[top], term)))
        alike = np.array([len(bag & bags[top]) / len(bag | bags[top]) for bag in bags])
        merit -= alike / 2
        merit[(alike > 0.8) | (reviews == reviews[top])] = -np.inf
    return chosen


def _excerpt(text: str, term: str) -> str:
    """Cut a long clause down to the whole words around `term`."""
    if len(text) <= _LONGEST_QUOTE:
        return text
    place = max(text.lower().find(word) for word in term.split())
    start = text.rfind(" ", 0, max(place - _LONGEST_QUOTE // 2, 0)) + 1
    return text[start : start + _LONGEST_QUOTE].rsplit(" ", 1)[0]
