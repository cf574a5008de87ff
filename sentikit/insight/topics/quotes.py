"""Show what people say of a topic: the words that they use most, and quotes that use them."""

import re
from collections import Counter

import numpy as np

from sentikit._support.types import Floats, Ints
from sentikit.insight.topics.clauses import Clauses, distinct
from sentikit.insight.topics.judging import Mentions
from sentikit.insight.topics.words import DESCRIBING, Role

_WORDS_SHOWN, _SHORTLIST = 3, 150
_SHORTEST, _LONGEST = 36, 100  # Characters in a quote that reads well.
_LONGEST_QUOTE = 200
_CONJUNCTION = re.compile(r"^(?:(?:and|but|yet|also|however|though|although|plus)\b[ ,]*)+", re.I)
_ROUGH = re.compile(r"^(so|which|that|or|as|with|because|if|while|except)\b|[@#*()\n]|http| but ")


def typical_words(clauses: Clauses, mentions: Mentions, leaning: Floats) -> list[str]:
    """Return the words that describe a topic on one side, and seldom on the other.

    `leaning` is how far each of the topic's clauses leans to that side, from −1 to 1.
    """
    found = _describing(clauses, mentions)
    found = found[clauses.role[found] == Role.QUALITY]
    lean = leaning[np.searchsorted(mentions.clauses, clauses.clause[found])]
    ours, theirs = (Counter(clauses.word[found[side]].tolist()) for side in (lean > 0, lean < 0))
    least = max(2, (leaning > 0).sum() / 100)
    typical = [w for w, count in ours.most_common() if count >= least and count > 3 * theirs[w]]
    return [clauses.words[word] for word in typical[:_WORDS_SHOWN]]


def choose_quotes(
    clauses: Clauses, mentions: Mentions, strength: Floats, words: list[str], count: int
) -> list[tuple[int, str]]:
    """Return up to `count` reviews and their clauses: clear, short, typical and unlike each other.

    `strength` is how well each of the topic's clauses makes the point; 0 rules it out.
    """
    own, phrase = mentions.clauses, mentions.subject.phrases[0]
    length = clauses.stops[own] - clauses.starts[own]
    named, described = clauses.find(phrase), _describing(clauses, mentions)
    subject = named[clauses.role[named + len(phrase)] == Role.COPULA]
    typical = described[np.isin(clauses.word[described], list(map(clauses.words.index, words)))]
    merit = strength + 0.4 * clauses.whole[own]
    merit -= np.maximum(1 - length / _SHORTEST, 0) + np.maximum(length / _LONGEST - 1, 0)
    for tokens, worth in ((named, 1.0), (subject, 0.2), (described, 0.1), (typical, 0.2)):
        merit += worth * np.isin(own, clauses.clause[tokens])
    usable = np.flatnonzero(strength > 0)
    best = usable[np.argsort(-merit[usable], kind="stable")[:_SHORTLIST]]

    texts = [_CONJUNCTION.sub("", text) or text for text in clauses.texts(own[best])]
    merit = merit[best] - [0.4 * bool(_ROUGH.search(text.lower())) for text in texts]
    reviews, bags = clauses.review[own[best]], [set(text.lower().split()) for text in texts]
    chosen: list[tuple[int, str]] = []
    while len(chosen) < count and np.isfinite(merit).any():
        top = int(merit.argmax())
        chosen.append((int(reviews[top]), _excerpt(texts[top], mentions.subject.name)))
        alike = np.array([len(bag & bags[top]) / len(bag | bags[top]) for bag in bags])
        merit -= alike / 2 + [0.3 * len(bag & bags[top] & set(words)) for bag in bags]
        merit[(alike > 0.8) | (reviews == reviews[top])] = -np.inf
    return chosen


def _describing(clauses: Clauses, mentions: Mentions) -> Ints:
    """Return the adjectives in "slow service" and "service was very slow and rude"."""
    role, found = clauses.role, [mentions.starts - 1]
    at = mentions.ends[np.isin(role[mentions.ends], (Role.COPULA, Role.VERB))]
    clause = clauses.clause[at]
    for _ in range(6):
        at = np.minimum(at + 1, len(role) - 1)
        going = (clauses.clause[at] == clause) & (role[at] != Role.NEGATOR) & (role[at] < Role.VERB)
        at, clause = at[going], clause[going]
        found.append(at)
    near = distinct(np.concatenate(found))
    negated = (role[near - 1] == Role.NEGATOR) | (role[near - 2] == Role.NEGATOR)
    return np.asarray(near[np.isin(role[near], DESCRIBING) & ~negated])


def _excerpt(text: str, name: str) -> str:
    """Cut a long clause down to the whole words around `name`."""
    if len(text) <= _LONGEST_QUOTE:
        return text
    start = text.rfind(" ", 0, max(text.lower().find(name) - _LONGEST_QUOTE // 2, 0)) + 1
    return text[start : start + _LONGEST_QUOTE].rsplit(" ", 1)[0]
