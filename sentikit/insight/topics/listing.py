"""The lists of a summary: complaints, praise, requests and the user's own topics."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Bools, Floats, Ints
from sentikit.errors import InputError, some
from sentikit.insight.reviews import Reviews
from sentikit.insight.shares import Share, sums
from sentikit.insight.topics import judging
from sentikit.insight.topics.chooser import Chooser, Found
from sentikit.insight.topics.clauses import Clauses, distinct, quotable, split_clauses
from sentikit.insight.topics.ideas import find_ideas, names_in_texts
from sentikit.insight.topics.naming import choose_quotes, name_of, typical_words
from sentikit.insight.topics.patterns import find_patterns
from sentikit.insight.topics.tracked import Tracked, find_tracked
from sentikit.insight.topics.words import Role
from sentikit.model.model import Model

_LISTED = 10
_FEWEST_RATED = 5  # Reviews with a complaint, and without it, for it to be given a cost.


@dataclass(frozen=True, eq=False, kw_only=True)
class Topic:
    """The reviews that make one complaint, praise or request, or that mention a user's topic."""

    name: str
    terms: tuple[str, ...]  # The words and phrases that it took.
    rows: Ints  # Places among the reviews that count.
    ids: tuple[str, ...]
    labels: tuple[str, ...]  # What each of those reviews says about this topic.
    shares: Mapping[str, Share]  # Of `labels`.
    words: tuple[str, ...]  # Those most used to describe it.
    quotes: tuple[tuple[str, str], ...]  # A review's id, and a clause of it.
    rating_cost: float | None = None  # Stars lost by a review that makes this complaint.
    cost_to_mean: float | None = None  # What all such reviews take off the mean rating.
    by_period: Mapping[str, float] = field(default_factory=dict)  # Its share of the reviews.

    @property
    def mentions(self) -> int:
        """The number of its reviews."""
        return len(self.ids)

    def to_dict(self) -> dict[str, Any]:
        """Return the topic as JSON values."""
        return {
            "name": self.name,
            "terms": list(self.terms),
            "mentions": self.mentions,
            "shares": {label: dict(vars(share)) for label, share in self.shares.items()},
            "rating_cost": self.rating_cost,
            "by_period": dict(self.by_period),
            "words": list(self.words),
            "quotes": [{"id": id, "text": text} for id, text in self.quotes],
            "ids": list(self.ids),
        }


def find_topics(
    reviews: Reviews,
    model: Model,
    tracked: Mapping[str, Sequence[str]],
    ignored: Collection[str],
    jobs: int | None,
) -> dict[str, list[Topic]]:
    """Return the "complaints", "praise" and "requests", and the `tracked` "topics"."""
    lists: dict[str, list[Topic]] = {"complaints": [], "praise": [], "requests": [], "topics": []}
    if reviews.inputs.kind != "text":
        if tracked:
            raise InputError(
                "This model needs more than a text, so it cannot judge a topic.",
                fix="Leave out --topic, or use a model that was trained on text alone.",
            )
        tell(["This model needs more than a text, so there are no complaints or praise."])
        return lists
    if not reviews.written:
        return lists
    texts = quotable(reviews.samples)
    clauses, ignored = split_clauses(texts, jobs), {*ignored, *names_in_texts(texts)}
    english = clauses.in_english()
    mostly_english = bool(english.mean() > 0.5)
    if not reviews.sides:
        tell([f"{some(model.labels)} are not sentiments, so there are no complaints or praise."])
    elif not mostly_english:
        tell(["Most reviews are not in English, so there are no complaints, praise or requests."])
    usable = english[clauses.review] & clauses.holding(*list(Role)[Role.GOOD :])
    usable &= mostly_english and bool(reviews.sides)

    own, needed = find_tracked(clauses, tracked, ignored, by_meaning=mostly_english), usable.copy()
    for topic in own:
        needed[topic.clauses] = True
    sides = np.array([reviews.sides.get(label, 0) for label in model.labels])
    P = judging.read_clauses(clauses, needed, model, sides, jobs)
    lister = _Lister(reviews, clauses, sides, P)
    lists["topics"] = sorted(map(lister.tracked, own), key=lambda topic: -topic.mentions)
    return lists | lister.lists(usable, own, ignored) if usable.any() else lists


