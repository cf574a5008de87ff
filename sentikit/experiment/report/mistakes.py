"""Single instances: confident mistakes, those that all models make, and a file's disagreements."""

import re
from collections.abc import Sequence

import numpy as np

from sentikit._support.display import TextTable, counted, percent, shorten
from sentikit._support.types import Ints
from sentikit.experiment.predictions import Mistake, Predictions
from sentikit.experiment.report.context import Report, is_unsmoothed
from sentikit.features.corpus import Corpus
from sentikit.learners.folds import places_in_class
from sentikit.model.pipeline import Pipeline
from sentikit.pages.blocks import Blocks, Quote, Table, Text, table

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
        yield _table(report, "mistakes", caption, [_row(report, best, each) for each in mistakes])
    fitted: dict[int, Pipeline] = {}
    for mistake in mistakes[: 1 if report.brief else _EXAMPLES]:
        yield from _quote(report, mistake.place, fitted)


def confident_mistakes(report: Report) -> list[Mistake]:
    """Return the best model's most confident mistakes, from each true class in turn."""
    mistakes = report.best.mistakes
    order = _by_class_in_turn(report, np.array([each.place for each in mistakes], np.int64))
    return [mistakes[i] for i in order[: max(_EXAMPLES, len(report.evaluation.labels))]]


def sentences(text: str) -> list[str]:
    """Split a text into sentences.

    >>> sentences("Dr. No isn't. it bores dr . j . jones . . . a lot ! <br />Fin")
    ["Dr. No isn't.", 'it bores dr . j . jones . . .', 'a lot !', 'Fin']
    """
    return [part.strip() for part in _BETWEEN_SENTENCES.split(text) if part.strip()]


def _quote(report: Report, place: int, fitted: dict[int, Pipeline]) -> Blocks:
    """Quote a short text whole; of a long one, the sentence that most favours the wrong class."""
    evaluation, best = report.evaluation, report.best
    true, said = int(evaluation.truth[place]), int(best.predicted[place])
    answers = f"labelled {evaluation.labels[true]} and taken for {evaluation.labels[said]}"
    if whole := report.short_text(place):
        yield Quote(whole, f"Text {evaluation.ids[place]}, {answers}")
    elif parts := sentences(report.text(place)):
        if (fold := int(evaluation.split.fold[place])) not in fitted:
            fitted[fold] = evaluation._fitted(best, fold)
        scores = fitted[fold].scores(Corpus(parts).everything())
        worst = parts[np.argmax(scores[:, said] - scores[:, true])]
        yield Quote(
            shorten(worst, _LONGEST_SENTENCE),
            f"From {evaluation.ids[place]}, {answers}: the sentence that, scored alone, most "
            f"favours {evaluation.labels[said]}",
        )


def in_full(report: Report) -> Blocks:
    """Add up the pushes behind each model's mistakes. The page has the first of each."""
    ranked = [
        (rank, {"Model": report.title(model)} | _row(report, model, each) | _sums(model, each))
        for model in report.featured
        for rank, each in enumerate(model.mistakes)
        if each.reasons
    ]
    if not ranked or report.instance == "image":
        return
    text = (
        f"Each {report.noun} pushes a model towards the predicted class or the true one. With the "
        "bias, the pushes add up to the predicted class's lead."
    )
    if any(model.settings.get("multiclass") == "ovo" for model in report.featured):
        text += " For one-vs-one, that is the margin of this pair's classifier."
    yield Text(text)
    rows = [row for _, row in sorted(ranked, key=lambda pair: pair[0] >= 2)]
    shown = sum(rank < 2 for rank, _ in ranked)
    yield _table(report, "mistakes-by-model", "Confident mistakes of each model.", rows, shown)


def hardest(report: Report) -> Blocks:
    evaluation, best = report.evaluation, report.best
    right = [model.correct(evaluation.truth) for model in report.models]
    places = np.flatnonzero(~np.any(right, axis=0))
    if len(report.models) == 1 or not len(places):
        return
    yield Text(
        f"All the classifiers are wrong on {counted(len(places), report.instance)} "
        f"({percent(len(places) / len(evaluation.ids))}), whose labels may be worth checking."
    )
    places = places[_by_class_in_turn(report, places)]
    rows = [
        [evaluation.ids[i], report.label(evaluation.truth, i), report.label(best.predicted, i)]
        for i in places.tolist()
    ]
    caption = f"What every classifier gets wrong, with the answer of {report.phrase(best)}."
    cells = _with_texts(report, table(["Instance", "True", "Predicted"], rows, 3), places)
    yield Table("all-wrong", caption, cells, _INSTANCES)


