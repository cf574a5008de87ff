"""Precision, recall and their kin: for the positive class, for each class, and averaged."""

from typing import Any

from sentikit._io.tables import figure
from sentikit.report.blocks import Blocks, Table, table
from sentikit.report.subject import Subject

_RANKING = {"average_precision": "AP", "roc_auc": "ROC AUC"}
_TERMS = "FPR is the false-positive rate, 1 − specificity; AP is average precision."
_UNDEFINED = " A score is undefined where its denominator is 0, and so is an average over it."
_MOST_ROWS = 60


def section(subject: Subject) -> Blocks:
    """Give the scores that matter most: of the positive class if there is one, else averages."""
    results = subject.results
    if results.positive is None:
        yield _averages(subject)
        return
    columns = _columns(subject)
    rows = [
        [o.id, *_cells(results[o.id]["per_class"][results.positive], columns)]
        for o in subject.featured_first
    ]
    caption = f"Scores for the class {results.positive}. {_TERMS}{_undefined(rows)}"
    header = ["Model", *columns.values()]
    yield Table("positive-class", caption, table(header, rows), len(subject.compared))


def in_full(subject: Subject) -> Blocks:
    results, columns = subject.results, _columns(subject)
    if results.positive is not None:
        yield _averages(subject)
    few = len(subject.compared) * len(results.labels) <= _MOST_ROWS
    shown = subject.compared if few else [subject.best]
    rows = [
        [outcome.id, label, f"{own['support']}", *_cells(own, columns)]
        for outcome in dict.fromkeys([*shown, *results.models.values()])
        for label, own in results[outcome.id]["per_class"].items()
    ]
    length = min(len(shown) * len(results.labels), _MOST_ROWS)
    caption = f"Each class against the rest. {_TERMS}{_undefined(rows[:length])}"
    header = ["Model", "Class", "Size", *columns.values()]
    yield Table("per-class", caption, table(header, rows, 2), length)


def _averages(subject: Subject) -> Table:
    results, rates = subject.results, _rates(subject)
    several = results.data.multilabel
    short = {name: word if word.startswith("F") else word[0] for name, word in rates.items()}
    kinds = ("macro", "micro", "weighted")
    header = ["Model", *(f"{kind.title()} {word}" for kind in kinds for word in short.values())]
    rows = []
    for outcome in subject.featured_first:
        own = results[outcome.id]
        cells = [cell for kind in kinds for cell in _cells(own[kind], rates)]
        rows.append([outcome.id, *cells, *([f"{own['hamming_loss']:.4f}"] if several else [])])
    caption = (
        "Precision (P), recall (R) and F, averaged over the classes. Macro weighs the classes "
        "equally, micro pools their counts, and weighted weighs them by size (some courses call "
        "that one micro)."
        + " Hamming loss is the share of wrong decisions on single labels." * several
        + _undefined(rows)
    )
    header += ["Hamming loss"] * several
    return Table("averages", caption, table(header, rows), len(subject.compared))


def _rates(subject: Subject) -> dict[str, str]:
    beta = subject.results.plan.f_beta
    rates = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
    return rates | ({"f_beta": f"F{beta:g}"} if beta else {})


def _columns(subject: Subject) -> dict[str, str]:
    return _rates(subject) | {"specificity": "Specificity", "fpr": "FPR"} | _RANKING


def _cells(scores: dict[str, Any], columns: dict[str, str]) -> list[str]:
    return [figure(scores[name]) for name in columns]


def _undefined(rows: list[list[str]]) -> str:
    return _UNDEFINED * any(figure(None) in row for row in rows)
