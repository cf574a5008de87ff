"""The lists of a summary: complaints, praise and the user's own topics."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Bools, Floats, Ints
from sentikit.errors import some
from sentikit.insight.shares import Shares, counted_shares, shares_dict
from sentikit.insight.topics.clauses import Clauses, tokens_of
from sentikit.insight.topics.discovery import Phrase, Subject, discover
from sentikit.insight.topics.judging import Mentions, judge
from sentikit.insight.topics.quotes import choose_quotes, typical_words
from sentikit.insight.topics.words import stem_of
from sentikit.model.model import Model

_LISTED, _QUOTES = 10, 3
_REVIEWS_PER_MENTION = 1000  # A topic is in at least one review of this many.


@dataclass(frozen=True)
class Topic:
    """What the reviews that mention one thing think of it."""

    name: str
    terms: tuple[str, ...]  # The words and phrases that count as a mention, with their plurals.
    mentions: int  # Reviews, not occurrences.
    shares: Shares
    words: tuple[str, ...]  # Those most used to describe it.
    quotes: tuple[tuple[str, str], ...]  # A review's id, and a clause of it.

    def to_dict(self) -> dict[str, Any]:
        """Return the topic as JSON values."""
        return {
            "name": self.name,
            "terms": list(self.terms),
            "mentions": self.mentions,
            "shares": shares_dict(self.shares),
            "words": list(self.words),
            "quotes": [{"id": id, "text": text} for id, text in self.quotes],
        }


@dataclass(frozen=True, eq=False)
class TopicLists:
    """`complainers` holds the reviews that blame each topic, even one too small to be listed."""

    complaints: Sequence[Topic] = ()
    praise: Sequence[Topic] = ()
    tracked: Sequence[Topic] = ()
    complainers: Mapping[str, Ints] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class TopicFinder:
    """Reviews that are cut into clauses, with the model that judges them."""

    clauses: Clauses
    ids: Sequence[str]
    model: Model
    sides: Ints | None  # Of its labels.
    probabilities: Floats  # Of each whole review.
    jobs: int | None = None

    def lists(self, tracked: Mapping[str, Sequence[str]], ignored: Collection[str]) -> TopicLists:
        """Find the complaints and the praise, without `ignored` words, and judge `tracked`."""
        own = [self._topic(mentions, [-1, 1]) for mentions in self.judged(tracked)]
        own.sort(key=lambda topic: -topic.mentions)
        if absent := [term for topic in own for term in topic.terms if not self._occurs(term)]:
            tell([f"No review mentions {some(absent)}. Only whole words match."])
        sides = self.sides
        if sides is None:
            return TopicLists(tracked=own)
        least = max(2, len(self.ids) // _REVIEWS_PER_MENTION)
        found = judge(
            self.clauses, discover(self.clauses, least, ignored), self.model, sides, self.jobs
        )
        blamed, praised = (_ranked(found, sides == side) for side in (-1, 1))
        complainers = {each.subject.name: each.reviews[sides[each.labels] < 0] for each in blamed}
        return TopicLists(self._listed(blamed, -1), self._listed(praised, 1), own, complainers)

    def judged(self, topics: Mapping[str, Sequence[str]]) -> list[Mentions]:
        """Find and label the mentions of each of the user's `topics`."""
        subjects = [Subject(name, tuple(own), self._phrases(own)) for name, own in topics.items()]
        return judge(self.clauses, subjects, self.model, self.sides, self.jobs)

    def _listed(self, ranked: list[Mentions], side: int) -> list[Topic]:
        """Describe the first few topics of one side, and order them by their count on it."""
        topics = [self._topic(mentions, [side]) for mentions in ranked[:_LISTED]]
        on_side = self.sides == side
        return sorted(topics, key=lambda t: -np.dot([s.count for s in t.shares.values()], on_side))

    def _occurs(self, typed: str) -> bool:
        return any(len(self.clauses.find(phrase)) for phrase in self._phrases([typed]))

    def _phrases(self, typed: Sequence[str]) -> tuple[Phrase, ...]:
        """Return the stems of each phrase that occurs. "check in" also finds "check-in"."""
        spellings = [phrase.replace(*swap) for phrase in typed for swap in (" -", "- ")]
        words, tokens = tokens_of(spellings)
        stems = np.array([self.clauses.stems.get(stem_of(word), -1) for word in words])[tokens]
        phrases = (part[:-1] for part in np.split(stems, np.flatnonzero(tokens == 0) + 1))
        return tuple(dict.fromkeys(tuple(p.tolist()) for p in phrases if len(p) and p.min() > 0))

    def _topic(self, mentions: Mentions, shown: list[int]) -> Topic:
        """Describe a topic, with the words and quotes of the sides that are `shown`."""
        labels, sides = self.model.labels, self.sides
        counts = np.bincount(mentions.labels, minlength=len(labels))
        if sides is None:  # The commonest class stands against the rest.
            sides = np.where(np.arange(len(labels)) == counts.argmax(), 1, -1)
        review = self.clauses.review[mentions.clauses]
        verdict = sides[mentions.labels[np.searchsorted(mentions.reviews, review)]]
        present = [side for side in shown if (verdict == side).any()] or [0] * len(verdict[:1])
        present.sort(key=lambda side: -counts[sides == side].sum())
        words, quotes = [], []
        for side in present:
            leaning = mentions.probabilities @ sides * side
            whole = self.probabilities[review][:, sides == side].sum(axis=1)
            strength = (verdict == side) * (leaning >= 0) * (leaning + 0.3 * whole)
            own = typical_words(self.clauses, mentions, leaning)
            words += own
            count = _QUOTES + 1 - len(present)
            quotes += choose_quotes(self.clauses, mentions, strength, own, count)
        return Topic(
            mentions.subject.name,
            mentions.subject.terms,
            len(mentions.reviews),
            counted_shares(labels, counts[None])[0],
            tuple(words),
            tuple((self.ids[review], text) for review, text in quotes),
        )


def _ranked(judged: list[Mentions], on_side: Bools) -> list[Mentions]:
    """Rank by count × √share, so that a topic is not listed merely for being common."""
    counts = np.array([on_side[each.labels].sum() for each in judged])
    totals = np.array([len(each.labels) for each in judged])
    shares = counts / totals
    usual = counts.sum() / max(totals.sum(), 1)
    weights = counts * np.sqrt(shares) * (counts >= 2) * (shares >= min(usual / 2, 0.2))
    return [judged[at] for at in np.argsort(-weights, kind="stable").tolist() if weights[at]]
