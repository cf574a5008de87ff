"""What the linear models learned: their heaviest terms for each class."""

from collections.abc import Sequence

from sentikit._support.display import shorten
from sentikit.experiment.report.context import Report, is_unsmoothed
from sentikit.model.weights import Weights
from sentikit.pages.blocks import Blocks, Table, Text, in_turn, table

_FEW_CLASSES, _MOST_CLASSES = 3, 10
_ROWS = 20  # On the page.


def heaviest(report: Report) -> Blocks:
    """Give each model a row; or with many classes, give each class a row for one model."""
    found, labels = report.weights, report.evaluation.labels
    if not found or report.instance == "image":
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
    yield Text(f"The weights show which {report.noun}s a linear model relies on.")
    refitted = report.evaluation.split.n_folds > 1 and any(m.traits.learns for m in found)
    caption = f"The heaviest {report.noun}s of {whose}{', refitted on all the data' * refitted}."
    if report.noun != "term":
        caption += " A higher value of each favours the class."
    if report.noun == "term" and any(model.traits.weighs_by_ratio for model in shown):
        caption += " Naive Bayes weighs by ratios of counts, which favours rare terms."
    if any(map(is_unsmoothed, found)):
        caption += " Without smoothing, any term that a class never has weighs infinitely."
    yield Table(
        f"heaviest-{report.noun}s", caption, table(header, rows, len(header)), _MOST_CLASSES
    )


def in_full(report: Report) -> Blocks:
    """Give a row to each weight, beginning with the best model's."""
    merits = report.evaluation.standings.merits
    rows: list[Sequence[str]] = []
    for model, own in sorted(report.weights.items(), key=lambda pair: -merits[pair[0].id]):
        if not is_unsmoothed(model):
            by_class = [
                [report.title(model), label, _name(term), f"{weight:+#.3g}"]
                for label in own.labels
                for term, weight in own.top(label)
            ]
            rows += in_turn(by_class, 1) if by_class[_ROWS:] else by_class
    if rows and report.instance != "image":
        yield Text(
            f"A {report.noun}'s weight towards a class is its weight for that class, less its mean "
            "weight for the others."
        )
        cells = table(["Model", "Towards", report.noun.title(), "Weight"], rows, 3)
        yield Table("weights", f"The heaviest {report.noun}s.", cells, _ROWS)


def _terms(weights: Weights, label: str, most: int) -> str:
    top = weights.top(label, most) if label in weights.labels else []
    return " · ".join(_name(term) for term, _ in top) or "–"


def _name(term: str) -> str:
    return shorten(term, 40)
