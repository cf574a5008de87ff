"""Show what people say of a topic: the words that they use most, and quotes that use them."""

from collections import Counter

import numpy as np

from sentikit._types import Floats, Ints
from sentikit.explore.topics.clauses import Clauses
from sentikit.explore.topics.judging import Mentions
from sentikit.explore.topics.words import Role

_REACH = (-2, -1, 1, 2, 3, 4)  # Where a describing word may stand, from the topic's own.
_WORDS_SHOWN, _SHORTLIST = 3, 150
_SHORTEST, _LONGEST = 20, 110  # Characters in a quote that reads well.
_LONGEST_QUOTE = 200
_LOOSE_STARTS = ("and ", "so ", "which ", "that ", "or ", "as ", "with ", "because ", "if ", "@")


def typical_words(clauses: Clauses, mentions: Mentions, leaning: Floats) -> list[str]:
    """Return the describing words near a topic that belong to one side.

    `leaning` is how far each of the topic's clauses leans to that side, from −1 to 1.
    """
    near = np.unique(np.clip(mentions.tokens[:, None] + _REACH, 0, len(clauses.word) - 1))
    near = near[
        (clauses.role[near] == Role.QUALITY) & np.isin(clauses.clause[near], mentions.clauses)
    ]
    for back in (1, 2, 3):
        near = near[clauses.role[near - back] != Role.NEGATOR]
    lean = leaning[np.searchsorted(mentions.clauses, clauses.clause[near])]
    ours, theirs = (
        Counter(clauses.word[near[side]].tolist()) for side in (lean > 0.2, lean < -0.2)
    )
    least = max(2, (leaning > 0).sum() / 100)
    typical = [w for w, n in ours.most_common() if n >= least and n > 3 * theirs[w]]
    return [clauses.words[word] for word in typical[:_WORDS_SHOWN]]


def choose_quotes(
    clauses: Clauses, mentions: Mentions, strength: Floats, words: list[str], count: int
) -> list[tuple[int, str]]:
    """Return up to `count` reviews and their clauses: clear, short, typical and unlike each other.

    `strength` is how well each of the topic's clauses makes the point; 0 rules it out.
    """
    own = mentions.clauses
    length = clauses.stops[own] - clauses.starts[own]
    merit = strength - 0.3 * (length < _SHORTEST) - np.maximum(length / _LONGEST - 1, 0)
    merit += 0.5 * np.isin(own, clauses.clause[_named(clauses, mentions)])
    for word in words:
        merit += 0.2 * np.isin(own, _holding(clauses, mentions, word))
    merit[strength <= 0] = -np.inf
    best = np.argsort(-merit, kind="stable")[: min(_SHORTLIST, np.count_nonzero(strength > 0))]

    texts = clauses.texts(own[best])
    merit = merit[best] - [0.4 * _reads_badly(text) for text in texts]
    reviews, bags = clauses.review[own[best]], [set(text.lower().split()) for text in texts]
    chosen: list[tuple[int, str]] = []
    while len(chosen) < count and np.isfinite(merit).any():
        top = int(merit.argmax())
        chosen.append((int(reviews[top]), _excerpt(texts[top], mentions.subject.name)))
        alike = np.array([len(bag & bags[top]) / len(bag | bags[top]) for bag in bags])
        merit -= alike + [0.25 * len(bag & bags[top] & set(words)) for bag in bags]
        merit[(alike > 0.8) | (reviews == reviews[top])] = -np.inf
    return chosen


def _named(clauses: Clauses, mentions: Mentions) -> Ints:
    """Return the mentions that use the topic's own name, as a noun."""
    phrase = mentions.subject.phrases[0]
    found = clauses.find(phrase)
    return found[clauses.role[found + len(phrase)] != Role.CONTENT]


def _holding(clauses: Clauses, mentions: Mentions, word: str) -> Ints:
    near = np.clip(mentions.tokens[:, None] + _REACH, 0, len(clauses.word) - 1).ravel()
    return clauses.clause[near[clauses.word[near] == clauses.words.index(word)]]


def _reads_badly(text: str) -> bool:
    unbalanced = text.count("(") != text.count(")") or text.count('"') % 2 == 1
    return unbalanced or text.lower().startswith(_LOOSE_STARTS) or " but " in text or "http" in text


def _excerpt(text: str, name: str) -> str:
    """Cut a long clause down to the whole words around `name`."""
    if len(text) <= _LONGEST_QUOTE:
        return text
    start = text.rfind(" ", 0, max(text.lower().find(name) - _LONGEST_QUOTE // 2, 0)) + 1
    return text[start : start + _LONGEST_QUOTE].rsplit(" ", 1)[0]
