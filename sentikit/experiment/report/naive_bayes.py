"""One naive Bayes decision, worked through with the counts of its own fold."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from sentikit._support.csr import group_sums
from sentikit._support.display import counted, shorten
from sentikit._support.types import Floats
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report
from sentikit.experiment.report.mistakes import signed
from sentikit.experiment.report.model_names import capitalised
from sentikit.features.chain import learn_features
from sentikit.features.corpus import Rows, TrainingSet
from sentikit.features.settings import feature_settings
from sentikit.learners.folds import with_few_labels
from sentikit.learners.spec import ModelSpec
from sentikit.pages.blocks import Blocks, Quote, Table, Text, table

_TERMS = 8


@dataclass(frozen=True)
class _Step:
    """A row of the working, and the log-probability that it gives to each of two classes."""

    cells: tuple[str, str, str, str]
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
    tested = f" in fold {fold + 1}" * (evaluation.split.n_folds > 1)
    yield Text(
        f"{capitalised(report.phrase(model))} gives instance {evaluation.ids[place]} the class {a}"
        f"{tested}; its true class is {report.label(evaluation.truth, place)}. The fractions are "
        f"those of its formula, with α = {alpha:g}."
    )
    if excerpt := report.excerpt(place):
        yield Quote(excerpt)
    header = ["t", "Value x", f"P(t | {a})", f"P(t | {b})", "x · ln ratio"]
    caption = f"The log-odds of {a} over {b}, with the most telling {report.noun}s first."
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
    spec: ModelSpec,
    alpha: float,
    bernoulli: bool,
    train: TrainingSet,
    instance: Rows,
    pair: list[int],
) -> list[_Step]:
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
    a, b = (_fraction(size, len(train.y)) for size in sizes)
    steps = [_Step(("(prior)", "", a, b), np.log(sizes))]
    for i, term in zip(shown, features.names(present[shown]), strict=True):
        a, b = map(_fraction, tops[:, present[i]], bottoms)
        steps.append(_Step((shorten(term, 40), f"{values[i]:.4g}", a, b), logs[:, i]))
    if len(rest):
        steps.append(_Step((f"({counted(len(rest), 'other')})", "", "", ""), logs[:, rest].sum(1)))
    if bernoulli:
        steps.append(_Step((f"({absent.shape[1]:,} absent)", "", "1 − P", "1 − P"), absent.sum(1)))
    return steps


def _rows(steps: list[_Step], totals: Floats) -> list[list[str]]:
    if np.isinf(totals).any():
        rows = [[*step.cells, _log_ratio(step.logs)] for step in steps]
        return [*rows, ["(sum)", "", "", "", _log_ratio(totals)]]
    ratios = [step.logs[0] - step.logs[1] for step in steps]
    *amounts, rounding, total = signed(ratios, sum(ratios))
    rows = [[*step.cells, amount] for step, amount in zip(steps, amounts, strict=True)]
    rows += [["(rounding)", "", "", "", rounding]] * bool(float(rounding))
    return [*rows, ["(sum)", "", "", "", total]]


def _log_ratio(logs: Floats) -> str:
    """Format the difference of two logarithms, either of which may be log 0.

    >>> [_log_ratio(np.array(logs)) for logs in ([-1, -3], [-1, -np.inf], [-np.inf, -np.inf])]
    ['+2.000', '+∞', 'both zero']
    """
    return "both zero" if np.isinf(logs).all() else f"{logs[0] - logs[1]:+.3f}".replace("inf", "∞")


def _fraction(top: float, bottom: float) -> str:
    return f"{top:.10g} / {bottom:.10g}" if top % 1 == 0 else f"{top:.6g} / {bottom:.8g}"
