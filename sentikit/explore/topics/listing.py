"""The lists of a summary: complaints, praise and the user's own topics."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sentikit._types import Floats, Ints
from sentikit.explore.polarity import sides_of
from sentikit.explore.shares import Shares, counted_shares, shares_dict
from sentikit.explore.topics.clauses import Clauses, tokens_of
from sentikit.explore.topics.discovery import Phrase, Subject, discover
from sentikit.explore.topics.judging import Mentions, judge
from sentikit.explore.topics.quotes import choose_quotes, typical_words
from sentikit.explore.topics.words import stem_of
from sentikit.model.model import Model

_LISTED, _QUOTES = 10, 3
_REVIEWS_PER_MENTION = 1000  # A topic is in at least one review of this many.


@dataclass(frozen=True)
class Topic:
    """What the reviews that mention one thing think of it."""

    name: str
    mentions: int  # Reviews, not occurrences.
    shares: Shares
    words: tuple[str, ...]  # Those most used to describe it.
    quotes: tuple[tuple[str, str], ...]  # A review's id, and a clause of it.

    def to_dict(self) -> dict[str, Any]:
        """Return the topic as JSON values."""
        return {
            "name": self.name,
            "mentions": self.mentions,
            "shares": shares_dict(self.shares),
            "words": list(self.words),
            "quotes": [{"id": id, "text": text} for id, text in self.quotes],
        }


@dataclass(frozen=True, eq=False)
class TopicFinder:
    """Reviews that are cut into clauses, with the model that judges them."""

    clauses: Clauses
    ids: Sequence[str]
    model: Model
    probabilities: Floats  # Of each whole review.
    jobs: int | None = None

    def complaints_and_praise(self, ignored: Collection[str]) -> tuple[list[Topic], list[Topic]]:
        """Return the topics that draw most blame, and those that draw most praise."""
        sides = sides_of(self.model.labels)
        if sides is None:
            return [], []
        least = max(2, len(self.ids) // _REVIEWS_PER_MENTION)
        subjects = discover(self.clauses, least, ignored)
        judged = judge(self.clauses, subjects, self.model, self.jobs)
        complaints, praise = (
            [self._topic(each, [side]) for each in _weightiest(judged, sides == side)]
            for side in (-1, 1)
        )
        return complaints, praise

    def tracked(self, topics: Mapping[str, Sequence[str]]) -> list[Topic]:
        """Return the user's `topics`, most mentioned first."""
        described = [self._topic(mentions, [-1, 1]) for mentions in self.judged(topics)]
        return sorted(described, key=lambda topic: -topic.mentions)

    def judged(self, topics: Mapping[str, Sequence[str]]) -> list[Mentions]:
        """Find and label the mentions of each of the user's `topics`."""
        subjects = [Subject(name, self._phrases(words)) for name, words in topics.items()]
        return judge(self.clauses, subjects, self.model, self.jobs)

    def _phrases(self, typed: Sequence[str]) -> tuple[Phrase, ...]:
        """Return the stems of each phrase that occurs. "check in" also finds "check-in"."""
        spellings = [phrase.replace(*swap) for phrase in typed for swap in (" -", "- ")]
        words, tokens = tokens_of(spellings)
        stems = np.array([self.clauses.stems.get(stem_of(word), -1) for word in words])[tokens]
        phrases = (part[:-1] for part in np.split(stems, np.flatnonzero(tokens == 0) + 1))
        return tuple(dict.fromkeys(tuple(p.tolist()) for p in phrases if len(p) and p.min() > 0))

    def _topic(self, mentions: Mentions, shown: list[int]) -> Topic:
        """Describe a topic, with the words and quotes of the sides that are `shown`."""
        labels, sides = self.model.labels, sides_of(self.model.labels)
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
            len(mentions.reviews),
            counted_shares(labels, counts[None])[0],
            tuple(words),
            tuple((self.ids[review], text) for review, text in quotes),
        )


def _weightiest(judged: list[Mentions], on_side: Ints) -> list[Mentions]:
    """Choose by count × share, so that a topic is not listed for being common; order by count."""
    counts = np.array([on_side[each.labels].sum() for each in judged])
    totals = np.array([len(each.labels) for each in judged])
    shares = counts / totals
    usual = counts.sum() / max(totals.sum(), 1)
    weights = counts * shares * (counts >= 2) * (shares >= min(0.75 * usual, 0.25))
    chosen = [at for at in np.argsort(-weights, kind="stable")[:_LISTED].tolist() if weights[at]]
    return [judged[at] for at in sorted(chosen, key=lambda at: -counts[at])]
