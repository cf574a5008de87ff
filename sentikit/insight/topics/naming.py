"""Describe a topic in its writers' words: its name, what they call it, and quotes."""

import re
from collections import Counter

import numpy as np

from sentikit._support.types import Floats, Ints
from sentikit.insight.topics.chooser import Chooser, Found
from sentikit.insight.topics.clauses import Clauses, distinct
from sentikit.insight.topics.ideas import Ideas
from sentikit.insight.topics.words import LISTS, Role, family_of, is_known, role_of

_READ, _TERMS = 400, 8  # The most matches of a pattern to read, and the most terms to list.
# The share of the matches that must have a word for it to join the name:
_USUAL = 0.4  # "customer" before "service".
_STRESSED = 0.08  # One of these before a lone word: "too small", "keeps crashing".
_STRESSING = {-1: "too keeps long many", 0: "more", 1: ""}
_SECOND = 0.4  # A synonym joins a name if it is this common beside it: "crashes and bugs".
_GIVING = ("get", "give", "offer", "provide", "have", "do")
_UNABLE = {"unable", "impossible", "able", "let", "allow", "way", "option"}
# "Won't load" reads better than "not load", and "don't pay" reads as an order.
_CLIPPED = re.compile(r"not \w+(?<!ed)(?<!ing)\b|don't ")
_NOUNS = (Role.THING, Role.VAGUE)
_LINKS = {"too", "to", "in", "on", "for", "of", "with", "after"}
_SHORT_FORMS = {
    "cant": "can't", "cannot": "can't", "wont": "won't", "dont": "don't", "doesnt": "doesn't",
    "didnt": "didn't", "isnt": "not", "wasnt": "not",
}  # fmt: skip
_WORDS_SHOWN, _QUOTES, _SHORTLIST = 3, 3, 150
_SHORTEST, _LONGEST = 36, 110  # Characters in a quote that reads well.
_LONGEST_QUOTE = 200
_CONJUNCTION = re.compile(r"^(?:(?:and|but|yet|also|however|though|although|plus)\b[ ,]*)+", re.I)
_ROUGH = re.compile(r"^(so|which|that|or|as|with|because|if|while|except)\b|[@#*()\n]|http| but ")


def name_of(chooser: Chooser, found: Found, weight: Floats, side: int) -> tuple[str, list[str]]:
    """Return a topic's name, and the commonest ways of writing it in clauses of some `weight`."""
    clauses, ideas, terms = chooser.clauses, chooser.ideas, Counter[str]()
    for pattern in found.patterns[_TERMS::-1]:  # The one that gives the name comes last.
        matches = chooser.patterns.matches(pattern)
        matches = matches[weight[clauses.clause[ideas.at[matches[:, 0]]]] > 0]
        step = 1 + len(matches) // _READ
        matches = matches[::step]
        spelt = [_spelt(clauses, ideas, a, b) for a, b in matches.tolist()]
        terms.update(spelt * step)
    ranked = sorted(Counter(spelt).items(), key=lambda each: -each[1] / _clumsiness(each[0]))
    name, roles = ranked[0][0], chooser.patterns.roles[pattern]
    starts = ideas.start[matches[np.array(spelt) == name, 0]]
    whole = _with_whole_nouns(clauses, ideas.at[matches].ravel(), name)
    if side < 0 and (given := _listed_name(name) or _as_gerund(clauses, starts, whole, roles)):
        name = given
    elif " " in whole:
        name = whole
    elif stress := _stress(clauses, starts - 1, _STRESSING[side]):
        name = f"{stress} {name}"
    elif side < 0:
        name = _lone_complaint(ranked, roles[0])
    return name, [term for term, _ in terms.most_common(_TERMS)]


def typical_words(clauses: Clauses, own: Ints) -> list[str]:
    """Return the describing words, such as "slow", that the clauses `own` use most."""
    found = np.flatnonzero(clauses.role == Role.QUALITY)
    negated = (clauses.role[found - 1] == Role.NEGATOR) | (clauses.role[found - 2] == Role.NEGATOR)
    found = found[np.isin(clauses.clause[found], own) & ~negated]
    counts = Counter(clauses.word[found].tolist()).most_common(_WORDS_SHOWN)
    return [clauses.words[word] for word, count in counts if count >= max(2, len(own) / 20)]


def choose_quotes(clauses: Clauses, own: Ints, merit: Floats, term: str) -> list[tuple[int, str]]:
    """Return a few reviews and their clauses: clear, short, whole and unlike each other.

    `merit` is how well each of the clauses `own` makes the point. A long one is cut near `term`.
    """
    length = clauses.stops[own] - clauses.starts[own]
    merit = merit + 0.4 * clauses.whole[own]
    merit -= np.maximum(1 - length / _SHORTEST, 0) + np.maximum(length / _LONGEST - 1, 0)
    best = np.argsort(-merit, kind="stable")[:_SHORTLIST]

    texts = [_CONJUNCTION.sub("", text) or text for text in clauses.texts(own[best])]
    merit = merit[best] - [0.4 * bool(_ROUGH.search(text.lower())) for text in texts]
    merit += [0.3 * (term in text.lower()) for text in texts]
    reviews, bags = clauses.review[own[best]], [set(text.lower().split()) for text in texts]
    chosen: list[tuple[int, str]] = []
    while len(chosen) < _QUOTES and np.isfinite(merit).any():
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


