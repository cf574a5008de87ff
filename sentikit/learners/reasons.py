"""Why one class beat another: each term's push, for one sample or for many at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sentikit._support.compiled import compiled
from sentikit._support.types import Floats, Ints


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
