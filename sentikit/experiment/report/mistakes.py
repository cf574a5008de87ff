"""Single instances: confident mistakes, those that all models make, and a file's disagreements."""

from collections.abc import Sequence

import numpy as np

from sentikit._support.display import TextTable, counted, percent, shorten
from sentikit._support.types import Ints
from sentikit.experiment.predictions import Mistake, Predictions
from sentikit.experiment.report.context import Report, is_unsmoothed
from sentikit.experiment.report.model_names import capitalised
from sentikit.learners.folds import places_in_class
from sentikit.model.explanations import Reasons
from sentikit.pages.blocks import Blocks, Figure, Heading, Quote, Table, Text, table
from sentikit.pages.panels import Panels

_TERMS = 3  # Each way.
_EXAMPLES, _QUOTED, _INSTANCES = 4, 2, 10
_INFINITE = 500  # Unsmoothed naive Bayes shares out a huge number in the place of log 0.
_BY_VOTES = " It votes by pairs, so the total is the margin of this pair's classifier."
_LEAD = " The lead is how far the predicted class's score is above the true class's."


def examples(report: Report) -> Blocks:
    """Show the best model's most confident mistakes, from each class in turn."""
    evaluation, best = report.evaluation, report.best
    if not best.mistakes:
        return
    places = np.array([mistake.place for mistake in best.mistakes])
    order = _by_class_in_turn(report, places)[: max(_EXAMPLES, len(evaluation.labels))]
    mistakes = [best.mistakes[i] for i in order]
    caption = f"The most confident mistakes of {report.phrase(best)}, from each class in turn"
    if evaluation.data.image_shape is not None and evaluation.corpus is not None:
        yield _images(report, mistakes, f"{caption}: true class → predicted class.")
        return
    explained = all(mistake.reasons for mistake in mistakes)
    rows = [_row(report, best, mistake, explained, amounts=False) for mistake in mistakes]
    caption += f", with the {report.noun}s that pushed most each way." if explained else f".{_LEAD}"
    yield Table("mistakes", caption, _cells(rows))
    for mistake in mistakes[:_QUOTED]:  # The opening of a long text seldom shows what went wrong.
        yield from _quote(report, mistake.place, only_whole=True)


def in_full(report: Report) -> Blocks:
    erring = [model for model in report.featured if model.mistakes]
    if any(mistake.reasons for model in erring for mistake in model.mistakes):
        yield Text(_reading(report))
    for model in erring:
        explained = all(mistake.reasons for mistake in model.mistakes)
        rows = [_row(report, model, mistake, explained, amounts=True) for mistake in model.mistakes]
        caption = f"The most confident mistakes of {report.phrase(model)}."
        if not explained:
            caption += _LEAD
        elif is_unsmoothed(model):
            caption += " A push of ∞ is a term whose zero count rules a class out."
        elif any(
            m.reasons and not np.isclose(m.reasons.score, m.lead, 1e-4) for m in model.mistakes
        ):
            caption += _BY_VOTES
        yield Table(f"mistakes-{report.featured.index(model) + 1}", caption, _cells(rows), 6)


def texts(report: Report) -> Blocks:
    """Quote the best model's most confident mistakes, under a heading that says whose they are."""
    if quotes := [quote for m in report.best.mistakes for quote in _quote(report, m.place)]:
        yield Heading(f"Texts that {report.phrase(report.best)} gets wrong", 3)
        yield from quotes


def hardest(report: Report) -> Blocks:
    evaluation, best = report.evaluation, report.best
    right = [model.correct(evaluation.truth) for model in report.models]
    places = np.flatnonzero(~np.any(right, axis=0))
    if len(report.models) == 1 or not len(places):
        return
    places = places[_by_class_in_turn(report, places)]
    rows = [
        [evaluation.ids[i], report.label(evaluation.truth, i), report.label(best.predicted, i)]
        for i in places.tolist()
    ]
    caption = (
        f"The {counted(len(places), 'instance')} ({percent(len(places) / len(evaluation.ids))}) "
        f"that every model but the baseline gets wrong, with the answer of {report.phrase(best)}."
    )
    cells = report.with_texts(table(["Instance", "True", "Predicted"], rows, 3), places)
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
            yield Text(f"{capitalised(theirs)} agrees with {other} on every instance.")
            continue
        wins, losses = (int(m.correct(evaluation.truth)[places].sum()) for m in (file, nearest))
        yield Text(
            f"{capitalised(theirs)} is most like {other}. They differ on {len(places):,} of "
            f"{len(evaluation.ids):,} instances; of those, the file is right on {wins:,} and the "
            f"model on {losses:,}."
        )
        places = places[_by_class_in_turn(report, places)]
        answers = evaluation.truth, file.predicted, nearest.predicted
        rows = [
            [evaluation.ids[i], *(report.label(a, i) for a in answers)] for i in places.tolist()
        ]
        cells = report.with_texts(table(["Instance", "True", "File", "Model"], rows, 4), places)
        yield Table(f"departures-{number}", f"Where {theirs} differs from {other}.", cells, 6)


