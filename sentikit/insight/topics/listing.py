"""The lists of a summary: complaints, praise, requests and the user's own topics."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Bools, Floats, Ints
from sentikit.errors import some
from sentikit.insight.shares import counted_shares
from sentikit.insight.topics.brands import names_in_texts
from sentikit.insight.topics.chooser import Chooser, Found
from sentikit.insight.topics.clauses import Clauses, distinct, split_clauses
from sentikit.insight.topics.ideas import find_ideas
from sentikit.insight.topics.judging import (
    ANY_LEAN,
    decide,
    evidence,
    leaning,
    opinions,
    read_clauses,
    requests,
)
from sentikit.insight.topics.naming import name_of
from sentikit.insight.topics.patterns import find_patterns
from sentikit.insight.topics.quotes import choose_quotes, typical_words
from sentikit.insight.topics.topic import Reviews, Topic, TopicLists, rating_costs
from sentikit.insight.topics.tracked import find_near, find_typed
from sentikit.insight.topics.words import Role
from sentikit.model.model import Model

__all__ = ["Reviews", "Topic", "TopicLists", "find_topics"]

_LISTED, _QUOTES = 10, 3
_ROOT = 0.25  # A topic is in at least 2 reviews, and this power of all: 5 of 500, 10 of 10,000.
_REQUEST = 0  # In place of a side.


def find_topics(
    reviews: Reviews, model: Model, sides: Ints | None, tracked: Mapping[str, Sequence[str]],
    ignored: Collection[str] = (), jobs: int | None = None,
) -> TopicLists:  # fmt: skip
    """Find what `reviews` complain of, praise and ask for, and judge the `tracked` topics.

    `sides` is −1, 0 or 1 for each of the model's labels, or None if they are not sentiments.
    """
    clauses = split_clauses(reviews.texts, jobs)
    ignored = {*ignored, *names_in_texts(reviews.texts)}
    english = clauses.in_english()
    sound = 2 * english.sum() > len(english)
    if sides is not None and not sound:
        tell(["Most reviews are not in English, so there are no complaints, praise or requests."])
    tokens = _tracked_tokens(clauses, tracked, ignored, sound)
    usable = english[clauses.review] & clauses.holding(*list(Role)[Role.GOOD :])
    usable &= sound and sides is not None
    needed = usable.copy()
    for found, _ in tokens.values():
        needed[clauses.clause[found]] = True
    P = read_clauses(clauses, needed, model, sides, jobs)
    lister = _Lister(reviews, clauses, model.labels, sides, P)
    own = [lister.tracked(name, *found) for name, found in tokens.items()]
    if not usable.any():
        return TopicLists(tracked=_ranked([topics[_REQUEST] for topics in own]))
    return lister.lists(usable, own, ignored)


def _tracked_tokens(
    clauses: Clauses, tracked: Mapping[str, Sequence[str]], ignored: Collection[str], english: bool
) -> dict[str, tuple[Ints, list[str]]]:
    """Return where each of the user's topics is mentioned, and the words that it took."""
    found, absent = {}, []
    for name, typed in tracked.items():
        exact = [find_typed(clauses, term) for term in typed]
        near = find_near(clauses, typed, ignored) if english else np.empty(0, np.int64)
        near = near[~np.isin(clauses.family[near], clauses.family[np.concatenate(exact)])]
        absent += [term for term, at in zip(typed, exact, strict=True) if not len(at)]
        spelt: dict[int, str] = {}
        for at, _ in Counter(clauses.word[near].tolist()).most_common():
            spelt.setdefault(clauses.family_of_word(at), clauses.words[at])
        found[name] = np.concatenate([near, *exact]), [*typed, *spelt.values()]
    if absent:
        tell([f"No review mentions {some(absent)}."])
    return found


