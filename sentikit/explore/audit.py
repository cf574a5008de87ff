"""Rank the labels that are most likely to be wrong, as in Northcutt, Jiang and Chuang (2021).

Each instance is scored by a model that was trained without it, and without any copy of it. Where
that model disagrees with the given label, the instance is a suspect, and

    confidence = 1 − P(given label | instance)                  (1)

With several labels an instance, (1) is taken for each label, and the largest counts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.linear_model import LogisticRegression

from sentikit._io.progress import tell, track
from sentikit._io.rows import Block, Shares
from sentikit._io.tables import ShownAsTable, TextTable, percent, shorten
from sentikit._threads import in_threads
from sentikit._types import Array, Floats, Ints
from sentikit.classifiers.scorers import sigmoid, softmax
from sentikit.data.cells import as_cell
from sentikit.data.dataset import Dataset, stack_samples
from sentikit.data.summary import DataSummary
from sentikit.errors import InputError, some
from sentikit.evaluation.duplicates import first_equal
from sentikit.features.corpus import TrainingSet
from sentikit.training.calibration import fit_temperature
from sentikit.training.corpus import make_corpus
from sentikit.training.learner import Learner, count_ahead
from sentikit.training.sampling import deal, strata

if TYPE_CHECKING:
    from pandas import DataFrame

_FOLDS = 5
_ROWS_A_WEIGHT = 50
_ROWS_SHOWN, _CHARACTERS_SHOWN, _FEATURES_SHOWN = 20, 160, 20


@dataclass(frozen=True)
class Suspect:
    """A label that the model disagrees with."""

    id: str
    given: str | tuple[str, ...]
    suggested: str | tuple[str, ...]
    confidence: float  # That the given label is wrong.
    text: str  # For other data than text, the first features.


@dataclass(frozen=True, eq=False, repr=False)
class Audit(ShownAsTable):
    """The labels that are most likely to be wrong, most suspect first."""

    suspects: tuple[Suspect, ...]
    instances: int  # How many were checked.
    disagreements: int  # How many suspects there are in all.
    index: Any = None  # The suspects' entries in the index of a DataFrame.
    _shown: int = field(default=_ROWS_SHOWN)

    def __len__(self) -> int:
        return len(self.suspects)

    def to_dict(self) -> dict[str, Any]:
        """Return the output of `sentikit audit --json`."""
        suspects = [
            {name: list(v) if isinstance(v, tuple) else v for name, v in vars(suspect).items()}
            for suspect in self.suspects
        ]
        return {
            "instances": self.instances,
            "disagreements": self.disagreements,
            "suspects": suspects,
        }

    def to_frame(self) -> "DataFrame":
        """Return a row for each suspect, under the index that it came with."""
        import pandas

        columns = {name: list(values) for name, values in self._columns().items()}
        return pandas.DataFrame(columns, index=self.index)

    def _columns(self) -> Block:
        names = ("id", "given", "suggested", "confidence", "text")
        block = {name: [getattr(suspect, name) for suspect in self.suspects] for name in names}
        return block | {"confidence": Shares(block["confidence"])}

    def _table(self) -> TextTable:
        def named(label: str | tuple[str, ...]) -> str:
            return label if isinstance(label, str) else ", ".join(label) or "(none)"

        rows = [
            [s.id, named(s.given), named(s.suggested), percent(s.confidence),
             shorten(s.text, _CHARACTERS_SHOWN)]
            for s in self.suspects[: self._shown]
        ]  # fmt: skip
        if len(self) > len(rows):
            rows.append(["", "", "", "", f"and {len(self) - len(rows):,} more"])
        return TextTable(["Id", "Given", "Suggested", "Confidence", "Instance"], rows, "lllrl")


def find_suspects(data: Dataset, learner: Learner, top: int | None, jobs: int | None) -> Audit:
    """Audit the training and test parts of `data` together."""
    data = _pooled(data)
    summary = DataSummary.of(data)
    summary.require_classes()
    learner.check(summary, len(data))
    train = make_corpus(data, jobs).training()
    folds = _folds(data, train.y, learner.spec.seed)
    rows = np.flatnonzero(folds >= 0)
    y, scores = train.y[rows], _out_of_fold(learner, train, folds)[rows]

    scores /= fit_temperature(scores, y)
    if data.multilabel:
        suggested, confidence = scores > 0, abs(y - sigmoid(scores)).max(axis=1)
        disagrees = (suggested != y).any(axis=1)
    else:
        P = _probabilities(scores, y)
        suggested, confidence = P.argmax(axis=1), 1 - P[np.arange(len(y)), y]  # (1)
        disagrees = suggested != y
        _note_unlearned(train.classes, y, suggested)
    ranked = np.argsort(-confidence, kind="stable")
    ranked = ranked[disagrees[ranked]][:top]
    suspects = tuple(
        Suspect(data.ids[row], data.labels[row], _label(answer, train.classes), p, _text(data, row))
        for row, answer, p in zip(
            rows[ranked].tolist(), suggested[ranked], confidence[ranked].tolist(), strict=True
        )
    )
    index = None if data.index is None else data.index[rows[ranked]]
    return Audit(suspects, len(rows), int(disagrees.sum()), index, top or _ROWS_SHOWN)


def _pooled(data: Dataset) -> Dataset:
    if (test := data.test) is None:
        return data
    tell([f"The test part ({len(test):,} instances) is audited together with the training part."])
    test_ids = test.ids if set(data.ids).isdisjoint(test.ids) else [f"test/{i}" for i in test.ids]
    return replace(
        data,
        samples=stack_samples([data.samples, test.samples]),
        labels=data.labels + test.labels,
        ids=data.ids + test_ids,
        groups=data.groups and data.groups + (test.groups or test_ids),
        index=None if data.index is None or test.index is None else data.index.append(test.index),
        test=None,
    )


def _folds(data: Dataset, y: Array, seed: int) -> Ints:
    """Return each row's fold, or −1 if it can only be trained on.

    Copies share a fold, as do the rows of a group: else a wrong label would vouch for itself.
    """
    n = len(data)
    linked = [first_equal(data.samples, n), first_equal(data.groups or data.ids, n)]
    links = coo_array((np.ones(2 * n), (np.tile(np.arange(n), 2), np.hstack(linked))), (n, n))
    _, first, unit = np.unique(connected_components(links)[1], True, True)
    folds: Ints = deal(y[first], _FOLDS, seed)[unit]

    classes = strata(y)
    for members in (classes == c for c in np.unique(classes)):
        if (
            len(set(folds[members]) - {-1}) == 1
        ):  # Held out, the class would be missing in training.
            folds[np.isin(unit, unit[members])] = -1
    if len(set(classes[folds >= 0])) < 2:
        raise InputError(
            f"{data.name} is too small to audit.",
            fix="It needs at least two classes with several different instances each.",
        )
    if unchecked := [data.ids[row] for row in np.flatnonzero(folds < 0)]:
        labels = dict.fromkeys(data.labels[row] for row in np.flatnonzero(folds < 0))
        message = (
            f"Could not check the ids {some(unchecked, 5)}: their labels {some(labels, 5)} have "
            "too few other instances to learn from. A label so rare may be misspelt."
        )
        tell([message])
    return folds


def _out_of_fold(learner: Learner, train: TrainingSet, folds: Ints) -> Floats:
    """Score the rows of each fold with a model that was fitted to all the other rows."""
    held = [np.flatnonzero(folds == fold) for fold in np.unique(folds[folds >= 0])]

    def one_fold(rows: Ints) -> Floats:
        pipeline = learner.fit(train.part(np.delete(np.arange(len(folds)), rows)))
        return pipeline.scores(train.labelled.take(rows))

    count_ahead([learner], train.labelled.corpus)
    scores = np.zeros((len(folds), len(train.classes)))
    done = track(in_threads(one_fold, held, train.jobs), "Folds", len(held))
    scores[np.concatenate(held)] = np.vstack(list(done))
    return scores


def _probabilities(scores: Floats, y: Ints) -> Floats:
    """Calibrate by matrix scaling (Guo et al. 2017), where there are rows enough for it.

    Unlike a temperature, it learns which classes are often confused, as neutral is with the others.
    """
    if len(y) < _ROWS_A_WEIGHT * scores.shape[1] ** 2:
        return softmax(scores)
    scaling = LogisticRegression().fit(scores, y)
    P = np.zeros_like(scores)
    P[:, scaling.classes_] = scaling.predict_proba(scores)
    return P


def _note_unlearned(classes: Sequence[str], y: Ints, suggested: Ints) -> None:
    """Where most of a class is suspect, the fault is more likely the model's than the labels'."""
    if missed := [classes[c] for c in np.unique(y) if (suggested[y == c] == c).mean() < 0.5]:
        message = (
            f"The model disagrees with most instances labelled {some(missed, 5)}. Such a class is "
            "rare or hard to learn, so many of its suspects will be labelled correctly."
        )
        tell([message])


def _label(answer: Array, classes: Sequence[str]) -> str | tuple[str, ...]:
    if answer.ndim:
        return tuple(classes[c] for c in np.flatnonzero(answer).tolist())
    return classes[int(answer)]


def _text(data: Dataset, row: int) -> str:
    if isinstance(data.samples, list):
        return str(data.samples[row])
    if isinstance(data.samples, np.ndarray):
        places, values = range(len(data.columns)), data.samples[row]
    else:
        sparse = data.samples[row : row + 1]
        places, values = sparse.indices, sparse.data
    shown = zip(places, values[:_FEATURES_SHOWN], strict=False)
    return ", ".join(f"{data.columns[place].name}={as_cell(value)}" for place, value in shown)
