"""What an evaluation is to do: its options, and the task that they set on the data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, cast

import numpy as np

from sentikit import limits
from sentikit._support.types import Array, Ints
from sentikit._support.validation import check_settings
from sentikit.data.dataset import DataSummary
from sentikit.data.labels import in_class_order
from sentikit.errors import InputError, some, suggest
from sentikit.learners.choosing import Grid
from sentikit.learners.dataset_corpus import code_labels
from sentikit.learners.learner import Learner
from sentikit.learners.metrics import check_metric
from sentikit.model.sentiments import match_labels, note_matches, sentiment_of


class Splitter(Protocol):
    """One of scikit-learn's cross-validators, such as `KFold(5)`."""

    def split(self, X: Any, y: Any, groups: Any, /) -> Iterable[tuple[Ints, Ints]]: ...


@dataclass(frozen=True)
class Plan:
    """The options of `sentikit.evaluate`, checked."""

    folds: int | Splitter | None  # By default ten, or all the published ones.
    named_split: str | None  # A split that the user names is made as named, ignoring copies.
    hold_out: float | None
    seed: int
    positive: str | None
    vary: Grid
    tune: Grid
    metric: str | None
    significance: str
    f_beta: float | None
    jobs: int | None

    def __post_init__(self) -> None:
        values = vars(self) | {"split": self.split, "folds": None if self.splitter else self.folds}
        check_settings(**{name: value for name, value in values.items() if value is not None})
        for name in self.vary.keys() & self.tune.keys():
            raise InputError(f"{name} is both varied and tuned.", fix="Choose one of the two.")
        only_folds = self.split in ("round-robin", "published")
        if self.hold_out and (self.folds or only_folds):
            other = f"--split {self.split}" if only_folds else "--folds"
            raise InputError(f"--hold-out makes one split, and {other} several.", fix="Choose one.")
        if self.splitter and self.split != "stratified":
            raise InputError("A splitter makes its own folds.", fix="Leave out split.")

    @property
    def splitter(self) -> Splitter | None:
        """The user's own way to make the folds, if any."""
        return cast(Splitter, self.folds) if hasattr(self.folds, "get_n_splits") else None

    @property
    def split(self) -> str:
        """The kind of folds."""
        return "stratified" if self.named_split is None else self.named_split

    @property
    def asks_for_split(self) -> bool:
        """Whether any option says how to divide the data."""
        return bool(self.folds or self.hold_out or self.named_split)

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


@dataclass(frozen=True)
class Task:
    """The classes, and the class of each label in the data."""

    classes: tuple[str, ...]
    merged: Mapping[str, str]  # Each class before --positive joined the others, to its class now.
    places: Mapping[str, int]  # Each label, however it is spelt, to its index in `classes`.
    positive: str | None  # Of two classes; otherwise None.
    multilabel: bool
    only_saved: bool  # Whether no model needs training.

    def code(self, labels: Sequence[str] | Sequence[tuple[str, ...]]) -> Array:
        """Return each instance's class index; or with several labels, which it has."""
        y = code_labels(labels, self.places, len(self.classes))
        if y.ndim == 2 and self.positive is not None:  # One label against the rest.
            c = self.classes.index(self.positive)
            return np.where(y[:, c], c, 1 - c)
        return y


def settle_task(data: DataSummary, learners: Sequence[Learner], plan: Plan) -> Task:
    """Decide the classes: those of the training part, or if nothing is trained, a saved model's."""
    labels = labels_of(data)
    saved = next((each for each in learners if each.own_classes(labels)), None)
    only_saved = saved is not None and not any(each.traits.learns for each in learners)
    if not (only_saved and data.n_train):
        data.require_classes()
    classes, owner = list(data.classes), "the training part"
    # A model that was itself trained on one class against the rest takes the data's classes.
    if saved and only_saved and f"not {plan.positive}" not in saved.own_classes(labels):
        classes, owner = saved.own_classes(labels), saved.spec.name
    spelling = _spelling(labels, classes, data.test_name or data.name, owner)

    positive = None if plan.positive is None else _find(plan.positive, classes)
    merged, multilabel = {label: label for label in classes}, data.multilabel
    if positive is not None and (len(classes) > 2 or multilabel):
        merged = {label: label if label == positive else f"not {positive}" for label in classes}
        classes, multilabel = in_class_order(merged.values()), False
    places = {own: classes.index(merged[own]) for own in merged}
    places |= {label: places[own] for label, own in spelling.items()}
    binary = len(classes) == 2 and not multilabel
    positive = (positive or _default_positive(classes)) if binary else None

    check_metric(plan.metric, classes, multilabel)
    fix = "Test on fewer instances, or merge classes with --relabel."
    n_tested = data.n_test or data.n_train
    limits.check_dense(n_tested, len(classes), "Each model's table of scores", fix)
    return Task(tuple(classes), merged, places, positive, multilabel, only_saved)


def labels_of(data: DataSummary) -> list[str]:
    """Return the labels of the training part, and then any others of the test part."""
    return list({**data.classes, **data.test_classes})


def _spelling(labels: list[str], classes: list[str], name: str, owner: str) -> dict[str, str]:
    """Return the class of each label, refusing any that `owner` does not know."""
    spelling = match_labels(labels, classes)
    if unknown := [label for label in labels if label not in spelling]:
        noun, them = ("labels", "them") if unknown[1:] else ("label", "it")
        example = f"--relabel {unknown[0]}={classes[0]}"
        if {"neg", "pos"} <= set(classes) and {"1", "5"} <= set(unknown):
            example = "--relabel 1..2=neg --relabel 3= --relabel 4..5=pos"
        raise InputError(
            f"{name} has the {noun} {some(unknown)} to test on, but {owner} has only "
            f"{some(classes)}.",
            fix=f"Rename or drop {them} with --relabel, as in {example}.",
        )
    note_matches(spelling, owner)
    return spelling


def _find(typed: str, classes: list[str]) -> str:
    if matched := match_labels([typed], classes):
        return matched[typed]
    raise InputError(f"There is no class {typed!r} to be positive.", fix=suggest(typed, classes))


def _default_positive(classes: Sequence[str]) -> str:
    """Of two classes, return the one that is named like a positive one, or else the last."""
    first, last = classes
    named = sentiment_of(first) == "pos" or first.lower() in ("yes", "true")
    return first if (named or sentiment_of(last) == "neg") and sentiment_of(last) != "pos" else last
