"""What a model says about samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sentikit._io.tables import ShownAsTable, TextTable, percent
from sentikit._types import Floats
from sentikit.model.explanations import Explanations

if TYPE_CHECKING:
    from pandas import DataFrame

    from sentikit.data.dataset import Dataset

_ROWS_SHOWN = 20


@dataclass(frozen=True, eq=False, repr=False)
class Answers(ShownAsTable):
    """A model's answers for some samples, in their order."""

    classes: tuple[str, ...]
    labels: list[Any]  # None on abstaining.
    confidence: list[float]
    probabilities: Floats  # A column for each of `classes`.
    no_known_terms: list[bool]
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
            Explanations([entry for batch in batches for entry in batch.explanations.entries]),
            index,
        )

    def to_frame(self) -> "DataFrame":
        """Return a row for each sample, under the index that it came with."""
        import pandas

        columns: dict[str, object] = {"label": self.labels, "confidence": self.confidence}
        columns |= {
            f"probability_{c}": p for c, p in zip(self.classes, self.probabilities.T, strict=True)
        }
        columns["no_known_terms"] = self.no_known_terms
        if self.explanations:
            columns["explanation"] = self.explanations.summaries()
        return pandas.DataFrame(columns, index=self.index)

    def _table(self) -> TextTable:
        shown = zip(self.labels[:_ROWS_SHOWN], self.confidence, strict=False)
        rows = [["(abstain)" if label is None else str(label), percent(p)] for label, p in shown]
        if len(self) > _ROWS_SHOWN:
            rows.append([f"and {len(self) - _ROWS_SHOWN:,} more", ""])
        return TextTable(["Label", "Confidence"], rows, "lr")
