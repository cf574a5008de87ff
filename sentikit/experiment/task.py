"""Decide the task: the classes, their spelling, and the positive one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sentikit._support.types import Array
from sentikit.data.dataset import Dataset
from sentikit.data.labels import in_class_order, label_key
from sentikit.data.summary import DataSummary
from sentikit.errors import InputError, some, suggest
from sentikit.experiment.candidates import Candidate
from sentikit.experiment.plan import Plan
from sentikit.learners.dataset_corpus import code_labels
from sentikit.learners.metrics import check_metric
from sentikit.learners.saved import Saved
from sentikit.model.direction import matching_direction
from sentikit.model.sentiments import match_labels, note_matches, sentiment_of, sentiments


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
    saved = {c: c.learner.for_labels(labels) for c in candidates if isinstance(c.learner, Saved)}
    directions = {c: _direction(own, labels, examples) for c, own in saved.items()}
    only_saved = bool(saved) and not any(c.learner.role == "model" for c in candidates)
    if not (only_saved and data.n_train):
        data.require_classes()
    classes, owner = list(data.classes), "the training part"
    first = next(iter(saved.values()), None)
    if first and only_saved and _rest_of(str(plan.positive)) not in first.model.labels:
        direction, owner = next(iter(directions.values())), first.spec.name
        classes = _as_the_data_names(first.model.labels, labels, direction)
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
    return task, [
        replace(c, learner=_answering(saved[c], merged, task, directions[c])) if c in saved else c
        for c in candidates
    ]


def _direction(saved: Saved, labels: list[str], examples: Dataset | None) -> int:
    """Without `examples`, numbers match only the same numbers."""
    if examples is None or examples.multilabel or not sentiments(labels):
        return 0
    saved.check(DataSummary.of(examples), len(examples))
    return matching_direction(saved.model, labels, examples.samples, examples.labels)


def _as_the_data_names(known: Sequence[str], labels: Collection[str], direction: int) -> list[str]:
    """Return a model's labels, but where the data has another word for one, that word."""
    words = {own: label for label, own in match_labels(labels, known, direction).items()}
    return [
        own if label_key(words.get(own, own)) == label_key(own) else words[own] for own in known
    ]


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


def _answering(saved: Saved, merged: Mapping[str, str], task: Task, direction: int) -> Saved:
    """Match a saved model's labels to the data's classes; failing that, to the merged ones."""
    own = saved.model.labels
    if saved.model._pipeline.multilabel == task.multilabel:
        for meanings in (merged, dict(zip(task.classes, task.classes, strict=True))):
            matched = match_labels(meanings, own, direction)
            if len(matched) == len(meanings) and sorted(matched.values()) == sorted(own):
                note_matches(matched, saved.spec.name)
                return replace(saved, meanings={matched[k]: v for k, v in meanings.items()})
    raise InputError(
        f"{saved.spec.name} tells apart {some(own)}, but this task has {some(task.classes)}.",
        fix="Match the labels with --relabel, or --label-separator for several at once.",
    )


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
