"""Single instances: confident mistakes, those that all models make, and a file's disagreements."""

import re
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from sentikit._support.display import TextTable, counted, percent, shorten
from sentikit._support.types import Bools
from sentikit.experiment.predictions import Mistake, Predictions
from sentikit.experiment.report.context import Report, is_unsmoothed
from sentikit.features.corpus import Corpus
from sentikit.model.pipeline import Pipeline
from sentikit.pages.blocks import Blocks, Quote, Table, Text, in_turn, records, table

_TERMS = 3  # Each way.
_EXAMPLES, _INSTANCES, _LONGEST_SENTENCE = 4, 10, 450
_INFINITE = 500  # Unsmoothed naive Bayes shares out a huge number in the place of log 0.
# A full stop ends no sentence after an initial or a title, even in text that has spaced it out.
_TITLES = "".join(
    rf"(?<!(?<![\w'’]){word}{gap}\.)"
    for word in ("[a-z]", "[dm]r", "mrs", "vs")
    for gap in ("", " ")
)
_BETWEEN_SENTENCES = re.compile(rf"(?i)(?<=[.!?]){_TITLES}\s+(?![\s.!?)])|\n\s*\n|<br\s*/?>")


def examples(report: Report) -> Blocks:
    """Show the best model's most confident mistakes, and the sentences that misled it."""
    best, mistakes = report.best, confident_mistakes(report)
    if not mistakes or report.instance == "image":
        return
    if not report.brief:
        yield Text(f"The most confident mistakes show what misleads {report.phrase(best)}.")
        caption = "The most confident mistakes, from each true class in turn."
        rows = [_row(report, best, mistake) for mistake in mistakes]
        header = [name for name in rows[0] if any(row[name] != "–" for row in rows)]
        if "Misled by" in header:
            caption += f" It names the {report.noun}s that pushed hardest each way."
        cells = table(header, [[row[name] for name in header] for row in rows], len(header))
        yield Table("mistakes", caption, cells, _INSTANCES)
    fitted = cache(partial(report.result._fitted, best))
    for mistake in mistakes[: 1 if report.brief else _EXAMPLES]:
        yield from _quote(report, mistake.place, fitted)


def confident_mistakes(report: Report) -> list[Mistake]:
    """Return the best model's most confident mistakes, from each true class in turn."""
    mistakes = in_turn(report.best.mistakes, lambda mistake: int(report.truth[mistake.place]))
    return mistakes[: max(_EXAMPLES, len(report.labels))]


def sentences(text: str) -> list[str]:
    """Split a text into sentences.

    >>> sentences("Dr. No isn't. it bores dr . j . jones . . . a lot ! <br />Fin")
    ["Dr. No isn't.", 'it bores dr . j . jones . . .', 'a lot !', 'Fin']
    """
    return [part.strip() for part in _BETWEEN_SENTENCES.split(text) if part.strip()]


def _quote(report: Report, place: int, fitted: Callable[[int], Pipeline]) -> Blocks:
    """Quote a short text whole; of a long one, the sentence that most favours the wrong class."""
    true, said = int(report.truth[place]), int(report.best.predicted[place])
    id, labels = report.result.ids[place], report.labels
    source = f"{id}, labelled {labels[true]} and taken for {labels[said]}"
    if whole := report.short_text(place):
        yield Quote(whole, f"Text {source}")
    elif parts := sentences(report.text(place)):
        scores = fitted(int(report.split.fold[place])).scores(Corpus(parts).everything())
        worst = shorten(parts[np.argmax(scores[:, said] - scores[:, true])], _LONGEST_SENTENCE)
        which = f"the sentence that, scored alone, most favours {labels[said]}"
        yield Quote(worst, f"From {source}: {which}")


