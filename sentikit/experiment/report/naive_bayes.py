"""One naive Bayes decision, worked through with the counts of its own fold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from sentikit._support.csr import group_sums
from sentikit._support.display import counted, shorten
from sentikit._support.types import Floats
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report
from sentikit.features.chain import learn_features
from sentikit.features.corpus import Rows, TrainingSet
from sentikit.features.settings import feature_settings
from sentikit.learners.folds import with_few_labels
from sentikit.learners.spec import ModelSpec
from sentikit.pages.blocks import Blocks, Quote, Table, Text, table

_TERMS = 8
_BLANKS = [""] * 5


@dataclass(frozen=True)
class _Step:
    """A row of the working, and the log-probability that it gives to each of two classes."""

    cells: Sequence[str]  # Its name and x, then a numerator and a denominator for each class.
    logs: Floats


def decision(report: Report) -> Blocks:
    evaluation, corpus = report.evaluation, report.evaluation.corpus
    models = [m for m in report.featured if m.traits.weighs_by_ratio]
    models = [m for m in models if not (m.traits.uses_unlabelled or m.learner.trained_models)]
    if not models or evaluation.data.multilabel or corpus is None:
        return
    model = models[0]
    place, pair = _choose(report, model)
    fold = int(evaluation.split.fold[place])
    chosen = model.diagnostics[fold].chosen
    spec, alpha = model.learner.spec.where(**chosen), {**model.settings, **chosen}["alpha"]
    train = with_few_labels(
        corpus.training(evaluation.split.trained[fold]), spec.labelled, spec.seed
    )
    instance = Rows(corpus, evaluation.split.tested[[place]])
    steps = _steps(spec, alpha, model.traits.reads == "presence", train, instance, pair)

    a, b = (evaluation.labels[c] for c in pair)
    tested = f" in fold {fold + 1}" if evaluation.split.n_folds > 1 else ""
    yield Text(
        f"{report.subject(model)} gives instance {evaluation.ids[place]} the class {a}"
        f"{tested}; its true class is {report.label(evaluation.truth, place)}. Each probability is "
        f"a count over a total; each {report.noun}'s count includes α = {alpha:g}. The "
        "last column is x times the natural log of the two probabilities' ratio."
    )
    if excerpt := report.short_text(place):
        yield Quote(excerpt)
    fractions = [f"{part} ({label})" for label in (a, b) for part in ("Count", "Total")]
    header = [report.noun.title(), "x", *fractions, "x · ln ratio"]
    caption = f"The log-odds of {a} over {b}, with the strongest {report.noun}s first."
    totals = np.sum([step.logs for step in steps], axis=0)
    if np.isinf(totals).all():
        caption += " Both classes have probability zero. They tie, and the first class wins."
    elif np.isinf(totals).any():
        caption += f" A zero count gives {b} probability zero."
    yield Table("naive-bayes", caption, table(header, _rows(steps, totals)))


def _choose(report: Report, model: Predictions) -> tuple[int, list[int]]:
    """Return the most confident mistake, or else the first instance; its answer, and the rival."""
    place = model.mistakes[0].place if model.mistakes else 0
    said, true = int(model.predicted[place]), int(report.evaluation.truth[place])
    return place, [said, true if true != said else int(said == 0)]


def _steps(
    spec: ModelSpec, alpha: float, bernoulli: bool, train: TrainingSet, instance: Rows,
    pair: list[int],
) -> list[_Step]:  # fmt: skip
    features = learn_features(train, feature_settings(spec.options), spec.transformer)
    X, x = features.transform(train.labelled), csr_array(features.transform(instance)).toarray()[0]
    tops = group_sums(X, train.y, len(train.classes), of_presence=bernoulli)[pair] + alpha
    sizes = np.bincount(train.y)[pair]
    bottoms = sizes + 2 * alpha if bernoulli else tops.sum(axis=1)
    chances = tops / np.where(bottoms > 0, bottoms, 1)[:, None]

    present = np.flatnonzero(x)
    values = np.ones(len(present)) if bernoulli else x[present]
    with np.errstate(divide="ignore", invalid="ignore"):  # log 0 is −∞, and comes first.
        logs, absent = values * np.log(chances[:, present]), np.log1p(-chances[:, x == 0])
        order = np.argsort(-np.nan_to_num(abs(logs[0] - logs[1]), nan=np.inf), kind="stable")
    shown, rest = np.split(order, [_TERMS])
    steps = [_Step(("(prior)", "", *_fractions(sizes, [len(train.y)] * 2)), np.log(sizes))]
    for i, term in zip(shown, features.names(present[shown]), strict=True):
        fractions = _fractions(tops[:, present[i]], bottoms)
        steps.append(_Step((shorten(term, 40), f"{values[i]:.4g}", *fractions), logs[:, i]))
    if len(rest):
        steps.append(_Step((f"({counted(len(rest), 'other')})", *_BLANKS), logs[:, rest].sum(1)))
    if bernoulli:
        steps.append(_Step((f"({absent.shape[1]:,} absent, by 1 − P)", *_BLANKS), absent.sum(1)))
    return steps


def _rows(steps: list[_Step], totals: Floats) -> list[list[str]]:
    """A ratio of two zeros is undefined."""
    rows = []
    for step in (*steps, _Step(("(sum, before rounding)", *_BLANKS), totals)):
        ratio = "undefined" if np.isinf(step.logs).all() else f"{step.logs[0] - step.logs[1]:+.3f}"
        rows.append([*step.cells, ratio.replace("inf", "∞")])
    return rows


def _fractions(tops: Iterable[float], bottoms: Iterable[float]) -> list[str]:
    return [f"{number:,.8g}" for pair in zip(tops, bottoms, strict=True) for number in pair]
