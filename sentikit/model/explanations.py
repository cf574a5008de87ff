"""Why one class beat another. A term's push is what it adds to the first class's lead."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sentikit._support.compiled import compiled
from sentikit._support.display import ShownAsTable, TextTable
from sentikit._support.types import Floats, Ints

if TYPE_CHECKING:
    from pandas import DataFrame

_SHOWN = 5


@dataclass(frozen=True, eq=False, repr=False)
class Reasons:
    """One sample's pushes and bias. Naming every term is slow, so that waits until it is asked."""

    bias: float
    _names: Sequence[str]  # Shared by many samples.
    _terms: Ints  # Places in `_names`.
    _pushes: Floats

    @property
    def terms(self) -> tuple[tuple[str, float], ...]:
        """Each term and its push, from the most for the class to the most against."""
        terms, pushes = self._ordered()
        names = map(self._names.__getitem__, terms.tolist())
        return tuple(zip(names, pushes.tolist(), strict=True))

    @property
    def score(self) -> float:
        """The sum of the pushes and the bias: the one class's lead over the other."""
        return self.bias + float(sum(self._ordered()[1].tolist()))

    def between(self, label: Any, rival: Any) -> "Explanation":
        """Name the two classes."""
        return Explanation(self.bias, self._names, self._terms, self._pushes, label, rival)

    def _ordered(self) -> tuple[Ints, Floats]:
        order = (-self._pushes).argsort(kind="stable")
        order = order[self._pushes[order] != 0]
        return self._terms[order], self._pushes[order]


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Reasons, ShownAsTable):
    """Why `label` beat `rival`, the runner-up. The `terms`' pushes and `bias` sum to `score`."""

    label: Any
    rival: Any

    def to_dict(self) -> dict[str, Any]:
        """Return what `sentikit predict --explain --json` prints for the sample."""
        return {name: getattr(self, name) for name in ("label", "rival", "score", "bias", "terms")}

    def to_frame(self) -> "DataFrame":
        """Return a row for each term, with its push."""
        import pandas

        return pandas.DataFrame(list(self.terms), columns=["term", "push"])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Explanation) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.label, self.rival, self.score))

    def __str__(self) -> str:
        pushes = self._summary()
        listed = ", ".join([f"{term} {push:+.3f}" for term, push in pushes])
        return f"{self.label} over {self.rival} by {sum(push for _, push in pushes):.3f}: {listed}"

    def _summary(self) -> list[tuple[str, float]]:
        """Return the strongest pushes each way, the sum of the rest, and the bias."""
        names, (terms, pushes) = self._names, self._ordered()
        first, last = pushes[:_SHOWN].tolist(), pushes[-_SHOWN:].tolist()
        towards = [(names[terms[i]], push) for i, push in enumerate(first) if push > 0]
        away = [(names[terms[i]], push) for i, push in enumerate(last, -len(last)) if push < 0]
        others = pushes[len(towards) : len(pushes) - len(away)]
        if len(others):
            name = f"({len(others)} others)" if len(others) > 1 else names[terms[len(towards)]]
            towards.append((name, float(others.sum())))
        return [*towards, *away, ("(bias)", self.bias)]

    def _table(self) -> TextTable:
        pushes = [*self._summary(), ("(score)", self.score)]
        rows = [[term, f"{push:+.3f}"] for term, push in pushes]
        return TextTable(["Term", f"For {self.label} over {self.rival}"], rows, "lr")


def summed_reasons(
    names: Sequence[str], parts: Sequence[tuple[Ints, Ints, Floats]], bias: Floats
) -> list[Reasons]:
    """Add up each sample's pushes for equal terms. Each part is a CSR matrix's three arrays."""
    offsets = np.cumsum([0, *(len(terms) for _, terms, _ in parts)])
    starts = np.array([own[0] + offset for own, offset in zip(parts, offsets, strict=False)])
    terms = np.concatenate([terms for _, terms, _ in parts])
    pushes = np.concatenate([pushes for _, _, pushes in parts])
    new = np.zeros(len(bias) + 1, np.int64), np.empty_like(terms), np.empty_like(pushes)
    _add_equal_terms(starts, terms, pushes, np.full(len(names), -1), *new)
    starts, terms, pushes = new
    spans = zip(bias.tolist(), map(slice, starts[:-1], starts[1:]), strict=True)
    return [Reasons(own, names, terms[span], pushes[span]) for own, span in spans]


@compiled
def _add_equal_terms(
    starts: Ints, terms: Ints, pushes: Floats, slots: Ints,
    new_starts: Ints, new_terms: Ints, new_pushes: Floats,
) -> None:  # fmt: skip
    used = 0
    for row in range(len(new_starts) - 1):
        for part in range(len(starts)):
            for k in range(starts[part, row], starts[part, row + 1]):
                if slots[terms[k]] < new_starts[row]:  # It is new in this row.
                    slots[terms[k]], new_terms[used], new_pushes[used] = used, terms[k], 0.0
                    used += 1
                new_pushes[slots[terms[k]]] += pushes[k]
        new_starts[row + 1] = used