def signed(amounts: Sequence[float], total: float) -> list[str]:
    """Format `amounts`, what they leave of `total`, and `total`, so that the figures add up.

    >>> signed([1 / 3, 1 / 3], 1), signed([2, -5], 1)
    (['+0.333', '+0.333', '+0.334', '+1.000'], ['+2', '-5', '+4', '+1'])
    """
    *parts, whole = (round(float(value) * 1000) for value in (*amounts, total))
    places = 3 if any(value % 1000 for value in (*parts, whole)) else 0
    return [f"{value / 1000:+.{places}f}" for value in (*parts, whole - sum(parts), whole)]


def _reading(report: Report) -> str:
    """Say how to read the tables of mistakes."""
    plus, minus = "the predicted class", "the true class"
    if (positive := report.positive) is not None:
        plus, minus = (report.evaluation.labels[c] for c in (positive, 1 - positive))
    return (
        f"Each {report.noun} pushes a model towards {plus} (+) or towards {minus} (−). The tables "
        f"give up to {_TERMS} of the strongest pushes each way. “Others” adds up all the remaining "
        "pushes, which together can far outweigh those shown. With the model's bias, they all add "
        "up to the total. The further that is from 0, the surer the model was."
    )


def _by_class_in_turn(report: Report, places: Ints) -> Ints:
    """Return the order that takes one of `places` from each class, then another, and so on."""
    truth = report.evaluation.truth[places]
    classes = truth if truth.ndim == 1 else truth.argmax(axis=1)
    return np.argsort(places_in_class(classes), kind="stable")


def _row(
    report: Report, model: Predictions, mistake: Mistake, explained: bool, *, amounts: bool
) -> dict[str, str]:
    evaluation, place = report.evaluation, mistake.place
    true, said = report.label(evaluation.truth, place), report.label(model.predicted, place)
    row = {"Instance": evaluation.ids[place], "True": true, "Predicted": said}
    if not explained or mistake.reasons is None:
        return row | {"Lead": f"{mistake.lead:+.3f}"}
    sign = 1 if report.positive is None or said == evaluation.positive else -1
    towards, away, rest = _pushes(mistake.reasons, sign, amounts, is_unsmoothed(model))
    pushes = {said: towards, true: away}
    if report.positive is not None:
        row |= {f"Towards {label}": pushes[label] for label in evaluation.labels}
    else:
        row |= {"For": f"towards {said}: {towards}", "Against": f"towards {true}: {away}"}
    return row | rest


def _pushes(
    reasons: Reasons, sign: int, amounts: bool, unsmoothed: bool
) -> tuple[str, str, dict[str, str]]:
    """Return the strongest terms for the prediction, those against it, and the other cells.

    A push for the prediction is printed with `sign`.
    """
    towards = [term for term in reasons.terms[:_TERMS] if term[1] > 0]
    away = [term for term in reasons.terms[::-1][:_TERMS] if term[1] < 0]
    words, others = [shorten(name, 40) for name, _ in (*towards, *away)], {}
    if amounts:
        pushes = [*(push for _, push in (*towards, *away)), reasons.bias]
        numbers = signed([sign * push for push in pushes], sign * reasons.score)
        if unsmoothed:
            numbers = [n if abs(float(n)) < _INFINITE else f"{n[0]}∞" for n in numbers]
        *numbers, bias, rest, total = numbers
        words = [f"{word} {number}" for word, number in zip(words, numbers, strict=True)]
        others = {"Others": rest, "Bias": bias, "Total": total}
    first, second = words[: len(towards)], words[len(towards) :]
    return " · ".join(first) or "–", " · ".join(second) or "–", others


def _cells(rows: list[dict[str, str]]) -> TextTable:
    header = list(rows[0])
    words = len([name for name in header if name not in ("Others", "Bias", "Total", "Lead")])
    return table(header, [list(row.values()) for row in rows], words)


def _quote(report: Report, place: int, *, only_whole: bool = False) -> Blocks:
    if excerpt := report.excerpt(place, only_whole=only_whole):
        true = report.label(report.evaluation.truth, place)
        yield Quote(excerpt, f"Instance {report.evaluation.ids[place]}, labelled {true}")


def _images(report: Report, mistakes: list[Mistake], caption: str) -> Figure:
    evaluation, shape = report.evaluation, report.evaluation.data.image_shape
    assert evaluation.corpus is not None and shape is not None
    (height, width), step = shape, shape[1] * 1.25
    length = len(mistakes) * step
    panels = Panels(1, shape=height / length, left=0.12, below=0.38, widest=0.65 * len(mistakes))
    axes, words = panels.panel(""), []
    for number, mistake in enumerate(mistakes):
        pixels = evaluation.corpus.samples[evaluation.split.tested[mistake.place]]
        x, y = number * step + np.arange(width + 1), -np.arange(height + 1)
        axes.pcolormesh(x, y, pixels.reshape(shape), cmap="Greys")
        sides = [report.label(a, mistake.place) for a in (evaluation.truth, report.best.predicted)]
        true, said = panels.lettering.fit_all(sides, 7)
        words.append(f"{true} → {said}" if len(true + said) <= 5 else f"{true}\n→ {said}")
    axes.set_xticks(np.arange(len(words)) * step + width / 2, words)
    axes.set(xlim=(-width / 8, length - width / 8), yticks=[], frame_on=False)
    axes.tick_params(length=0)
    return Figure("mistakes", caption, f"A row of {counted(len(words), 'misread image')}.", panels)
