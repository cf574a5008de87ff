"""What goes into the search for topics, what comes out, and what a complaint costs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sentikit._support.types import Bools, Floats, Ints
from sentikit.insight.shares import Shares, shares_dict

_FEWEST_RATED = 5  # Reviews with a complaint, and without it, for it to be given a cost.


@dataclass(frozen=True, eq=False)
class Reviews:
    """The reviews that count. Their texts are fit to quote."""

    texts: Sequence[str]
    ids: Sequence[str]
    sentiment: Ints  # −1, 0 or 1: from a review's rating or label, or else from the model.
    ratings: Floats | None = None  # Higher is better, and NaN is none.

    def extreme(self, side: int) -> Bools:
        """Say which reviews are on one side and have its farthest rating, such as five stars."""
        if self.ratings is None:
            return np.zeros(len(self.ids), np.bool_)
        farthest = np.fmax.reduce(side * self.ratings)
        return np.asarray((side * self.ratings == farthest) & (self.sentiment == side))


@dataclass(frozen=True, eq=False, kw_only=True)
class Topic:
    """The reviews that make one complaint, praise or request, or that mention a user's topic."""

    name: str
    terms: tuple[str, ...]  # The words and phrases that it took.
    rows: Ints  # Places among the reviews that count.
    ids: tuple[str, ...]
    labels: tuple[str, ...]  # What each of those reviews says about this topic.
    shares: Shares  # Of `labels`.
    words: tuple[str, ...]  # Those most used to describe it.
    quotes: tuple[tuple[str, str], ...]  # A review's id, and a clause of it.
    rating_cost: float | None = None  # Stars lost by a review that makes this complaint.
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
            "shares": shares_dict(self.shares),
            "rating_cost": self.rating_cost,
            "by_period": dict(self.by_period),
            "words": list(self.words),
            "quotes": [{"id": id, "text": text} for id, text in self.quotes],
            "ids": list(self.ids),
        }


@dataclass(frozen=True, eq=False)
class TopicLists:
    """Each list is in order of its topics' mentions."""

    complaints: Sequence[Topic] = ()
    praise: Sequence[Topic] = ()
    requests: Sequence[Topic] = ()
    tracked: Sequence[Topic] = ()

    @property
    def complainers(self) -> dict[str, Ints]:
        """The reviews that make each complaint."""
        return {topic.name: topic.rows for topic in self.complaints}

    def changed(self, change: Callable[[Topic], Topic]) -> "TopicLists":
        """Return the same lists, with `change` applied to each topic."""
        return TopicLists(*(list(map(change, topics)) for topics in vars(self).values()))


def rating_costs(ratings: Floats | None, complainers: Sequence[Ints]) -> list[float | None]:
    """Return the stars that each complaint costs, allowing for the others, by least squares:

    rating = usual − Σ_k cost_k · [the review makes complaint k]
    """
    if ratings is None:
        return [None] * len(complainers)
    X = np.zeros((len(ratings), len(complainers)))
    for column, rows in enumerate(complainers):
        X[rows, column] = 1
    rated = ~np.isnan(ratings)
    X, y = X[rated], ratings[rated]
    enough = np.minimum(X.sum(axis=0), len(X) - X.sum(axis=0)) >= _FEWEST_RATED
    if not enough.any():
        return [None] * len(complainers)
    costs = -np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    return [cost if known else None for cost, known in zip(costs.tolist(), enough, strict=True)]
