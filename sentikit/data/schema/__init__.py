"""Make one Dataset of a source's tables, with the same columns and classes in every part."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache, partial

import numpy as np

from sentikit._support.display import counted
from sentikit._support.types import Samples
from sentikit.data.dataset import Dataset, Parts, Unlabelled, stack_samples, take
from sentikit.data.names import name_key
from sentikit.data.options import Reading
from sentikit.data.schema.classes import Classes, find_classes, relabel_rules
from sentikit.data.schema.instances import read_instances
from sentikit.data.table import RawTable
from sentikit.errors import InputError

_FOLD = re.compile(r"(?:.*/)?cv(\d)\d\d(?!\d)[^/]*")


def assemble(parts: Parts, reading: Reading, name: str) -> Dataset:
    """Read the training part, then the other parts in the same way."""
    if not len(parts.train):
        raise InputError(f"{parts.train.name} has no rows.", fix="Check that it was saved in full.")
    train = read_instances(parts.train, reading)
    same_columns = replace(reading, like=train.columns, feature_columns=(), ignore_columns=())
    column, found = train.reading.get("label_column"), {"train": train}
    for role, table in (("test", parts.test), ("dev", parts.dev)):
        if table is not None and len(table):
            found[role] = _read_held_out(table, parts.train, column, same_columns)
    found |= _renamed_on_clash(found)

    counts = sum((Counter(part.labels) for part in found.values()), Counter[str]())
    source = name if column is None else f"The column {column!r} of {name}"
    classes = find_classes(counts, reading, source)
    blank = set(counts).difference(classes.labels, classes.dropped)
    notes = [*(note for part in found.values() for note in part.notes), *classes.notes]
    complete = len(classes.labels) == len(counts)
    data = _keep_labelled(found["train"], classes, complete, parts)
    if data._image_shape:
        notes.append("The 64 columns run from 0 to 16, so a report shows them as 8 × 8 pictures.")
    if len(data) and (rows := _rows_with(blank, train)):
        notes.append(f"Unlabelled, with a blank label: {len(rows):,} ({parts.train.places(rows)}).")

    learnable, held_out = [found.pop("train")], {}
    for role, part in found.items():
        if len(labelled := _keep_labelled(part, classes, complete, parts)):
            held_out[role] = labelled  # Its unlabelled rows are dropped, so nothing learns them.
            if lost := len(_rows_with(blank, part)):
                notes.append(f"Left out {counted(lost, 'row')} of the {role} part with no label.")
        else:
            learnable.append(part)
            notes.append(f"The {role} part has no labels, so it counts as unlabelled data.")
    labelling = {"relabel": relabel_rules(reading), "label_separator": reading.label_separator}
    return replace(
        data,
        name=parts.corpus or name,
        reading=train.reading | {option: value for option, value in labelling.items() if value},
        test=held_out.get("test"),
        dev=held_out.get("dev"),
        unlabelled=_gather_unlabelled(learnable, blank, parts.unlabelled, same_columns),
        notes=tuple(dict.fromkeys(notes)),
    )


def _renamed_on_clash(found: dict[str, Dataset]) -> dict[str, Dataset]:
    """Prefix a part's ids with its role if they clash. The test part always keeps its own."""
    renamed = {}
    for role, others in (("dev", ["test"]), ("train", ["test", "dev"])):
        taken = {each for other in found.keys() & others for each in found[other].ids}
        if role in found and taken and not taken.isdisjoint(ids := found[role].ids):
            renamed[role] = replace(found[role], ids=[f"{role}/{each}" for each in ids])
    return renamed


def _rows_with(cells: set[str], part: Dataset) -> list[int]:
    return [row for row, cell in enumerate(part.labels) if cell in cells] if cells else []


def _read_held_out(
    table: RawTable, train: RawTable, label: str | None, reading: Reading
) -> Dataset:
    """Read a test or dev part. It has the training part's `label` column, or none."""
    same_shape = table.named or len(table.header) == len(train.header)
    if label is not None and same_shape and name_key(label) in map(name_key, table.header):
        return read_instances(table, replace(reading, label_column=label))
    unlabelled = table.named == train.named  # If only one has a header, guess the label again.
    return read_instances(table, replace(reading, label_column=None, predicting=unlabelled))


def _keep_labelled(part: Dataset, classes: Classes, complete: bool, parts: Parts) -> Dataset:
    """Keep the rows that have a class, and label them. If `complete`, every row has one."""
    as_typed = all(cell == label for cell, label in classes.labels.items())
    labels = part.labels if as_typed and complete else list(map(classes.labels.get, part.labels))
    own = {"samples": part.samples, "labels": labels, "ids": part.ids}
    own |= {"groups": part.groups, "index": part.index}
    if not complete:
        rows = [row for row, label in enumerate(labels) if label is not None]
        own = {field: take(values, rows) for field, values in own.items() if values is not None}
    return replace(
        part,
        **own,
        _published_folds=_published_folds(own["ids"]),
        _image_shape=(8, 8) if _are_digits(part.samples) else None,
        layout=parts.layout,
        citation=parts.citation,
        notes=(),
    )


def _published_folds(ids: list[str]) -> list[int] | None:
    """Read the fold from the first digit of each cvNNN name."""
    if not ids or not all(map(_FOLD.fullmatch, ids)):
        return None
    return [int(_FOLD.sub(r"\1", each, count=1)) for each in ids]


def _are_digits(samples: Samples) -> bool:
    if not isinstance(samples, np.ndarray) or samples.shape[1] != 64 or samples.dtype == object:
        return False
    return np.array_equal(np.unique(samples), np.arange(17))


def _gather_unlabelled(
    found: list[Dataset],
    blank: set[str],
    others: list[RawTable | Unlabelled],
    same_columns: Reading,
) -> Unlabelled:
    """Gather the rows with a blank label, and the source's own unlabelled parts."""
    pieces, index = [], None
    for part in found if blank else []:
        rows = _rows_with(blank, part)
        index = None if part.index is None else take(part.index, rows)
        pieces.append(Unlabelled.of(take(part.samples, rows), take(part.ids, rows)))
    for other in others:
        if isinstance(other, RawTable):
            pieces.append(Unlabelled(len(other), partial(_read_unlabelled, other, same_columns)))
        elif found[0].kind == "text":  # A table of features cannot use unlabelled documents.
            pieces.append(other)

    @cache
    def read() -> tuple[Samples, list[str]]:
        samples, ids = zip(*(piece.read() for piece in pieces), strict=True)
        return stack_samples(samples), stack_samples(ids)

    count = sum(piece.count for piece in pieces)
    return Unlabelled(count, read, None if pieces[1:] else index) if count else Unlabelled()


def _read_unlabelled(table: RawTable, same_columns: Reading) -> tuple[Samples, list[str]]:
    part = read_instances(
        table, replace(same_columns, label_column=None, id_column=None, predicting=True)
    )
    prefix = table.name.rpartition("/")[2]
    return part.samples, part.ids if table.ids else [f"{prefix}/{each}" for each in part.ids]
