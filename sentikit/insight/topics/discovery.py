"""Find the things that reviews talk about, with no parser.

A word is taken for a noun if it often stands where nouns do:

    before a verb, as its subject                   "delivery was", "zip broke"      (1)
    last in a phrase that "the" or the like opens   "the fabric.", "rude staff"      (2)

A noun that mostly comes in one phrase takes the phrase's name, so that "battery" and "battery life"
are one topic. A noun that often follows "this" is the thing under review, and no topic.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from sentikit._support.types import Bools, Floats, Ints
from sentikit.insight.topics.clauses import Clauses
from sentikit.insight.topics.words import ATTRIBUTES, DESCRIBING, PARTS, Role, stem_of

Phrase = tuple[int, ...]  # Stems.

_CANDIDATES = 80
# Shares of a word's occurrences.
_AS_NOUN, _AS_VERDICT, _AFTER_THIS = 0.25, 0.3, 0.15
_IN_PHRASE, _PHRASE_AS_NOUN = 0.45, 0.15
_HYPHENATED = {"checkin": "check-in", "signin": "sign-in", "signup": "sign-up"}


@dataclass(frozen=True)
class Subject:
    """A topic before it is judged. Any of its `phrases` is a mention; the first gives its name."""

    name: str
    terms: tuple[str, ...]  # The phrases, spelt out.
    phrases: tuple[Phrase, ...]


@dataclass(frozen=True, eq=False)
class _Places:
    """Each token that may be part of a topic, and its place in its sentence."""

    at: Ints
    stem: Ints
    subject: Bools  # (1)
    opened: Bools  # (2)
    closed: Bools  # (2)
    described: Bools  # After an adjective.
    verdict: Bools  # As in "very cheap" and "is a disgrace", which are opinions, not topics.

    @classmethod
    def of(cls, clauses: Clauses) -> "_Places":
        at = np.flatnonzero(clauses.role >= Role.FAULT)
        at = at[clauses.role[at] != Role.VERB]
        before, after = clauses.role[at - 1], clauses.role[at + 1]
        described = np.isin(before, DESCRIBING)
        opened = described | (before == Role.DETERMINER)
        acts = np.isin(after, (Role.VERB, Role.AUXILIARY, Role.FAULT, Role.ADJECTIVE))
        subject = (after == Role.COPULA) | (acts & (opened | (clauses.word[at - 1] == 0)))
        third_person = np.array([word.endswith("s") for word in clauses.words])
        closed = (after < Role.OPINION) | third_person[clauses.word[at + 1]]
        article = np.array([word in ("a", "an") for word in clauses.words])[clauses.word[at - 1]]
        verdict = (before == Role.DEGREE) | (
            article & closed & (clauses.role[at - 2] == Role.COPULA)
        )
        return cls(at, clauses.stem[at], subject, opened, closed, described, verdict)


def discover(clauses: Clauses, least: int, ignored: Collection[str]) -> list[Subject]:
    """Return the commonest subjects that occur `least` times or more, without `ignored` words."""
    places, size = _Places.of(clauses), len(clauses.stems)
    role = clauses.role[places.at]
    usable = ~np.isin(places.stem, [*_stems(clauses, ignored), *_under_review(clauses, places)])

    def count(which: Bools) -> Floats:
        return np.bincount(places.stem[which & usable], minlength=size).astype(float)

    total = count(usable)
    as_noun = count(places.subject | (places.opened & places.closed) | (role == Role.FAULT))
    is_noun = (as_noun >= _AS_NOUN * total) & (count(places.verdict) <= _AS_VERDICT * total)
    is_noun |= count(role == Role.FAULT) > 0
    is_noun &= count(role != Role.VAGUE) >= least
    is_noun &= 2 * total > np.bincount(clauses.stem)  # Not "highs", which is mostly "high".

    phrases = _phrases(clauses, places, usable, least)
    groups = _merge(clauses, total, is_noun, phrases)
    commonest = sorted(groups, key=lambda name: -min(total[list(name)]))[:_CANDIDATES]
    spelt = ([_spelt(clauses, phrase) for phrase in groups[name]] for name in commonest)
    return [
        Subject(terms[0], tuple(terms), tuple(groups[name]))
        for name, terms in zip(commonest, spelt, strict=True)
    ]


def _stems(clauses: Clauses, words: Collection[str]) -> list[int]:
    return [clauses.stems.get(stem_of(word), -1) for word in words]


def _under_review(clauses: Clauses, places: _Places) -> set[int]:
    """Return the stems that often follow "this" or "these"."""
    pointer = np.array([word in ("this", "these") for word in clauses.words])
    pointed = np.bincount(places.stem, pointer[clauses.word[places.at - 1]])
    often = pointed >= np.maximum(_AFTER_THIS * np.bincount(places.stem), 3)
    return set(np.flatnonzero(often).tolist()) - set(_stems(clauses, PARTS))


def _phrases(clauses: Clauses, places: _Places, usable: Bools, least: int) -> dict[Phrase, int]:
    """Count the pairs of words that stand as one noun, commonest first."""
    first = np.flatnonzero((np.diff(places.at) == 1) & usable[:-1] & usable[1:])
    specific = clauses.role[places.at] != Role.VAGUE
    attribute = np.isin(places.stem, _stems(clauses, ATTRIBUTES))
    first = first[specific[first + 1] | (specific[first] & attribute[first + 1])]
    gerund = np.array([word.endswith("ing") for word in clauses.words])[clauses.word[places.at]]
    fault = clauses.role[places.at] == Role.FAULT  # It stands alone, but for "noise cancelling".
    first = first[~fault[first] & (gerund | ~fault)[first + 1]]
    second, size = first + 1, len(clauses.stems)
    keys = places.stem[first].astype(np.int64) * size + places.stem[second]
    pairs, which, counts = np.unique(keys, return_inverse=True, return_counts=True)
    # "The battery drains" is no phrase: it is neither a subject nor described.
    as_noun = places.subject[second] | (places.described[first] & places.closed[second])
    kept = (counts >= least) & (np.bincount(which, as_noun, len(pairs)) >= _PHRASE_AS_NOUN * counts)
    order = np.argsort(-counts[kept], kind="stable")
    found = zip(pairs[kept][order].tolist(), counts[kept][order].tolist(), strict=True)
    return {divmod(key, size): count for key, count in found}


def _merge(
    clauses: Clauses, total: Floats, is_noun: Bools, phrases: dict[Phrase, int]
) -> dict[Phrase, list[Phrase]]:
    """Return each topic's name, with all that counts as a mention."""
    attributes = _stems(clauses, ATTRIBUTES)
    alone = total.copy()
    for phrase, count in phrases.items():
        alone[phrase[1]] -= count
    nouns = set(np.flatnonzero(is_noun).tolist())
    nouns -= {stem for stem in attributes if alone[stem] < (1 - _IN_PHRASE) * total[stem]}
    groups: dict[Phrase, list[Phrase]] = {}
    taken: set[int] = set()
    for phrase, count in phrases.items():
        inside = {stem for stem in phrase if count >= _IN_PHRASE * total[stem]} - set(attributes)
        if inside and taken.isdisjoint(phrase) and nouns.intersection(phrase) <= inside:
            parts = [(stem,) for stem in phrase if stem in nouns and total[stem] > count]
            groups[phrase] = [phrase, *parts]
            taken |= set(phrase) - set(attributes)
        elif phrase[1] in attributes:
            nouns |= inside  # "Sound quality" is "sound" where "quality" is a topic too.
        else:
            taken |= inside  # "Wine list" is part of "wine".
    return groups | {(stem,): [(stem,)] for stem in sorted(nouns - taken)}


def _spelt(clauses: Clauses, phrase: Phrase) -> str:
    """Spell `phrase` as most of its writers did."""
    found = clauses.find(phrase)
    commonest = (np.bincount(clauses.word[found + n]).argmax() for n in range(len(phrase)))
    words = (clauses.words[word].removesuffix("'s") for word in commonest)
    return " ".join(_HYPHENATED.get(word, word) for word in words)
