"""Why one class beat another. A term's push is what it adds to the first class's lead."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, overload

import numpy as np

from sentikit._support.compiled import compiled
from sentikit._support.display import ShownAsTable, TextTable
from sentikit._support.types import Floats, Ints

if TYPE_CHECKING:
    from pandas import DataFrame

_SHOWN = 5


@dataclass(frozen=True)
class Reasons:
    """Each term's push towards one class and away from another, largest first, and the bias."""

    terms: tuple[tuple[str, float], ...]
    bias: float

    @property
    def score(self) -> float:
        """The sum of the pushes and the bias: the one class's lead over the other."""
        return self.bias + sum(amount for _, amount in self.terms)


@dataclass(frozen=True, eq=False)
class ReasonTable:
    """The reasons for many samples, kept as numbers until one is asked for.

    Sample i has the pushes `amounts[starts[i]:starts[i + 1]]`, for those `terms` among `names`.
    """

    names: Sequence[str]
    starts: Ints
    terms: Ints
    amounts: Floats
    bias: Floats

    @classmethod
    def summed(
        cls, names: Sequence[str], parts: Sequence[tuple[Ints, Ints, Floats]], bias: Floats
    ) -> "ReasonTable":
        """Add up the pushes of equal terms, over several `parts` of (starts, terms, amounts)."""
        offsets = np.cumsum([0, *(len(terms) for _, terms, _ in parts)])
        starts = np.array([own[0] + offset for own, offset in zip(parts, offsets, strict=False)])
        terms = np.concatenate([terms for _, terms, _ in parts])
        amounts = np.concatenate([amounts for _, _, amounts in parts])
        new = np.zeros(len(bias) + 1, np.int64), np.empty_like(terms), np.empty_like(amounts)
        _add_equal_terms(starts, terms, amounts, np.full(len(names), -1), *new)
        return cls(names, *new, bias)

    def __getitem__(self, row: int) -> Reasons:
        terms, amounts = self.ordered(row)
        names = map(self.names.__getitem__, terms.tolist())
        return Reasons(tuple(zip(names, amounts.tolist(), strict=True)), float(self.bias[row]))

    def ordered(self, row: int) -> tuple[Ints, Floats]:
        """Return one sample's terms and their pushes, largest first. Pushes of 0 are left out."""
        own = slice(self.starts[row], self.starts[row + 1])
        order = (-self.amounts[own]).argsort(kind="stable")
        amounts = self.amounts[own][order]
        if np.count_nonzero(amounts) < len(amounts):
            order, amounts = order[amounts != 0], amounts[amounts != 0]
        return self.terms[own][order], amounts


@compiled
def _add_equal_terms(
    starts: Ints, terms: Ints, amounts: Floats, slots: Ints,
    new_starts: Ints, new_terms: Ints, new_amounts: Floats,
) -> None:  # fmt: skip
    used = 0
    for row in range(len(new_starts) - 1):
        for part in range(len(starts)):
            for k in range(starts[part, row], starts[part, row + 1]):
                if slots[terms[k]] < new_starts[row]:  # It is new in this row.
                    slots[terms[k]], new_terms[used], new_amounts[used] = used, terms[k], 0.0
                    used += 1
                new_amounts[slots[terms[k]]] += amounts[k]
        new_starts[row + 1] = used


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
