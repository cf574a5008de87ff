"""Each model's most confident mistakes, with what pushed it each way."""

from collections.abc import Sequence

import numpy as np

from sentikit._tables import Table, shorten
from sentikit.evaluation.outcome import Mistake, Outcome
from sentikit.recipes.predictor import Reasons
from sentikit.report.blocks import Blocks, Bullets, Listing, Text
from sentikit.report.subject import Subject

_TERMS = 3  # Each way.
_READING = (
    " Score is the predicted class's lead over the true one. The pushes, the others and the bias "
    "sum to it."
)
_DUEL = " Of the one-against-one votes, this is the contest between those two classes."


def section(subject: Subject) -> Blocks:
    for number, outcome in enumerate(subject.featured, 1):
        if outcome.mistakes:
            yield _listing(subject, outcome, f"mistakes-{number}")
    places = dict.fromkeys(m.place for outcome in subject.featured for m in outcome.mistakes)
    texts = [Text(subject.excerpt(place), f"{subject.results.ids[place]}:") for place in places]
    if any(text.text for text in texts):
        yield Text("How those texts begin:")
        yield Bullets(texts)


def signed(amounts: Sequence[float]) -> list[str]:
    """Word `amounts` and then their sum, rounded so that the printed figures add up exactly.

    >>> signed([1 / 3, 1 / 3, 1 / 3])
    ['+0.333', '+0.334', '+0.333', '+1.000']
    """
    running = np.round(np.cumsum([0, *amounts]) * 1000)
    return [f"{value / 1000 + 0:+.3f}" for value in (*np.diff(running), running[-1])]


def _listing(subject: Subject, outcome: Outcome, name: str) -> Listing:
    results, mistakes = subject.results, outcome.mistakes
    explained = all(mistake.reasons for mistake in mistakes)
    rows = [
        [
            results.ids[m.place],
            subject.label(results.truth, m.place),
            subject.label(outcome.predicted, m.place),
            *(_pushes(m.reasons) if explained and m.reasons else [f"{m.lead:+.3f}"]),
        ]
        for m in mistakes
    ]
    caption = f"The most confident mistakes of {outcome.id}."
    header = ["Instance", "True", "Predicted"]
    if not explained:
        caption += " Its lead for the predicted class cannot be split among the features."
        return Listing(name, caption, Table([*header, "Score"], rows, "lllr"))
    header += ["Towards predicted", "Towards true", "Others", "Bias", "Score"]
    caption += _READING + _DUEL * any(map(_by_votes, mistakes))
    return Listing(name, caption, Table(header, rows, "lllllrrr"))


def _pushes(reasons: Reasons) -> list[str]:
    towards = [term for term in reasons.terms[:_TERMS] if term[1] > 0]
    away = [term for term in reasons.terms[::-1][:_TERMS] if term[1] < 0]
    others = reasons.terms[len(towards) : len(reasons.terms) - len(away)]
    named = [*towards, *away]
    *amounts, rest, bias, score = signed(
        [*(push for _, push in named), sum(push for _, push in others), reasons.bias]
    )
    words = [
        f"{shorten(term, 40)} {amount}" for (term, _), amount in zip(named, amounts, strict=True)
    ]
    return [" · ".join(words[: len(towards)]), " · ".join(words[len(towards) :]), rest, bias, score]


def _by_votes(mistake: Mistake) -> bool:
    return mistake.reasons is not None and not np.isclose(mistake.reasons.score, mistake.lead, 1e-4)
