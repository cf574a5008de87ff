"""What a model says about samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sentikit._support.display import ShownAsTable, TextTable, percent
from sentikit._support.types import Block, Floats, Shares, summarised
from sentikit.errors import InputError
from sentikit.model.declining import Reason
from sentikit.model.explanations import Explanations
from sentikit.model.rows import answer_columns, as_rows, column_names

if TYPE_CHECKING:
    from pandas import DataFrame

    from sentikit.data.dataset import Dataset

_ROWS_SHOWN = 20


@dataclass(frozen=True, eq=False, repr=False)
class Answers(ShownAsTable):
    """A model's answers for some samples, in their order."""

    classes: tuple[Any, ...]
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
        cls, classes: tuple[Any, ...], batches: Sequence["Answers"], index: object = None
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

        columns = summarised(answer_columns(self, (), probabilities=True))
        frame = pandas.DataFrame(
            {
                name: np.array(v, float) if isinstance(v, Shares) else v
                for name, v in columns.items()
            },
            index=self.index,
        )
        if None in self.labels and not isinstance(self.classes[0], str):  # Else 1 would be 1.0.
            frame["label"] = pandas.array(self.labels)
        return frame

    def to_columns(
        self, columns: Sequence[str] | None = None, *, probabilities: bool = False
    ) -> Block:
        """Return what `sentikit predict` prints: the ids and the answers, or just `columns`."""
        names = column_names(columns)
        if self.inputs is None:
            raise InputError("These answers have no ids.", fix="Get them from sentikit.predict.")
        return as_rows(
            self.inputs, self, keep_input=False, probabilities=probabilities, columns=names
        )

    def shown_label(self, row: int) -> str:
        """Return a row's label as text, or in brackets the reason that it has none."""
        if reason := self.no_label_because[row]:
            return f"({reason})"
        label = self.labels[row]
        return (", ".join(map(str, label)) or "(none)") if isinstance(label, tuple) else str(label)

    def _table(self) -> TextTable:
        rows = [
            [self.shown_label(row), "" if np.isnan(p) else percent(p)]
            for row, p in enumerate(self.confidence[:_ROWS_SHOWN])
        ]
        if len(self) > _ROWS_SHOWN:
            rows.append([f"and {len(self) - _ROWS_SHOWN:,} more", ""])
        return TextTable(["Label", "Confidence"], rows, "lr")
