"""One naive Bayes decision, worked through with the counts of its own fold."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from sentikit._io.tables import counted, shorten
from sentikit._sparse import group_sums
from sentikit._types import Array, Floats
from sentikit.evaluation.predictions import Predictions
from sentikit.features.chain import learn_features
from sentikit.features.corpus import Rows, TrainingSet
from sentikit.report.blocks import Blocks, Table, Text, table
from sentikit.report.sections.mistakes import signed
from sentikit.report.subject import Subject
from sentikit.training.learner import Learner
from sentikit.training.sampling import with_few_labels

_TERMS = 8
_FORMULAS = {
    "multinomial-nb": "P(w | c) = (count of w in c + α) / (all counts in c + α · vocabulary size)",
    "bernoulli-nb": "P(w | c) = (instances of c with w + α) / (instances of c + 2α)",
}


@dataclass(frozen=True)
class _Step:
    """A row of the working: what is weighed, and what it adds to the log-odds."""

    cells: tuple[str, str, str, str]
    amount: float


def section(subject: Subject) -> Blocks:
    results = subject.results
    known = [
        (o, o.learner)
        for o in subject.featured
        if o.learner and o.learner.spec.name in _FORMULAS and o.role == "model"
    ]
    if not known or results.data.multilabel or results.corpus is None:
        return
    outcome, spec = known[0]
    place, pair = _decision(subject, outcome)
    fold = int(results.split.fold[place])
    spec = getattr(spec, "inner", spec).where(**outcome.diagnostics[fold].chosen)
    train = results.corpus.training(results.split.trained[fold])
    train = with_few_labels(train, spec.spec.labelled, spec.spec.seed)
    steps = _steps(spec, train, Rows(results.corpus, results.split.tested[[place]]), pair)
    *amounts, rounding, total = signed([s.amount for s in steps], sum(s.amount for s in steps))

    a, b = (results.labels[c] for c in pair)
    tested = f" in fold {fold + 1}" * (results.split.n_folds > 1)
    yield Text(
        f"{outcome.id} gives instance {results.ids[place]} the class {a}{tested}; its true class "
        f"is {subject.label(results.truth, place)}. Here {_FORMULAS[spec.spec.name]}, "
        f"with α = {spec.own_settings['alpha']:g}."
    )
    if excerpt := subject.excerpt(place):
        yield Text(excerpt, "The text:")
    rows = [[*step.cells, amount] for step, amount in zip(steps, amounts, strict=True)]
    rows += [["(rounding)", "", "", "", rounding]] * bool(float(rounding))
    header = ["w", "Value x", f"P(w | {a})", f"P(w | {b})", "x · ln ratio"]
    caption = f"The log-odds of {a} over {b}, with the most telling terms first."
    yield Table("naive-bayes", caption, table(header, [*rows, ["(sum)", "", "", "", total]]))


def _decision(subject: Subject, outcome: Predictions) -> tuple[int, list[int]]:
    """Choose the most confident mistake, else the first instance; its answer, and the rival."""
    place = outcome.mistakes[0].place if outcome.mistakes else 0
    said, true = int(outcome.predicted[place]), int(subject.results.truth[place])
    return place, [said, true if true != said else int(said == 0)]


def _steps(spec: Learner, train: TrainingSet, instance: Rows, pair: list[int]) -> list[_Step]:
    features = learn_features(train, spec.features, spec.spec.transformer)
    bernoulli, alpha = spec.spec.name == "bernoulli-nb", spec.own_settings["alpha"]
    X, x = features.transform(train.labelled), csr_array(features.transform(instance)).toarray()[0]
    counts = group_sums(X, train.y, len(train.classes), of_presence=bernoulli)[pair]
    sizes = np.bincount(train.y)[pair]
    tops = counts + alpha
    bottoms = (sizes + 2 * alpha if bernoulli else tops.sum(axis=1))[:, None]

    x = (x > 0) * 1.0 if bernoulli else x
    amounts, present = x * _log_ratio(tops / bottoms), np.flatnonzero(x)
    shown, rest = np.split(present[np.argsort(-abs(amounts[present]), kind="stable")], [_TERMS])
    a, b = (_fraction(size, len(train.y)) for size in sizes)
    steps = [_Step(("(prior)", "", a, b), float(_log_ratio(sizes)))]
    for j, term in zip(shown, features.names(shown), strict=True):
        a, b = map(_fraction, tops[:, j], bottoms[:, 0])
        steps.append(_Step((shorten(term, 40), f"{x[j]:.4g}", a, b), amounts[j]))
    if len(rest):
        steps.append(_Step((f"({counted(len(rest), 'other')})", "", "", ""), amounts[rest].sum()))
    if bernoulli:
        absent = _log_ratio(1 - tops[:, x == 0] / bottoms)
        steps.append(_Step((f"({len(absent):,} absent)", "", "1 − P", "1 − P"), absent.sum()))
    return steps


def _log_ratio(pair: Array) -> Floats:
    return np.asarray(np.log(pair[0]) - np.log(pair[1]))


def _fraction(top: float, bottom: float) -> str:
    return f"{top:.10g} / {bottom:.10g}" if top % 1 == 0 else f"{top:.6g} / {bottom:.8g}"
