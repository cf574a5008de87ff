"""What the linear models learned: their heaviest terms for each class."""

from sentikit._support.display import shorten
from sentikit.experiment.report.context import Report, is_unsmoothed
from sentikit.model.weights import Weights
from sentikit.pages.blocks import Blocks, Table, table

_FEW_CLASSES, _MOST_CLASSES = 3, 10


def heaviest(report: Report) -> Blocks:
    """Give each model a row; or with many classes, give each class a row for one model."""
    found, labels = report.weights, report.evaluation.labels
    if not found:
        return
    shown = list(found)
    most = 4 if report.noun == "term" else 3
    if len(labels) <= _FEW_CLASSES:
        whose, header = "each linear model", ["Model", *(f"Towards {c}" for c in labels)]
        rows = [[report.title(m), *(_terms(found[m], c, most) for c in labels)] for m in found]
    else:
        model = max(found, key=lambda model: report.evaluation.standings.merits[model.id])
        shown = [model]
        whose, header = report.phrase(model), ["Towards", f"Heaviest {report.noun}s"]
        rows = [[label, _terms(found[model], label, most)] for label in labels]
    refitted = report.evaluation.split.n_folds > 1 and any(m.traits.learns for m in found)
    caption = f"The heaviest {report.noun}s of {whose}{', refitted on all the data' * refitted}."
    caption += " A high value speaks for the class." * (report.noun != "term")
    if report.noun == "term" and any(model.traits.weighs_by_ratio for model in shown):
        caption += " Naive Bayes weighs by ratios of counts, which favours rare terms."
    if any(map(is_unsmoothed, found)):
        caption += " Without smoothing, any term that a class never has weighs infinitely."
    yield Table(
        f"heaviest-{report.noun}s", caption, table(header, rows, len(header)), _MOST_CLASSES
    )


def in_full(report: Report) -> Blocks:
    rows = [
        [report.title(model), label, " · ".join(f"{_name(t)} {w:+.3g}" for t, w in own.top(label))]
        for model, own in report.weights.items()
        if not is_unsmoothed(model)
        for label in own.labels
    ]
    if rows:
        caption = (
            f"The heaviest {report.noun}s with their weights. A weight is the {report.noun}'s "
            "weight for the class, less its mean weight for the other classes."
        )
        yield Table("weights", caption, table(["Model", "Towards", "Weights"], rows, 3), 12)


def _terms(weights: Weights, label: str, most: int) -> str:
    top = weights.top(label, most) if label in weights.labels else []
    return " · ".join(_name(term) for term, _ in top) or "–"


def _name(term: str) -> str:
    return shorten(term, 40)
