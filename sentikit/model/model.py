"""A trained model, ready to label new samples."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from sentikit._columns import Column
from sentikit._io.progress import track
from sentikit._io.tables import ShownAsTable, TextTable
from sentikit._settings import check_settings
from sentikit._threads import in_threads
from sentikit._types import Array, Bools, Floats, Samples
from sentikit.classifiers.scorers import PerLabel, sigmoid, softmax
from sentikit.errors import InputError, some
from sentikit.features.chain import Features
from sentikit.features.corpus import Corpus, Rows
from sentikit.features.terms import Terms
from sentikit.model.answers import Answers, Explanation
from sentikit.model.archive import Contents, read_model, write_model
from sentikit.model.summary import summary
from sentikit.training.pipeline import Pipeline

T = TypeVar("T")

BUILT_IN = Path(__file__).with_name("english.sentikit")
_ROWS_AT_ONCE, _CHARACTERS_AT_ONCE = 25_000, 10_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Model(ShownAsTable):
    """What `sentikit.train` and `sentikit.load_model` return.

    Samples are a list of texts; or rows, a DataFrame or a file with the columns it was trained on.
    A file must be given as a `Path`, not as a string.
    """

    _contents: Contents

    @property
    def labels(self) -> tuple[str, ...]:
        """The classes, in the order of `predict_proba`'s columns."""
        return self._contents.labels

    @property
    def about(self) -> Mapping[str, Any]:
        """What the model is, what it chose, and what it was trained on."""
        return self._contents.about

    @property
    def columns(self) -> tuple[Column, ...]:
        """The feature columns that the model takes."""
        return self._contents.columns

    def predict(self, samples: Any, *, abstain: float = 0.0) -> list[Any]:
        """Return a label for each sample, or None where confidence is below `abstain`.

        A model of several labels gives a tuple of them for each sample.
        """
        return self.answer(self._samples(samples), abstain=abstain).labels

    def predict_proba(self, samples: Any) -> Floats:
        """Return the calibrated probability of each of `labels`, a row for each sample."""
        scores = _in_batches(self._pipeline.scores, self._samples(samples), None)
        return self._probabilities(np.vstack([np.empty((0, len(self.labels))), *scores]))

    def explain(self, sample: Any) -> Explanation:
        """Say what pushed one sample towards its label, and what pushed it away."""
        takes_text = [column.kind for column in self._contents.columns] == ["text"]
        listed = len(np.shape(sample)) > (0 if takes_text else 1)
        explained = self.answer(self._samples(sample if listed else [sample]), explain=True)
        if len(explained.labels) != 1:
            raise InputError(
                f"explain takes one sample, not {len(explained.labels)}.", fix="Call it for each."
            )
        return explained.explanations[0]

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to one file, whole or not at all."""
        write_model(self._contents, Path(path))

    @property
    def _pipeline(self) -> Pipeline:
        return self._contents.pipeline

    @property
    def _multilabel(self) -> bool:
        return isinstance(self._pipeline.members[0].scorer, PerLabel)

    def _probabilities(self, scores: Floats) -> Floats:
        return (sigmoid if self._multilabel else softmax)(scores / self._contents.temperature)

    def answer(
        self, samples: Samples, *, abstain: float = 0.0, explain: bool = False,
        jobs: int | None = None,
    ) -> Answers:  # fmt: skip
        """Answer `samples`, which are already in the model's form."""
        check_settings(abstain=abstain)
        work = partial(self._answer_batch, abstain=abstain, explain=explain)
        return Answers.joined(_in_batches(work, samples, jobs))

    def _answer_batch(self, batch: Rows, *, abstain: float, explain: bool) -> Answers:
        scores = self._pipeline.scores(batch)
        decided, P = self._pipeline.decide(scores), self._probabilities(scores)
        labels: list[Any]
        if self._multilabel:
            labels = [tuple(self.labels[c] for c in np.flatnonzero(row)) for row in decided]
            confidence = np.maximum(P, 1 - P).prod(axis=1)  # That every label is right.
        else:
            labels, confidence = [self.labels[c] for c in decided.tolist()], P.max(axis=1)
        for place in np.flatnonzero(confidence < abstain).tolist():
            labels[place] = None
        explained = range(len(batch) if explain else 0)
        reasons = [self._explain(batch, row, scores[row], decided[row]) for row in explained]
        return Answers(labels, confidence.tolist(), self._unknown(batch).tolist(), reasons)

    def _explain(self, batch: Rows, place: int, scores: Floats, decided: Array) -> Explanation:
        winner = int(scores.argmax() if self._multilabel else decided)
        rival = int(np.where(np.arange(len(scores)) == winner, -np.inf, scores).argmax())
        reasons = self._pipeline.explain(batch, place, winner, rival)
        if reasons is None:
            raise InputError(
                "This model's score is not a sum over its features, so it cannot be explained.",
                fix="Train a linear model, such as logistic or nbsvm.",
            )
        against = f"not {self.labels[winner]}" if self._multilabel else self.labels[rival]
        return Explanation(self.labels[winner], against, reasons.score, reasons.bias, reasons.terms)

    def _unknown(self, batch: Rows) -> Bools:
        """Return which texts have no term that the model knows."""
        encoders = [member.features.encoder for member in self._pipeline.members]
        bags = [each for each in encoders if isinstance(each, Terms)]
        bags = [bag for bag in bags if not bag.by_letter] or bags  # Any text has known letters.
        rows = [Features(bag).transform(batch) for bag in bags]
        known = [np.diff(X.indptr) > 0 for X in rows]
        return np.asarray(~np.any(known, axis=0)) if known else np.zeros(len(batch), np.bool_)

    def _samples(self, given: Any) -> Samples:
        columns = self._contents.columns
        if isinstance(given, list | tuple) and not given:
            return []
        if [column.kind for column in columns] == ["text"]:
            if isinstance(given, str):
                return [given]
            if isinstance(given, list | tuple) and all(isinstance(text, str) for text in given):
                return list(given)
        from sentikit.data.inputs import read_inputs

        return read_inputs(given, columns).samples

    def _require_columns(self, columns: tuple[Column, ...]) -> None:
        own = self._contents.columns
        if columns != own and not ([c.kind for c in (*columns, *own)] == ["text", "text"]):
            raise InputError(
                f"The saved model takes the columns {some(column.name for column in own)}, but the "
                f"data has {some(column.name for column in columns)}.",
                fix="Choose the same columns with --feature-column or --ignore-column.",
            )

    def _table(self) -> TextTable:
        return summary(self._contents)


def load_model(path: str | PathLike[str] | None = None) -> Model:
    """Open a saved model; with no `path`, the built-in English one."""
    return Model(read_model(BUILT_IN if path is None else Path(path)))


def _in_batches(work: Callable[[Rows], T], samples: Samples, jobs: int | None) -> Iterator[T]:
    """Take each run of samples the whole way on one thread, so that little memory is in use."""
    rows = len(Corpus(samples).everything())
    characters = sum(map(len, samples)) if isinstance(samples, list) else 0
    runs = max(-(-rows // _ROWS_AT_ONCE), min(-(-characters // _CHARACTERS_AT_ONCE), rows))
    spans = [slice(rows * run // runs, rows * (run + 1) // runs) for run in range(runs)]
    done = in_threads(lambda span: work(Corpus(samples[span], jobs).everything()), spans, jobs)
    return track(done, "Labelling batches", runs)
