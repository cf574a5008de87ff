"""The sections of a report, in order. One that yields nothing is left out."""

from collections.abc import Callable
from typing import TypeAlias

from sentikit.report.blocks import Blocks, Heading
from sentikit.report.sections import (
    abstention,
    checks,
    comparisons,
    confusion,
    curves,
    departures,
    epochs,
    errors,
    folds,
    grid,
    method,
    mistakes,
    naive_bayes,
    pictures,
    reliability,
    reproduction,
    result,
    scatter,
    scores,
    separability,
    thresholds,
    top_terms,
)
from sentikit.report.subject import Subject

Sections: TypeAlias = dict[str, Callable[[Subject], Blocks]]

MAIN: Sections = {
    "Result": result.section,
    "Checks": checks.section,
    "Data and method": method.section,
    "Top {features}": top_terms.section,
    "Separability": separability.section,
    "The classes in two dimensions": scatter.section,
    "Experiments": grid.section,
    "Folds": folds.section,
    "Scores": scores.section,
    "Confusion": confusion.section,
    "Precision and recall": curves.section,
    "Submitted predictions": departures.section,
}
APPENDIX: Sections = {
    "Pairwise tests": comparisons.section,
    "Choices in each fold": folds.choices,
    "Scores in full": scores.in_full,
    "Confusion in full": confusion.in_full,
    "Most confused classes": errors.confused_pairs,
    "ROC": curves.roc_by_class,
    "Thresholds": thresholds.section,
    "Abstention": abstention.section,
    "Reliability": reliability.section,
    "Training": epochs.section,
    "Mistakes as images": pictures.section,
    "Most confident mistakes": mistakes.section,
    "Instances that every model gets wrong": errors.hardest,
    "One naive Bayes decision": naive_bayes.section,
    "Ranked {features}": top_terms.in_full,
    "All checks": checks.in_full,
    "Settings": reproduction.settings,
    "Reproduction": reproduction.section,
}


def compose(subject: Subject) -> Blocks:
    """Yield the whole report."""
    yield from _part(subject, MAIN, 2)
    yield Heading("Appendix", 2)
    yield from _part(subject, APPENDIX, 3)


def _part(subject: Subject, sections: Sections, level: int) -> Blocks:
    features = "terms" if subject.results.data.kind == "text" else "features"
    for title, section in sections.items():
        if blocks := list(section(subject)):
            yield Heading(title.format(features=features), level)
            yield from blocks
