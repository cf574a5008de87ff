"""One naive Bayes decision, worked through with the counts of its own fold."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from sentikit._support.csr import group_sums
from sentikit._support.display import counted
from sentikit._support.types import Array, Floats
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report
from sentikit.features.chain import learn_features
from sentikit.features.corpus import Rows
from sentikit.features.settings import feature_settings
from sentikit.learners.folds import with_few_labels
from sentikit.pages.blocks import Blocks, Quote, Table, Text, table

_TERMS = 8


def decision(report: Report) -> Blocks:
    """Work through the most confident mistake, or else the first instance."""
    models = [m for m in report.featured if m.traits.weighs_by_ratio]
    models = [m for m in models if not (m.traits.uses_unlabelled or m.learner.trained_models)]
    if not models or report.data.multilabel or report.result.corpus is None:
        return
    model = models[0]
    place = model.mistakes[0].place if model.mistakes else 0
    said, true = int(model.predicted[place]), int(report.truth[place])
    pair, fold = [said, true if true != said else int(said == 0)], int(report.split.fold[place])
    a, b = (report.labels[c] for c in pair)
    alpha = {**model.settings, **model.diagnostics[fold].chosen}["alpha"]
    tested = f" in fold {fold + 1}" if report.split.n_folds > 1 else ""
    yield Text(
        f"{report.subject(model)} gives instance {report.result.ids[place]} the class {a}{tested}; "
        f"its true class is {report.labels[true]}. Each probability is a count over a total; each "
        f"{report.noun}'s count includes α = {alpha:g}. The last column is x times the natural log "
        "of the two probabilities' ratio."
    )
    if excerpt := report.short_text(place):
        yield Quote(excerpt)
    steps = list(_steps(report, model, place, pair, alpha))
    totals = np.sum([logs for _, logs in steps], axis=0)
    steps.append((["(sum, before rounding)"], totals))
    caption = f"The log-odds of {a} over {b}, with the strongest {report.noun}s first."
    if np.isinf(totals).all():
        caption += " Both classes have probability zero. They tie, and the first class wins."
    elif np.isinf(totals).any():
        caption += f" A zero count gives {b} probability zero."
    fractions = [f"{part} ({label})" for label in (a, b) for part in ("Count", "Total")]
    header = [report.noun.title(), "x", *fractions, "x · ln ratio"]
    rows = [[*cells, *[""] * (6 - len(cells)), _ratio(logs)] for cells, logs in steps]
    yield Table("naive-bayes", caption, table(header, rows))


def _steps(
    report: Report, model: Predictions, place: int, pair: list[int], alpha: float
) -> Iterator[tuple[list[str], Floats]]:
    """Yield each row's first cells, and the log-probability that it gives each class of `pair`."""
    corpus, split, bernoulli = report.result.corpus, report.split, model.traits.reads == "presence"
    assert corpus is not None
    spec = model.learner.spec.where(**model.diagnostics[split.fold[place]].chosen)
    train = corpus.training(split.trained[split.fold[place]])
    train = with_few_labels(train, spec.labelled, spec.seed)
    features = learn_features(train, feature_settings(spec.options), spec.transformer)
    X = features.transform(train.labelled)
    x = csr_array(features.transform(Rows(corpus, split.tested[[place]]))).toarray()[0]

    sizes = np.bincount(train.y, minlength=len(train.classes))[pair]
    counts = group_sums(X, train.y, len(train.classes), of_presence=bernoulli)[pair] + alpha
    totals = sizes + 2 * alpha if bernoulli else counts.sum(axis=1)
    chances = counts / np.where(totals > 0, totals, 1)[:, None]
    present = np.flatnonzero(x)
    values = np.ones(len(present)) if bernoulli else x[present]
    with np.errstate(divide="ignore", invalid="ignore"):  # log 0 is −∞, and comes first.
        logs, absent = values * np.log(chances[:, present]), np.log1p(-chances[:, x == 0])
        order = np.argsort(-np.nan_to_num(abs(logs[0] - logs[1]), nan=np.inf), kind="stable")
        prior = np.log(sizes)

    shown, rest = np.split(order, [_TERMS])
    yield ["(prior)", "", *_fractions(sizes, np.full(2, len(train.y)))], prior
    for i, term in zip(shown, features.names(present[shown]), strict=True):
        fractions = _fractions(counts[:, present[i]], totals)
        yield [report.term(term), f"{values[i]:.4g}", *fractions], logs[:, i]
    if len(rest):
        yield [f"({counted(len(rest), 'other')})"], logs[:, rest].sum(axis=1)
    if bernoulli:
        yield [f"({absent.shape[1]:,} absent, by 1 − P)"], absent.sum(axis=1)


def _fractions(counts: Array, totals: Array) -> list[str]:
    return [f"{number:,.8g}" for pair in zip(counts, totals, strict=True) for number in pair]


def _ratio(logs: Floats) -> str:
    """A ratio of two zeros is undefined."""
    return "undefined" if np.isinf(logs).all() else f"{logs[0] - logs[1]:+.3f}".replace("inf", "∞")