def _clumsiness(name: str) -> int:
    compares = any(word.endswith("er") and family_of(word) != word for word in name.split())
    return len(name.split()) + 2 * compares + 2 * bool(_CLIPPED.match(name))


def _with_whole_nouns(clauses: Clauses, at: Ints, name: str) -> str:
    """Add the words that usually stand beside the nouns `at`, as in "poor customer service"."""
    nouns, words = distinct(at[clauses.role[at] == Role.THING]), name.split()
    for word in name.split():
        own = nouns[clauses.family[nouns] == clauses.families.get(family_of(word), -1)]
        for step in (-1, 1) if len(own) else ():
            ((beside, count),) = Counter(clauses.spelt(own + step)).most_common(1)
            new = family_of(beside) not in map(family_of, [*words, *_GIVING])
            if count >= max(_USUAL * len(own), 3) and role_of(beside) in _NOUNS and new:
                words.insert(words.index(word) + (step > 0), beside)
    return " ".join(words)


def _listed_name(name: str) -> str | None:
    return {family_of(word): text for word, text in LISTS["names"].items()}.get(family_of(name))


def _as_gerund(clauses: Clauses, starts: Ints, name: str, roles: Ints) -> str | None:
    """Name a verb that often follows "to" as something attempted: "deleting account"."""
    verb, _, rest = name.partition(" ")
    after_to = clauses.spelt(starts - 1).count("to")
    if after_to < max(_USUAL * len(starts), 3) or Role.NEGATOR in roles or Role.QUALITY in roles:
        return None
    gerunds = [w for w in clauses.words if w.endswith("ing") and family_of(w) == family_of(verb)]
    return f"{gerunds[-1]} {rest or 'problems'}" if gerunds else None


def _lone_complaint(spellings: list[tuple[str, int]], role: Role) -> str:
    """Name a complaint of one word, given its spellings and their counts."""
    name, count = spellings[0]
    if role in (Role.THING, Role.ACTION):
        return f"being {name}" if name.endswith("ed") else f"{name} problems"
    plurals = {family_of(t): t for t, n in spellings if t.endswith("s") and n >= _SECOND * count}
    return " and ".join(list(plurals.values())[:2]) if role == Role.FAULT and plurals else name


def _spelt(clauses: Clauses, ideas: Ideas, a: int, b: int) -> str:
    """Write a match of two uses: "the fabric is very thin" as "thin fabric"."""
    first, second = _use(clauses, ideas, a), _use(clauses, ideas, b)
    if a == b:
        return first
    between = clauses.spelt(slice(ideas.end[a], ideas.start[b]))
    roles = clauses.role[ideas.at[[a, b]]]
    describes = roles[1] in (Role.QUALITY, Role.GOOD, Role.BAD) and " " not in second
    describes &= family_of(second) not in map(family_of, ("issue", "problem"))
    describes &= not second.endswith("ly") or second == family_of(second)  # Not "quickly".
    if roles[0] == Role.THING and describes and between and _LINKS.isdisjoint(between):
        noun = between[-1] == "a" and roles[1] == Role.BAD  # "The service is a joke".
        return f"{'bad' if noun else second} {first}"
    kept = [w for w in between if w in _LINKS or (role_of(w) >= Role.VAGUE and is_known(w))]
    return " ".join([first, *kept, second])


def _use(clauses: Clauses, ideas: Ideas, use: int) -> str:
    """Write one idea with its negator: "ca n't even log in" as "can't log in"."""
    start, at = ideas.start[use], ideas.at[use]
    words = clauses.spelt(slice(at, ideas.end[use]))
    if start < at:
        verb, negator, link = clauses.spelt(start + np.array([-1, 0, 1]))
        if _UNABLE.intersection(clauses.spelt(slice(start, at))) and clauses.role[at] != Role.THING:
            negator = "can't"
        elif link in _GIVING and clauses.role[at] == Role.THING:  # As in "didn't get a refund".
            negator = "no"
        elif negator in ("n't", "not") and verb in ("ca", "wo", "do", "does", "did", "could"):
            negator = f"{verb}n't"
        elif link in ("to", "of", "longer", "one"):
            negator = f"{negator} {link}"
        words.insert(0, "not" if negator == "n't" else _SHORT_FORMS.get(negator, negator))
    return " ".join(words).removesuffix("'s")


def _stress(clauses: Clauses, at: Ints, stressing: str) -> str:
    """Return the word of `stressing` that is often at `at`."""
    counts = Counter(clauses.spelt(at))
    word = max(stressing.split(), key=counts.__getitem__, default="")
    if not word or counts[word] < max(_STRESSED * len(at), 2):
        return ""
    return "too many" if word == "many" else word
