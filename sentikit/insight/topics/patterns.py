"""Count patterns: an idea alone ("crashes"), or two that are close in a clause ("claim denied")."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from sentikit._support.types import Bools, Floats, Ints
from sentikit.insight.topics.clauses import Clauses
from sentikit.insight.topics.ideas import Ideas
from sentikit.insight.topics.words import LISTS, Role

_GAP = 3  # The most tokens between the two ideas of a pair.
_BEFORE_A_VERDICT = (Role.MARK, Role.COPULA, Role.DEGREE, Role.LIGHT, Role.NEGATOR)
_INCOMPLETE = 0.08  # How much "hard" or "wrong" tells alone.
_TROUBLE = 0.3  # How much "charged" or "sync" tells alone,
_OFTEN = 0.1  # if this share of its uses are like "charged me" or "sync issues".
_ALONE, _NEGATED = Role.MARK, Role.NEGATOR

# A pattern's `telling`: how specific it is, from 0 to 1, by the roles of its ideas.
_TELLING = {
    (Role.QUALITY, Role.THING): 1.0,  # Rude staff.
    (Role.FAULT, Role.THING): 1.0,  # Flight cancelled.
    (_NEGATED, Role.THING): 1.0,  # Can't delete account.
    (_NEGATED, Role.ACTION): 0.6,
    (Role.QUALITY, Role.LIGHT): 0.8,  # Runs small.
    (Role.QUALITY, Role.ACTION): 0.8,  # Hard to navigate.
    (Role.FAULT, Role.ACTION): 0.6,
    (Role.ACTION, Role.THING): 0.5,  # Changed seats.
    (Role.THING, Role.THING): 0.5,  # Booking system.
    (Role.BAD, Role.THING): 0.5,  # Poor service.
    (Role.GOOD, Role.THING): 0.5,
    (Role.FAULT, _ALONE): 0.7,  # Crashes.
    (Role.QUALITY, _ALONE): 0.6,  # Itchy.
    (_NEGATED, _ALONE): 0.6,  # No refund.
    (Role.ACTION, _ALONE): 0.06,
    (Role.THING, _ALONE): 0.06,
}


@dataclass(frozen=True, eq=False)
class Patterns:
    """The patterns of some reviews. Pattern p has the matches from `first[p]` to `first[p + 1]`."""

    ideas: Ints  # Two columns. The second repeats the first for an idea alone.
    roles: Ints  # The same.
    telling: Floats
    clauses: csr_array  # A row for each pattern, with 1 for each clause that has it.
    first: Ints
    uses: Ints  # Of each match: its earlier and its later use of an idea.

    def matches(self, pattern: int) -> Ints:
        """Return the rows of `uses` that are matches of `pattern`."""
        return self.uses[self.first[pattern] : self.first[pattern + 1]]


def find_patterns(clauses: Clauses, ideas: Ideas, least: int) -> Patterns:
    """Return the patterns that tell something and occur `least` times or more."""
    negated = (np.arange(len(ideas.role)) % 2 == 1) & (ideas.role > Role.BAD)
    roles, clause = np.where(negated, _NEGATED, ideas.role), clauses.clause[ideas.at]
    roles[negated & (ideas.role == Role.LIGHT)] = Role.VAGUE
    telling = np.zeros((len(Role), len(Role)))
    for (one, other), worth in _TELLING.items():
        telling[one, other] = telling[other, one] = worth

    matches = _matches(clauses, ideas, roles[ideas.idea], telling)
    pair = ideas.idea[matches]
    keys = np.minimum(*pair.T) * len(roles) + np.maximum(*pair.T)
    order = np.argsort(keys, kind="stable")
    counts = np.diff(np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1)))
    order = order[np.repeat(counts >= least, counts)]
    first = np.append(0, np.cumsum(counts[counts >= least]))
    matches, pair = matches[order], pair[order[first[:-1]]]

    shape = len(pair), len(clauses.starts)
    held = csr_array((np.ones(len(matches)), clause[matches[:, 0]], first.copy()), shape)
    held.sum_duplicates()
    held.data[:] = 1
    own = roles[pair]
    alone = pair[:, 0] == pair[:, 1]
    own[alone, 1] = _ALONE
    told = telling[own[:, 0], own[:, 1]]
    told = np.maximum(told, _TROUBLE * (_troubles(clauses, ideas)[pair[:, 0]] & alone))
    told[np.isin(pair, ideas.listed(LISTS["incomplete"])).all(axis=1)] = _INCOMPLETE
    return Patterns(pair, own, told, held, first, matches)


def _matches(clauses: Clauses, ideas: Ideas, role: Ints, telling: Floats) -> Ints:
    """Return two columns of uses, given the `role` of each and how much two roles tell."""
    uses, clause = np.arange(len(ideas.at)), clauses.clause[ideas.at]
    # "Too large" and "runs large" are opinions, and "I ordered a large" is none.
    leads = np.isin(clauses.role, _BEFORE_A_VERDICT) | clauses.among("bit little tad")
    stated = leads[ideas.at - 1] | (role != Role.QUALITY) | (ideas.polarity[ideas.idea] != 0)
    found = [np.column_stack([uses, uses])[(telling[role, _ALONE] > 0) & stated]]
    for step in (1, 2):
        a, b = uses[:-step], uses[step:]
        gap = ideas.start[b] - ideas.end[a]
        nouns = (role[a] == Role.THING) & (role[b] == Role.THING)
        close = (clause[a] == clause[b]) & (gap <= np.where(nouns, 0, _GAP))
        close &= (telling[role[a], role[b]] > 0) & (ideas.idea[a] != ideas.idea[b])
        close &= stated[b] | (gap > 0) | (role[a] != Role.THING)  # Nor is "a size small".
        found.append(np.column_stack([a, b])[close])
    return np.concatenate(found)


def _troubles(clauses: Clauses, ideas: Ideas) -> Bools:
    """Say which ideas are often done to the writer ("charged me") or an issue ("sync issues")."""
    follows = clauses.among("me us") & ~np.roll(clauses.among(LISTS["particle"]), -1)
    follows |= clauses.among("issue issues problem problems")
    size = len(ideas.role)
    counts = np.bincount(ideas.idea, follows[ideas.end], size)
    counts[ideas.listed(LISTS["action"])] = 0
    return np.asarray(counts >= np.maximum(_OFTEN * np.bincount(ideas.idea, minlength=size), 3))