def departures(report: Report) -> Blocks:
    """Compare each submitted file with the model that is most like it."""
    evaluation = report.evaluation
    ours = [model for model in report.models if not model.traits.is_submitted] or [report.baseline]
    for number, file in enumerate((m for m in report.models if m.traits.is_submitted), 1):
        nearest = min(ours, key=lambda model: np.count_nonzero(model.predicted != file.predicted))
        places = np.flatnonzero(nearest.predicted != file.predicted)
        theirs, other = report.phrase(file), report.phrase(nearest)
        if not len(places):
            yield Text(f"{report.subject(file)} agrees with {other} on every instance.")
            continue
        wins, losses = (int(m.correct(evaluation.truth)[places].sum()) for m in (file, nearest))
        yield Text(
            f"{report.subject(file)} is most like {other}. They differ on {len(places):,} of "
            f"{len(evaluation.ids):,} instances; of those, the file is right on {wins:,} and the "
            f"model on {losses:,}."
        )
        places = places[_by_class_in_turn(report, places)]
        answers = evaluation.truth, file.predicted, nearest.predicted
        rows = [
            [evaluation.ids[i], *(report.label(a, i) for a in answers)] for i in places.tolist()
        ]
        cells = _with_texts(report, table(["Instance", "True", "File", "Model"], rows, 4), places)
        yield Table(f"departures-{number}", f"Where {theirs} differs from {other}.", cells, 6)


def _by_class_in_turn(report: Report, places: Ints) -> Ints:
    """Return the order that takes one of `places` from each class, then another, and so on."""
    truth = report.evaluation.truth[places]
    classes = truth if truth.ndim == 1 else truth.argmax(axis=1)
    return np.argsort(places_in_class(classes), kind="stable")


def _with_texts(report: Report, cells: TextTable, places: Ints) -> TextTable:
    """Add each row's text, if most are short and may be shown."""
    texts = [report.short_text(place) for place in places.tolist()]
    if 2 * texts.count("") > len(texts):
        return cells
    rows = [[*row, text or "(a long text)"] for row, text in zip(cells.rows, texts, strict=True)]
    return TextTable([*cells.header, "Text"], rows, cells.align + "l")


def _row(report: Report, model: Predictions, mistake: Mistake) -> dict[str, str]:
    evaluation, place = report.evaluation, mistake.place
    true, said = report.label(evaluation.truth, place), report.label(model.predicted, place)
    row = {"Instance": evaluation.ids[place], "True": true, "Predicted": said}
    terms = mistake.reasons.terms if mistake.reasons else ()
    for name, ordered, sign in (("Misled by", terms, 1), ("In spite of", terms[::-1], -1)):
        strongest = [report.mask_term(term) for term, push in ordered[:_TERMS] if sign * push > 0]
        row[name] = " · ".join(shorten(term, 40) for term in strongest) or "–"
    return row


def _sums(model: Predictions, mistake: Mistake) -> dict[str, str]:
    """Return the sum of the pushes, the bias and the lead, rounded so that they add up."""
    assert mistake.reasons is not None
    bias, lead = round(mistake.reasons.bias, 2), round(mistake.reasons.score, 2)
    limit = _INFINITE if is_unsmoothed(model) else np.inf
    sums = {"Pushes": lead - bias, "Bias": bias, "Lead": lead}
    return {k: f"{v + 0.0:+.2f}" if abs(v) < limit else f"{v:+}"[0] + "∞" for k, v in sums.items()}


def _table(
    report: Report, name: str, caption: str, rows: Sequence[dict[str, str]], shown: int = _INSTANCES
) -> Table:
    header = [column for column in rows[0] if any(row[column] != "–" for row in rows)]
    if "Misled by" in header:
        caption += f" It names the {report.noun}s that pushed hardest each way."
    words = header.index("Pushes") if "Pushes" in header else len(header)
    return Table(name, caption, table(header, [[r[c] for c in header] for r in rows], words), shown)
