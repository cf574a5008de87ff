"""What a model says about samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sentikit._io.tables import ShownAsTable, TextTable, percent
from sentikit._types import Floats

if TYPE_CHECKING:
    from pandas import DataFrame

_SHOWN, _ROWS_SHOWN = 5, 20


@dataclass(frozen=True, repr=False)
class Explanation(ShownAsTable):
    """Why `label` beat `rival`, the runner-up. The `terms`' pushes and `bias` sum to `score`."""

    label: str
    rival: str
    score: float
    bias: float
    terms: tuple[tuple[str, float], ...]  # From the most for `label` to the most against.

    def to_frame(self) -> "DataFrame":
        """Return a row for each term, with its push."""
        import pandas

        return pandas.DataFrame(list(self.terms), columns=["term", "push"])

    def _summary(self) -> list[tuple[str, float]]:
        """Return the strongest pushes each way, the rest between, and the bias: the whole sum."""
        towards = [term for term in self.terms[:_SHOWN] if term[1] > 0]
        away = [term for term in self.terms[-_SHOWN:] if term[1] < 0]
        others = self.terms[len(towards) : len(self.terms) - len(away)]
        summed = f"({len(others)} others)", sum(push for _, push in others)
        rest = [summed] if len(others) > 1 else others
        return [*towards, *rest, *away, ("(bias)", self.bias)]

    def _table(self) -> TextTable:
        rows = [
            [term, f"{push:+.3f}"] for term, push in (*self._summary(), ("(score)", self.score))
        ]
        return TextTable(["Term", f"For {self.label} over {self.rival}"], rows, "lr")

    def __str__(self) -> str:
        pushes = ", ".join(f"{term} {push:+.3f}" for term, push in self._summary())
        return f"{self.label} over {self.rival} by {self.score:.3f}: {pushes}"


@dataclass(frozen=True, eq=False, repr=False)
class Answers(ShownAsTable):
    """A model's answers for some samples, in their order."""

    classes: tuple[str, ...]
    labels: list[Any]  # None on abstaining.
    confidence: list[float]
    probabilities: Floats  # A column for each of `classes`.
    no_known_terms: list[bool]
    explanations: list[Explanation]  # Empty unless they were asked for.
    index: object = None  # That of the pandas object that the samples came from.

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
            [explanation for batch in batches for explanation in batch.explanations],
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
            columns["explanation"] = list(map(str, self.explanations))
        return pandas.DataFrame(columns, index=self.index)

    def _table(self) -> TextTable:
        shown = zip(self.labels[:_ROWS_SHOWN], self.confidence, strict=False)
        rows = [["(abstain)" if label is None else str(label), percent(p)] for label, p in shown]
        if len(self) > _ROWS_SHOWN:
            rows.append([f"and {len(self) - _ROWS_SHOWN:,} more", ""])
        return TextTable(["Label", "Confidence"], rows, "lr")
