"""Each model's most confident mistakes, with what pushed it each way."""

from collections.abc import Sequence

import numpy as np

from sentikit._io.tables import TextTable, shorten
from sentikit.evaluation.predictions import Mistake, Predictions
from sentikit.report.blocks import Blocks, Bullets, Table, Text
from sentikit.report.subject import Subject
from sentikit.training.pipeline import Reasons

_TERMS = 3  # Each way.
_READING = (
    "Score is the predicted class's lead over the true one. The strongest pushes towards it (+) "
    "and against it (-), the bias and the others (with any rounding) sum to it."
)
_DUEL = " It votes by pairs, and the score is the margin of this pair's classifier."


def section(subject: Subject) -> Blocks:
    if any(outcome.mistakes for outcome in subject.featured):
        yield Text(_READING)
    for number, outcome in enumerate(subject.featured, 1):
        if outcome.mistakes:
            yield _listing(subject, outcome, f"mistakes-{number}")
    places = dict.fromkeys(m.place for outcome in subject.featured for m in outcome.mistakes)
    texts = [Text(subject.excerpt(place), f"{subject.results.ids[place]}:") for place in places]
    if any(text.text for text in texts):
        yield Text("How those texts begin:")
        yield Bullets(texts)


def signed(amounts: Sequence[float], total: float) -> list[str]:
    """Word `amounts`, what they leave of `total`, and `total`: the printed figures add up exactly.

    >>> signed([1 / 3, 1 / 3], 1)
    ['+0.333', '+0.333', '+0.334', '+1.000']
    """
    *parts, whole = (round(float(value) * 1000) for value in (*amounts, total))
    return [f"{value / 1000:+.3f}" for value in (*parts, whole - sum(parts), whole)]


def _listing(subject: Subject, outcome: Predictions, name: str) -> Table:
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
        return Table(name, caption, TextTable([*header, "Score"], rows, "lllr"))
    caption += _DUEL * any(map(_by_votes, mistakes))
    return Table(name, caption, TextTable([*header, "Pushes", "Score"], rows, "llllr"))


def _pushes(reasons: Reasons) -> list[str]:
    towards = [term for term in reasons.terms[:_TERMS] if term[1] > 0]
    away = [term for term in reasons.terms[::-1][:_TERMS] if term[1] < 0]
    names, pushes = zip(*towards, *away, ("(bias)", reasons.bias), strict=True)
    *amounts, score = signed(pushes, reasons.score)
    parts = zip([*names, "(others)"], amounts, strict=True)
    return [" · ".join(f"{shorten(name, 40)} {amount}" for name, amount in parts), score]


def _by_votes(mistake: Mistake) -> bool:
    return mistake.reasons is not None and not np.isclose(mistake.reasons.score, mistake.lead, 1e-4)
