"""What a model says about samples."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sentikit._io.tables import ShownAsTable, TextTable

_SHOWN = 5


@dataclass(frozen=True, repr=False)
class Explanation(ShownAsTable):
    """Why `label` beat `rival`, the runner-up. The `terms`' pushes and `bias` sum to `score`."""

    label: str
    rival: str
    score: float
    bias: float
    terms: tuple[tuple[str, float], ...]  # From the most for `label` to the most against.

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


@dataclass(frozen=True)
class Answers:
    """The answers for a run of samples, a list for each field."""

    labels: list[Any]  # None on abstaining.
    confidence: list[float]
    no_known_terms: list[bool]
    explanations: list[Explanation]  # Empty unless they were asked for.

    @classmethod
    def joined(cls, runs: Iterable["Answers"]) -> "Answers":
        """Put the answers for several `runs` end to end."""
        whole = cls([], [], [], [])
        for run in runs:
            for name, values in vars(run).items():
                getattr(whole, name).extend(values)
        return whole
