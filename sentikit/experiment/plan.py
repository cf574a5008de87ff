"""How an evaluation is to be run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from sentikit._support.types import Ints
from sentikit._support.validation import check_settings
from sentikit.errors import InputError
from sentikit.learners.tuning import Grid


class Splitter(Protocol):
    """One of scikit-learn's cross-validators, such as `KFold(5)`."""

    def split(self, X: Any, y: Any, groups: Any, /) -> Iterable[tuple[Ints, Ints]]: ...


@dataclass(frozen=True)
class Plan:
    """The options of `sentikit.evaluate`, checked."""

    folds: int | None = None  # By default ten, or all the published ones.
    splitter: Splitter | None = None
    named_split: str | None = None  # A split that the user names is made as named.
    hold_out: float | None = None
    seed: int = 0
    positive: str | None = None
    labelled: int | None = None
    vary: Grid = field(default_factory=dict)
    tune: Grid = field(default_factory=dict)
    metric: str | None = None
    significance: str = "mcnemar"
    f_beta: float | None = None
    predictions: Sequence[Path] = ()
    jobs: int | None = None

    def __post_init__(self) -> None:
        check_settings(**{name: value for name, value in vars(self).items() if value is not None})
        check_settings(split=self.split)
        for name in self.vary.keys() & self.tune.keys():
            raise InputError(f"{name} is both varied and tuned.", fix="Choose one of the two.")
        if self.hold_out and (self.folds or self.splitter or self.split in _ONLY_FOR_FOLDS):
            other = f"--split {self.split}" if self.split in _ONLY_FOR_FOLDS else "--folds"
            raise InputError(f"--hold-out makes one split, and {other} several.", fix="Choose one.")
        if self.splitter and self.split != "stratified":
            raise InputError("A splitter makes its own folds.", fix="Leave out split.")

    @property
    def split(self) -> str:
        """The kind of folds."""
        return "stratified" if self.named_split is None else self.named_split

    @property
    def asks_for_split(self) -> bool:
        """Whether any option says how to divide the data."""
        return bool(self.folds or self.splitter or self.hold_out or self.split != "stratified")

    @property
    def ranked_by(self) -> str:
        """The metric that chooses the winner."""
        return self.metric or ("macro-f1" if self.significance == "permutation" else "accuracy")

    @property
    def test(self) -> str:
        """The significance test. McNemar's compares only accuracy, so it gives way to another."""
        by_accuracy = self.ranked_by == "accuracy"
        return self.significance if by_accuracy or self.significance == "sign" else "permutation"

    @property
    def tests_wins(self) -> bool:
        """Whether the test is about right and wrong answers, and not about another metric."""
        return self.test != "permutation" or self.ranked_by == "accuracy"


_ONLY_FOR_FOLDS = ("round-robin", "published")
