"""Reduce reviews to their ideas: the words that carry meaning, with synonyms merged.

"Bag" and "luggage" are one idea, and so are "fell apart" and "falling apart". A negated word is an
idea of its own, so "doesn't work" and "stopped working" are one, and "works" is another.
Brands, products and the thing under review are no ideas.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sentikit._support.types import Bools, Floats, Ints
from sentikit.data.names import words
from sentikit.data.table import RawTable
from sentikit.insight.topics.clauses import Clauses
from sentikit.insight.topics.words import (
    LISTS,
    Role,
    family_of,
    phrases,
    polarity_of,
    role_of,
    vectors_of,
)

_TEXTS_READ = 4000
_BRAND_COLUMNS = {"brand", "company", "airline", "app", "shop", "store", "restaurant", "hotel"}
_MOST_VALUES = 200
_HANDLE = re.compile(r"@(\w+)")
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]+\b")
_COMMON_NOUNS = {"wifi", "bluetooth", "internet"}  # Though often written with a capital.
_AFTER_THIS = 0.15  # The thing under review follows "this" in at least this share of its uses,
_WIDESPREAD = 0.015  # or a quarter of that, if it does so in this share of the reviews.
_PART_OF_NAME = 0.3  # A noun that so often comes before it is part of its name.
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

    def listed(self, entries: str) -> list[int]:
        """Return the ideas of some `entries` of words.toml, leaving out any that no review uses."""
        return _listed(entries, self.numbers)


def find_ideas(clauses: Clauses, ignored: Collection[str]) -> Ideas:
    """Return the ideas of `clauses`, without `ignored` words or the thing under review."""
    names, role, family = list(clauses.families), clauses.role.copy(), clauses.family.copy()
    role[_under_review(clauses, ignored) & (role >= Role.GOOD)] = Role.VAGUE
    phrasal = _join_phrases(clauses, names, family, role)
    role[clauses.among(LISTS["attribute"]) & np.roll(role == Role.THING, 1)] = Role.VAGUE
    negator = _negators(clauses, role)
    role[_leaving(clauses)] = Role.VAGUE

    at = np.flatnonzero((role >= Role.GOOD) & (role != Role.VAGUE))
    used, own = np.unique(family[at], return_inverse=True)
    names = [names[each] for each in used.tolist()]
    counts = np.bincount(own * len(Role) + role[at], minlength=len(names) * len(Role))
    roles = counts.reshape(-1, len(Role)).argmax(axis=1)
    of_words = np.array(list(map(polarity_of, clauses.words)))
    polarity = np.sign(np.bincount(own, of_words[clauses.word[at]], len(names))).astype(int)
    polarity[(roles == Role.BAD) | (roles == Role.FAULT)], polarity[roles == Role.GOOD] = -1, 1

    negated = negator[at] >= 0
    idea = 2 * own + negated
    numbers = {name: 2 * place for place, name in enumerate(names)}
    numbers |= {f"not-{name}": number + 1 for name, number in numbers.items()}
    leader = _leaders(numbers, np.bincount(idea, minlength=len(numbers)), roles)
    numbers = dict(zip(numbers, leader[list(numbers.values())].tolist(), strict=True))
    start, end = np.where(negated, negator[at], at), at + 1 + phrasal[at]
    signs = np.outer(polarity, [1, -1]).ravel()
    vectors = vectors_of(names).repeat(2, axis=0)
    return Ideas(start, at, end, leader[idea], roles.repeat(2), signs, vectors, numbers)


def names_in_texts(texts: Sequence[str]) -> set[str]:
    """Return the words that mostly have a capital inside a sentence, and the handles."""
    sample = "\n".join(text[:2000] for text in texts[:: 1 + len(texts) // _TEXTS_READ])
    spellings = Counter[tuple[str, bool]]()
    for word, count in Counter(_MID_SENTENCE.findall(sample)).items():
        spellings[family_of(word.lower()), word[0].isupper()] += count
    handles = Counter(_HANDLE.findall(sample.lower()))
    starts = tuple(handle for handle, _ in handles.most_common(20))
    names = set()
    for (word, capital), count in spellings.items():
        in_handle = any(handle.startswith(word) for handle in starts)
        if capital and count > spellings[word, False] * (0.25 if in_handle else 1.5):
            names.add(word)
    addressed = {handle for handle, count in handles.items() if count > 2}
    problems = {name for name in names if role_of(name) in (Role.FAULT, Role.QUALITY)}
    return (names - problems | addressed) - _COMMON_NOUNS


def names_in_columns(table: RawTable) -> Iterator[str]:
    """Yield the first word of each brand in the table, and the last of each product."""
    for header, cells in zip(table.header, table.cells, strict=True):
        title = [word for word in words(header) if word != "name"]
        brand = len(title) == 1 and title[0] in _BRAND_COLUMNS
        if brand or title in (["product"], ["item"]):
            for value, _ in Counter(cells).most_common(_MOST_VALUES):
                yield from words(value)[:1] if brand else words(value)[-1:]


def _under_review(clauses: Clauses, names: Collection[str]) -> Bools:
    """Find `names`, nouns that often follow "this", and the "pet" of "this pet insurance"."""
    uses, nouns = np.bincount(clauses.family), clauses.role == Role.THING
    after_this = np.roll(clauses.among("this these"), 1) & ~clauses.forms_of(LISTS["part"].split())
    pointed_at = np.bincount(clauses.family[nouns & after_this], minlength=len(uses))
    widespread = pointed_at >= _WIDESPREAD * clauses.review[-1]
    least = np.maximum(np.where(widespread, _AFTER_THIS / 4, _AFTER_THIS) * uses, 3)
    ignored = clauses.forms_of(names) | (pointed_at >= least)[clauses.family]
    before = np.bincount(clauses.family[nouns & np.roll(ignored, -1)], minlength=len(uses))
    return np.asarray(ignored | (before >= np.maximum(_PART_OF_NAME * uses, 10))[clauses.family])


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


def _leaders(ideas: dict[str, int], counts: Ints, roles: Ints) -> Ints:
    """Return for each idea the commonest one of the same meaning, which may be itself."""
    good, bad = (2 * np.flatnonzero(roles == role) for role in (Role.GOOD, Role.BAD))
    groups = [good.tolist(), bad.tolist(), *(_listed(each, ideas) for each in LISTS["synonyms"])]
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


def _listed(entries: str, ideas: dict[str, int]) -> list[int]:
    spelt = ("-".join(map(family_of, word.split("-"))) for word in entries.split())
    return [ideas[name] for name in spelt if name in ideas]
