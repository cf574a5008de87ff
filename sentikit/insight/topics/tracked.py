"""The topics that a user asks to track: read them, and find them by their meaning."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Ints
from sentikit.errors import InputError, quoted, some
from sentikit.insight.topics.clauses import Clauses, distinct, tokens_of
from sentikit.insight.topics.words import Role, family_of, role_of, vectors_of

Topics = Mapping[str, str | Sequence[str]] | Sequence[str]

_NEAR = 0.5  # The least cosine. It was chosen on the training parts of ROAST and MAMS.
_NEAR_TYPED = 0.45  # The least to a typed word, so that "fabric" does not drift to "dress".


@dataclass(frozen=True, eq=False)
class Tracked:
    """A user's topic, the words that it took, and the clauses that have them."""

    name: str
    terms: list[str]
    clauses: Ints


def read_topics(topics: Topics) -> dict[str, list[str]]:
    """Read a mapping, or items such as "NAME=WORD,WORD". A name alone is its own word."""
    if isinstance(topics, Mapping):
        given = list(topics.items())
    else:
        items = [topics] if isinstance(topics, str) else topics
        given = [(item.partition("=")[0], item.split("=", 1)[-1]) for item in items]
    tracked: dict[str, list[str]] = {}
    for name, listed in given:
        words = listed.split(",") if isinstance(listed, str) else listed
        words = [word.strip() for word in words if word.strip()]
        if not (words and name.strip()) or (":" in name and listed == name):
            raise InputError(
                f"The topic {quoted(name)} needs a name and some words, joined by =.",
                fix='Write it as in --topic "delivery=courier,parcel,next day".',
            )
        if pattern := next((word for word in words if "*" in word or "|" in word), None):
            raise InputError(
                f"The topic {quoted(name)} has {quoted(pattern)}, but only whole words match.",
                fix='Give plain words: --topic "post=ship,courier" also finds "shipping".',
            )
        tracked.setdefault(name.strip(), []).extend(words)
    return tracked


def find_tracked(
    clauses: Clauses,
    topics: Mapping[str, Sequence[str]],
    ignored: Collection[str],
    by_meaning: bool,
) -> list[Tracked]:
    """Find the words that the user typed, and `by_meaning` also those that are close to them."""
    found, absent = [], []
    for name, typed in topics.items():
        exact = [_find_typed(clauses, term) for term in typed]
        absent += [term for term, at in zip(typed, exact, strict=True) if not len(at)]
        near = _find_near(clauses, typed, ignored) if by_meaning else np.empty(0, np.int64)
        near = near[~np.isin(clauses.family[near], clauses.family[np.concatenate(exact)])]
        spelt: dict[str, str] = {}  # The commonest form of each family.
        for word, _ in Counter(clauses.spelt(near)).most_common():
            spelt.setdefault(family_of(word), word)
        own = distinct(clauses.clause[np.concatenate([near, *exact])])
        found.append(Tracked(name, [*typed, *spelt.values()], own))
    if absent:
        tell([f"No review mentions {some(absent)}."])
    return found


def _find_typed(clauses: Clauses, typed: str) -> Ints:
    """Return where a word or phrase starts, in any of its forms."""
    words, tokens = tokens_of([typed])
    phrase = [words[word] for word in tokens[:-1]]
    return clauses.find(phrase) if phrase else np.empty(0, np.int64)


def _find_near(clauses: Clauses, typed: Sequence[str], ignored: Collection[str]) -> Ints:
    """Return the tokens that are close in meaning to the single words of `typed`.

    The nearest words of these reviews are found first. Their mean, which leans to the commonest,
    then stands for the topic: that keeps a word to the sense which these writers use.
    """
    usable = (clauses.role >= Role.QUALITY) & ~clauses.forms_of(ignored)
    if all(role_of(word.lower()) != Role.VAGUE for word in typed):
        usable &= clauses.role != Role.VAGUE  # "I bought it" says nothing of the price.
    counts = np.bincount(clauses.family[usable], minlength=len(clauses.families))
    vectors = vectors_of(list(clauses.families)) * (counts > 0)[:, None]
    cosines = (vectors @ vectors_of([family_of(word.lower()) for word in typed]).T).max(axis=1)
    centre = (np.sqrt(counts) * (cosines >= _NEAR)) @ vectors
    near = (vectors @ centre > _NEAR * np.linalg.norm(centre)) & (cosines >= _NEAR_TYPED)
    return np.flatnonzero(near[clauses.family] & usable)
