"""Judge each clause: whether it complains, praises or asks for something."""

import re
from collections.abc import Mapping

import numpy as np

from sentikit._support.types import Bools, Floats, Ints
from sentikit.insight.reviews import Reviews
from sentikit.insight.topics.clauses import Clauses
from sentikit.insight.topics.ideas import Ideas
from sentikit.insight.topics.words import LISTS, Role
from sentikit.model.model import Model

_SURELY_NEUTRAL = 0.8  # The probability above which any clause is neutral.
_CLEAR_LEAD = 0.1  # The gap in probability between negative and positive that shows an opinion.
_FAINT_PRAISE = 0.2  # The part of a vague opinion's neutral probability that counts as negative.
_IMBALANCE_UNDONE = 1 / 3  # Undoing all of a model's bias to praise makes every clause a complaint.
_OPINION_ROLES = (Role.GOOD, Role.BAD, Role.QUALITY, Role.NEGATOR, Role.DEGREE, Role.FAULT)
# A clause's lean is P(positive) − P(negative).
_FAULT_PENALTY, _FAULT_LEAN = 0.8, -0.2  # A fault lowers it by the first, as far as the second.
ANY_LEAN = -0.25  # A clause that leans less than this to a side is against it.
# For a review on the other side, a neutral one and one on the same side:
_LEAST_LEAN = np.array([0.55, 0.1, ANY_LEAN])  # How far a clause must lean to a side to be on it.
_EVIDENCE = np.array([0.25, 0.7, 1.0])  # How much it then counts in choosing topics.

_ASKING = "please pls plz wish would 'd i'd should hope hoping need needs could can add suggest"
_REQUEST = re.compile(
    r"""\b(?: (?:please|pls|plz|should|(?:can|could|will|would|if|see)(?:\ you)?|^)
        \ ?(?:add|bring\ back) (?!\ (?:that|up)\b)
      | (?:please|pls|plz|should|(?:can|could)\ you)\ (?:also\ )?(?:make|offer|include|allow|let)
      | should\ (?:also\ )?be\ (?:an?|more|able) | should\ have\ (?:an?|more)
      | wish(?:ed)?\ (?:that\ )?(?:it|they|there|the|this|these|you\ (?:had|could|would)|i\ could)
      | (?:would|'d)\ (?:\w+\ )?be\ (?:\w+\ )?(?:nice|great|good|helpful|useful|better|cool|awesome)
        (?!\ (?:for|with|on|as|in)\b)
      | (?:would|'d)\ (?:\w+\ )?(?:love|like)\ (?:to\ (?:see|have|be\ able)|an?|more|if|it\ if)
      | (?:needs|could\ use)\ (?:an?|more|better) | hope\ (?:you|they)\ (?:\w+\ )?(?:add|make)
    )\b""",
    re.VERBOSE,
)


def read_clauses(
    clauses: Clauses, needed: Bools, model: Model, sides: Ints, jobs: int | None
) -> Floats:
    """Return the probability of each label for each clause, or zeros if it is not `needed`."""
    P, texts = np.zeros((len(needed), len(model.labels))), clauses.texts(np.flatnonzero(needed))
    if texts:
        found = model.answer(texts, abstain=0, jobs=jobs).probabilities
        P[needed] = _rebalanced(found, sides, model) if sides.any() else found
    return P


def leaning(clauses: Clauses, ideas: Ideas, lean: Floats) -> Floats:
    """Move clauses that name a fault towards complaint: a model may like "the price went up"."""
    faults = ideas.at[np.isin(ideas.idea, ideas.listed(LISTS["fault"]))]
    faulty = np.bincount(clauses.clause[faults], minlength=len(lean)) > 0
    return np.where(faulty, np.minimum(lean, np.maximum(lean - _FAULT_PENALTY, _FAULT_LEAN)), lean)


def evidence(reviews: Reviews, clauses: Clauses, lean: Floats, side: int) -> Floats:
    """Say how surely each clause complains (`side` −1) or praises (1), or 0 if it does not.

    That depends on its review too. "They kept my deposit" complains if its writer is unhappy, and
    with five stars, "the surgery was so expensive" is only part of a story.
    """
    signs = np.array([reviews.sides[label] for label in reviews.classes])
    agreement = side * signs[reviews.given][clauses.review]
    weight = (side * lean > _LEAST_LEAN[agreement + 1]) * _EVIDENCE[agreement + 1]
    if (ratings := reviews.ratings) is not None:
        against = -side * ratings[clauses.review]
        weight[(against == np.fmax.reduce(against)) & (agreement < 0)] = 0
    return np.asarray(weight)


def requests(clauses: Clauses) -> Bools:
    """Say which clauses ask for something, as in "please add" or "I wish it had"."""
    asks = np.zeros(len(clauses.starts), np.bool_)
    asks[clauses.clause[clauses.among(_ASKING)]] = True
    texts = clauses.texts(np.flatnonzero(asks))
    asks[asks] = [bool(_REQUEST.search(text.lower().replace("’", "'"))) for text in texts]
    return asks


def opinions(clauses: Clauses, P: Floats, sides: Ints) -> Floats:
    """Decide whether each clause is neutral, and set the probabilities that disagree to 0.

    A model leans to neutral on anything as short as a clause. So a clause is neutral only if the
    model is nearly sure, or if it has no word of opinion and neither side has a clear lead.
    A vague, lukewarm opinion, such as "the food was average", is closer to blame than to praise.
    """
    if sides.all() or not sides.any():  # There is no neutral label, or no sentiment.
        return P
    opinion = clauses.holding(*_OPINION_ROLES)
    vague = clauses.holding(Role.GOOD, Role.BAD, Role.COPULA) & ~clauses.holding(Role.QUALITY)
    lukewarm = P[:, sides == 0].sum(axis=1)
    neutral = (lukewarm > _SURELY_NEUTRAL) | (~opinion & (abs(P @ sides) < _CLEAR_LEAD))
    P, mildest_blame = P.copy(), np.flatnonzero(sides < 0)[-1]
    P[:, mildest_blame] += _FAINT_PRAISE * lukewarm * vague
    return np.asarray(P * ((sides == 0) == neutral[:, None]))


def decide(summed: Floats, sides: Ints, side: int = 0) -> Ints:
    """Return the class of each row of `summed` probabilities, on `side` if that is known.

    The side is chosen first, so that one and two stars count together. Any opinion beats none.
    """
    negative, positive = (summed[:, sides == each].sum(axis=1) for each in (-1, 1))
    chosen = side or (np.where(positive > negative, 1, -1) * (negative + positive > 0))[:, None]
    return np.asarray(np.where(sides == chosen, summed, -1).argmax(axis=1))


def _rebalanced(P: Floats, sides: Ints, model: Model) -> Floats:
    """Partly undo unequal training classes: a model that saw mostly praise finds it anywhere."""
    trained_on = model.about.get("trained_on")
    counts = trained_on.get("classes") if isinstance(trained_on, Mapping) else None
    if not isinstance(counts, Mapping):
        return P
    sizes = np.array([counts.get(label, 0) + 1 for label in model.labels])
    odds = (sizes[sides > 0].sum() / sizes[sides < 0].sum()) ** _IMBALANCE_UNDONE
    P = P * odds ** (-sides / 2)
    return np.asarray(P / P.sum(axis=1, keepdims=True))
