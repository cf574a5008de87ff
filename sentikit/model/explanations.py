"""Why a model gave a sample its label."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, overload

import numpy as np

from sentikit._support.display import ShownAsTable, TextTable
from sentikit._support.types import Floats
from sentikit.learners.reasons import ReasonTable

if TYPE_CHECKING:
    from pandas import DataFrame

_SHOWN = 5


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
        pushes = np.array([push for _, push in self.terms])
        return _strongest(lambda place: self.terms[place][0], pushes, self.bias)

    def _table(self) -> TextTable:
        rows = [
            [term, f"{push:+.3f}"] for term, push in (*self._summary(), ("(score)", self.score))
        ]
        return TextTable(["Term", f"For {self.label} over {self.rival}"], rows, "lr")

    def __str__(self) -> str:
        return _one_line(self.label, self.rival, self._summary())


@dataclass(frozen=True, eq=False)
class Explanations(Sequence[Explanation | None]):
    """An explanation for each sample. Naming every term is slow, so each is made on demand."""

    # The label, its rival, a table and its row; or None for a sample that was not judged.
    entries: list[tuple[str, str, ReasonTable, int] | None]

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, place: int) -> Explanation | None: ...
    @overload
    def __getitem__(self, place: slice) -> "Explanations": ...
    def __getitem__(self, place: int | slice) -> "Explanation | Explanations | None":
        if isinstance(place, slice):
            return Explanations(self.entries[place])
        if (entry := self.entries[place]) is None:
            return None
        label, rival, table, row = entry
        reasons = table[row]
        return Explanation(label, rival, reasons.score, reasons.bias, reasons.terms)

    def summaries(self) -> list[str | None]:
        """Return `str` of each explanation, naming only the terms that it shows."""

        def summary(label: str, rival: str, table: ReasonTable, row: int) -> str:
            terms, pushes = table.ordered(row)
            shown = _strongest(lambda i: table.names[terms[i]], pushes, float(table.bias[row]))
            return _one_line(label, rival, shown)

        return [summary(*entry) if entry else None for entry in self.entries]


def _strongest(name: Callable[[int], str], pushes: Floats, bias: float) -> list[tuple[str, float]]:
    """Return the strongest `pushes` each way, the sum of the rest, and the bias."""
    first, last = pushes[:_SHOWN].tolist(), pushes[-_SHOWN:].tolist()
    towards = [(name(i), push) for i, push in enumerate(first) if push > 0]
    away = [(name(i), push) for i, push in enumerate(last, -len(last)) if push < 0]
    others = pushes[len(towards) : len(pushes) - len(away)]
    if len(others):
        named = f"({len(others)} others)" if len(others) > 1 else name(len(towards))
        towards.append((named, float(others.sum())))
    return [*towards, *away, ("(bias)", bias)]


def _one_line(label: str, rival: str, pushes: list[tuple[str, float]]) -> str:
    listed = ", ".join([f"{term} {push:+.3f}" for term, push in pushes])
    return f"{label} over {rival} by {sum(push for _, push in pushes):.3f}: {listed}"
