"""Settle what is to be told apart: the test part, the spelling of labels, the positive class."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from sentikit._io.progress import tell
from sentikit.data.dataset import Dataset, Unlabelled
from sentikit.data.labels import label_key
from sentikit.data.schema.instances import take
from sentikit.errors import InputError, some, suggest
from sentikit.evaluation.duplicates import first_equal
from sentikit.training.problem import stack_samples

_POSITIVE_NAMES = ("pos", "positive", "yes", "true")


def with_test(data: Dataset, test: Dataset) -> Dataset:
    """Give `data` the test part `test`, or the test part of `test` if that has its own."""
    part = test if test.test is None else test.test
    if not len(part):
        raise InputError(
            f"{test.name} has no labelled instances to test on.",
            fix="To label new data, use `sentikit train` and then `sentikit predict`.",
        )
    if part.multilabel and not data.multilabel:
        data = replace(data, labels=[(label,) for label in data.labels])
    elif data.multilabel and not part.multilabel:
        part = replace(part, labels=[(label,) for label in part.labels])
    notes = (*data.notes, *(note for note in test.notes if note not in data.notes))
    return replace(data, test=part, notes=notes)


def hide_test(data: Dataset) -> Dataset:
    """Drop the unlabelled instances that equal a test instance, so that nothing learns from one."""
    if data.test is None or not data.unlabelled.count:
        return data
    (samples, ids), tested = data.unlabelled.read(), len(data.test)
    first = first_equal(stack_samples([data.test.samples, samples]), tested + len(ids))[tested:]
    kept = (first >= tested).nonzero()[0].tolist()
    if len(kept) == len(ids):
        return data
    notes = [f"Left out {len(ids) - len(kept):,} unlabelled instances that equal a test instance."]
    tell(notes)
    spare = Unlabelled.of(take(samples, kept), take(ids, kept))
    return replace(data, unlabelled=spare, notes=(*data.notes, *notes))


def in_spelling_of(data: Dataset, classes: Sequence[str], owner: str) -> Dataset:
    """Spell the labels of `data` as `classes` does, refusing any that `owner` does not know."""
    spelling = {label_key(label): label for label in classes}
    found = data.summary()["classes"]  # With those of its test part.
    if strangers := [label for label in found if label_key(label) not in spelling]:
        raise InputError(
            f"{data.name} has the label {some(strangers)} to test on, but {owner} has only "
            f"{some(classes)}.",
            fix=f"Rename or drop it with --relabel, as in --relabel {strangers[0]}={classes[0]}.",
        )
    renamed = {label: spelling[label_key(label)] for label in found}
    return _relabelled(data, lambda own: _each(renamed.__getitem__, own))


def find_label(typed: object, classes: Iterable[str]) -> str:
    """Return the class that `typed` names."""
    known = list(classes)
    for label in known:
        if label_key(label) == label_key(str(typed)):
            return label
    raise InputError(f"There is no class {typed!r} to be positive.", fix=suggest(typed, known))


def against_the_rest(data: Dataset, positive: str) -> Dataset:
    """Turn the task into `positive` against everything else."""

    def side(own: Any) -> str:
        return positive if positive in (own if data.multilabel else (own,)) else rest_of(positive)

    return _relabelled(data, side)


def rest_of(positive: str) -> str:
    """Name everything that is not `positive`."""
    return f"not {positive}"


def default_positive(classes: Sequence[str]) -> str:
    """Of two classes, return the one that is named like a positive one, or else the last."""
    return next((label for label in classes if label.lower() in _POSITIVE_NAMES), classes[-1])


def _each(rename: Callable[[str], str], own: Any) -> Any:
    return tuple(map(rename, own)) if isinstance(own, tuple) else rename(own)


def _relabelled(data: Dataset, change: Callable[[Any], Any]) -> Dataset:
    test = None if data.test is None else _relabelled(data.test, change)
    return replace(data, labels=[change(own) for own in data.labels], test=test)
