"""Reduce reviews to their ideas: the words that carry meaning, with synonyms merged.

"Bag" and "luggage" are one idea, and so are "fell apart" and "falling apart". A negated word is an
idea of its own, so "doesn't work" and "stopped working" are one, and "works" is another.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from sentikit._support.types import Bools, Floats, Ints
from sentikit.insight.topics.clauses import Clauses
from sentikit.insight.topics.words import LISTS, Role, family_of, phrases, polarity_of, vectors_of

_SYNONYM, _MERGED = 0.6, 1500  # The least cosine, among so many of the commonest words.
_NEGATION_REACH = 5  # Tokens.
_STOPPING = "stop stops stopped quit quits fail fails failed refuse refuses refused"
_INTENDING = "be going want wanted plan planning decided considering thinking need"
_LEAVING_NOW = "uninstalling deleting cancelling canceling"
_PASSES_NEGATION = (
    "to of me us you it even ever get got getting give gave offer provide way option one"
)


@dataclass(frozen=True, eq=False)
class Ideas:
    """Each use of an idea, in the order of the text, and what each idea is like."""

    start: Ints  # The first token of each use, which may be a negator.
    at: Ints  # Its own word.
    end: Ints  # The token after it.
    idea: Ints  # Of each use. An odd number is the negation of the even one below it.
    role: Ints  # Of each idea.
    polarity: Ints
    vectors: Floats
    numbers: dict[str, int]  # The idea of each family, and of "not-" and each family.

    def listed(self, words: str) -> list[int]:
        """Return the ideas of those of some `words`, as words.toml writes them, that are used."""
        return _listed(words, self.numbers)


def find_ideas(clauses: Clauses, ignored: Bools) -> Ideas:
    """Return the ideas of `clauses`, without the `ignored` tokens."""
    names, role, family = list(clauses.families), clauses.role.copy(), clauses.family.copy()
    role[ignored & (role >= Role.GOOD)] = Role.VAGUE
    phrasal = _join_phrases(clauses, names, family, role)
    role[clauses.among(LISTS["attribute"]) & np.roll(role == Role.THING, 1)] = Role.VAGUE
    negator = _negators(clauses, role)
    role[_leaving(clauses)] = Role.VAGUE

    at = np.flatnonzero((role >= Role.GOOD) & (role != Role.VAGUE))
    used, own = np.unique(family[at], return_inverse=True)
    names = [names[each] for each in used.tolist()]
    counts = np.bincount(own * len(Role) + role[at], minlength=len(names) * len(Role))
    roles = counts.reshape(-1, len(Role)).argmax(axis=1)
    vectors = vectors_of(names)
    of_words = np.array(list(map(polarity_of, clauses.words)))
    polarity = np.sign(np.bincount(own, of_words[clauses.word[at]], len(names))).astype(int)
    polarity[(roles == Role.BAD) | (roles == Role.FAULT)], polarity[roles == Role.GOOD] = -1, 1

    negated = negator[at] >= 0
    idea = 2 * own + negated
    numbers = {name: 2 * place for place, name in enumerate(names)}
    numbers |= {f"not-{name}": number + 1 for name, number in numbers.items()}
    leader = _leaders(numbers, np.bincount(idea, minlength=len(numbers)), roles, vectors)
    numbers = dict(zip(numbers, leader[list(numbers.values())].tolist(), strict=True))
    start, end = np.where(negated, negator[at], at), at + 1 + phrasal[at]
    signs = np.outer(polarity, [1, -1]).ravel()
    roles, vectors = roles.repeat(2), vectors.repeat(2, axis=0)
    return Ideas(start, at, end, leader[idea], roles, signs, vectors, numbers)


def _join_phrases(clauses: Clauses, names: list[str], family: Ints, role: Ints) -> Bools:
    """Give phrases such as "hang up" a family and a role in place; say which tokens start one."""
    starts = np.roll(clauses.among(LISTS["particle"]), -1)
    starts &= np.isin(role, (Role.LIGHT, Role.ACTION))
    role[starts] = Role.ACTION
    for phrase, listed in phrases().items():
        at = clauses.find(phrase.split("-"))
        starts[at], role[at] = True, listed
    at, size = np.flatnonzero(starts), len(names)
    pairs, own = np.unique(family[at] * np.int64(size) + family[at + 1], return_inverse=True)
    names += [f"{names[pair // size]}-{names[pair % size]}" for pair in pairs.tolist()]
    family[at], role[at + 1] = size + own, Role.FUNCTION
    return np.asarray(starts)


def _leaving(clauses: Clauses) -> Bools:
    """Find what writers mean to do: "I will cancel" or "Uninstalling", but not "they cancelled"."""
    passes = np.isin(clauses.role, (Role.AUXILIARY, Role.FUNCTION)) | clauses.among(_INTENDING)
    writer = clauses.among("i we i'm im i've i'll we're we've we'll")
    before = _previous(passes & ~writer & ~clauses.among("they it you"))
    opening = (clauses.role[before] == Role.MARK) & clauses.among(_LEAVING_NOW)
    return np.asarray(opening | (clauses.forms_of(LISTS["leaving"].split()) & writer[before]))


def _previous(passed: Bools) -> Ints:
    """Return for each token the position of the last one before it that is not `passed`."""
    places = np.arange(len(passed), dtype=np.int32)
    return np.roll(np.maximum.accumulate(np.where(passed, 0, places)), 1)


def _negators(clauses: Clauses, role: Ints) -> Ints:
    """Return the position of the word that negates each token, or −1. Correct `role` in place."""
    gerund = np.array([word.endswith("ing") or word == "to" for word in clauses.words])
    role[clauses.among(_STOPPING) & np.roll(gerund[clauses.word], -1)] = Role.NEGATOR
    role[clauses.among("longer") & np.roll(clauses.among("no any"), 1)] = Role.DEGREE
    passes = np.isin(role, (Role.DETERMINER, Role.COPULA, Role.AUXILIARY, Role.DEGREE))
    before = _previous(passes | clauses.among(_PASSES_NEGATION))
    negated = (role[before] == Role.NEGATOR) & (np.arange(len(role)) - before <= _NEGATION_REACH)
    return np.where(negated, before, -1)


def _leaders(ideas: dict[str, int], counts: Ints, roles: Ints, vectors: Floats) -> Ints:
    """Return for each idea the commonest one of the same meaning, which may be itself."""
    good, bad = (2 * np.flatnonzero(roles == role) for role in (Role.GOOD, Role.BAD))
    groups = [good.tolist(), bad.tolist(), *(_listed(each, ideas) for each in LISTS["synonyms"])]
    free = np.isin(roles, (Role.THING, Role.FAULT))
    free[[idea // 2 for group in groups for idea in group]] = False
    groups += _near(np.flatnonzero(free), counts[::2], roles, vectors)

    leader = np.arange(len(counts))
    for group in map(np.array, filter(None, groups)):
        leader[group] = group[counts[group].argmax()]
    merged = leader[1::2] != np.arange(1, len(leader), 2)  # As "not clean" is, with "dirty".
    leader[1::2] = np.where(merged, leader[1::2], leader[leader[::2] ^ 1])
    for name, idea in ideas.items():  # "Not flattering" is "unflattering".
        if name.startswith("un") and roles[idea // 2] == Role.QUALITY:
            leader[_listed(f"not-{name[2:]}", ideas)] = leader[idea]
    leader[good + 1] = leader[bad[0]] if len(bad) else leader[good + 1]
    return leader


def _listed(words: str, ideas: dict[str, int]) -> list[int]:
    spelt = ("-".join(map(family_of, word.split("-"))) for word in words.split())
    return [ideas[name] for name in spelt if name in ideas]


def _near(words: Ints, counts: Ints, roles: Ints, vectors: Floats) -> list[list[int]]:
    """Group each of the commonest `words` with the nearest commoner one that leads a group."""
    words = words[np.argsort(-counts[words], kind="stable")[:_MERGED]]
    cosines = vectors[words] @ vectors[words].T * (roles[words] == roles[words, None])
    leads, groups = np.zeros(len(words), np.bool_), defaultdict(list)
    for place, word in enumerate(words.tolist()):
        near = cosines[place] * leads
        leads[place] = near.max() < _SYNONYM
        groups[place if leads[place] else near.argmax()].append(2 * word)
    return [group for group in groups.values() if len(group) > 1]
