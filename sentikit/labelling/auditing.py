"""`audit`: rank the labels that are most likely to be wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from sentikit._support.display import (
    Paragraph,
    ShownAsParagraphs,
    TextTable,
    counted,
    percent,
    shorten,
)
from sentikit._support.progress import tell
from sentikit._support.types import Array, Block, Estimator, Shares
from sentikit._support.validation import check_settings
from sentikit.data.cells import as_cell
from sentikit.data.dataset import Dataset, stack_samples
from sentikit.data.labels import as_given
from sentikit.data.options import Labels, ReadingOptions, Source
from sentikit.errors import some
from sentikit.features.duplicates import copies_of, first_copies
from sentikit.labelling.label_noise import default_models, held_out_scores, likely_labels
from sentikit.learners.dataset_corpus import make_corpus
from sentikit.learners.learner import Learner, reproducibly
from sentikit.learners.making import make_learner
from sentikit.learners.spec import ModelSpec
from sentikit.model import accepting
from sentikit.output.destination import write_rows, writing_to
from sentikit.output.new_workbook import WrappedText

if TYPE_CHECKING:
    from pandas import DataFrame

_ROWS_SHOWN, _CHARACTERS_SHOWN, _FEATURES_SHOWN = 20, 160, 20


@dataclass(frozen=True)
class Suspect:
    """A label that the model disagrees with."""

    id: str
    given: Any  # A label, of the type that it was given in, or a tuple of them.
    suggested: Any
    confidence: float  # That the given label is wrong.
    text: str  # For other data than text, the first features.


@dataclass(frozen=True, eq=False, repr=False)
class Audit(ShownAsParagraphs):
    """The labels that are most likely to be wrong, most suspect first."""

    suspects: tuple[Suspect, ...]
    instances: int  # How many were checked.
    disagreements: int  # How many suspects there are in all.
    index: Any = None  # The suspects' entries in the index of a DataFrame.
    top: int | None = None  # How many were asked for.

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

    def _paragraphs(self) -> Iterator[Paragraph]:
        rows = []
        for suspect in self.suspects[: self.top or _ROWS_SHOWN]:
            labels = map(_shown_label, (suspect.given, suspect.suggested))
            text = shorten(suspect.text, _CHARACTERS_SHOWN)
            rows.append([suspect.id, *labels, percent(suspect.confidence), text])
        if len(self) > len(rows):
            rows.append(["", "", "", "", f"and {len(self) - len(rows):,} more"])
        lines = [
            f"Trained on the other rows, the model disagrees with {self.disagreements:,} of "
            f"{counted(self.instances, 'label')}."
        ]
        if rows:
            yield TextTable(["Id", "Given", "Suggested", "Confidence", "Instance"], rows, "lllrl")
            lines.append("Confidence is the estimated chance that the given label is wrong.")
        yield lines


def _shown_label(label: Any) -> str:
    return ", ".join(map(str, label if isinstance(label, tuple) else [label])) or "(none)"


def audit(
    data: Source,
    labels: Labels | None = None,
    *,
    top: int | None = None,
    output: str | PathLike[str] | None = None,
    model: str | Estimator | None = None,
    seed: int = 0,
    jobs: int | None = None,
    **options: Unpack[ReadingOptions],
) -> Audit:
    """Rank the labels of `data` that are most likely to be wrong.

    Parameters
    ----------
    data, labels
        A `Dataset`, or anything that `load` takes. A test part is audited too.
    top
        How many suspects to keep. By default, every label that the model disagrees with.
    output
        A .xlsx, .csv, .tsv, .jsonl or .parquet file for the suspects, with a column to fill in.
    model
        The model to train in each fold, as for `train`. By default, texts get a blend of linear
        models, and other data gets "auto".
    options
        Reading options, as for `load`.
    """
    check_settings(seed=seed, jobs=jobs, top=1 if top is None else top)
    accepting.require_only_reading(options, data)
    with writing_to(output), reproducibly():
        dataset = _with_test_part(accepting.read(data, options, labels=labels))
        models = default_models(dataset) if model is None else [model]
        learners = [make_learner(each, ModelSpec("", seed=seed)) for each in models]
        result = _find_suspects(dataset, learners, top, seed, jobs)
        if output is not None:
            texts = [WrappedText(suspect.text) for suspect in result.suspects]
            block = {**result._columns(), "text": texts, "corrected": [None] * len(result)}
            write_rows(Path(output), [block], "Suspects")
    return result


def _find_suspects(
    data: Dataset, learners: list[Learner], top: int | None, seed: int, jobs: int | None
) -> Audit:
    summary = data._describe()
    summary.require_classes()
    learners[0].check_settings()
    learners[0].check(summary, len(data))
    corpus = make_corpus(data, jobs)
    rows, scores = held_out_scores(learners, corpus.training(), seed)
    checked = len(rows)
    _note_unchecked(data, np.delete(np.arange(len(data)), rows).tolist())

    # Copies that have the same label are one piece of evidence, and one suspect.
    copies = np.column_stack([copies_of(corpus)[first_copies(corpus)], corpus.y])
    distinct = np.isin(rows, np.unique(copies, axis=0, return_index=True)[1])
    rows, scores = rows[distinct], scores[distinct]
    suggested, wrong = likely_labels(scores, corpus.y[rows])
    differs = (suggested != corpus.y[rows]).reshape(len(rows), -1).any(axis=1)
    ranked = np.lexsort((rows, -wrong))
    ranked = ranked[differs[ranked]][:top]
    classes = as_given(corpus.classes, data._typed_labels)
    answers = [_label(answer, classes) for answer in suggested[ranked]]
    suspects = tuple(
        Suspect(data.ids[row], _label(corpus.y[row], classes), answer, float(p), _text(data, row))
        for row, answer, p in zip(rows[ranked].tolist(), answers, wrong[ranked], strict=True)
    )
    index = None if data.index is None else data.index[rows[ranked]]
    return Audit(suspects, checked, int(differs.sum()), index, top)


def _with_test_part(data: Dataset) -> Dataset:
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


def _note_unchecked(data: Dataset, rows: list[int]) -> None:
    if rows:
        ids = some((data.ids[row] for row in rows), 5)
        labels = some(dict.fromkeys(data.labels[row] for row in rows), 5)
        tell([f"Could not check the ids {ids}: their labels {labels} are too rare, or misspelt."])


def _label(answer: Array, classes: Sequence[Any]) -> Any:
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
