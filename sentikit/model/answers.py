"""What a model says about samples, and those answers as the columns of `sentikit predict`."""

import csv
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from sentikit._support.display import ShownAsTable, TextTable, percent
from sentikit._support.types import Block, Floats, Shares, summarised
from sentikit.data.cells import as_cell
from sentikit.errors import InputError, quoted, some, suggest
from sentikit.model.declining import Reason
from sentikit.model.explanations import Explanation

if TYPE_CHECKING:
    from pandas import DataFrame

    from sentikit.data.dataset import Dataset

_ROWS_SHOWN = 20
Columns: TypeAlias = Sequence[tuple[str, Sequence[Any]]]  # Unlike a Block's, names may repeat.


@dataclass(frozen=True, eq=False, repr=False)
class Answers(ShownAsTable):
    """A model's answers for some samples, in their order."""

    classes: tuple[Any, ...]
    labels: list[Any]  # None for a row that was declined.
    confidence: list[float]  # NaN for a row that the model could not judge at all.
    probabilities: Floats  # A column for each of `classes`. Declined rows have them too.
    no_known_terms: list[bool]
    no_label_because: list[Reason | None]
    explanations: list[Explanation | None]  # Empty unless they were asked for.
    index: object = None  # That of the pandas object that the samples came from.
    inputs: "Dataset | None" = None  # What `sentikit.predict` read: samples, ids and notes.

    def __len__(self) -> int:
        return len(self.labels)

    @classmethod
    def joined(
        cls, classes: tuple[Any, ...], batches: Sequence["Answers"], index: object = None
    ) -> "Answers":
        """Put the answers for several `batches` end to end."""
        return cls(
            classes,
            [label for batch in batches for label in batch.labels],
            [confidence for batch in batches for confidence in batch.confidence],
            np.vstack([np.empty((0, len(classes))), *(batch.probabilities for batch in batches)]),
            [unknown for batch in batches for unknown in batch.no_known_terms],
            [reason for batch in batches for reason in batch.no_label_because],
            [explanation for batch in batches for explanation in batch.explanations],
            index,
        )

    def to_frame(self) -> "DataFrame":
        """Return a row for each sample, under the index that it came with."""
        import pandas

        columns = summarised(answer_columns(self, (), probabilities=True))
        typed = {k: np.array(v, float) if isinstance(v, Shares) else v for k, v in columns.items()}
        frame = pandas.DataFrame(typed, index=self.index)
        if None in self.labels and not isinstance(self.classes[0], str):  # Else 1 would be 1.0.
            frame["label"] = pandas.array(self.labels)
        return frame

    def to_columns(
        self, columns: Sequence[str] | None = None, *, probabilities: bool = False
    ) -> Block:
        """Return what `sentikit predict` prints: the ids and the answers, or just `columns`."""
        names = column_names(columns)
        if self.inputs is None:
            raise InputError("These answers have no ids.", fix="Get them from sentikit.predict.")
        return as_rows(
            self.inputs, self, keep_input=False, probabilities=probabilities, columns=names
        )

    def shown_label(self, row: int) -> str:
        """Return a row's label as text, or in brackets the reason that it has none."""
        if reason := self.no_label_because[row]:
            return f"({reason})"
        label = self.labels[row]
        return (", ".join(map(str, label)) or "(none)") if isinstance(label, tuple) else str(label)

    def _table(self) -> TextTable:
        rows = [
            [self.shown_label(row), "" if np.isnan(p) else percent(p)]
            for row, p in enumerate(self.confidence[:_ROWS_SHOWN])
        ]
        if len(self) > _ROWS_SHOWN:
            rows.append([f"and {len(self) - _ROWS_SHOWN:,} more", ""])
        return TextTable(["Label", "Confidence"], rows, "lr")


@dataclass(frozen=True)
class _Explanations(Sequence[Any]):
    """A column whose cells are whole explanations in JSON, and `summaries` in other formats."""

    explanations: list[Explanation | None]

    def __len__(self) -> int:
        return len(self.explanations)

    def __getitem__(self, row: Any) -> Any:
        return (each := self.explanations[row]) and each.to_dict()

    def summaries(self) -> list[str | None]:
        return [None if each is None else str(each) for each in self.explanations]


