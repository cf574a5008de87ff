"""Choose the patterns that best explain one kind of clause, such as those that complain.

    score = new · excess · telling                      (1)
    excess = (share − usual) / (1 − usual)              (2)

`new` counts the pattern's clauses of that kind that no earlier topic has taken. `share` is the part
of its clauses that are of that kind, and `usual` the same for all patterns. The best pattern starts
a topic, which takes the patterns of the same meaning; then the scores are worked out again.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sentikit._support.types import Bools, Floats, Ints
from sentikit.insight.topics.clauses import Clauses, distinct
from sentikit.insight.topics.ideas import Ideas
from sentikit.insight.topics.patterns import Patterns
from sentikit.insight.topics.words import Role

_CANDIDATES = 600
_MOST_USUAL = 0.5  # In a file of complaints alone, no pattern could be far above the usual.
_PRIOR_CLAUSES = 3  # Shrinks the excess of a rare pattern.
_NAMES_IT = 0.25  # A pair names a lone idea if it has this share of its clauses.
_NEAR = 0.5  # The least cosine between ideas that can stand for each other in a pattern.
_REPEATED = 0.3  # What is left of the score of a pattern that shares its point with a topic.
_MOSTLY, _FEW = 0.6, 10
_ASKED = 3  # A request is so many times as common in requests as elsewhere.


@dataclass(frozen=True, eq=False)
class Found:
    """A topic before it is described."""

    patterns: list[int]  # The first gives its name.
    clauses: Ints  # All that have it, of whatever kind.
    reviews: Ints  # Those with such a clause of the kind wanted.


@dataclass(frozen=True, eq=False)
class Chooser:
    """The patterns of some reviews. A topic must be in `least` of them."""

    clauses: Clauses
    ideas: Ideas
    patterns: Patterns
    least: int

    def topics(self, weight: Floats, side: int, unlike: Found | None = None) -> Iterator[Found]:
        """Yield topics, best first. `weight` is how surely each clause is of the kind wanted.

        `side` is −1 for complaints, 1 for praise and 0 for requests.
        """
        worth = self._worth(weight, side)
        wanted = self.patterns.clauses @ weight
        best = np.argsort(-worth * wanted, kind="stable")[:_CANDIDATES]
        best = best[worth[best] > 0]
        held, worth, wanted = self.patterns.clauses[best], worth[best], wanted[best]
        if unlike and side:
            worth[self._vaguer(unlike.patterns[0], best)] = 0
        left, earlier = weight.copy(), list[Found]()
        while len(best):
            new = held @ left
            scores = new * worth * (new > (1 - _MOSTLY) * wanted)  # (1)
            if scores.max() <= 0:
                return
            found = self._grown(best[scores.argmax()], best[worth > 0], weight)
            worth[np.isin(best, found.patterns)] = 0
            if len(found.reviews) >= self.least and not any(_echoes(found, f) for f in earlier):
                earlier.append(found)
                left[found.clauses] = 0
                name = found.patterns[0]
                worth[self._same_point(name, best) | self._vaguer(name, best)] *= _REPEATED
                yield found

    def _worth(self, weight: Floats, side: int) -> Floats:
        """Return excess · telling for each pattern, or 0 if it has a word of the other side."""
        held, telling = self.patterns.clauses, self.patterns.telling
        wanted, total = held @ weight, np.diff(held.indptr)
        usual = min(wanted.sum() / max(total.sum(), 1), _MOST_USUAL)
        excess = (wanted - usual * total) / (total + _PRIOR_CLAUSES) / (1 - usual)  # (2)
        polarity = self.ideas.polarity[self.patterns.ideas]
        if side:
            return np.asarray(np.maximum(excess, 0) * telling * (polarity != -side).all(axis=1))
        roles = self.patterns.roles
        things = np.isin(roles, (Role.THING, Role.MARK)).all(axis=1)
        plain = ~np.isin(roles, (Role.GOOD, Role.BAD, Role.NEGATOR, Role.FAULT)).any(axis=1)
        clear = wanted >= np.maximum(_ASKED * usual * total, 3)
        return np.asarray(np.maximum(excess, 0) * np.where(things, 2, 1) * telling * plain * clear)

    def _grown(self, seed: int, others: Ints, weight: Floats) -> Found:
        """Return the topic that `seed` starts."""
        held, ideas = self.patterns.clauses, self.patterns.ideas
        name, own = seed, held[[seed]].indices
        if ideas[seed, 0] == ideas[seed, 1]:
            pairs = np.flatnonzero((ideas == ideas[seed, 0]).sum(axis=1) == 1)
            counts = held[pairs] @ weight * (self.patterns.telling[pairs] >= 0.5)
            if len(pairs) and counts.max() >= _NAMES_IT * weight[own].sum():
                name = pairs[counts.argmax()]
        patterns = list(dict.fromkeys([name, seed, *others[self._same(name, others)]]))
        clauses = distinct(held[patterns].indices)
        return Found(patterns, clauses, distinct(self.clauses.review[clauses[weight[clauses] > 0]]))

    def _same(self, pattern: int, others: Ints) -> Bools:
        """Say which `others` have an idea near each of the ideas of `pattern`."""
        ideas, role = self.patterns.ideas, self.ideas.role
        near = self.ideas.vectors[ideas[others]] @ self.ideas.vectors[ideas[pattern]].T >= _NEAR
        theirs, ours = ideas[others][:, :, None], ideas[pattern]
        near &= (theirs % 2 == ours % 2) & (role[theirs] == role[ours]) & (role[ours] >= Role.FAULT)
        return np.asarray((near | (theirs == ours)).any(axis=1).all(axis=1))

    def _same_point(self, pattern: int, others: Ints) -> Bools:
        """Say which `others` say the same of something else: "rude driver" after "rude staff"."""
        ideas, roles = self.patterns.ideas, self.patterns.roles[pattern]
        point = ideas[pattern][~np.isin(roles, (Role.THING, Role.GOOD, Role.BAD, Role.MARK))]
        return np.asarray(np.isin(ideas[others], point).any(axis=1))

    def _vaguer(self, pattern: int, others: Ints) -> Bools:
        """Say which `others` say little of the same thing: "bad staff" after "rude staff"."""
        ideas, roles = self.patterns.ideas // 2, self.patterns.roles[pattern]
        subject = ideas[pattern][~np.isin(roles, (Role.GOOD, Role.BAD, Role.MARK))]
        shared = np.isin(ideas[others], subject).any(axis=1)
        return np.asarray(shared & (self.patterns.telling[others] <= 0.5))


def _echoes(found: Found, earlier: Found) -> bool:
    """Whether most of a topic's reviews, if they are many, are those of an earlier one."""
    shared = np.isin(found.reviews, earlier.reviews).sum()
    return bool(shared > max(_MOSTLY * len(found.reviews), _FEW))
