"""A model's answers as the columns of `sentikit predict`."""

import csv
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from sentikit._support.types import Block, Shares
from sentikit.data.cells import as_cell
from sentikit.errors import InputError, quoted, some, suggest

if TYPE_CHECKING:
    from sentikit.data.dataset import Dataset
    from sentikit.model.answers import Answers

Columns: TypeAlias = Sequence[tuple[str, Sequence[Any]]]  # Unlike a Block's, names may repeat.


def as_rows(
    inputs: "Dataset", answers: "Answers", *, keep_input: bool, probabilities: bool = False,
    columns: Sequence[str] = (), own: Columns | None = None,
) -> Block:  # fmt: skip
    """Return the id, then with `keep_input` the input's columns, then ours; or just `columns`.

    `own` stands for the input's columns, where the caller has them with their types.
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
    answers: "Answers", taken: Iterable[str], probabilities: bool
) -> dict[str, Sequence[Any]]:
    """Return our columns. One whose name is `taken`, in any case, gains the prefix "predicted_"."""
    new: list[tuple[str, Sequence[Any]]] = [("label", answers.labels)]

    def judged(values: Iterable[float]) -> Shares:
        pairs = zip(values, answers.confidence, strict=True)
        return Shares(None if math.isnan(confidence) else value for value, confidence in pairs)

    new.append(("confidence", judged(answers.confidence)))
    if probabilities:
        by_class = zip(answers.classes, answers.probabilities.T.tolist(), strict=True)
        new += [(f"probability_{as_cell(label)}", judged(values)) for label, values in by_class]
    new.append(("no_known_terms", answers.no_known_terms))
    new.append(("no_label_because", answers.no_label_because))
    if answers.explanations:
        new.append(("explanation", answers.explanations))
    block: dict[str, Sequence[Any]] = {}
    names = {name.strip().lower() for name in taken}
    for name, values in new:
        while name.lower() in names:
            name = f"predicted_{name}"
        names.add(name.lower())
        block[name] = values
    return block


def _chosen(names: Sequence[str], ids: list[str], own: Columns, answers: "Answers") -> Block:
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