@dataclass(frozen=True, eq=False)
class _Lister:
    """Reviews that are cut into clauses, with the probability of each label for each clause."""

    reviews: Reviews
    clauses: Clauses
    labels: Sequence[str]
    sides: Ints | None
    P: Floats

    def tracked(self, name: str, tokens: Ints, terms: list[str]) -> dict[int, Topic]:
        """Describe a user's topic: all its mentions under 0, and each side's under −1 and 1."""
        own = distinct(self.clauses.clause[tokens])
        P = opinions(self.clauses, self.P, self.sides)[own]
        review = np.unique(self.clauses.review[own], return_inverse=True)[1]
        classes = decide(_summed(P, review), self.sides)
        topics = {0: self._topic(name, terms, own, classes, P[np.arange(len(P)), classes[review]])}
        if self.sides is None:
            return topics
        for side in (-1, 1):
            on_side, lean = self.sides[classes] == side, side * self.P[own] @ self.sides
            kept = on_side[review]
            topics[side] = self._topic(name, terms, own[kept], classes[on_side], lean[kept])
        return topics

    def lists(
        self, usable: Bools, own: list[dict[int, Topic]], ignored: Collection[str]
    ) -> TopicLists:
        """Find the three lists in the `usable` clauses, and place the user's `own` topics."""
        assert self.sides is not None
        least = max(2, round(len(self.reviews.ids) ** _ROOT))
        ideas = find_ideas(self.clauses, ignored)
        patterns = find_patterns(self.clauses, ideas, max(2, least // 2))  # Wordings add up.
        chooser = Chooser(self.clauses, ideas, patterns, least)
        lean = leaning(self.clauses, ideas, self.P @ self.sides)
        asks = requests(self.clauses) & usable
        sentiment = self.reviews.sentiment[self.clauses.review]
        # With five stars, "the surgery was so expensive" is a story and no complaint.
        worst, best = (self.reviews.extreme(side)[self.clauses.review] for side in (-1, 1))
        weights = {
            -1: evidence(-lean, -sentiment) * (usable & ~best),
            1: evidence(lean, sentiment) * (usable & ~worst & ~asks),
            _REQUEST: asks.astype(float),
        }
        found: dict[int, list[Found]] = {}
        listed: dict[int, list[Topic]] = {}
        for side, weight in weights.items():
            users = [topics[side] for topics in own if side and topics[side].mentions]
            top = max(found.get(-1, []), key=lambda each: len(each.reviews), default=None)
            chosen = chooser.topics(weight, side, top)
            new = (f for f in chosen if not any(chooser.repeats(f, t.rows) for t in users))
            found[side] = list(islice(new, _LISTED))
            listed[side] = [self._found(chooser, f, weight, side) for f in found[side]] + users

        # Chosen by their words alone: rows that were chosen by their rating would inflate a cost.
        having = [self.clauses.review[f.clauses[-lean[f.clauses] > ANY_LEAN]] for f in found[-1]]
        having += [topic.rows for topic in listed[-1][len(having) :]]
        costed = zip(listed[-1], rating_costs(self.reviews.ratings, having), strict=True)
        complaints = _ranked([replace(topic, rating_cost=cost) for topic, cost in costed])
        praise = _ranked(listed[1])
        if complaints and praise and complaints[0].name == praise[0].name:
            (praise if praise[0].mentions <= complaints[0].mentions else complaints).pop(0)
        tracked = _ranked([topics[0] for topics in own])
        return TopicLists(complaints, praise, _ranked(listed[_REQUEST]), tracked)

    def _found(self, chooser: Chooser, found: Found, weight: Floats, side: int) -> Topic:
        assert self.sides is not None
        own = found.clauses[weight[found.clauses] > 0]
        name, terms = name_of(chooser, found, weight, side)
        review = np.unique(self.clauses.review[own], return_inverse=True)[1]
        classes = decide(_summed(self.P[own], review), self.sides, side)
        named = np.isin(own, chooser.patterns.clauses[[found.patterns[0]]].indices)
        strength = weight[own] + named + side * self.P[own] @ self.sides
        return self._topic(name, terms, own, classes, strength)

    def _topic(
        self, name: str, terms: list[str], own: Ints, classes: Ints, strength: Floats
    ) -> Topic:
        """Describe a topic from its clauses, and the class of each of their reviews."""
        rows, ids = distinct(self.clauses.review[own]), self.reviews.ids
        counts = np.bincount(classes, minlength=len(self.labels))
        quotes = choose_quotes(self.clauses, own, strength, terms[0].lower(), _QUOTES)
        return Topic(
            name=name,
            terms=tuple(terms),
            rows=rows,
            ids=tuple(ids[row] for row in rows.tolist()),
            labels=tuple(self.labels[each] for each in classes.tolist()),
            shares=counted_shares(self.labels, counts[None])[0],
            words=tuple(typical_words(self.clauses, own)),
            quotes=tuple((ids[row], text) for row, text in quotes),
        )


def _summed(P: Floats, review: Ints) -> Floats:
    """Add up the rows of `P` that are from one review."""
    return np.column_stack([np.bincount(review, column) for column in P.T])


def _ranked(topics: list[Topic]) -> list[Topic]:
    """Put the commonest first. Of two with one name, keep the later, which may be the user's."""
    named = {topic.name: topic for topic in topics}
    return sorted(named.values(), key=lambda topic: -topic.mentions)
