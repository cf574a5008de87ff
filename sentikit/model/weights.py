"""What a linear model learned: a weight for each term and class."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sentikit._support.display import ShownAsTable, TextTable
from sentikit._support.types import Floats, Ints
from sentikit._support.validation import check_settings
from sentikit.errors import InputError, suggest
from sentikit.learners.pipeline import Pipeline

if TYPE_CHECKING:
    from pandas import DataFrame

_SHOWN = 10


@dataclass(frozen=True, eq=False, repr=False)
class Weights(ShownAsTable):
    """How much each term counts for each class: its weight there, less the other classes' mean."""

    labels: tuple[str, ...]
    terms: list[str]
    values: Floats  # (classes, terms)

    def top(self, label: str, n: int = _SHOWN) -> list[tuple[str, float]]:
        """Return the `n` terms that count most for `label`, with their weights."""
        if label not in self.labels:
            raise InputError(f"There is no class {label!r}.", fix=suggest(label, self.labels))
        row = self.values[self.labels.index(label)]
        return [(self.terms[j], float(row[j])) for j in _heaviest(row, n) if row[j] > 0]

    def to_frame(self) -> "DataFrame":
        """Return a row for each term and a column for each class."""
        import pandas

        return pandas.DataFrame(self.values.T, pandas.Index(self.terms, name="term"), self.labels)

    def _table(self) -> TextTable:
        rows = [[c, term, f"{weight:+.3f}"] for c in self.labels for term, weight in self.top(c)]
        return TextTable(["Class", "Term", "Weight"], rows, "llr")


def weights_of(pipeline: Pipeline, labels: tuple[str, ...], top: int | None = None) -> Weights:
    """Return all the weights of `pipeline`, or those of each class's `top` terms.

    A blend's weights are summed by term. Its character n-grams and pretrained encoder are left out,
    as are hidden terms.
    """
    check_settings(**({} if top is None else {"top": top}))
    members = [m for m in pipeline.members if not m.features.encoder.pretrained]
    if not members:
        raise InputError(
            "This model reads each text as a whole, with a pretrained encoder, so it has no weight "
            "for each term.",
            fix="Train it without --encoder.",
        )
    members = [m for m in members if not m.features.encoder.by_letter] or members
    places: dict[str, int] = {}
    parts = []
    for member in members:
        table = member.scorer.weights_by_class()
        if table is None:
            raise InputError(
                "This model is not linear, so it has no weight for each term.",
                fix="Train a linear model, such as logistic or nbsvm.",
            )
        columns = member.features.readable(table.shape[1])
        if len(members) == 1:  # Naming all is slow.
            columns = columns[_best_columns(table[:, columns], top)]
        names = member.features.names(columns)
        own = [places.setdefault(name, len(places)) for name in names]
        parts.append((own, member.share * table[:, columns]))
    values, terms = np.zeros((len(labels), len(places))), list(places)
    for own, table in parts:
        values[:, own] += table
    kept = _best_columns(values, top)
    return Weights(labels, [terms[j] for j in kept.tolist()], values[:, kept])


def _best_columns(table: Floats, top: int | None) -> Ints:
    if top is None:
        return np.arange(table.shape[1])
    return np.unique([_heaviest(row, top) for row in table])


def _heaviest(row: Floats, n: int) -> Ints:
    return np.argsort(-row, kind="stable")[:n]
