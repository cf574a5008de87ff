"""A trained model, ready to label new samples."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from math import ceil
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from sentikit._support.compiled import interpreted_if_quicker
from sentikit._support.csr import issparse
from sentikit._support.display import ShownAsTable, TextTable, percent
from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Array, Column, Floats, Samples
from sentikit._support.validation import check_settings
from sentikit.data.cells import as_cell
from sentikit.data.options import Source
from sentikit.errors import InputError, some
from sentikit.features.corpus import Corpus, Rows
from sentikit.model.answers import Answers
from sentikit.model.declining import Reason, Screen
from sentikit.model.explanations import Explanation
from sentikit.model.file import write_model
from sentikit.model.pipeline import Pipeline
from sentikit.model.privacy import Fingerprints
from sentikit.model.weights import Weights, weights_of

_ROWS_AT_ONCE, _CHARACTERS_AT_ONCE = 25_000, 8_000_000
_MOST_LISTED = 30
_SHARES = ("accuracy", "baseline", "recall", "precision", "asked")
_NAMES = {
    "baseline": "baseline (always the commonest class)",
    "macro_f1": "macro-F1",
    "micro_f1": "micro-F1",
    "mae": "mean absolute error",
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(ShownAsTable):
    """What `sentikit.train` and `sentikit.load_model` return.

    Samples are a list of texts; or rows, a DataFrame or a file with the columns it was trained on.
    A file must be given as a `Path`, not as a string.

    Attributes
    ----------
    labels
        The classes, in the order of `predict_proba`'s columns. They are integers, floats or
        Booleans if the training labels were, and otherwise strings.
    columns
        The feature columns that the model takes.
    about
        What the model is, what it chose, and what it was trained on.
    """

    labels: tuple[Any, ...]
    columns: tuple[Column, ...]
    about: Mapping[str, Any]
    _pipeline: Pipeline
    _fingerprints: Fingerprints = field(default_factory=Fingerprints)
    _screen: Screen = field(default_factory=Screen)

    def predict(self, samples: Source, *, abstain: float | None = None) -> list[Any]:
        """Return a label for each sample, or None for one that is declined: see `answer`.

        A model of several labels gives a tuple of them for each sample.
        """
        return self.answer(samples, abstain=abstain).labels

    def predict_proba(self, samples: Source) -> Floats:
        """Return the calibrated probability of each of `labels`, a row for each sample."""
        return self.answer(samples, abstain=0).probabilities

    def explain(self, sample: Source) -> Explanation:
        """Say what pushed one sample towards its label, and what pushed it away."""
        listed = len(np.shape(np.asarray(sample, object))) > (0 if self._takes_text else 1)
        several = listed or issparse(sample)
        answers = self.answer(sample if several else [sample], abstain=0, explain=True)
        if len(answers) != 1 or (explanation := answers.explanations[0]) is None:
            raise InputError(
                f"explain takes one sample, not {len(answers)}.", fix="Call it for each."
            )
        return explanation

    def answer(
        self,
        samples: Source,
        *,
        abstain: float | None = None,
        explain: bool = False,
        jobs: int | None = None,
    ) -> Answers:
        """Return each sample's label, confidence and probabilities, and explanation if asked.

        A blank text gets no label. Nor, from a built-in model, does a non-answer such as "N/A", a
        text with no known term, or one in a language that the model does not know. `abstain` also
        withholds labels whose confidence is below it, but `abstain=0` answers every row.
        """
        check_settings(abstain=abstain or 0, jobs=jobs)
        ready, index = self._read(samples)
        spans = list(_batches(ready))

        def one_batch(span: slice) -> Answers:
            corpus = Corpus(ready[span], jobs, predicting=True)
            return self._answer(corpus.everything(), abstain, explain)

        light = self._pipeline.is_linear_bag and len(spans) == 1  # It may do without numba.
        with interpreted_if_quicker(sum(map(len, ready)) + len(ready)) if light else nullcontext():
            done = list(track(in_threads(one_batch, spans, jobs), "Labelling batches", len(spans)))
        return Answers.joined(self.labels, done, index)

    def has_seen(self, texts: Sequence[str]) -> Array:
        """Say of each text whether the model was trained on it, and so cannot be tested on it."""
        return self._fingerprints.match(texts)

    def weights(self, top: int | None = None, *, terms: Sequence[str] = ()) -> Weights:
        """Return a linear model's weights: all, each class's `top` ones, or those of `terms`."""
        return weights_of(self._pipeline, self._with_text_labels().labels, top, terms)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to one file, whole or not at all."""
        write_model(Path(path), vars(self))

    @property
    def _takes_text(self) -> bool:
        return [column.kind for column in self.columns] == ["text"]

    def _read(self, given: Source) -> tuple[Samples, object]:
        """Return the samples in the model's own form, and their pandas index if they have one."""
        if isinstance(given, str) and self._takes_text:
            return [given], None
        if isinstance(given, list | tuple) and (
            not given or (self._takes_text and all(isinstance(text, str) for text in given))
        ):
            return list(given), None
        from sentikit.data.loading import read_inputs

        data = read_inputs(given, self.columns)
        return data.samples, data.index

    def _answer(self, rows: Rows, abstain: float | None, explain: bool) -> Answers:
        pipeline = self._pipeline
        scores = pipeline.scores(rows)
        decided, P = pipeline.decide(rows, scores), pipeline.probabilities(rows, scores)
        assert P is not None  # A model always has a temperature.
        labels: list[Any]
        if pipeline.multilabel:
            labels = [tuple(self.labels[c] for c in np.flatnonzero(row)) for row in decided]
            confidence = np.maximum(P, 1 - P).prod(axis=1)  # That every label is right.
        else:
            labels = [self.labels[c] for c in decided.tolist()]
            confidence = P[np.arange(len(P)), decided]
        unknown = pipeline.unrecognised(rows)
        reasons: list[Reason | None] = [None] * len(rows)
        if abstain != 0 and self._takes_text:
            refused = unknown & (self._screen.strict or bool(abstain))
            reasons = list(map(self._screen.reason, rows.samples(), refused.tolist()))
        unjudged = np.array([reason is not None for reason in reasons], bool)
        confidence[unjudged] = np.nan
        unsure = confidence < (abstain or 0)
        for place in np.flatnonzero(unjudged | unsure).tolist():
            labels[place], reasons[place] = None, reasons[place] or "unsure"
        explained = self._explain(rows, scores, decided) if explain else []
        explanations = [None if unjudged[row] else each for row, each in enumerate(explained)]
        return Answers(
            self.labels, labels, confidence.tolist(), P, unknown.tolist(), reasons, explanations
        )

    def _explain(self, rows: Rows, scores: Floats, decided: Array) -> list[Explanation]:
        """Explain together the rows that have the same label and the same runner-up."""
        multilabel, n = self._pipeline.multilabel, len(self.labels)
        winners = scores.argmax(axis=1) if multilabel else decided
        rivals = np.where(np.arange(n) == winners[:, None], -np.inf, scores).argmax(axis=1)
        pairs = winners * n + rivals
        found: dict[int, Explanation] = {}
        for pair in set(pairs.tolist()):
            places, (winner, rival) = np.flatnonzero(pairs == pair), divmod(pair, n)
            if (reasons := self._pipeline.explain(rows, places, winner, rival)) is None:
                raise InputError(
                    "This model's score is not a sum over its features, so it cannot be explained.",
                    fix="Train a linear model, such as logistic or nbsvm.",
                )
            label = self.labels[winner]
            against = f"not {label}" if multilabel else self.labels[rival]
            for row, own in zip(places.tolist(), reasons, strict=True):
                found[row] = own.between(label, against)
        return [found[row] for row in range(len(rows))]

    def _without(self, label: str) -> "Model":
        """Drop one class. The model must be linear, with a row of weights for each class."""
        kept = [c for c, own in enumerate(self.labels) if own != label]
        labels = tuple(self.labels[c] for c in kept)
        return replace(self, labels=labels, _pipeline=self._pipeline.for_classes(kept))

    def _with_text_labels(self) -> "Model":
        """Return the model with its labels as a table would spell them, to match with data."""
        return replace(self, labels=tuple(map(as_cell, self.labels)))

    def _table(self) -> TextTable:
        """Give each fact of `about` a row. Any of them may be missing from a model's file."""
        rows = [["labels", some(self.labels, _MOST_LISTED)]]
        rows.append(["columns", some(column.name for column in self.columns)])
        for topic, facts in self.about.items():
            title = "when held out" if topic == "held_out" else topic.replace("_", " ")
            rows += [["" if n else title, line] for n, line in enumerate(_lines(topic, facts))]
        rows.append(["temperature", f"{self._pipeline.temperature:.4g}"])
        return TextTable(["Model", ""], rows, "ll")