def in_full(report: Report) -> Blocks:
    """Add up the pushes behind each model's mistakes. The page has the first two of each."""
    first, later = list[dict[str, str]](), list[dict[str, str]]()
    for model in report.featured:
        for rank, mistake in enumerate(each for each in model.mistakes if each.reasons):
            row = {"Model": report.title(model)} | _row(report, model, mistake)
            (first if rank < 2 else later).append(row | _sums(model, mistake))
    if not first or report.instance == "image":
        return
    text = (
        f"Each {report.noun} pushes a model towards the predicted class or the true one. With the "
        "bias, the pushes add up to the predicted class's lead."
    )
    if any(model.settings.get("multiclass") == "ovo" for model in report.featured):
        text += " For one-vs-one, that is the margin of this pair's classifier."
    yield Text(text)
    caption = f"Each model's confident mistakes, and the {report.noun}s that pushed hardest."
    yield Table("mistakes-by-model", caption, records(first + later, 6), len(first))


def hardest(report: Report) -> Blocks:
    wrong = ~np.any([model.correct(report.truth) for model in report.models], axis=0)
    if report.models[1:] and wrong.any():
        yield Text(
            f"All the classifiers are wrong on {counted(int(wrong.sum()), report.instance)} "
            f"({percent(wrong.mean())}), whose labels may be worth checking."
        )
        caption = f"What all get wrong, with the answer of {report.phrase(report.best)}."
        yield Table(
            "all-wrong", caption, _instances(report, wrong, Predicted=report.best), _INSTANCES
        )


def departures(report: Report) -> Blocks:
    """Compare each submitted file with the model that is most like it."""
    ours = [model for model in report.models if not model.traits.is_submitted] or [report.baseline]
    for number, file in enumerate((m for m in report.models if m.traits.is_submitted), 1):
        nearest = min(ours, key=lambda model: np.count_nonzero(model.predicted != file.predicted))
        differ, other = ~file.correct(nearest.predicted), report.phrase(nearest)
        if not differ.any():
            yield Text(f"{report.subject(file)} agrees with {other} on every instance.")
            continue
        wins, losses = (model.correct(report.truth)[differ].sum() for model in (file, nearest))
        yield Text(
            f"{report.subject(file)} is most like {other}. They differ on {differ.sum():,} of "
            f"{len(differ):,} instances; of those, the file is right on {wins:,} and the model on "
            f"{losses:,}."
        )
        caption = f"Where {report.phrase(file)} differs from {other}."
        cells = _instances(report, differ, File=file, Model=nearest)
        yield Table(f"departures-{number}", caption, cells, 6)


def _instances(report: Report, which: Bools, **models: Predictions) -> TextTable:
    """List some instances, from each class in turn, with their texts if most are short."""
    places = in_turn(np.flatnonzero(which).tolist(), lambda i: report.label(report.truth, i))
    rows = [_answers(report, place, **models) for place in places]
    texts = [report.short_text(place) for place in places]
    if 2 * texts.count("") <= len(texts):
        for row, text in zip(rows, texts, strict=True):
            row["Text"] = text or "(a long text)"
    return records(rows, len(rows[0]))


def _answers(report: Report, place: int, **models: Predictions) -> dict[str, str]:
    row = {"Instance": report.result.ids[place], "True": report.label(report.truth, place)}
    return row | {name: report.label(model.predicted, place) for name, model in models.items()}


def _row(report: Report, model: Predictions, mistake: Mistake) -> dict[str, str]:
    row = _answers(report, mistake.place, Predicted=model)
    terms = mistake.reasons.terms if mistake.reasons else ()
    for name, ordered, sign in (("Misled by", terms, 1), ("In spite of", terms[::-1], -1)):
        strongest = [report.term(term) for term, push in ordered[:_TERMS] if sign * push > 0]
        row[name] = " · ".join(strongest) or "–"
    return row


def _sums(model: Predictions, mistake: Mistake) -> dict[str, str]:
    """Return the sum of the pushes, the bias and the lead, rounded so that they add up."""
    assert mistake.reasons is not None
    bias, lead = round(mistake.reasons.bias, 2), round(mistake.reasons.score, 2)
    limit = _INFINITE if is_unsmoothed(model) else np.inf
    sums = {"Pushes": lead - bias, "Bias": bias, "Lead": lead}
    return {k: f"{v + 0.0:+.2f}" if abs(v) < limit else f"{v:+}"[0] + "∞" for k, v in sums.items()}
