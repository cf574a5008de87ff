"""What a model says about samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sentikit._io.tables import ShownAsTable, TextTable, percent
from sentikit._types import Floats
from sentikit.model.declining import Reason
from sentikit.model.explanations import Explanations

if TYPE_CHECKING:
    from pandas import DataFrame

    from sentikit.data.dataset import Dataset

_ROWS_SHOWN = 20


@dataclass(frozen=True, eq=False, repr=False)
class Answers(ShownAsTable):
    """A model's answers for some samples, in their order."""

    classes: tuple[str, ...]
    labels: list[Any]  # None for a row that was declined.
    confidence: list[float]  # NaN for a row that the model could not judge at all.
    probabilities: Floats  # A column for each of `classes`. Declined rows have them too.
    no_known_terms: list[bool]
    no_label_because: list[Reason | None]
    explanations: Explanations  # Empty unless they were asked for.
    index: object = None  # That of the pandas object that the samples came from.
    inputs: "Dataset | None" = None  # What `sentikit.predict` read: samples, ids and notes.

    def __len__(self) -> int:
        return len(self.labels)

    @classmethod
    def joined(
        cls, classes: tuple[str, ...], batches: Sequence["Answers"], index: object = None
    ) -> "Answers":
        """Put the answers for several `batches` end to end."""
        return cls(
            classes,
            [label for batch in batches for label in batch.labels],
            [confidence for batch in batches for confidence in batch.confidence],
            np.vstack([np.empty((0, len(classes))), *(batch.probabilities for batch in batches)]),
            [unknown for batch in batches for unknown in batch.no_known_terms],
            [reason for batch in batches for reason in batch.no_label_because],
            Explanations([entry for batch in batches for entry in batch.explanations.entries]),
            index,
        )

    def to_frame(self) -> "DataFrame":
        """Return a row for each sample, under the index that it came with."""
        import pandas

        unjudged = np.isnan(self.confidence)[:, None]
        by_class = zip(self.classes, np.where(unjudged, np.nan, self.probabilities).T, strict=True)
        columns: dict[str, object] = {"label": self.labels, "confidence": self.confidence}
        columns |= {f"probability_{label}": values for label, values in by_class}
        columns["no_known_terms"] = self.no_known_terms
        columns["no_label_because"] = self.no_label_because
        if self.explanations:
            columns["explanation"] = self.explanations.summaries()
        return pandas.DataFrame(columns, index=self.index)

    def shown_label(self, row: int) -> str:
        """Return a row's label as text, or in brackets the reason that it has none."""
        if reason := self.no_label_because[row]:
            return f"({reason})"
        label = self.labels[row]
        return (", ".join(label) or "(none)") if isinstance(label, tuple) else str(label)

    def _table(self) -> TextTable:
        rows = [
            [self.shown_label(row), "" if np.isnan(p) else percent(p)]
            for row, p in enumerate(self.confidence[:_ROWS_SHOWN])
        ]
        if len(self) > _ROWS_SHOWN:
            rows.append([f"and {len(self) - _ROWS_SHOWN:,} more", ""])
        return TextTable(["Label", "Confidence"], rows, "lr")
