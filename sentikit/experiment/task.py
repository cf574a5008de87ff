"""Decide the task: the classes, their spelling, and the positive one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sentikit._support.types import Array
from sentikit.data.dataset import Dataset
from sentikit.data.labels import in_class_order
from sentikit.data.summary import DataSummary
from sentikit.errors import InputError, some, suggest
from sentikit.experiment.candidates import Candidate
from sentikit.experiment.plan import Plan
from sentikit.learners.dataset_corpus import code_labels
from sentikit.learners.metrics import check_metric
from sentikit.model.sentiments import match_labels, note_matches, sentiment_of


@dataclass(frozen=True)
class Task:
    """The classes, and the class of each label in the data."""

    classes: tuple[str, ...]
    places: Mapping[str, int]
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


def settle(
    data: DataSummary, candidates: list[Candidate], plan: Plan, examples: Dataset | None = None
) -> tuple[Task, list[Candidate]]:
    """Return the task, and the candidates with any saved models set to answer in its classes.

    `examples` show which way round the data's numbers match a saved model's sentiments.
    """
    labels = list(dict.fromkeys([*data.classes, *data.test_classes]))
    learners = [candidate.learner.for_data(labels, examples) for candidate in candidates]
    first = next((each for each in learners if each.own_classes(labels)), None)
    only_saved = first is not None and not any(each.traits.learns for each in learners)
    if not (only_saved and data.n_train):
        data.require_classes()
    classes, owner = list(data.classes), "the training part"
    if first and only_saved and _rest_of(str(plan.positive)) not in first.own_classes(labels):
        classes, owner = first.own_classes(labels), first.spec.name
    spelling = _spelling(labels, classes, data.test_name or data.name, owner)

    positive = None if plan.positive is None else _find(plan.positive, classes)
    merged, multilabel = dict(zip(classes, classes, strict=True)), data.multilabel
    if positive is not None and (len(classes) > 2 or multilabel):
        merged = {label: label if label == positive else _rest_of(positive) for label in classes}
        classes, multilabel = in_class_order(merged.values()), False
    places = {own: classes.index(merged[own]) for own in merged}
    places |= {label: places[own] for label, own in spelling.items()}
    binary = len(classes) == 2 and not multilabel
    positive = (positive or _default_positive(classes)) if binary else None
    task = Task(tuple(classes), places, positive, multilabel, only_saved)
    check_metric(plan.metric, classes, multilabel)
    pairs = zip(candidates, learners, strict=True)
    return task, [replace(c, learner=own.for_task(merged, multilabel)) for c, own in pairs]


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


def _find(typed: object, classes: list[str]) -> str:
    if matched := match_labels([str(typed)], classes):
        return matched[str(typed)]
    raise InputError(f"There is no class {typed!r} to be positive.", fix=suggest(typed, classes))


def _rest_of(positive: str) -> str:
    return f"not {positive}"


def _default_positive(classes: Sequence[str]) -> str:
    """Of two classes, return the one that is named like a positive one, or else the last."""
    first, last = classes
    named = sentiment_of(first) == "pos" or first.lower() in ("yes", "true")
    return first if (named or sentiment_of(last) == "neg") and sentiment_of(last) != "pos" else last
