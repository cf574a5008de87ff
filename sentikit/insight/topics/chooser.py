"""Choose the patterns that best explain one kind of clause, such as those that complain.

    score = new · excess^0.6 · telling                   (1)
    excess = (share − usual) / (1 − usual)              (2)

`new` counts the pattern's clauses of that kind that no earlier topic has taken. `share` is the part
of its clauses that are of that kind, and `usual` the same for all patterns. `telling` is in
patterns.py. The best pattern starts a topic, which takes the patterns of the same meaning; then the
scores are worked out again, until the best is too weak to list.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sentikit._support.types import Bools, Floats, Ints
from sentikit.insight.topics.clauses import Clauses, distinct
from sentikit.insight.topics.ideas import Ideas
from sentikit.insight.topics.patterns import Patterns
from sentikit.insight.topics.words import LISTS, Role

_CANDIDATES = 600
# The cap on `usual`, by side. Without it, nothing would stand out in a file of complaints alone.
_MOST_USUAL = {-1: 0.5, 0: 0.5, 1: 0.75}
_PRIOR_CLAUSES = 3  # Shrinks the excess of a rare pattern.
_POWER = 0.6  # At 1, a rare and bitter complaint would push out a common and mild one.
_NAMING_SHARE, _NAMING_COUNT = 0.25, 5  # A pair needs these of a lone idea's clauses to name it.
_NEAR = 0.55  # The least cosine between ideas that can stand for each other in a pattern.
_REPEAT_PENALTY = 0.3  # Multiplies the score of a pattern that is like an earlier topic.
_VAGUE = 0.5  # The `telling` of "poor service".
_LEAST_TELLING = 0.1  # Excludes a bare noun, and "hard" alone.
_MOSTLY = 0.6  # A pattern repeats other topics if they have this share of its clauses.
_WEAKEST = 0.05  # The least score of a complaint or praise, over the square root of the reviews.
_FEWEST_ASKING = 3
_WANTING = "add had have has need needs use like love see offer include back more other better"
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

        `side` is −1 for complaints, 1 for praise and 0 for requests. Nothing vague is said of the
        subject of `unlike`, so that the top complaint does not also top the praise.
        """
        worth = self._worth(weight, side)
        left, taken = np.sqrt(weight), set[int]()  # A root: the excess has the weight too.
        wanted = self.patterns.clauses @ left
        best = np.argsort(-worth * wanted, kind="stable")[:_CANDIDATES]
        best = best[worth[best] > 0]
        held, worth, wanted = self.patterns.clauses[best], worth[best], wanted[best]
        if unlike and side:
            worth[self._vaguer(unlike.patterns[0], best)] = 0
        weakest = _WEAKEST * np.sqrt(self.clauses.review[-1] + 1) if side else 0
        while len(best):
            new = held @ left
            scores = new * worth * (new > (1 - _MOSTLY) * wanted)  # (1)
            if scores.max() <= weakest:
                return
            found = self._grown(best[scores.argmax()], best[scores > 0], weight)
            worth[np.isin(best, found.patterns)] = 0
            name = found.patterns[0]
            telling = not side or self.patterns.telling[name] >= _LEAST_TELLING
            if telling and len(found.reviews) >= self.least and name not in taken:
                taken.update(found.patterns)
                left[found.clauses] = 0
                worth[self._same_point(name, best) | self._vaguer(name, best)] *= _REPEAT_PENALTY
                yield found

    def repeats(self, found: Found, reviews: Ints) -> bool:
        """Whether `found` adds nothing to a user's topic: it is the same, or a vague part of it."""
        vague = self.patterns.telling[found.patterns[0]] <= _VAGUE
        size = len(found.reviews) if vague else max(len(found.reviews), len(reviews))
        return bool(np.isin(found.reviews, reviews).sum() > _MOSTLY * size)

    def _worth(self, weight: Floats, side: int) -> Floats:
        """Return excess · telling for each pattern, or 0 if it has a word of the other side."""
        held, telling = self.patterns.clauses, self.patterns.telling
        wanted, total = held @ weight, np.diff(held.indptr)
        usual = min(wanted.sum() / max(total.sum(), 1), _MOST_USUAL[side])
        excess = (wanted - usual * total) / (total + _PRIOR_CLAUSES) / (1 - usual)  # (2)
        excess = np.maximum(excess, 0) ** _POWER
        roles, polarity = self.patterns.roles, self.ideas.polarity[self.patterns.ideas]
        if side:
            fits = (polarity != -side).all(axis=1)
        else:  # A request names a thing, or a quality such as "longer".
            fits = np.isin(roles, (Role.THING, Role.QUALITY, Role.MARK)).all(axis=1)
            fits &= wanted >= np.maximum(_ASKED * usual * total, _FEWEST_ASKING)
            fits &= (roles != (Role.THING, Role.MARK)).any(axis=1) | self._asked_for(weight)
            nouns = np.isin(roles, (Role.THING, Role.MARK)).all(axis=1)
            telling = np.where(nouns, np.maximum(2 * telling, _VAGUE / 2), telling)
        return np.asarray(excess * telling * fits)

    def _asked_for(self, weight: Floats) -> Bools:
        """Say which patterns start with what is wanted: "wish it had pockets", "more colours"."""
        clauses, ideas = self.clauses, self.ideas
        wants = clauses.among(_WANTING)
        wanted = (wants[ideas.at - 1] | wants[ideas.at - 2]) * weight[clauses.clause[ideas.at]]
        counts = np.bincount(ideas.idea, wanted, len(ideas.role))
        return np.asarray(counts[self.patterns.ideas[:, 0]] >= _FEWEST_ASKING)

    def _grown(self, seed: int, others: Ints, weight: Floats) -> Found:
        """Return the topic that `seed` starts."""
        held, ideas = self.patterns.clauses, self.patterns.ideas
        name, clauses = seed, held[[seed]].indices
        if ideas[seed, 0] == ideas[seed, 1]:
            name, clauses = self._narrowed(seed, weight)
        same = others[self._same(name, others) | self._related(name, others)]
        longer = (ideas[same] == ideas[seed, 0]).any(axis=1) & (ideas[seed, 0] == ideas[seed, 1])
        clauses = distinct(np.append(clauses, held[same[~longer]].indices))
        reviews = distinct(self.clauses.review[clauses[weight[clauses] > 0]])
        return Found(list(dict.fromkeys([name, seed, *same])), clauses, reviews)

    def _narrowed(self, lone: int, weight: Floats) -> tuple[int, Ints]:
        """Return the pattern that names a lone idea, and the clauses that bear that name out.

        "Lost" is "lost luggage" if it often goes with luggage. Then "they lost it" still counts,
        but "lost my booking" does not, unless its review mentions luggage.
        """
        held, ideas, roles = self.patterns.clauses, self.patterns.ideas, self.patterns.roles
        idea, own = ideas[lone, 0], held[[lone]].indices
        pairs = np.flatnonzero((ideas == idea).sum(axis=1) == 1)
        counts = held[pairs] @ np.sign(weight) * (self.patterns.telling[pairs] >= _VAGUE)
        total = np.count_nonzero(weight[own])
        if counts.max(initial=0) < max(_NAMING_SHARE * total, min(_NAMING_COUNT, total / 2)):
            return lone, own
        name = pairs[counts.argmax()]
        of_something = np.isin(own, held[pairs[(roles[pairs] == Role.THING).any(axis=1)]].indices)
        if roles[lone, 0] != Role.QUALITY:
            review, partner = self.clauses.review, ideas[name].sum() - idea
            mentions = self.clauses.clause[self.ideas.at[self.ideas.idea == partner]]
            of_something &= ~np.isin(review[own], review[mentions])
        return name, np.append(own[~of_something], held[[name]].indices)

    def _same(self, pattern: int, others: Ints) -> Bools:
        """Say which `others` have an idea near each of the ideas of `pattern`."""
        ideas, role = self.patterns.ideas, self.ideas.role
        near = self.ideas.vectors[ideas[others]] @ self.ideas.vectors[ideas[pattern]].T >= _NEAR
        theirs, ours = ideas[others][:, :, None], ideas[pattern]
        near &= (theirs % 2 == ours % 2) & (role[theirs] == role[ours]) & (role[ours] >= Role.FAULT)
        return np.asarray((near | (theirs == ours)).any(axis=1).all(axis=1))

    def _related(self, pattern: int, others: Ints) -> Bools:
        """Say which `others` differ from `pattern` only in the words of one related group."""
        ideas, found = self.patterns.ideas, np.zeros(len(others), np.bool_)
        for group in map(self.ideas.listed, LISTS["related"]):
            rest = np.sort(np.where(np.isin(ideas[others], group), -1, ideas[others]))
            ours = np.sort(np.where(np.isin(ideas[pattern], group), -1, ideas[pattern]))
            found |= (rest == ours).all(axis=1) & (self.patterns.telling[others] >= _VAGUE)
        return found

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
        return np.asarray(shared & (self.patterns.telling[others] <= _VAGUE))