def as_rows(
    inputs: "Dataset",
    answers: Answers,
    *,
    keep_input: bool,
    probabilities: bool = False,
    columns: Sequence[str] = (),
    own: Columns | None = None,
) -> Block:
    """Return the id, then with `keep_input` the input's columns, then ours; or just `columns`.

    `own` replaces the input's columns, if the caller has them with their original types.
    """
    own = input_columns(inputs) if own is None else own
    if columns:
        return _chosen(columns, inputs.ids, own, answers)
    block: dict[str, Sequence[Any]] = {}
    if not (keep_input and any(name.lower() == "id" for name, _ in own)):
        block["id"] = inputs.ids
    for name, cells in own if keep_input else ():
        while name in block:
            name += "_"
        block[name] = cells
    return block | answer_columns(answers, block, probabilities)


def column_names(given: Sequence[str] | None) -> tuple[str, ...]:
    """Return the names in --columns, where one that holds a comma stands in quotes.

    >>> column_names('id, "Price, in euros",label')
    ('id', 'Price, in euros', 'label')
    """
    if given is None:
        return ()
    if isinstance(given, str):
        given = next(csv.reader([" ".join(given.splitlines())], skipinitialspace=True))
    if not (names := tuple(str(name).strip() for name in given)) or not all(names):
        raise InputError("--columns has a blank name.", fix="List the columns, as in id,label.")
    return names


def input_columns(inputs: "Dataset") -> Columns:
    """Return the columns that `inputs` were read from; or their texts, if they had no table."""
    if inputs.table is not None:
        return list(zip(inputs.table.header, inputs.table.cells, strict=True))
    return [("text", inputs.samples)] if isinstance(inputs.samples, list) else []


def answer_columns(
    answers: Answers, taken: Iterable[str], probabilities: bool
) -> dict[str, Sequence[Any]]:
    """Return the columns that `predict` adds, under names that are not `taken`."""

    def judged(values: Iterable[float]) -> Shares:
        pairs = zip(values, answers.confidence, strict=True)
        return Shares(None if math.isnan(confidence) else value for value, confidence in pairs)

    new: list[tuple[str, Sequence[Any]]] = [("label", answers.labels)]
    new.append(("confidence", judged(answers.confidence)))
    if probabilities:
        by_class = zip(answers.classes, answers.probabilities.T.tolist(), strict=True)
        new += [(f"probability_{as_cell(label)}", judged(values)) for label, values in by_class]
    new.append(("no_known_terms", answers.no_known_terms))
    new.append(("no_label_because", answers.no_label_because))
    if answers.explanations:
        new.append(("explanation", _Explanations(answers.explanations)))
    return with_free_names(new, taken)


def with_free_names(columns: Columns, taken: Iterable[str]) -> dict[str, Sequence[Any]]:
    """Put "predicted_" before each name for as long as it is `taken`, in any case."""
    block: dict[str, Sequence[Any]] = {}
    names = {name.strip().lower() for name in taken}
    for name, values in columns:
        while name.lower() in names:
            name = f"predicted_{name}"
        names.add(name.lower())
        block[name] = values
    return block


def _chosen(names: Sequence[str], ids: list[str], own: Columns, answers: Answers) -> Block:
    """Look up each NAME or NEW=OLD, in any case. Ours come first: "label" is the prediction."""
    probabilities = any("probability_" in name.lower() for name in names)
    ours = answer_columns(answers, (), probabilities)
    if not len(answers):
        ours["explanation"] = []
    renamed = answer_columns(answers, dict(own), probabilities)
    known = {**dict(reversed(own)), **renamed, "id": ids, **ours}
    in_any_case = {name.lower(): values for name, values in known.items()} | {"id": ids} | ours
    block: dict[str, Sequence[Any]] = {}
    for name in names:
        new, equals, old = map(str.strip, name.partition("="))
        new, old = (new, old) if equals and name.lower() not in in_any_case else (name, name)
        if old.lower() not in in_any_case:
            by_class = (f"probability_{as_cell(label)}" for label in answers.classes)
            fix = suggest(old, dict.fromkeys(["id", *ours, *dict(own), *by_class]))
            if equals and new.lower() in in_any_case:
                fix = f"The new name comes first, as in {old}={new}."
            raise InputError(
                f"--columns names {quoted(old)}, but there is no such column.",
                fix="Add --explain." if old.lower() == "explanation" else fix,
            )
        if new in block or not new:
            raise InputError(
                f"--columns has {f'{quoted(new)} twice' if new else 'a blank name'}.",
                fix="Give each column its own name, as in id,Sentiment=label.",
            )
        block[new] = known[old] if old in known else in_any_case[old.lower()]
    inputs = [ids, *(cells for _, cells in own)]
    if all(any(values is cells for cells in inputs) for values in block.values()):
        raise InputError(
            f"--columns {some(names)} would only copy the input, with no prediction.",
            fix=f"Add label, or give the predictions another name, as in {[*block][-1]}=label.",
        )
    return block
