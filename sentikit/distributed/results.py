"""An evaluation whose texts stayed on the workers."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sentikit.data.dataset import Dataset, in_class_order
from sentikit.evaluation import checks
from sentikit.evaluation.results import Results

_NEED_TEXTS = (checks.duplicates, checks.near_duplicates, checks.conflicting_labels)


@dataclass(frozen=True, eq=False)
class Sizes(Dataset):
    """A data set of which only the size of each class is here."""

    trained: Counter[str] = field(default_factory=Counter)
    tested: Counter[str] = field(default_factory=Counter)

    def __len__(self) -> int:
        return self.trained.total()

    @property
    def classes(self) -> dict[str, int]:
        return _in_order(self.trained)

    def summary(self) -> dict[str, Any]:
        both = self.trained + self.tested
        sizes = {"instances": both.total(), "test_instances": self.tested.total()}
        return super().summary() | sizes | {"classes": _in_order(both)}


class ShardResults(Results):
    """Results without the checks that compare texts."""

    @cached_property
    def checks(self) -> list[checks.Check]:
        skipped = "skip", "It compares texts, which stay on the workers with --scheduler."
        found: list[Any] = [skipped if c in _NEED_TEXTS else c(self) for c in checks.CHECKS]
        names = [check.__name__.replace("_", "-") for check in checks.CHECKS]
        return [checks.Check(name, *said) for name, said in zip(names, found, strict=True)]


def _in_order(sizes: Counter[str]) -> dict[str, int]:
    return {label: sizes[label] for label in in_class_order(sizes)}