def _batches(samples: Samples) -> Iterator[slice]:
    """Cut `samples` into batches. Each is tokenised and scored by one thread, to save memory."""
    rows = len(Corpus(samples))
    characters = sum(map(len, samples)) if isinstance(samples, list) else 0
    n = max(ceil(rows / _ROWS_AT_ONCE), min(ceil(characters / _CHARACTERS_AT_ONCE), rows))
    n += n % 2 if 1 < n < rows else 0  # An odd batch would leave one of two cores idle.
    return (slice(rows * batch // n, rows * (batch + 1) // n) for batch in range(n))


def _lines(topic: str, facts: Any) -> list[str]:
    if not isinstance(facts, Mapping):
        return [] if facts is None else [_worded(topic, facts)]
    if facts.get("optimistic"):  # Format 2 marked scores that had made the choice.
        return []
    if isinstance(blend := facts.get("blend"), str):
        return blend.replace(",", ", ").replace(" + ", " +\n").split("\n")
    shown = {
        name: _worded(name, value)
        for name, value in facts.items()
        if value not in (None, []) and name != "optimistic" and not name.endswith("_before")
    }
    for name in shown:
        if f"{name}_before" in facts:
            shown[name] += f" ({_worded(name, facts[f'{name}_before'])} without the threshold)"
    if topic == "settings":
        return [", ".join(f"{name}={value}" for name, value in shown.items())] if shown else []
    return [f"{_NAMES.get(name, name)}: {value}" for name, value in shown.items()]


def _worded(name: str, value: Any) -> str:
    if isinstance(value, Mapping):
        value = [f"{key} ({_worded(name, inner)})" for key, inner in value.items()]
    if isinstance(value, list):
        listed = [_worded("", item) for item in value[:_MOST_LISTED]]
        if len(value) > len(listed):
            listed.append("…")
        return ("-" if name == "ngrams" else ", ").join(listed)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return percent(value) if name in _SHARES else f"{value:.4g}"
    return f"{value:.16}…" if name == "sha256" and isinstance(value, str) else str(value)