@dataclass(frozen=True, eq=False)
class _Lister:
    """Reviews that are cut into clauses, with the probability of each label for each clause."""

    reviews: Reviews
    clauses: Clauses
    sides: Ints  # Of the model's labels.
    P: Floats

    def lists(
        self, usable: Bools, own: list[Tracked], ignored: Collection[str]
    ) -> dict[str, list[Topic]]:
        """Find the three lists in the `usable` clauses, and place the user's `own` topics."""
        reviews, clauses = self.reviews, self.clauses
        least = max(2, round(reviews.written**0.25))  # Reviews: 5 of 500, or 10 of 10,000.
        ideas = find_ideas(clauses, ignored)
        patterns = find_patterns(clauses, ideas, max(2, least // 2))  # Its wordings add up.
        chooser = Chooser(clauses, ideas, patterns, least)
        lean = judging.leaning(clauses, ideas, self.P @ self.sides)
        asks = judging.requests(clauses) & usable
        blame = judging.evidence(reviews, clauses, lean, -1) * usable
        liking = judging.evidence(reviews, clauses, lean, 1) * (usable & ~asks)

        found, complaints = self._list(chooser, blame, -1, own)
        top = max(found, key=lambda each: len(each.reviews), default=None)
        praise = _ranked(self._list(chooser, liking, 1, own, unlike=top)[1])
        requests = _ranked(self._list(chooser, asks.astype(float), 0, [])[1])
        # Chosen by their words alone: rows that were chosen by their rating would inflate a cost.
        having = [clauses.review[f.clauses[-lean[f.clauses] > judging.ANY_LEAN]] for f in found]
        having += [self.tracked(topic, -1).rows for topic in own]
        for at, cost in _rating_costs(reviews, having).items():
            in_all = cost * complaints[at].mentions / len(reviews.rows)
            complaints[at] = replace(complaints[at], rating_cost=cost, cost_to_mean=in_all)
        complaints = _ranked(complaints)
        if complaints and praise and complaints[0].name == praise[0].name:
            (praise if praise[0].mentions <= complaints[0].mentions else complaints).pop(0)
        return {"complaints": complaints, "praise": praise, "requests": requests}

    def tracked(self, topic: Tracked, side: int = 0, weight: Floats | None = None) -> Topic:
        """Describe all the mentions of a user's topic, or only the reviews on one `side` of it.

        To be ranked fairly among the topics that were found, those also need a clause of `weight`.
        """
        own = topic.clauses
        review = np.unique(self.clauses.review[own], return_inverse=True)[1]
        classes = judging.decide(sums(self._opinions[own], review), self.sides)
        strength = self._opinions[own, classes[review]]
        if side:
            on_side = self.sides[classes] == side
            if weight is not None:
                on_side &= np.bincount(review, weight[own]) > 0
            own, classes = own[on_side[review]], classes[on_side]
            strength = side * self.P[own] @ self.sides
        return self._topic(topic.name, topic.terms, own, classes, strength)

    @cached_property
    def _opinions(self) -> Floats:
        return judging.opinions(self.clauses, self.P, self.sides)

    def _list(
        self,
        chooser: Chooser,
        weight: Floats,
        side: int,
        own: list[Tracked],
        unlike: Found | None = None,
    ) -> tuple[list[Found], list[Topic]]:
        """Return what was found on one side; and the same as topics, followed by the user's."""
        users = [self.tracked(topic, side, weight) for topic in own]
        chosen = chooser.topics(weight, side, unlike)
        new = (each for each in chosen if not any(chooser.repeats(each, t.rows) for t in users))
        found, topics = list(islice(new, _LISTED)), []
        for each in found:
            kept = each.clauses[weight[each.clauses] > 0]
            review = np.unique(self.clauses.review[kept], return_inverse=True)[1]
            classes = judging.decide(sums(self.P[kept], review), self.sides, side)
            as_named = np.isin(kept, chooser.patterns.clauses[[each.patterns[0]]].indices)
            strength = weight[kept] + as_named + side * self.P[kept] @ self.sides
            name, terms = name_of(chooser, each, weight, side)
            topics.append(self._topic(name, terms, kept, classes, strength))
        return found, topics + users

    def _topic(
        self, name: str, terms: list[str], own: Ints, classes: Ints, strength: Floats
    ) -> Topic:
        """Describe a topic from its clauses, and the class of each of their reviews."""
        labels, ids, places = (
            self.reviews.answers.classes,
            self.reviews.inputs.ids,
            self.reviews.rows,
        )
        rows = distinct(self.clauses.review[own])
        counts = zip(labels, np.bincount(classes, minlength=len(labels)).tolist(), strict=True)
        quotes = choose_quotes(self.clauses, own, strength, terms[0].lower())
        return Topic(
            name=name,
            terms=tuple(terms),
            rows=rows,
            ids=tuple(ids[row] for row in places[rows].tolist()),
            labels=tuple(labels[each] for each in classes.tolist()),
            shares={label: Share(count, count / max(len(rows), 1)) for label, count in counts},
            words=tuple(typical_words(self.clauses, own)),
            quotes=tuple((ids[places[row]], text) for row, text in quotes),
        )


def _rating_costs(reviews: Reviews, complainers: Sequence[Ints]) -> dict[int, float]:
    """Return the stars that each complaint costs, allowing for the others, by least squares:

    rating = usual − Σ_k cost_k · [the review makes complaint k]
    """
    if (ratings := reviews.ratings) is None:
        return {}
    X, y = np.zeros((reviews.written, len(complainers))), ratings[: reviews.written]
    for column, rows in enumerate(complainers):
        X[rows, column] = 1
    X, y = X[np.isfinite(y)], y[np.isfinite(y)]
    enough = np.minimum(X.sum(axis=0), len(X) - X.sum(axis=0)) >= _FEWEST_RATED
    if not enough.any():
        return {}
    costs = -np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    return {at: float(costs[at]) for at in np.flatnonzero(enough).tolist()}


def _ranked(topics: list[Topic]) -> list[Topic]:
    """Put the commonest first. Of two with one name, keep the later, which may be the user's."""
    named = {topic.name: topic for topic in topics if topic.mentions}
    return sorted(named.values(), key=lambda topic: -topic.mentions)
